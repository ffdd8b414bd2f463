package template.twin;

/** What each expert thinks of one wave: a whole height for each bin of guess factors, of which the greatest is 255. */
final class Opinions {
    static final int BINS = 80;

    private static final float BINS_PER_FACTOR = BINS / (2 * (float) Danger.REACH);

    final float[][] rows = new float[Experts.COUNT][];

    /** Takes over {@code curve}. */
    void set(int expert, float[] curve) {
        set(expert, curve, 255 / Curves.peak(curve, 1e-9f));
    }

    /** The same for a curve that peaks at 255 once it is multiplied by {@code scale}. */
    void set(int expert, float[] curve, float scale) {
        for (int bin = 0; bin < BINS; bin++) {
            curve[bin] = (int) (curve[bin] * scale + 0.5f);
        }
        rows[expert] = curve;
    }

    /** A triangle of height 1. */
    static float[] bump(float middle, float halfWidth) {
        float[] curve = new float[BINS];
        Curves.addTriangle(curve, middleOf(middle), halfWidth * BINS_PER_FACTOR, 1);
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

    /** For bumps that reach {@code halfWidth} guess factors to either side. */
    static Sketch sketch(float halfWidth) {
        return new Sketch(BINS, halfWidth * BINS_PER_FACTOR);
    }

    /** Where {@code guessFactor} lies, in bins from the middle of the first. */
    static float middleOf(float guessFactor) {
        return binOf(guessFactor) - 0.5f;
    }

    private static float binOf(float guessFactor) {
        return guessFactor * BINS_PER_FACTOR + 0.5f * BINS;
    }
}
