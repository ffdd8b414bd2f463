package template.twin;

/**
 * Draws a curve that is the sum of many triangular bumps. Each is noted as the three bends of a line. A running sum of
 * the bends gives the slope in every bin, and a running sum of that gives the height.
 */
final class Sketch {
    /** Room at either end, for the bumps that stick out there. */
    private static final int MARGIN = 32;
    /** A height below this share of the peak is what rounding has left of the bends, and counts as 0. */
    private static final float NOISE = 1e-5f;

    private final int bins;
    private final float halfWidth;
    private final float[] bends;

    /** Each bump falls to nothing within {@code halfWidth} bins, which is at most 16. */
    Sketch(int bins, float halfWidth) {
        this.bins = bins;
        this.halfWidth = halfWidth;
        bends = new float[bins + 2 * MARGIN + 2];
    }

    /** Adds a bump whose {@code middle} is in bins from the middle of the first. */
    void add(float middle, float weight) {
        if (middle > -halfWidth && middle < (bins - 1) + halfWidth) {
            // A bend first shows in the bin after it.
            float peak = middle + (MARGIN + 1);
            bend(peak - halfWidth, weight);
            bend(peak, weight * -2);
            bend(peak + halfWidth, weight);
        }
    }

    /** The height in each bin. The curve peaks at 1, or is 0 all over. */
    float[] draw() {
        float[] heights = new float[bins];
        float slope = 0;
        float height = 0;
        for (int row = 0; row < MARGIN + bins; row++) {
            slope += bends[row];
            height += slope;
            if (row >= MARGIN) {
                heights[row - MARGIN] = height;
            }
        }
        float scale = 1 / Curves.peak(heights, 1e-9f);
        for (int bin = 0; bin < bins; bin++) {
            float share = heights[bin] * scale;
            heights[bin] = share > NOISE ? share : 0;
        }
        return heights;
    }

    private void bend(float place, float size) {
        int row = (int) place;
        float later = size * (place - row);
        bends[row] += size - later;
        bends[row + 1] += later;
    }
}
