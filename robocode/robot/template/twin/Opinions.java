package template.twin;

/** What each expert thinks of one wave: a whole height for each bin of guess factors, of which the greatest is 255. */
final class Opinions {
    static final int BINS = 80;

    private static final float BINS_PER_FACTOR = BINS / (2 * (float) Danger.REACH);

    final float[][] rows = new float[Experts.COUNT][];

    /** Takes over {@code curve}. */
    void set(int expert, float[] curve) {
        float scale = 255 / Curves.peak(curve, 1e-9f);
        for (int bin = 0; bin < BINS; bin++) {
            curve[bin] = (int) (curve[bin] * scale + 0.5f);
        }
        rows[expert] = curve;
    }

    /** A triangle of height 1. */
    static float[] bump(float middle, float halfWidth) {
        float[] curve = new float[BINS];
        add(curve, middle, halfWidth, 1);
        return curve;
    }

    /** The share of each bin that lies between two guess factors. */
    static float[] plateau(float low, float high) {
        float[] curve = new float[BINS];
        for (int bin = 0; bin < BINS; bin++) {
            curve[bin] = Math.max(Math.min(binOf(high), bin + 1) - Math.max(binOf(low), bin), 0);
        }
        return curve;
    }

    static void add(float[] curve, float middle, float halfWidth, float weight) {
        Curves.addTriangle(curve, binOf(middle) - 0.5f, halfWidth * BINS_PER_FACTOR, weight);
    }

    private static float binOf(float guessFactor) {
        return guessFactor * BINS_PER_FACTOR + 0.5f * BINS;
    }
}
