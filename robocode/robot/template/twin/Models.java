package template.twin;

import static template.twin.KnnModel.ALL;
import static template.twin.KnnModel.ANY;
import static template.twin.KnnModel.SPEED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import template.twin.Ensemble.Neighbour;
import template.twin.KnnModel.Source;
import template.twin.VirtualWaves.Visit;

/** The forecaster that a policy is shown: guesses at how the enemy aims, each weighted by how well it has done. */
final class Models implements Forecaster {
    private static final int[] WALLS = {60, 0, 0, 60, 160, 160};
    private static final KnnModel[] MODELS = {
        new KnnModel(Source.BULLETS, ANY, 32, 32, 1, 4, 0.12),
        new KnnModel(Source.BULLETS, SPEED, 256, 8, 8, 4, 0.04),
        new KnnModel(Source.BULLETS, ALL, 256, 8, 20, 30, 0.12),
        new KnnModel(Source.VISITS, ALL, 1536, 32, 20, 1e6f, 0.10),
        new KnnModel(Source.VISITS, ALL, 256, 24, 60, 50, 0.10),
        new KnnModel(Source.TURNS, ALL, 3072, 24, 20, 1e6f, 0.10),
        new KnnModel(Source.TURNS, SPEED, 8192, 128, 20, 1e6f, 0.10),
        new KnnModel(Source.VISITS, WALLS, 1024, 64, 60, 1e6f, 0.25),
    };
    /** How often each model's curve is squared, since a gun fires at its best guess and not in proportion. */
    private static final int[] SQUARINGS = {0, 0, 0, 1, 1, 1, 2, 0};
    private static final float BINS_PER_FACTOR = Danger.BINS / (2 * (float) Danger.REACH);
    /** Where a head-on shot lies, in bins from the middle of the first. */
    private static final float HEAD_ON = (Danger.BINS - 1) / 2f;
    /** An even spread and the three simple guns come before the nearest-neighbour models. */
    private static final int FIXED = 4;
    /** How far one wave moves the weights: 1 would be Bayes' rule, which trusts a single model too soon. */
    private static final float TRUST = 0.3f;
    /** No model's weight falls below this, since guns change. */
    private static final float FLOOR = 0.004f;

    private static final class Note {
        float[] situation;
        float factorPerRadian;
    }

    final float[] weights = new float[FIXED + MODELS.length];

    /** The outcomes are guess factors. */
    private final Ensemble<Float> memories = new Ensemble<>(MODELS, Ensemble.Falloff.SQUARE);
    /** What each model said of the waves in flight. */
    private final Map<Wave, List<Danger>> forecasts = new HashMap<>();
    private VirtualWaves<Note> waves;
    /** The speed of the last bullet. */
    private double speed = Rules.bulletSpeed(Rules.MAX_POWER);

    Models() {
        Arrays.fill(weights, 1);
        normalise();
    }

    @Override
    public void startRound() {
        forecasts.clear();
        waves = new VirtualWaves<>();
    }

    @Override
    public void watch(Percept percept, Tracker tracker) {
        Target me = tracker.me();
        for (Visit<Note> visit : waves.breakOn(me, percept.turn)) {
            memories.remember(Source.TURNS, visit.note.situation, (float) (visit.offset * visit.note.factorPerRadian));
        }
        Note note = new Note();
        note.situation = me.situation(percept.setup, speed);
        note.factorPerRadian = (float) (me.direction / Rules.escapeAngle(speed));
        waves.send(me, percept.turn, speed, note);
    }

    @Override
    public Danger forecast(Percept percept, Wave wave) {
        List<Danger> dangers = new ArrayList<>();
        dangers.add(new Danger(wave, new float[Danger.BINS], 1));
        for (double aim : wave.simpleAims) {
            dangers.add(new Danger(wave, aim));
        }
        float[] situation = wave.target.situation(percept.setup, wave.speed);
        for (int index = 0; index < MODELS.length; index++) {
            dangers.add(recall(index, wave, situation));
        }
        forecasts.put(wave, dangers);
        speed = wave.speed;

        Danger blend = new Danger(wave);
        for (int model = 0; model < weights.length; model++) {
            Curves.add(blend.below, weights[model], dangers.get(model).below);
        }
        return blend;
    }

    @Override
    public void learn(Setup setup, Wave wave, Span covered) {
        List<Danger> dangers = forecasts.remove(wave);
        if (dangers != null) {
            for (int model = 0; model < weights.length; model++) {
                float likelihood = (float) likelihood(dangers.get(model), wave, covered);
                weights[model] *= Exponential.exp(TRUST * Exponential.ln(likelihood));
            }
            normalise();
        }
        float[] situation = wave.target.situation(setup, wave.speed);
        if (wave.found != null) {
            memories.remember(Source.BULLETS, situation, (float) wave.guessFactor(wave.found));
        }
        if (wave.place(covered) != null) {
            memories.remember(Source.VISITS, situation, (float) wave.guessFactor(wave.place(covered)));
        }
    }

    /** Bullets are only found where the dodger is. So a wave that passes without one counts too. */
    private static double likelihood(Danger danger, Wave wave, Span covered) {
        if (wave.found != null) {
            return danger.within(new Span(wave.found - 0.015, wave.found + 0.015)) + 1e-4;
        }
        return covered.isEmpty() ? 1 : 1 + 1e-4 - danger.within(covered);
    }

    private Danger recall(int index, Wave wave, float[] situation) {
        Sketch sketch = new Sketch(Danger.BINS, MODELS[index].spread * BINS_PER_FACTOR);
        float binsPerFactor = (float) wave.target.direction * BINS_PER_FACTOR;
        for (Neighbour<Float> neighbour : memories.recall(index, situation, false)) {
            sketch.add(neighbour.outcome * binsPerFactor + HEAD_ON, neighbour.weight);
        }
        float[] bins = sketch.draw();
        for (int squaring = 0; squaring < SQUARINGS[index]; squaring++) {
            for (int bin = 0; bin < bins.length; bin++) {
                bins[bin] *= bins[bin];
            }
        }
        return new Danger(wave, bins, 0.1f);
    }

    private void normalise() {
        Curves.normalise(weights, FLOOR);
        Curves.normalise(weights, 0);
    }
}
