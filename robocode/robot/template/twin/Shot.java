package template.twin;

import template.twin.Percept.Sighting;

/** One of our shots, from the moment that an aim is asked for until its wave has passed the target. */
final class Shot {
    /** What the log made of that moment: its traits, and a height from 0 to 255 for each aim on each curve. */
    float[] situation;
    int[][] curves;
    /** Null unless the gunsight has a watch. */
    Watch.Forecast forecast;

    int aim;
    double power;
    /** The clockwise offset of a guess factor of 1. */
    double scale;
    /** What is added to the offset. It would have been to any other aim's too. */
    double tremor;

    int id;
    int turn;
    Point origin;
    /** The unit vector along which the middle aim would have flown. */
    Point axis;
    double speed;
    /** The offsets from that on which the target has been in the way. */
    final Span covered = new Span();

    double offset() {
        return offsetOf(aim);
    }

    /** The clockwise offset at which the aim {@code other} would have flown. */
    private double offsetOf(int other) {
        return (forecast == null ? Gunsight.factor(other) : Profile.factor(forecast.bins[other])) * scale;
    }

    void fire(Sighting bullet, int now) {
        id = bullet.id;
        turn = now;
        origin = bullet.position;
        axis = Point.along(bullet.heading - offset());
        speed = Rules.bulletSpeed(bullet.power);
    }

    /** How far it has flown by the end of {@code now}. */
    double radius(int now) {
        return (now - turn + 1) * speed;
    }

    /** Takes in where the target is at the end of {@code now}, and says whether the wave has passed it. */
    boolean sweep(Motion target, int now) {
        covered.coverHits(origin, axis, target, radius(now), radius(now) + speed);
        return radius(now) > target.position.distance(origin) + Rules.REACH;
    }

    /** A bit for each aim that would have hit. */
    int hits() {
        int hits = 0;
        for (int other = 0; other < Gunsight.AIMS; other++) {
            double offset = offsetOf(other);
            hits |= covered.low <= offset && offset <= covered.high ? 1 << other : 0;
        }
        return hits;
    }
}
