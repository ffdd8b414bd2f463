package template.twin;

import static template.twin.Recipe.ALL;
import static template.twin.Recipe.ANY;
import static template.twin.Recipe.SPEED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import template.twin.VirtualWaves.Visit;

/** The forecaster that a policy is shown: guesses at how the enemy aims, each weighted by how well it has done. */
final class Models implements Forecaster {
    private static final int[] WALLS = {60, 0, 0, 60, 160, 160};
    private static final Recipe[] RECIPES = {
        new Recipe(Source.BULLETS, ANY, 32, 32, 1, 4, 0.12),
        new Recipe(Source.BULLETS, SPEED, 256, 8, 8, 4, 0.04),
        new Recipe(Source.BULLETS, ALL, 256, 8, 20, 30, 0.12),
        new Recipe(Source.VISITS, ALL, 1536, 32, 20, 1e6f, 0.10),
        new Recipe(Source.VISITS, ALL, 256, 24, 60, 50, 0.10),
        new Recipe(Source.TURNS, ALL, 3072, 24, 20, 1e6f, 0.10),
        new Recipe(Source.TURNS, SPEED, 8192, 128, 20, 1e6f, 0.10),
        new Recipe(Source.VISITS, WALLS, 1024, 64, 60, 1e6f, 0.25),
    };
    /** How often each recipe's curve is squared, since a gun fires at its best guess and not in proportion. */
    private static final int[] SQUARINGS = {0, 0, 0, 1, 1, 1, 2, 0};
    private static final float BINS_PER_FACTOR = Danger.BINS / (2 * (float) Danger.REACH);
    /** Where a head-on shot lies, in bins from the middle of the first. */
    private static final float HEAD_ON = (Danger.BINS - 1) / 2f;
    /** An even spread and the three simple guns come before the recipes. */
    private static final int FIXED = 4;
    /** How far one wave moves the weights: 1 would be Bayes' rule, which trusts a single model too soon. */
    private static final float TRUST = 0.3f;
    /** No model's weight falls below this, since guns change. */
    private static final float FLOOR = 0.004f;

    private static final class Moment {
        float[] situation;
        float factorPerRadian;
    }

    final float[] weights = new float[FIXED + RECIPES.length];

    /** Of guess factors. */
    private final List<Memory<Float>> memories = new ArrayList<>();
    /** What each model said of the waves in flight. */
    private final Map<Wave, List<Danger>> forecasts = new HashMap<>();
    private VirtualWaves<Moment> waves;
    /** That of the last bullet. */
    private double speed = Rules.bulletSpeed(Rules.MAX_POWER);

    Models() {
        for (Recipe recipe : RECIPES) {
            memories.add(recipe.<Float>memory());
        }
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
        for (Visit<Moment> visit : waves.breakOn(me, percept.turn)) {
            remember(Source.TURNS, visit.note.situation, visit.offset * visit.note.factorPerRadian);
        }
        Moment moment = new Moment();
        moment.situation = me.situation(percept.setup, speed);
        moment.factorPerRadian = (float) (me.direction / Rules.escapeAngle(speed));
        waves.send(me, percept.turn, speed, moment);
    }

    @Override
    public Danger forecast(Percept percept, Wave wave) {
        List<Danger> dangers = new ArrayList<>();
        dangers.add(new Danger(wave, new float[Danger.BINS], 1));
        for (double aim : wave.simpleAims) {
            dangers.add(new Danger(wave, aim));
        }
        float[] situation = wave.target.situation(percept.setup, wave.speed);
        for (int index = 0; index < RECIPES.length; index++) {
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
            remember(Source.BULLETS, situation, wave.guessFactor(wave.found));
        }
        if (wave.place(covered) != null) {
            remember(Source.VISITS, situation, wave.guessFactor(wave.place(covered)));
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
        Recipe recipe = RECIPES[index];
        Memory<Float> memory = memories.get(index);
        Sketch sketch = new Sketch(Danger.BINS, recipe.spread * BINS_PER_FACTOR);
        float binsPerFactor = (float) wave.target.direction * BINS_PER_FACTOR;
        int count = memory.searchOldestFirst(situation);
        for (int rank = 0; rank < count; rank++) {
            float unlike = 1 + memory.distance(rank) * (1 / recipe.near);
            float old = 1 + memory.age(rank) * (1 / recipe.recent);
            sketch.add(memory.note(rank) * binsPerFactor + HEAD_ON, 1 / (unlike * unlike * old));
        }
        float[] bins = sketch.draw();
        for (int squaring = 0; squaring < SQUARINGS[index]; squaring++) {
            for (int bin = 0; bin < bins.length; bin++) {
                bins[bin] *= bins[bin];
            }
        }
        return new Danger(wave, bins, 0.1f);
    }

    private void remember(Source source, float[] situation, double guessFactor) {
        for (int index = 0; index < RECIPES.length; index++) {
            if (RECIPES[index].source == source) {
                memories.get(index).remember(situation, (float) guessFactor);
            }
        }
    }

    private void normalise() {
        Curves.normalise(weights, FLOOR);
        Curves.normalise(weights, 0);
    }
}
