package template.twin;

import template.twin.Percept.EventType;
import template.twin.Surf.Threat;

/** Follows the waves as a surfer does, and writes the observation {@code surf}. */
final class Listener {
    static final int WIDTH = 162;
    /** How many waves are shown. At the usual distance, that is all that fly. */
    static final int WAVES = 3;

    private static final int ENDING_WIDTH = 7;
    private static final int WAVE_WIDTH = 12;
    /** The distance that its courses make for. */
    private static final double DISTANCE = 900;

    Surf surf;

    private final Models models = new Models();
    private final boolean orbits;
    private final int frameSkip;
    private News news;

    /** What has happened in this step. */
    private static final class News {
        /** The last to end, or null. */
        Threat ended;
        /** The chances that the waves which ended had of hitting: by a shot at random, and by their danger. */
        double exposure;
        double risk;
        boolean hitWall;
    }

    Listener(boolean orbits, int frameSkip) {
        this.orbits = orbits;
        this.frameSkip = frameSkip;
    }

    void startRound() {
        surf = new Surf(models, 0);
        news = new News();
    }

    void see(Percept percept) {
        surf.update(percept);
        if (Math.max(percept.turn - 1, 0) % frameSkip == 0) {
            news = new News();
        }
        news.hitWall |= percept.count(EventType.HIT_WALL) > 0;
        for (Threat threat : surf.ended) {
            news.ended = threat;
            news.exposure += threat.danger.exposure(threat.covered);
            news.risk += threat.danger.within(threat.covered);
        }
    }

    void write(Percept percept, Row row) {
        if (surf.tracker.enemy() == null) {
            row.skip(WIDTH);
            return;
        }
        // Sideways is positive the way that the policy's "go" leads, so that it learns no dodge twice.
        double side = orbits ? 1 : Rules.sign(surf.tracker.me().axis().cross(percept.me.facing));
        Stance.write(percept, surf.tracker, side, row);
        row.flag(news.hitWall);
        row.unit(news.exposure);
        if (news.ended == null) {
            row.skip(ENDING_WIDTH);
        } else {
            writeEnding(news.ended.wave, news.ended.covered, row);
        }
        Predictor predictor = new Predictor(percept, surf, WAVES, DISTANCE);
        for (Threat threat : predictor.threats) {
            writeWave(percept, threat.wave, side, row);
        }
        row.skip((WAVES - predictor.threats.length) * WAVE_WIDTH);
        row.unit(news.risk);
        for (float weight : models.weights) {
            row.unit(Math.sqrt(weight));
        }
        Courses.write(predictor, (int) side, surf.tracker.me().distance, row);
    }

    private static void writeEnding(Wave wave, Span covered, Row row) {
        row.flag(true);
        row.flag(wave.hit);
        row.flag(wave.found != null);
        row.signed(wave.found == null ? 0 : wave.guessFactor(wave.found));
        row.signed(covered.isEmpty() ? 0 : wave.guessFactor(covered.middle()));
        writeAimed(wave.target, row);
    }

    /** Any length, within 1 of zero. One of {@code half} becomes 1/2. */
    private static double squashed(double length, double half) {
        return length / (Math.abs(length) + half);
    }

    private static void writeWave(Percept percept, Wave wave, double side, Row row) {
        Point position = percept.me.position;
        Point way = position.minus(wave.origin);
        double distance = Rules.atLeast(way.length(), 1);
        double turns = (distance - wave.radius(percept.turn)) / wave.speed;
        double offset = wave.offset(position);
        row.flag(true);
        row.unit((turns + 3) * (1. / 48));
        row.unit(wave.power * (1 / Rules.MAX_POWER));
        row.signed(side * offset / wave.escapeAngle);
        row.signed(side * wave.target.direction);

        // About how far it can still get each way. Only part of a step is along the wave, until the body has turned.
        Point along = way.right().times(side / distance);
        double time = Rules.atLeast(turns, 1);
        double aligned = percept.me.facing.dot(along);
        double share = Math.abs(aligned) + (1 - Math.abs(aligned)) * Rules.atMost(time * (1. / 30), 0.8);
        for (int direction = -1; direction <= 1; direction += 2) {
            double length = direction * share * run(direction * percept.me.velocity * Rules.sign(aligned), time);
            Point end = percept.setup.inside(position.plus(along.times(length)));
            row.signed(squashed(end.minus(position).dot(along), 100));
        }
        for (double aim : wave.simpleAims) {
            row.signed(squashed(side * (aim - offset) * distance, 50));
        }
        writeAimed(wave.target, row);
    }

    private static void writeAimed(Target me, Row row) {
        row.unit(Math.abs(me.lateralSpeed()) / Rules.MAX_SPEED);
        row.signed(me.gain());
    }

    /** How far a robot gets in {@code turns} if it makes for top speed from {@code speed}, which may be negative. */
    private static double run(double speed, double turns) {
        double braking = Rules.bounded(-0.5 * speed, 0, turns);
        double start = Rules.atLeast(speed, 0);
        double gaining = Rules.atMost(Rules.MAX_SPEED - start, turns - braking);
        return braking * (speed + braking + 1)
                + gaining * (start + 0.5 * (gaining + 1))
                + (turns - braking - gaining) * Rules.MAX_SPEED;
    }
}
