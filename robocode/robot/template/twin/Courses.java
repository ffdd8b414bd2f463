package template.twin;

import template.twin.Surf.Threat;

/** The end of the observation: the danger along three courses, which are to circle back, to stop and to circle on. */
final class Courses {
    /** The turns of a course after which the danger is read. Near ones are less than a robot's width apart. */
    private static final int[] MARKS = {2, 4, 6, 8, 10, 13, 16, 20, 24};
    private static final int THREAT_WIDTH = 6 + 2 * MARKS.length;

    private Courses() {}

    /** {@code on} is the direction of the orbit that counts as on, and {@code distance} that to the enemy. */
    static void write(Predictor predictor, int on, double distance, Row row) {
        Threat[] threats = predictor.threats;
        Future[] futures = {predictor.now(), predictor.now(), predictor.now()};
        Future now = futures[1];
        double[][] marks = new double[threats.length][2 * MARKS.length];
        for (int course = 0; course < 2; course++) {
            Future future = futures[2 * course];
            int direction = course == 0 ? -on : on;
            for (int mark = 0; mark < MARKS.length; mark++) {
                while (future.turn < now.turn + MARKS[mark]) {
                    predictor.step(future, direction);
                }
                for (int index = 0; index < threats.length; index++) {
                    Span covered = standing(predictor, future, index);
                    marks[index][course * MARKS.length + mark] = danger(threats[index], covered);
                }
            }
            Command first = new Command();
            predictor.orbit.drive(now, direction, first);
            row.signed(first.speed / Rules.MAX_SPEED);
            row.signed(first.turn / (2 * Rules.MAX_TURN));
            row.signed((future.distance(predictor.orbit.centre) - distance) / 150);
        }

        for (int index = 0; index < threats.length; index++) {
            Threat threat = threats[index];
            // Past its last mark, a course stops.
            for (Future future : futures) {
                predictor.ride(future, 0, index);
                row.unit(danger(threat, future.covered[index]));
                row.unit(added(threat.danger.exposure(future.covered[index]), threat.danger.exposure(threat.covered)));
            }
            for (double mark : marks[index]) {
                row.unit(mark);
            }
        }
        row.skip((Listener.WAVES - threats.length) * THREAT_WIDTH);
    }

    /** What the dodger would have covered of wave {@code index}, if it stood from where it is in {@code future}. */
    private static Span standing(Predictor predictor, Future future, int index) {
        Span covered = new Span();
        covered.set(future.covered[index]);
        if (!predictor.hasPassed(future, index)) {
            Wave wave = predictor.threats[index].wave;
            Point way = future.position().minus(wave.origin);
            double halfAngle = Rules.HALF_WIDTH * (Math.abs(way.x) + Math.abs(way.y)) / Math.max(way.dot(way), 1);
            double offset = wave.axis.angleTo(way);
            covered.cover(offset - halfAngle, offset + halfAngle);
        }
        return covered;
    }

    private static double danger(Threat threat, Span covered) {
        return added(threat.danger.within(covered), threat.danger.within(threat.covered));
    }

    /** What is covered already has not hit, and so costs nothing more. Roots keep small chances apart. */
    private static double added(double chance, double spent) {
        return Math.sqrt(Math.max(chance - spent, 0));
    }
}
