package template.twin;

import static template.twin.KnnModel.ALL;
import static template.twin.KnnModel.ANY;
import static template.twin.KnnModel.SPEED;

import java.util.Arrays;
import template.twin.Ensemble.Neighbour;
import template.twin.KnnModel.Source;
import template.twin.Scale.Place;
import template.twin.VirtualWaves.Visit;

/** Guesses at where on a wave the bullet is, each as a gun of one kind would make it. */
final class Experts {
    private static final int[] LATERAL = {160, 0, 0, 100};
    private static final int[] MOTION = {140, 80, 120, 60, 60, 0, 0, 0, 100};
    private static final int[] WALLS = {80, 0, 0, 60, 160, 100};
    private static final int[] TIMES = {100, 0, 80, 40, 40, 0, 140, 140, 60};
    /** The ten traits of a situation are followed by the lateral speeds of so many turns ago. */
    private static final int[] PATTERN =
            {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 90, 70, 60, 50, 50, 50, 45, 40, 40, 35, 30, 30, 25, 25, 20, 20};
    private static final int[] LAGS = {0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 28, 32, 36};
    private static final int HISTORY = 64;
    private static final float AGELESS = 1e9f;

    private static final KnnModel[] MODELS = {
        new KnnModel(Source.BULLETS, ANY, 16, 16, 1, 1.5f, 0.12),
        new KnnModel(Source.BULLETS, SPEED, 256, 6, 4, 6, 0.08),
        new KnnModel(Source.BULLETS, ALL, 256, 6, 10, 30, 0.12),
        new KnnModel(Source.BULLETS, LATERAL, 256, 20, 20, AGELESS, 0.15),
        new KnnModel(Source.VISITS, ANY, 12, 12, 1, 1.5f, 0.12),
        new KnnModel(Source.VISITS, ALL, 2048, 32, 30, AGELESS, 0.12),
        new KnnModel(Source.VISITS, ALL, 128, 12, 40, 30, 0.12),
        new KnnModel(Source.VISITS, LATERAL, 256, 32, 30, 20, 0.12),
        new KnnModel(Source.VISITS, WALLS, 1024, 48, 60, AGELESS, 0.15),
        new KnnModel(Source.VISITS, MOTION, 512, 8, 20, 200, 0.12),
        new KnnModel(Source.TURNS, ALL, 8192, 64, 30, AGELESS, 0.12),
        new KnnModel(Source.TURNS, SPEED, 8192, 128, 30, AGELESS, 0.12),
        new KnnModel(Source.TURNS, MOTION, 2048, 32, 30, AGELESS, 0.12),
        new KnnModel(Source.TURNS, TIMES, 4096, 32, 30, AGELESS, 0.12),
        new KnnModel(Source.TURNS, LATERAL, 512, 64, 40, 150, 0.12),
        new KnnModel(Source.TURNS, PATTERN, 8192, 8, 10, AGELESS, 0.12),
    };
    /** The middles of broad bumps across the dodger's room, from which the gate can build any prior. */
    private static final float[] BUMPS = {-0.9f, -0.45f, 0, 0.45f, 0.9f};
    /** Five simple aims, two plateaus and the bumps. */
    private static final int FIXED = 7 + BUMPS.length;

    /** Each model is read in both of a place's measures. */
    static final int COUNT = FIXED + 2 * MODELS.length;

    /** The dodger as it was aimed at. */
    private static final class DodgerState {
        float[] traits;
        Scale scale;
    }

    private final Ensemble<Place> memories = new Ensemble<>(MODELS, Ensemble.Falloff.LINEAR);
    /** The dodger's clockwise speed, indexed by turn. */
    private final float[] velocities = new float[HISTORY];
    private VirtualWaves<DodgerState> waves;
    /** The speed of the last bullet. */
    private double speed = Rules.bulletSpeed(Rules.MAX_POWER);

    void startRound() {
        waves = new VirtualWaves<>();
        Arrays.fill(velocities, 0);
    }

