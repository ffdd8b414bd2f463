package template.twin;

import java.io.DataInput;
import java.io.IOException;

/** A surfer, a marksman that aims by a profile of the enemy, and a race of energies that sets the power. */
final class Champion implements Body {
    /** With less energy than this, a collision or a wall could still lose a round that is won. */
    private static final double ENERGY_TO_RAM = 5;

    private final Surfer surfer;
    private final Marksman marksman;
    private final Race race = new Race();

    Champion(DataInput blueprint) throws IOException {
        surfer = new Surfer(blueprint);
        marksman = new Marksman(new Network(blueprint));
    }

    @Override
    public void startRound(long seed, int round) {
        surfer.startRound(seed, round);
        marksman.startRound(seed, round);
    }

    @Override
    public void decide(Percept percept, Command command) {
        surfer.decide(percept, command);
        race.count(percept, surf().tracker);
        if (percept.scan == null) {
            marksman.hold(percept);
            return;
        }
        // A kill by ramming is worth more than one by a bullet.
        if (percept.scan.energy == 0 && surf().tracker.waves.isEmpty() && percept.energy > ENERGY_TO_RAM) {
            Motion enemy = percept.scan.motion;
            Point lead = enemy.step().times(0.5 * percept.scan.distance / Rules.MAX_SPEED);
            Point goal = percept.setup.inside(enemy.position().plus(lead));
            new Orbit(percept.setup, goal, 0, 0).close(percept.me, command);
            marksman.hold(percept);
            return;
        }
        if (marksman.mayReload(percept)) {
            marksman.power = race.bestPower(percept);
        }
        marksman.decide(percept, command);
    }

    @Override
    public Surf surf() {
        return surfer.surf();
    }
}
