package template.twin;

/** One turn's chance to fire. */
final class Moment {
    /** Where the enemy was when the bullet would have come, in two measures. */
    static final class Sequel {
        /** As a share of the angle that the walls left it. */
        float ofRoom;
        /** As its mean velocity until then: toward the gun's side of forward, and along that. */
        float inward;
        float onward;
    }

    /** Each from 0 to 1. */
    float[] traits;
    Scale scale;
    Target target;
    /** That of the bullet. */
    double speed;
    /** The unit vector along which the enemy drives if it keeps its direction around the gun. */
    Point forward;
    int turn;
    /** What each adviser said, if this was the moment of a shot. */
    float[][] verdicts;

    /** What became of the enemy, which {@code now} is at {@code position}, and at {@code offset} on this wave. */
    Sequel sequel(Point position, int now, double offset) {
        Point velocity = position.minus(target.motion.position()).times(1. / Math.max(now - turn, 1));
        Sequel sequel = new Sequel();
        sequel.ofRoom = scale.place(offset).ofRoom;
        sequel.inward = (float) (forward.cross(velocity) * target.direction);
        sequel.onward = (float) forward.dot(velocity);
        return sequel;
    }

    /** The guess factor at which the bullet meets the enemy, if that drives as in {@code sequel}. */
    float replay(Setup setup, Sequel sequel) {
        Point start = target.motion.position();
        Point step = forward.right().times(sequel.inward * target.direction).plus(forward.times(sequel.onward));
        Point end = start;
        for (int pass = 0; pass < 3; pass++) {
            end = setup.inside(start.plus(step.times(target.gun.distance(end) / speed + 0.5)));
        }
        return scale.place(start.minus(target.gun).angleTo(end.minus(target.gun))).ofEscape;
    }
}
