package template.twin;

import java.io.DataInput;
import java.io.IOException;

/** A network, and how it picks its actions. */
final class Policy {
    /** The turns for which each action is repeated. */
    final int frameSkip;
    /** Whether it aims by the gunsight {@code turns}. */
    final boolean watchesTurns;
    final Network network;

    private final boolean samples;
    /** The standard deviation of each axis of a continuous action. */
    private final float[] deviations;

    Policy(DataInput blueprint) throws IOException {
        frameSkip = blueprint.readInt();
        watchesTurns = blueprint.readBoolean();
        samples = blueprint.readBoolean();
        deviations = Network.floats(blueprint);
        network = new Network(blueprint);
    }

    /** One part of a discrete action, by the {@code count} logits from {@code first} on. */
    int choose(float[] logits, int first, int count, Rng rng) {
        int best = 0;
        for (int choice = 1; choice < count; choice++) {
            best = logits[first + choice] > logits[first + best] ? choice : best;
        }
        if (!samples) {
            return best;
        }
        float[] sums = new float[count];
        float total = 0;
        for (int choice = 0; choice < count; choice++) {
            total += (float) StrictMath.exp(logits[first + choice] - logits[first + best]);
            sums[choice] = total;
        }
        double draw = rng.uniform() * total;
        int choice = 0;
        while (choice < count - 1 && sums[choice] <= draw) {
            choice++;
        }
        return choice;
    }

    /** One axis of a continuous action. */
    double axis(float[] means, int axis, Rng rng) {
        return Rules.limit(means[axis] + (samples ? deviations[axis] * (float) rng.normal() : 0), 1);
    }
}