    /** Sends a wave after the dodger on every turn, as a learning gun does. */
    void watch(Percept percept, Tracker tracker) {
        speed = tracker.newWave == null ? speed : tracker.newWave.speed;
        Target me = tracker.me();
        velocities[percept.turn % HISTORY] = (float) me.lateralSpeed();
        for (Visit<DodgerState> visit : waves.breakOn(me, percept.turn)) {
            remember(Source.TURNS, visit.note, visit.offset);
        }
        waves.send(me, percept.turn, speed, state(percept.setup, me, speed, percept.turn));
    }

    void learn(Setup setup, Wave wave, Span covered) {
        DodgerState state = stateOf(setup, wave);
        if (wave.found != null) {
            remember(Source.BULLETS, state, wave.found);
        }
        if (wave.place(covered) != null) {
            remember(Source.VISITS, state, wave.place(covered));
        }
    }

    /** What they all think of {@code wave}. */
    Opinions consult(Setup setup, Wave wave) {
        DodgerState state = stateOf(setup, wave);
        Opinions opinions = new Opinions();
        int expert = 0;
        double[] aims = Arrays.copyOf(wave.simpleAims, 5);
        aims[3] = lead(wave, wave.target.lateralSpeed());
        aims[4] = lead(wave, wave.target.drift);
        for (double aim : aims) {
            opinions.set(expert++, Opinions.bump((float) wave.guessFactor(aim), 0.08f));
        }
        opinions.set(expert++, Opinions.plateau(-1, 1));
        opinions.set(expert++, Opinions.plateau(-state.scale.roomAstern, state.scale.roomAhead));
        for (float share : BUMPS) {
            opinions.set(expert++, Opinions.bump(state.scale.guessFactor(share), 0.45f));
        }
        for (int index = 0; index < MODELS.length; index++) {
            recall(index, state, opinions);
        }
        return opinions;
    }

    /** Brings {@code opinions} of {@code wave} up to date with the bullets that have been found since. */
    void reconsider(Setup setup, Wave wave, Opinions opinions) {
        DodgerState state = stateOf(setup, wave);
        for (int index = 0; index < MODELS.length; index++) {
            if (MODELS[index].source == Source.BULLETS) {
                recall(index, state, opinions);
            }
        }
    }

    /** Lays on a wave what came of similar states. */
    private void recall(int index, DodgerState state, Opinions opinions) {
        Sketch byEscape = Opinions.sketch(MODELS[index].spread);
        Sketch byRoom = Opinions.sketch(MODELS[index].spread);
        for (Neighbour<Place> neighbour : memories.recall(index, state.traits, false)) {
            byEscape.add(Opinions.middleOf(neighbour.outcome.ofEscape), neighbour.weight);
            byRoom.add(Opinions.middleOf(state.scale.guessFactor(neighbour.outcome.ofRoom)), neighbour.weight);
        }
        opinions.set(FIXED + 2 * index, byEscape.draw(), 255);
        opinions.set(FIXED + 2 * index + 1, byRoom.draw(), 255);
    }

    private void remember(Source source, DodgerState state, double offset) {
        memories.remember(source, state.traits, state.scale.place(offset));
    }

    /** A gun aims two turns before its shot flies. */
    private DodgerState stateOf(Setup setup, Wave wave) {
        return state(setup, wave.target, wave.speed, Math.max(wave.turn - 2, 0));
    }

    private DodgerState state(Setup setup, Target me, double bulletSpeed, int turn) {
        DodgerState state = new DodgerState();
        float[] situation = me.situation(setup, bulletSpeed);
        state.traits = Arrays.copyOf(situation, PATTERN.length);
        state.scale = new Scale(setup, me, bulletSpeed);
        for (int lag = 0; lag < LAGS.length; lag++) {
            float velocity = velocities[(turn + HISTORY - LAGS[lag]) % HISTORY];
            state.traits[situation.length + lag] = 0.5f + velocity * (float) (0.5 * me.direction / Rules.MAX_SPEED);
        }
        return state;
    }

    private static double lead(Wave wave, double lateralSpeed) {
        return StrictMath.asin(Rules.limit(lateralSpeed / wave.speed, 1));
    }
}
