package template.twin;

import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Linear layers with an activation between them, and perhaps a GRU among them, whose memory lasts for the battle. */
final class Network {
    /** Whether the activation is tanh, and not ReLU. */
    private final boolean isTanh;
    private final float[] mean;
    private final float[] deviation;
    /** The layers before the GRU, two for each of its own, and those after it. Only the last are never empty. */
    private final Layer[] encoder;
    private final Layer[] gru;
    private final Layer[] layers;
    private final float[][] memories;

    /** Every output is summed in one fixed order: by input, and then the bias. */
    private static final class Layer {
        /** From each input to all outputs. */
        final float[][] weights;
        final float[] bias;

        Layer(DataInput blueprint) throws IOException {
            weights = new float[blueprint.readInt()][];
            for (int input = 0; input < weights.length; input++) {
                weights[input] = floats(blueprint);
            }
            bias = floats(blueprint);
        }

        float[] apply(float[] values) {
            float[] sums = new float[bias.length];
            for (int input = 0; input < weights.length; input++) {
                if (values[input] != 0) {
                    Curves.add(sums, values[input], weights[input]);
                }
            }
            Curves.add(sums, 1, bias);
            return sums;
        }
    }

    Network(DataInput blueprint) throws IOException {
        isTanh = blueprint.readBoolean();
        mean = floats(blueprint);
        deviation = floats(blueprint);
        encoder = layers(blueprint);
        gru = layers(blueprint);
        layers = layers(blueprint);
        memories = new float[gru.length / 2][];
        for (int depth = 0; depth < memories.length; depth++) {
            memories[depth] = new float[gru[2 * depth + 1].weights.length];
        }
    }

    int outputs() {
        return layers[layers.length - 1].bias.length;
    }

    /** The outputs for one observation, which is overwritten. */
    float[] step(float[] observation) {
        float[] values = observation;
        for (int input = 0; input < mean.length; input++) {
            values[input] = (values[input] - mean[input]) / deviation[input];
        }
        for (Layer layer : encoder) {
            values = activate(layer.apply(values));
        }
        if (memories.length > 0) {
            float[] memory = values;
            for (int depth = 0; depth < memories.length; depth++) {
                memory = remember(depth, memory);
            }
            // The next layer takes the last memory, after what the GRU read if it is wide enough for both.
            values = Arrays.copyOf(values, layers[0].weights.length);
            System.arraycopy(memory, 0, values, values.length - memory.length, memory.length);
        }
        for (int index = 0; index < layers.length; index++) {
            values = layers[index].apply(index == 0 ? values : activate(values));
        }
        return values;
    }

    /** A count, and so many floats. */
    static float[] floats(DataInput blueprint) throws IOException {
        float[] floats = new float[blueprint.readInt()];
        byte[] bytes = new byte[Float.BYTES * floats.length];
        blueprint.readFully(bytes);
        ByteBuffer.wrap(bytes).asFloatBuffer().get(floats);
        return floats;
    }

    /** Updates one layer's memory, and returns it. The gates are the reset, the update and the new one. */
    private float[] remember(int depth, float[] values) {
        float[] memory = memories[depth];
        float[] read = gru[2 * depth].apply(values);
        float[] recalled = gru[2 * depth + 1].apply(memory);
        int width = memory.length;
        for (int unit = 0; unit < width; unit++) {
            float reset = 1 / (1 + exp(-(recalled[unit] + read[unit])));
            float update = 1 / (1 + exp(-(recalled[width + unit] + read[width + unit])));
            float grown = exp(2 * (read[2 * width + unit] + reset * recalled[2 * width + unit]));
            float fresh = (grown - 1) / (grown + 1);
            memory[unit] = fresh + update * (memory[unit] - fresh);
        }
        return memory;
    }

    /** As in the simulation, lest a last digit grow in the memory: a power of 2, times a short series for the rest. */
    private static float exp(float power) {
        final float ln2Head = 355f / 512;
        final float ln2Tail = (float) (0.6931471805599453 - ln2Head);
        float x = (float) Rules.limit(power, 30);
        float whole = (float) Math.rint(x * 1.442695f);
        float rest = x - whole * ln2Head - whole * ln2Tail;
        float series = 1f / 5040;
        for (int factorial = 720, k = 6; k >= 0; factorial /= Math.max(k--, 1)) {
            series = series * rest + 1f / factorial;
        }
        return Math.scalb(series, (int) whole);
    }

    private float[] activate(float[] values) {
        for (int index = 0; index < values.length; index++) {
            values[index] = isTanh ? (float) StrictMath.tanh(values[index]) : Math.max(values[index], 0);
        }
        return values;
    }

    private static Layer[] layers(DataInput blueprint) throws IOException {
        Layer[] layers = new Layer[blueprint.readInt()];
        for (int index = 0; index < layers.length; index++) {
            layers[index] = new Layer(blueprint);
        }
        return layers;
    }
}
