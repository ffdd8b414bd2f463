package template.twin;

/** How the enemy aims at a robot that stands still. Offsets are clockwise from head-on. */
final class Habit {
    /** The ways to fire straight at a robot. One more guess is the bias. */
    private static final int AIMS = 4;
    /** A guess within this many radians of a bullet has predicted it. */
    private static final double EXACT = 1e-5;
    /** The share of a guess's merit that outlasts a bullet. */
    private static final double KEPT = 0.7;
    /** The merit of a new bias: more than that of a guess which was never right, and less than one bullet's. */
    private static final double HUNCH = 0.5;

    /** For each guess, the bullets that it has predicted of late. */
    private final double[] merits = new double[AIMS + 1];
    /** The offset of a bullet that no aim predicted. A gun that counts in bins will fire there again. */
    private double bias;

    /**
     * The offsets of a shot straight at the robot: from where the enemy aimed, from where it fired, with a gun that
     * its body has turned, and from where it expected to fire. It had these motions as it aimed, and a turn later.
     */
    static double[] aims(Wave wave, Motion aiming, Motion firing) {
        Point me = wave.target.motion.position;
        double expected = wave.axis.angleTo(me.minus(aiming.position.plus(aiming.step())));
        return new double[] {0, wave.offset(me), Trig.bearing(firing.heading - aiming.heading), expected};
    }

    /** The offset of the bullet, by the best guess. */
    double expect(double[] aims) {
        int best = 0;
        for (int guess = 1; guess <= AIMS; guess++) {
            best = merits[guess] > merits[best] ? guess : best;
        }
        return best < AIMS ? aims[best] : bias;
    }

    /** Takes in a bullet that was {@code found}, and says whether any guess predicted it. */
    boolean learn(double[] aims, double found) {
        boolean isPredicted = false;
        for (int guess = 0; guess <= AIMS; guess++) {
            boolean isRight = guess < AIMS ? isRight(aims[guess], found) : !isPredicted && isRight(bias, found);
            merits[guess] = KEPT * merits[guess] + (isRight ? 1 : 0);
            isPredicted |= isRight;
        }
        if (!isPredicted && merits[AIMS] < 1) {
            bias = found;
            merits[AIMS] = HUNCH;
        }
        return isPredicted;
    }

    private static boolean isRight(double offset, double found) {
        return Math.abs(offset - found) < EXACT;
    }
}
