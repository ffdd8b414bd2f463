package template.twin;

import java.util.HashMap;
import java.util.Map;

/**
 * The learned forecaster. Plain experts do the remembering, and a network, the gate, reads their merits and says whom
 * to believe.
 *
 * <p>The gate describes a few guns that the enemy might have, each with a share. Such a gun's chance in a bin goes as
 * the exponential of a weighted sum of the experts' heights there.
 */
final class Mixture implements Forecaster {
    private static final int GUNS = 4;
    /** What a weight of 1 makes of one step of height. */
    private static final float GAIN = 2f / 255;
    /** The share of the danger that is spread evenly, since the gate has not met every gun. */
    private static final float DOUBT = 0.02f;

    /** While it is set, the waves that end teach nothing. */
    boolean isFrozen;

    private final Network gate;
    private final Experts experts = new Experts();
    private final Merits merits = new Merits();
    /** What the experts said of the waves in flight. */
    private final Map<Wave, Opinions> verdicts = new HashMap<>();

    Mixture(Network gate) {
        this.gate = gate;
    }

    @Override
    public void startRound() {
        verdicts.clear();
        experts.startRound();
    }

    @Override
    public void watch(Percept percept, Tracker tracker) {
        experts.watch(percept, tracker);
    }

    @Override
    public Danger forecast(Percept percept, Wave wave) {
        // A wave is forecast again when a bullet is found. The gun did not know where the dodger has been since.
        Opinions opinions = verdicts.get(wave);
        if (opinions == null) {
            opinions = experts.consult(percept.setup, wave);
        } else {
            experts.reconsider(percept.setup, wave, opinions);
        }
        // A shot that is only expected may never come.
        if (wave.turn <= percept.turn) {
            verdicts.put(wave, opinions);
        }
        float[] chances = chances(gate.step(inputs(percept.setup, wave, opinions)), opinions);
        float[] weights = new float[Danger.BINS];
        for (int bin = 0; bin < Danger.BINS; bin++) {
            int own = bin * Opinions.BINS / Danger.BINS;
            weights[bin] = chances[wave.target.direction < 0 ? Opinions.BINS - 1 - own : own];
        }
        return new Danger(wave, weights, DOUBT);
    }

    @Override
    public void learn(Setup setup, Wave wave, Span covered) {
        Opinions opinions = verdicts.remove(wave);
        if (isFrozen) {
            return;
        }
        if (opinions != null) {
            merits.judge(opinions, wave, covered);
        }
        experts.learn(setup, wave, covered);
    }

    /** The merits, how broad each opinion is, the situation, the room each way, and the power. */
    private float[] inputs(Setup setup, Wave wave, Opinions opinions) {
        Row row = new Row(Merits.NUMBERS + Experts.COUNT + 13);
        merits.write(row);
        for (float[] heights : opinions.rows) {
            row.put(4 * (Curves.sum(heights) / (255 * Opinions.BINS)) - 1);
        }
        for (float trait : wave.target.situation(setup, wave.speed)) {
            row.put(2 * trait - 1);
        }
        Scale scale = new Scale(setup, wave.target, wave.speed);
        row.put(2 * scale.roomAhead - 1);
        row.put(2 * scale.roomAstern - 1);
        row.put(2 * ((float) wave.power / 3) - 1);
        return row.floats;
    }

    /** For each gun, {@code outputs} has a weight for each expert and then its share. */
    private static float[] chances(float[] outputs, Opinions opinions) {
        int stride = Experts.COUNT + 1;
        float[] shares = new float[GUNS];
        for (int gun = 0; gun < GUNS; gun++) {
            shares[gun] = outputs[gun * stride + Experts.COUNT];
        }
        softmax(shares);
        float[] chances = new float[Opinions.BINS];
        for (int gun = 0; gun < GUNS; gun++) {
            float[] sums = new float[Opinions.BINS];
            for (int expert = 0; expert < Experts.COUNT; expert++) {
                Curves.add(sums, outputs[gun * stride + expert] * GAIN, opinions.rows[expert]);
            }
            softmax(sums);
            Curves.add(chances, shares[gun], sums);
        }
        return chances;
    }

    private static void softmax(float[] logits) {
        float greatest = Curves.peak(logits, -Float.MAX_VALUE);
        for (int index = 0; index < logits.length; index++) {
            logits[index] = Exponential.exp(Math.max(logits[index] - greatest, -30));
        }
        Curves.normalise(logits, 0);
    }
}
