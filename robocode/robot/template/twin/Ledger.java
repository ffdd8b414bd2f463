package template.twin;

/** Whether the shield still pays. It gets no second try: a gun that has learned no longer fires straight. */
final class Ledger {
    /** The damage that it may take at first, and at most in a burst. */
    private static final double FIRST = 20;
    private static final double MOST = 55;
    /** And so much more for each round's worth of energy that the enemy fires. */
    private static final double PER_ROUND = 10;
    /** So many hits that a guess predicted are free, since they show which guess is right. */
    private static final int LESSONS = 5;
    /** What it costs to have stood still, if a whole round must be fought after all. */
    private static final double FEE = 12;

    /** The damage that the shield may still let through. Below 0 it is given up. */
    private double credit = FIRST;
    private int lessons;

    void hear(double power) {
        credit = Math.min(credit + PER_ROUND * power / Rules.START_ENERGY, MOST);
    }

    void suffer(double power, boolean isPredicted) {
        if (isPredicted && lessons < LESSONS) {
            lessons++;
        } else {
            credit -= Rules.bulletDamage(power);
        }
    }

    /** Gives up if it could not afford this bullet, while there is time to dodge. */
    void anticipate(double power) {
        if (Rules.bulletDamage(power) > credit) {
            suffer(power, false);
        }
    }

    /** Books that an enemy with so much energy had to be fought. */
    void forfeit(double energy) {
        credit -= FEE * energy / Rules.START_ENERGY;
    }

    boolean pays() {
        return credit >= 0;
    }
}
