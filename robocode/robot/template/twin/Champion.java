package template.twin;

import java.io.DataInput;
import java.io.IOException;
import template.twin.Percept.Scan;

/**
 * A surfer, a marksman that aims by a profile of the enemy, and a race of energies that sets the power. But first it
 * tries a shield, and keeps to that against guns that it can predict.
 */
final class Champion implements Body {
    /** With less energy than this, a collision or a wall could still lose a round that is won. */
    private static final double ENERGY_TO_RAM = 5;

    private final Surfer surfer;
    private final Marksman marksman;
    private final Race race = new Race();
    private final Shield shield = new Shield();

    Champion(DataInput blueprint) throws IOException {
        surfer = new Surfer(blueprint);
        surfer.countsPenumbras = true;
        marksman = new Marksman(new Network(blueprint));
    }

    @Override
    public void startRound(long seed, int round) {
        surfer.startRound(seed, round);
        marksman.startRound(seed, round);
        shield.startRound();
    }

    @Override
    public void decide(Percept percept, Command command) {
        // How a gun aims at a robot that stands would mislead one that dodges.
        surfer.mixture.isFrozen = shield.isUp;
        // Behind the shield no way is planned, so any plan is stale as that comes down.
        boolean changed = surf().update(percept) || shield.isUp;
        shield.watch(percept, surf().tracker);
        if (!shield.isUp) {
            race.count(percept, surf().tracker);
        }
        Scan enemy = surf().tracker.enemy();
        if (enemy != null && ram(percept, enemy, command)) {
            marksman.hold(percept);
            return;
        }
        if (enemy != null && shield.decide(percept, enemy, command)) {
            return;
        }

        surfer.steer(percept, changed, command);
        if (percept.scan == null) {
            marksman.hold(percept);
            return;
        }
        if (marksman.mayReload(percept)) {
            marksman.load(race.bestPower(percept));
        }
        marksman.decide(percept, surfer, command);
    }

    /** Drives at an enemy that is spent, and says whether it did. A kill by ramming is worth more than by a bullet. */
    private boolean ram(Percept percept, Scan enemy, Command command) {
        if (enemy.energy != 0 || !surf().tracker.waves.isEmpty() || percept.energy <= ENERGY_TO_RAM) {
            return false;
        }
        Point lead = enemy.motion.step().times(0.5 * enemy.distance / Rules.MAX_SPEED);
        Point goal = percept.setup.inside(enemy.motion.position.plus(lead));
        Orbit.head(percept.setup, percept.me, goal.minus(percept.me.position), Rules.MAX_SPEED, command);
        return true;
    }

    @Override
    public Surf surf() {
        return surfer.surf();
    }
}
