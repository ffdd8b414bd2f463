package template.twin;

import java.io.DataInput;
import java.io.IOException;
import template.twin.Percept.EventType;
import template.twin.Percept.Scan;

/** The half of a robot that fires: a gun's policy, and unless that picks its own power, a script that does. */
final class Tactician {
    /** A good trade of damage against the bullet's speed, and against the energy that misses cost. */
    private static final double USUAL_POWER = 1.9;
    /** Nearer than this, hardly a shot misses. */
    private static final double POINT_BLANK = 160;
    /** A hit gives back three times its power, so above this rate a shot pays for itself. */
    private static final double BREAK_EVEN = 1. / 3;
    /** As its energy runs low, it keeps enough for this many more shots. */
    private static final double SHOTS_IN_HAND = 16;
    /** With fewer turns of cooling than this, the gun has begun to aim for its power. */
    private static final double SETTLED = 3.5;

    private final Policy policy;
    private final boolean choosesPower;
    private final Gunsight sight;
    private Rng rng;
    /** The counts of this battle. */
    private int shots;
    private int hits;
    /** The power of the next shot. It is NaN until the enemy has been scanned in this round. */
    private double power;

    Tactician(DataInput blueprint) throws IOException {
        policy = new Policy(blueprint);
        choosesPower = policy.network.outputs() > Gunsight.AIMS;
        sight = new Gunsight(policy.frameSkip, policy.watchesTurns);
    }

    void startRound(long seed, int round) {
        sight.startRound(seed, round);
        rng = new Rng(seed, round, Rng.SHOOTER);
        power = Double.NaN;
        skipDraw();
    }

    /** Writes the gun's part of the command. */
    void decide(Percept percept, Command command) {
        int fired = percept.count(EventType.FIRED);
        shots += fired;
        hits += percept.count(EventType.BULLET_HIT);
        boolean isHot = percept.gunHeat > SETTLED * percept.setup.gunCoolingRate;
        boolean canFire = percept.energy > power + Gunsight.RESERVE;
        if (!choosesPower && percept.scan != null && (isHot || fired > 0 || !canFire)) {
            power = choosePower(percept.energy, percept.scan);
            sight.load(power);
        }

        sight.see(percept);
        if (percept.turn == 0 || sight.isAiming()) {
            Row row = new Row(sight.width());
            sight.write(percept, row);
            float[] logits = policy.network.step(row.floats);
            int aim = policy.choose(logits, 0, Gunsight.AIMS, rng);
            sight.aim(aim, choosesPower ? policy.choose(logits, Gunsight.AIMS, Gunsight.POWERS, rng) : 0);
        }
        sight.decide(percept, command);
        if (choosesPower && command.fire > 0) {
            skipDraw();
        }
    }

    private double choosePower(double energy, Scan enemy) {
        // The first few shots say little.
        boolean pays = enemy.distance < POINT_BLANK || hits / (shots + 8.) > BREAK_EVEN;
        double wanted = pays ? Math.min(Rules.MAX_POWER, energy / 2) : Math.min(USUAL_POWER, energy / SHOTS_IN_HAND);
        return Math.max(Math.min(wanted, Rules.lethalPower(enemy.energy)), Rules.MIN_POWER);
    }

    /** The simulation's gunner draws a power here, which a robot never uses. */
    private void skipDraw() {
        rng.uniform();
    }
}
