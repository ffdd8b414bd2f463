package template.twin;

import template.twin.Percept.Event;
import template.twin.Percept.EventType;
import template.twin.Percept.Scan;
import template.twin.Percept.Sighting;
import template.twin.Surf.Threat;

/**
 * A made-up fight for a brain that is then thrown away.
 *
 * <p>Java is many times slower until it has compiled what runs often, and would skip turns. A round's start has 300
 * turns' time, so the first is spent on this.
 */
final class Rehearsal {
    private static final long NANOS = 250_000_000;
    private static final int ROUND_TURNS = 400;
    private static final double POWER = 2;

    private final Setup setup;
    private final Brain brain = new Brain(0);
    private final Rng rng = new Rng(0, 0, Rng.AGENT);

    private Rehearsal(Setup setup) {
        this.setup = setup;
    }

    static void play(Setup setup) {
        long end = System.nanoTime() + NANOS;
        Rehearsal rehearsal = new Rehearsal(setup);
        for (int round = 0; System.nanoTime() < end; round++) {
            rehearsal.playRound(round, end);
        }
    }

    private void playRound(int round, long end) {
        brain.startRound(round);
        Percept last = new Percept();
        last.me = anywhere();
        last.scan = new Scan(Point.ZERO, anywhere(), Rules.START_ENERGY);
        Command command = new Command();
        for (int turn = 0; turn < ROUND_TURNS && System.nanoTime() < end; turn++) {
            last = next(last, command, turn);
            command = brain.decide(last);
        }
    }

    private Percept next(Percept last, Command command, int turn) {
        Percept percept = new Percept();
        percept.setup = setup;
        percept.turn = turn;
        percept.me = last.me.after(setup, command);
        percept.energy = Rules.START_ENERGY;
        percept.gunHeading = Trig.heading(last.gunHeading + command.gunTurn);
        percept.gunHeat = setup.cool(command.fire > 0 ? 1.4 : last.gunHeat);

        if (command.fire > 0) {
            Sighting own = new Sighting(turn, last.me.position, last.gunHeading, POWER);
            percept.events.add(new Event(EventType.FIRED, own, null));
        }
        // Hits come so often that a shield is soon given up.
        for (Threat threat : brain.body.surf().threats) {
            if (rng.uniform() < 0.02) {
                Point at = threat.wave.origin.plus(threat.wave.axis.times(threat.wave.radius(turn)));
                Sighting other = new Sighting(0, at, threat.wave.target.bearing, POWER);
                percept.events.add(new Event(EventType.HIT_BY_BULLET, null, other));
            }
        }

        // The enemy circles at several distances, and fires whenever it can.
        Command drive = new Command();
        new Orbit(setup, last.me.position, 100 + turn, 1).drive(last.scan.motion, turn / 40 % 3 - 1, drive);
        double energy = last.scan.energy - (turn % 15 == 14 ? POWER : 0);
        percept.scan = new Scan(percept.me.position, last.scan.motion.after(setup, drive), energy);
        return percept;
    }

    private Motion anywhere() {
        Point position = new Point(rng.between(setup.low.x, setup.high.x), rng.between(setup.low.y, setup.high.y));
        return new Motion(position, rng.between(0, Trig.TAU), 0);
    }
}
