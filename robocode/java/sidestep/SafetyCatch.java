package sidestep;

/**
 * Keeps the dodger from firing, by keeping its gun hot.
 *
 * <p>Every robot knows that a hot gun does not fire, so none believes in a bullet or plans for its
 * shadow. Were its bullets taken away instead, it would.
 */
final class SafetyCatch {
    /** Every gun's heat as a round starts. */
    private static final double START_HEAT = 3;
    /** More than the rounding in a round's cooling. */
    private static final double NOISE = 1e-9;

    private final Reins reins;
    private final double coolingRate;

    SafetyCatch(Reins reins, double coolingRate) {
        this.reins = reins;
        this.coolingRate = coolingRate;
    }

    /** Sees to it that the gun is hot in the turn after this one. */
    void hold(int turn) {
        // Until then it cools as usual, since a robot may read from it when the enemy can first fire.
        boolean wouldBeCold = START_HEAT - (turn + 1) * coolingRate < NOISE;
        if (wouldBeCold) {
            reins.setGunHeat(Referee.DODGER, START_HEAT + coolingRate);
        }
    }
}
