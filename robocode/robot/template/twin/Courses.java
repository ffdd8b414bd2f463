package template.twin;

/** The end of the observation: the danger along three courses, which are to circle back, to stop and to circle on. */
final class Courses {
    /** The turns of a course after which the danger is read. Near ones are less than a robot's width apart. */
    private static final int[] MARKS = {2, 4, 6, 8, 10, 13, 16, 20, 24};
    private static final int THREAT_WIDTH = 6 + 2 * MARKS.length;
    /** The sine of a little more than twice the sharpest turn. */
    private static final float SHARP_TURN = 0.35f;

    private Courses() {}

    /** {@code on} is the direction of the orbit that counts as on, and {@code distance} that to the enemy. */
    static void write(Predictor predictor, int on, double distance, Row row) {
        int waves = predictor.threats.length;
        Future[] futures = {predictor.now(), predictor.now(), predictor.now()};
        Future now = predictor.now();
        Future standing = new Future();
        float[][] marks = new float[waves][2 * MARKS.length];
        for (int course = 0; course < 2; course++) {
            Future future = futures[2 * course];
            int direction = course == 0 ? -on : on;
            Driver driver = predictor.driver;
            driver.steer(now, direction);
            row.signed(driver.speed / Rules.MAX_SPEED);
            row.signed(Floats.smallArcsine(Floats.limit(driver.sine, SHARP_TURN)) / (float) (2 * Rules.MAX_TURN));
            for (int mark = 0; mark < MARKS.length; mark++) {
                while (future.elapsed < MARKS[mark]) {
                    predictor.step(future, direction, 0);
                }
                standing.become(future);
                for (int index = 0; index < waves; index++) {
                    if (!predictor.hasPassed(future, index)) {
                        predictor.fronts[index].coverBody(standing);
                    }
                    marks[index][course * MARKS.length + mark] = danger(predictor, now, standing, index);
                }
            }
            row.signed((driver.distance(future) - distance) / 150);
        }

        for (int index = 0; index < waves; index++) {
            Chances chances = predictor.chances[index];
            float spent = chances.exposure(now.low[index], now.high[index]);
            // Past its last mark, a course stops.
            for (Future future : futures) {
                predictor.ride(future, 0, index);
                row.unit(danger(predictor, now, future, index));
                row.unit(added(chances.exposure(future.low[index], future.high[index]), spent));
            }
            for (float mark : marks[index]) {
                row.unit(mark);
            }
        }
        row.skip((Listener.WAVES - waves) * THREAT_WIDTH);
    }

    private static float danger(Predictor predictor, Future now, Future future, int index) {
        return added(predictor.chance(future, index), predictor.chance(now, index));
    }

    /** What is covered already has not hit, and so costs nothing more. Roots keep small chances apart. */
    private static float added(float chance, float spent) {
        return Floats.sqrt(Floats.atLeast(chance - spent, 0));
    }
}
