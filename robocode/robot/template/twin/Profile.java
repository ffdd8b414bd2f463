package template.twin;

import java.util.Arrays;
import template.twin.EnemyState.Displacement;
import template.twin.Ensemble.Neighbour;
import template.twin.KnnModel.Source;
import template.twin.VirtualWaves.Visit;

/**
 * Where the enemy will be when a bullet comes, by where it went from similar states.
 *
 * <p>Four experts each give a curve of the chance of a hit. Three remember, and the last is a guest whose curve the
 * caller fills in. They are mixed by how well each has predicted this battle's shots.
 */
final class Profile {
    /** A curve has a height at each of these guess factors, which reach a tenth past 1 either way. */
    static final int BINS = 121;
    static final float MIDDLE = BINS / 2;
    static final float BINS_PER_FACTOR = 55;
    /** The expert that follows the models. */
    static final int GUEST = 3;

    /** How far a neighbour's vote spreads to either side. So wide, a curve's height is about the chance of a hit. */
    private static final double SPREAD = 2.2 * Rules.HALF_WIDTH;
    /** How far one shot moves the trust, and the least that any expert keeps. */
    private static final float RATE = 0.015f;
    private static final float FLOOR = 0.02f;
    /** The chance of a hit that no expert predicted, which keeps one surprise from counting for much. */
    private static final float FLUKE = 0.03f;

    /** The expert that plays a neighbour's velocity forward. */
    private static final int REPLAYS = 1;
    /** How much each trait of an {@link EnemyState} matters to each model. */
    private static final int[][] WEIGHTS = {
        {101, 0, 48, 90, 55, 66, 0, 36, 0, 0, 112, 78, 253, 75, 164, 0, 47, 21, 60, 0, 16},
        {0, 0, 0, 255, 11, 0, 0, 0, 0, 110, 17, 0, 22, 16, 44, 133, 49, 40, 90, 68, 36, 43, 87, 33},
        {54, 0, 14, 255, 3, 13, 0, 19, 0, 0, 67, 41, 26, 13, 0, 0, 42, 44, 0, 14, 18, 0, 14},
    };
    private static final float AGELESS = Float.POSITIVE_INFINITY;
    private static final KnnModel[] MODELS = {
        new KnnModel(Source.TURNS, WEIGHTS[0], 16384, 100, 2.9f, AGELESS, 1),
        new KnnModel(Source.TURNS, WEIGHTS[1], 16384, 64, 1.3f, AGELESS, 1),
        new KnnModel(Source.VISITS, WEIGHTS[2], 256, 32, 4.5f, AGELESS, 1),
    };

    /** What the experts make of one moment. */
    static final class Opinions {
        final float[][] curves = new float[GUEST + 1][BINS];
        /** For each expert, how far its nearest neighbour and its farthest are. */
        final float[][] distances = new float[GUEST + 1][];
    }

    final float[] trust = new float[GUEST + 1];

    private final Ensemble<Displacement> memories = new Ensemble<>(MODELS, Ensemble.Falloff.FOURTH);
    private VirtualWaves<EnemyState> waves;

    Profile() {
        Arrays.fill(trust, 1f / trust.length);
    }

    static float factor(int bin) {
        return (bin - MIDDLE) / BINS_PER_FACTOR;
    }

    static int nearestBin(float factor) {
        return (int) Rules.bounded(factor * BINS_PER_FACTOR + MIDDLE + 0.5f, 0, BINS - 1);
    }

    /** {@link #SPREAD} in guess factors. Times this, a density over them is a chance of a hit. */
    static float spread(EnemyState now) {
        return Math.min((float) (SPREAD / Math.max(now.target.distance, 1)) / now.scale.escapeAngle, 1);
    }

    /** The highest bin, and of equals the one that is head-on or else the first. */
    static int best(float[] curve) {
        int best = BINS / 2;
        for (int bin = 0; bin < BINS; bin++) {
            best = curve[bin] > curve[best] ? bin : best;
        }
        return best;
    }

    /** The clockwise offset of a bin. */
    static double offset(EnemyState now, int bin) {
        return factor(bin) * (float) now.target.direction * now.scale.escapeAngle;
    }

    void startRound() {
        waves = new VirtualWaves<>();
    }

    /** Learns from the waves that have reached the target, and sends one for {@code now}. */
    void watch(EnemyState now) {
        for (Visit<EnemyState> visit : waves.breakOn(now.target, now.turn)) {
            EnemyState then = visit.note;
            Displacement displacement = then.displacement(now.target.motion.position, now.turn, visit.offset);
            memories.remember(Source.TURNS, then.traits, displacement);
            if (then.verdicts != null) {
                memories.remember(Source.VISITS, then.traits, displacement);
                judge(then.verdicts, nearestBin(then.scale.place(visit.offset).ofEscape));
            }
        }
        waves.send(now.target, now.turn, now.speed, now);
    }

    /** What the models make of {@code now}. To take it for a shot, make their curves its verdicts. */
    Opinions opinions(Setup setup, EnemyState now) {
        Opinions opinions = new Opinions();
        for (int model = 0; model < GUEST; model++) {
            recall(model, setup, now, opinions);
        }
        return opinions;
    }

    /** The chance of a hit at each guess factor. */
    float[] chances(Opinions opinions) {
        float[] chances = new float[BINS];
        for (int expert = 0; expert < trust.length; expert++) {
            Curves.add(chances, trust[expert], opinions.curves[expert]);
        }
        return chances;
    }

    /** Fills in one model's part of the {@code opinions}. */
    void recall(int model, Setup setup, EnemyState now, Opinions opinions) {
        Poll poll = new Poll(now, MODELS[model].spread);
        for (Neighbour<Displacement> neighbour : memories.recall(model, now.traits, true)) {
            Displacement moved = neighbour.outcome;
            float factor = model == REPLAYS ? now.replay(setup, moved) : now.scale.guessFactor(moved.ofRoom);
            poll.count(neighbour.distance);
            poll.add(factor, neighbour.weight);
        }
        poll.close(opinions, model);
    }

    /** Moves the trust toward each expert's share in the chance that they gave together to {@code bin}. */
    private void judge(float[][] curves, int bin) {
        float together = 0;
        for (int expert = 0; expert < trust.length; expert++) {
            together += trust[expert] * curves[expert][bin];
        }
        for (int expert = 0; expert < trust.length; expert++) {
            trust[expert] *= 1 + RATE * curves[expert][bin] / (together + FLUKE);
        }
        Curves.normalise(trust, FLOOR);
    }
}
