package template.twin;

import static template.twin.Recipe.ALL;
import static template.twin.Recipe.ANY;
import static template.twin.Recipe.SPEED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import template.twin.Forecaster.Source;
import template.twin.Scale.Place;
import template.twin.VirtualWaves.Visit;

/** Guesses at where on a wave the bullet is, each as a gun of one kind would make it. */
final class Experts {
    private static final int[] LATERAL = {160, 0, 0, 100};
    private static final int[] MOTION = {140, 80, 120, 60, 60, 0, 0, 0, 100};
    private static final int[] WALLS = {80, 0, 0, 60, 160, 100};
    private static final int[] TIMES = {100, 0, 80, 40, 40, 0, 140, 140, 60};
    /** For no situation, but for the lateral speeds of so many turns ago. */
    private static final int[] PATTERN = {90, 70, 60, 50, 50, 50, 45, 40, 40, 35, 30, 30, 25, 25, 20, 20};
    private static final int[] LAGS = {0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 28, 32, 36};
    private static final int HISTORY = 64;
    private static final float AGELESS = 1e9f;

    private static final Recipe[] RECIPES = {
        new Recipe(Source.BULLETS, ANY, 16, 16, 1, 1.5f, 0.12),
        new Recipe(Source.BULLETS, SPEED, 256, 6, 4, 6, 0.08),
        new Recipe(Source.BULLETS, ALL, 256, 6, 10, 30, 0.12),
        new Recipe(Source.BULLETS, LATERAL, 256, 20, 20, AGELESS, 0.15),
        new Recipe(Source.VISITS, ANY, 12, 12, 1, 1.5f, 0.12),
        new Recipe(Source.VISITS, ALL, 2048, 32, 30, AGELESS, 0.12),
        new Recipe(Source.VISITS, ALL, 128, 12, 40, 30, 0.12),
        new Recipe(Source.VISITS, LATERAL, 256, 32, 30, 20, 0.12),
        new Recipe(Source.VISITS, WALLS, 1024, 48, 60, AGELESS, 0.15),
        new Recipe(Source.VISITS, MOTION, 512, 8, 20, 200, 0.12),
        new Recipe(Source.TURNS, ALL, 8192, 64, 30, AGELESS, 0.12),
        new Recipe(Source.TURNS, SPEED, 8192, 128, 30, AGELESS, 0.12),
        new Recipe(Source.TURNS, MOTION, 2048, 32, 30, AGELESS, 0.12),
        new Recipe(Source.TURNS, TIMES, 4096, 32, 30, AGELESS, 0.12),
        new Recipe(Source.TURNS, LATERAL, 512, 64, 40, 150, 0.12),
        new Recipe(Source.TURNS, PATTERN, 8192, 8, 10, AGELESS, 0.12),
    };
    /** The middles of broad bumps across the dodger's room, from which the gate can build any prior. */
    private static final float[] BUMPS = {-0.9f, -0.45f, 0, 0.45f, 0.9f};
    /** Five simple aims, two plateaus and the bumps. */
    private static final int FIXED = 7 + BUMPS.length;

    /** Each memory is read in both of a place's measures. */
    static final int COUNT = FIXED + 2 * RECIPES.length;

    /** The dodger as it was aimed at. */
    private static final class Moment {
        float[] situation;
        final float[] pattern = new float[LAGS.length];
        Scale scale;

        float[] traits(Recipe recipe) {
            return recipe.weights == PATTERN ? pattern : situation;
        }
    }

    private final List<Memory<Place>> memories = new ArrayList<>();
    /** The dodger's clockwise speed, indexed by turn. */
    private final float[] velocities = new float[HISTORY];
    private VirtualWaves<Moment> waves;
    /** That of the last bullet. */
    private double speed = Rules.bulletSpeed(Rules.MAX_POWER);

    Experts() {
        for (Recipe recipe : RECIPES) {
            memories.add(recipe.<Place>memory());
        }
    }

    void startRound() {
        waves = new VirtualWaves<>();
        Arrays.fill(velocities, 0);
    }

