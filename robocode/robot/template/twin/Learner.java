package template.twin;

import java.io.DataInput;
import java.io.IOException;

/** A policy that drives. With a gunsight it is a whole robot, and aims too. */
final class Learner implements Body {
    private final Policy policy;
    private final boolean orbits;
    private final boolean isContinuous;
    private final Listener listener;
    /** Null for a body alone. */
    private final Gunsight sight;
    private Rng rng;
    /** The last action: a choice, or else shares of the top speed and of the sharpest turn. */
    private int choice;
    private double throttle;
    private double wheel;

    Learner(DataInput blueprint, boolean isWhole) throws IOException {
        String action = blueprint.readUTF();
        orbits = action.equals("orbit");
        isContinuous = action.equals("continuous");
        policy = new Policy(blueprint);
        listener = new Listener(orbits, policy.frameSkip);
        sight = isWhole ? new Gunsight(policy.frameSkip, policy.watchesTurns) : null;
    }

    @Override
    public void startRound(long seed, int round) {
        rng = new Rng(seed, round, Rng.AGENT);
        listener.startRound();
        if (sight != null) {
            sight.startRound(seed, round);
        }
    }

    @Override
    public void decide(Percept percept, Command command) {
        listener.see(percept);
        if (sight != null) {
            sight.see(percept);
        }
        if (percept.turn % policy.frameSkip == 0) {
            act(percept);
        }
        if (isContinuous) {
            command.speed = throttle * Rules.MAX_SPEED;
            command.turn = wheel * Rules.turnLimit(percept.me.velocity);
        } else if (orbits) {
            // Until the radar finds the enemy, the middle of the field stands in for it.
            Point centre = percept.scan == null ? percept.setup.field.times(0.5) : percept.scan.motion.position;
            new Orbit(percept.setup, centre, 650, 0.8).drive(percept.me, 1 - choice, command);
        } else {
            command.speed = (choice / 3 - 1) * Rules.MAX_SPEED;
            command.turn = (choice % 3 - 1) * Rules.MAX_TURN;
        }
        if (sight != null) {
            sight.decide(percept, command);
        }
    }

    @Override
    public Surf surf() {
        return listener.surf;
    }

    private void act(Percept percept) {
        Row row = new Row(Listener.WIDTH + (sight == null ? 0 : sight.width()));
        listener.write(percept, row);
        if (sight != null) {
            sight.write(percept, row);
        }
        float[] outputs = policy.network.step(row.floats);
        if (isContinuous) {
            throttle = policy.axis(outputs, 0, rng);
            wheel = policy.axis(outputs, 1, rng);
            return;
        }
        int drives = orbits ? 3 : 9;
        choice = policy.choose(outputs, 0, drives, rng);
        if (sight != null) {
            int aim = policy.choose(outputs, drives, Gunsight.AIMS, rng);
            sight.aim(aim, policy.choose(outputs, drives + Gunsight.AIMS, Gunsight.POWERS, rng));
        }
    }
}
