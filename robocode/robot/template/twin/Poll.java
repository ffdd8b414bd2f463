package template.twin;

/** One expert's curve, while its votes are being cast. */
final class Poll {
    private final float[] curve = new float[Profile.BINS];
    /** How far the nearest voter and the farthest are. */
    private final float[] ends = {Float.POSITIVE_INFINITY, Float.POSITIVE_INFINITY};
    /** In bins. */
    private final float halfWidth;
    private float total = Float.MIN_NORMAL;

    /** Each vote reaches so many {@code spreads} to either side. */
    Poll(EnemyState now, float spreads) {
        halfWidth = spreads * Profile.spread(now) * Profile.BINS_PER_FACTOR;
    }

    /** Takes in the next farther voter. */
    void count(float distance) {
        ends[0] = Math.min(ends[0], distance);
        ends[1] = distance;
    }

    void add(float factor, float weight) {
        Curves.addTriangle(curve, factor * Profile.BINS_PER_FACTOR + Profile.MIDDLE, halfWidth, weight);
        total += weight;
    }

    /** Fills in that expert's part of the {@code opinions}. */
    void close(Profile.Opinions opinions, int expert) {
        Curves.divide(curve, total);
        opinions.curves[expert] = curve;
        opinions.distances[expert] = ends;
    }
}