    /** Sends a wave after the dodger on every turn, as a learning gun does. */
    void watch(Percept percept, Tracker tracker) {
        speed = tracker.newWave == null ? speed : tracker.newWave.speed;
        Target me = tracker.me();
        velocities[percept.turn % HISTORY] = (float) me.lateralSpeed();
        for (Visit<Moment> visit : waves.breakOn(me, percept.turn)) {
            remember(Source.TURNS, visit.note, visit.offset);
        }
        waves.send(me, percept.turn, speed, moment(percept.setup, me, speed, percept.turn));
    }

    void learn(Setup setup, Wave wave, Span covered) {
        Moment moment = momentOf(setup, wave);
        if (wave.found != null) {
            remember(Source.BULLETS, moment, wave.found);
        }
        if (wave.place(covered) != null) {
            remember(Source.VISITS, moment, wave.place(covered));
        }
    }

    /** What they all think of {@code wave}. */
    Opinions consult(Setup setup, Wave wave) {
        Moment moment = momentOf(setup, wave);
        Opinions opinions = new Opinions();
        int expert = 0;
        double[] aims = Arrays.copyOf(wave.simpleAims, 5);
        aims[3] = lead(wave, wave.target.lateralSpeed());
        aims[4] = lead(wave, wave.target.drift);
        for (double aim : aims) {
            opinions.set(expert++, Opinions.bump((float) wave.guessFactor(aim), 0.08f));
        }
        opinions.set(expert++, Opinions.plateau(-1, 1));
        opinions.set(expert++, Opinions.plateau(-moment.scale.roomAstern, moment.scale.roomAhead));
        for (float share : BUMPS) {
            opinions.set(expert++, Opinions.bump(moment.scale.guessFactor(share), 0.45f));
        }
        for (int index = 0; index < RECIPES.length; index++) {
            recall(index, moment, opinions);
        }
        return opinions;
    }

    /** Brings {@code opinions} of {@code wave} up to date with the bullets that have been found since. */
    void reconsider(Setup setup, Wave wave, Opinions opinions) {
        Moment moment = momentOf(setup, wave);
        for (int index = 0; index < RECIPES.length; index++) {
            if (RECIPES[index].source == Source.BULLETS) {
                recall(index, moment, opinions);
            }
        }
    }

    /** Lays on a wave what came of like moments. */
    private void recall(int index, Moment moment, Opinions opinions) {
        Recipe recipe = RECIPES[index];
        Memory<Place> memory = memories.get(index);
        Sketch byEscape = Opinions.sketch(recipe.spread);
        Sketch byRoom = Opinions.sketch(recipe.spread);
        int count = memory.searchOldestFirst(moment.traits(recipe));
        for (int rank = 0; rank < count; rank++) {
            float weight = 1 / ((1 + memory.distance(rank) / recipe.near) * (1 + memory.age(rank) / recipe.recent));
            Place place = memory.note(rank);
            byEscape.add(Opinions.middleOf(place.ofEscape), weight);
            byRoom.add(Opinions.middleOf(moment.scale.guessFactor(place.ofRoom)), weight);
        }
        opinions.set(FIXED + 2 * index, byEscape.draw(), 255);
        opinions.set(FIXED + 2 * index + 1, byRoom.draw(), 255);
    }

    private void remember(Source source, Moment moment, double offset) {
        Place place = moment.scale.place(offset);
        for (int index = 0; index < RECIPES.length; index++) {
            if (RECIPES[index].source == source) {
                memories.get(index).remember(moment.traits(RECIPES[index]), place);
            }
        }
    }

    /** A gun aims two turns before its shot flies. */
    private Moment momentOf(Setup setup, Wave wave) {
        return moment(setup, wave.target, wave.speed, Math.max(wave.turn - 2, 0));
    }

    private Moment moment(Setup setup, Target me, double bulletSpeed, int turn) {
        Moment moment = new Moment();
        moment.situation = me.situation(setup, bulletSpeed);
        moment.scale = new Scale(setup, me, bulletSpeed);
        for (int lag = 0; lag < LAGS.length; lag++) {
            float velocity = velocities[(turn + HISTORY - LAGS[lag]) % HISTORY];
            moment.pattern[lag] = 0.5f + velocity * (float) (0.5 * me.direction / Rules.MAX_SPEED);
        }
        return moment;
    }

    private static double lead(Wave wave, double lateralSpeed) {
        return StrictMath.asin(Rules.limit(lateralSpeed / wave.speed, 1));
    }
}
