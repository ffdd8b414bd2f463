package template.twin;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Base64;

/** Answers the percepts of one battle with commands, as the simulation's robot of the same blueprint does. */
final class Brain {
    /** Says which parts the robot has, and holds their options and weights. */
    private static final byte[] BLUEPRINT = Base64.getDecoder().decode(Weights.text());

    final Body body;

    /** Null if the body fires too. */
    private final Tactician gun;
    private final long seed;

    Brain(long seed) {
        this.seed = seed;
        DataInput blueprint = new DataInputStream(new ByteArrayInputStream(BLUEPRINT));
        try {
            String kind = blueprint.readUTF();
            if (kind.equals("champion")) {
                body = new Champion(blueprint);
            } else {
                body = kind.equals("surfer") ? new Surfer(blueprint) : new Learner(blueprint, kind.equals("whole"));
            }
            gun = kind.equals("champion") || kind.equals("whole") ? null : new Tactician(blueprint);
        } catch (IOException cutShort) {
            throw new IllegalStateException("the weights are damaged", cutShort);
        }
    }

    void startRound(int round) {
        body.startRound(seed, round);
        if (gun != null) {
            gun.startRound(seed, round);
        }
    }

    /** The command for the turn after {@code percept}. Turns may be missing, and so may scans. */
    Command decide(Percept percept) {
        Command command = new Command();
        body.decide(percept, command);
        if (gun != null) {
            gun.decide(percept, command);
        }
        return command;
    }
}
