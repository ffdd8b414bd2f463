package template.twin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import template.twin.Moment.Sequel;
import template.twin.VirtualWaves.Visit;

/**
 * Where the enemy will be when a bullet comes, by where it went in like moments.
 *
 * <p>Four advisers each give a curve of the chance of a hit. Three remember, and the last is a network that knows how
 * surfers dodge. They are mixed by how well each has foretold this battle's shots.
 */
final class Profile {
    /** A curve has a height at each of these guess factors, which reach a tenth past 1 either way. */
    static final int BINS = 121;

    private static final float MIDDLE = BINS / 2;
    private static final float BINS_PER_FACTOR = 55;
    /** How far a neighbour's vote spreads to either side. So wide, a curve's height is about the chance of a hit. */
    private static final double SPREAD = 2.2 * Rules.HALF_WIDTH;
    /** How far one shot moves the trust, and the least that any adviser keeps. */
    private static final float RATE = 0.015f;
    private static final float FLOOR = 0.02f;
    /** The chance of a hit that nobody foresaw, which keeps one surprise from counting for much. */
    private static final float FLUKE = 0.03f;

    /** The adviser that plays a neighbour's velocity forward, the one that remembers only shots, and the network. */
    private static final int REPLAYS = 1;
    private static final int ONLY_SHOTS = 2;
    private static final int NETWORK = 3;
    /** For each that remembers: how much each trait of a {@link Trail}'s moments matters to it. */
    private static final int[][] WEIGHTS = {
        {101, 0, 48, 90, 55, 66, 0, 36, 0, 0, 112, 78, 253, 75, 164, 0, 47, 21, 60, 0, 16},
        {0, 0, 0, 255, 11, 0, 0, 0, 0, 110, 17, 0, 22, 16, 44, 133, 49, 40, 90, 68, 36, 43, 87, 33},
        {54, 0, 14, 255, 3, 13, 0, 19, 0, 0, 67, 41, 26, 13, 0, 0, 42, 44, 0, 14, 18, 0, 14},
    };
    private static final int[] CAPACITIES = {16384, 16384, 256};
    private static final int[] NEIGHBOURS = {100, 64, 32};
    /** The difference at which a neighbour counts for a sixteenth. */
    private static final float[] NEAR = {2.9f, 1.3f, 4.5f};

    private final List<Memory<Sequel>> memories = new ArrayList<>();
    private final float[] trust = new float[NETWORK + 1];
    private VirtualWaves<Moment> waves;

    Profile() {
        for (int adviser = 0; adviser < NETWORK; adviser++) {
            memories.add(new Memory<Sequel>(WEIGHTS[adviser], CAPACITIES[adviser], NEIGHBOURS[adviser]));
        }
        Arrays.fill(trust, 1f / trust.length);
    }

    static float factor(int bin) {
        return (bin - MIDDLE) / BINS_PER_FACTOR;
    }

    void startRound() {
        waves = new VirtualWaves<>();
    }

    /** Learns from the waves that have reached the target, and sends one for {@code now}. */
    void watch(Moment now) {
        for (Visit<Moment> visit : waves.breakOn(now.target, now.turn)) {
            Moment then = visit.note;
            Sequel sequel = then.sequel(now.target.motion.position(), now.turn, visit.offset);
            for (int adviser = 0; adviser < NETWORK; adviser++) {
                if (then.verdicts != null || adviser != ONLY_SHOTS) {
                    memories.get(adviser).remember(then.traits, sequel);
                }
            }
            if (then.verdicts != null) {
                float place = then.scale.place(visit.offset).ofEscape * BINS_PER_FACTOR + MIDDLE + 0.5f;
                judge(then.verdicts, (int) Rules.bounded(place, 0, BINS - 1));
            }
        }
        waves.send(now.target, now.turn, now.speed, now);
    }

    /**
     * The chance of a hit at each guess factor. {@code learned} is the network's density over them, or null but for the
     * aim that counts. That aim is then taken for a shot.
     */
    float[] chances(Setup setup, Moment now, float[] learned) {
        float spread = Math.min((float) (SPREAD / Math.max(now.target.distance, 1)) / now.scale.escapeAngle, 1);
        float[][] curves = new float[trust.length][BINS];
        for (int adviser = 0; adviser < NETWORK; adviser++) {
            recall(adviser, setup, now, spread, curves[adviser]);
        }
        if (learned != null) {
            Curves.add(curves[NETWORK], spread, learned);
            now.verdicts = curves;
        }
        float[] chances = new float[BINS];
        for (int adviser = 0; adviser < trust.length; adviser++) {
            Curves.add(chances, trust[adviser], curves[adviser]);
        }
        return chances;
    }

    private void recall(int adviser, Setup setup, Moment now, float spread, float[] curve) {
        Memory<Sequel> memory = memories.get(adviser);
        float total = Float.MIN_NORMAL;
        int count = memory.search(now.traits);
        for (int rank = 0; rank < count; rank++) {
            float unlike = 1 + memory.distance(rank) / NEAR[adviser];
            float weight = 1 / ((unlike * unlike) * (unlike * unlike));
            Sequel sequel = memory.note(rank);
            float factor = adviser == REPLAYS ? now.replay(setup, sequel) : now.scale.guessFactor(sequel.ofRoom);
            Curves.addTriangle(curve, factor * BINS_PER_FACTOR + MIDDLE, spread * BINS_PER_FACTOR, weight);
            total += weight;
        }
        Curves.divide(curve, total);
    }

    /** Moves the trust toward each adviser's share in the chance that they gave together to {@code bin}. */
    private void judge(float[][] curves, int bin) {
        float together = 0;
        for (int adviser = 0; adviser < trust.length; adviser++) {
            together += trust[adviser] * curves[adviser][bin];
        }
        for (int adviser = 0; adviser < trust.length; adviser++) {
            trust[adviser] *= 1 + RATE * curves[adviser][bin] / (together + FLUKE);
        }
        Curves.normalise(trust, FLOOR);
    }
}
