package template.twin;

import static template.twin.Gunsight.AIMS;

/** What a battle's shots have shown of the target. Sets of aims are bits. */
final class ShotLog {
    /** What is left after each shot: of the recent past, and of the longer one. */
    static final float[] DECAYS = {0.9f, 0.985f};

    private static final int[] WEIGHTS = {110, 50, 60, 90, 120, 70, 50, 40, 60, 20};
    private static final int EVERY_AIM = (1 << AIMS) - 1;

    /** By how much each curve has stood above its mean where the target turned out to be. */
    final float[] merits = new float[4];
    final float[] hitRates = new float[DECAYS.length];
    int shots;

    private final Memory<Integer> visits = new Memory<>(WEIGHTS, 768, 32);
    /** The shots whose bullets the target found. */
    private final Memory<Integer> finds = new Memory<>(WEIGHTS, 128, 8);
    /** How often each aim would have hit of late. */
    private final float[] recent = new float[AIMS];

    /**
     * A shot at {@code speed} that is yet to be aimed. Its curves are where the target will be if it keeps its course,
     * where it was in similar moments, where it has been of late, and where it found bullets in similar moments.
     */
    Shot outlook(Setup setup, Target target, double speed) {
        double scale = target.direction * Rules.escapeAngle(speed);
        double predicted = target.circularAim(setup, speed) / scale;
        double halfWidth = Math.abs(2 * Rules.HALF_WIDTH / Math.max(target.distance, Rules.HALF_WIDTH) / scale);
        float[] onCourse = new float[AIMS];
        for (int aim = 0; aim < AIMS; aim++) {
            onCourse[aim] = (float) (1 - Math.abs(Gunsight.factor(aim) - predicted) / halfWidth);
        }
        Shot shot = new Shot();
        shot.situation = target.situation(setup, speed);
        float[] alike = chances(visits, shot.situation, 300);
        float[] found = chances(finds, shot.situation, 4);
        shot.curves = new int[][] {curve(onCourse), curve(alike), curve(recent), curve(found)};
        return shot;
    }

    /** Notes the aims that would have hit, now that the wave of {@code shot} has passed. */
    void noteEnded(Shot shot) {
        int hits = shot.hits();
        visits.remember(shot.situation, hits);
        shots++;
        for (int aim = 0; aim < AIMS; aim++) {
            recent[aim] = blend(recent[aim], DECAYS[0], hits >> aim & 1);
        }
        for (int rate = 0; rate < DECAYS.length; rate++) {
            hitRates[rate] = blend(hitRates[rate], DECAYS[rate], hits >> shot.aim & 1);
        }
        for (int curve = 0; curve < merits.length && hits != 0; curve++) {
            merits[curve] = blend(merits[curve], DECAYS[1], merit(shot.curves[curve], hits));
        }
    }

    /** Notes that the target has learned where the bullet of {@code shot} flew. */
    void noteFound(Shot shot) {
        finds.remember(shot.situation, (int) (0b111L << shot.aim >> 1));
    }

    /** How often each aim is among those of the nearest entries. One of the age {@code halfLife} counts half. */
    private static float[] chances(Memory<Integer> memory, float[] situation, float halfLife) {
        float[] sums = new float[AIMS];
        float total = Float.MIN_NORMAL;
        int count = memory.search(situation);
        for (int rank = 0; rank < count; rank++) {
            float unlikeness = memory.distance(rank) + 25;
            float weight = 1 / (unlikeness * unlikeness * (memory.age(rank) + halfLife));
            int aims = memory.note(rank);
            for (int aim = 0; aim < AIMS; aim++) {
                sums[aim] += weight * (aims >> aim & 1);
            }
            total += weight;
        }
        Curves.divide(sums, total);
        return sums;
    }

    /** Roots keep small chances apart. */
    static int[] curve(float[] chances) {
        int[] heights = new int[AIMS];
        for (int aim = 0; aim < AIMS; aim++) {
            heights[aim] = (int) (255 * (float) Math.sqrt(Math.max(chances[aim], 0)));
        }
        return heights;
    }

    /** By how much {@code curve} stands above its mean at the aims that would have hit. */
    static float merit(int[] curve, int hits) {
        return mean(curve, hits) - mean(curve, EVERY_AIM);
    }

    private static float mean(int[] curve, int aims) {
        int sum = 0;
        for (int aim = 0; aim < AIMS; aim++) {
            sum += curve[aim] * (aims >> aim & 1);
        }
        return (float) sum / (255 * Integer.bitCount(aims));
    }

    /** The tiny term keeps a long run of zeros from decaying into slow subnormal numbers. */
    static float blend(float mean, float decay, float value) {
        return decay * mean + (1 - decay) * value + 1e-20f;
    }
}
