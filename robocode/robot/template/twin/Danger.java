package template.twin;

/** The chances of where one wave's bullet is. */
final class Danger {
    static final int BINS = 160;
    /** In escape angles. The bins reach a little past one, as a robot's body does. */
    static final double REACH = 1.25;

    /** The chance that it lies below each edge of the bins, so that any span takes two look-ups. */
    final float[] below = new float[BINS + 1];
    /** The shadows and any penumbras. Each takes the share {@code opacity} off the chance that lies in it. */
    Span[] shades = {};
    double opacity = 1;

    private final double escapeAngle;

    /** No chance anywhere yet. */
    Danger(Wave wave) {
        escapeAngle = wave.escapeAngle;
    }

    /** Chances that go as {@code weights}, but for the share {@code doubt}, which is spread evenly. */
    Danger(Wave wave, float[] weights, float doubt) {
        this(wave);
        for (int bin = 0; bin < BINS; bin++) {
            below[bin + 1] = below[bin] + weights[bin];
        }
        normalise(doubt);
    }

    /** A bullet at {@code offset}, but for a trace of doubt. */
    Danger(Wave wave, double offset) {
        this(wave);
        // An aim is one bin wide, so the weight below an edge climbs from 0 to 1 across it.
        float start = (float) (place(offset, escapeAngle) - 0.5);
        for (int edge = 0; edge <= BINS; edge++) {
            below[edge] = (float) Rules.bounded(edge - start, 0, 1) - (float) Rules.bounded(-start, 0, 1);
        }
        normalise(0.05f);
    }

    /** The chance that the bullet lies in {@code span}. */
    double within(Span span) {
        double chance = between(span.low, span.high);
        for (Span shade : shades) {
            chance -= opacity * between(Rules.atLeast(span.low, shade.low), Rules.atMost(span.high, shade.high));
        }
        return chance;
    }

    /** The chance that a shot at random does. */
    double exposure(Span span) {
        double shaded = 0;
        for (Span shade : shades) {
            shaded += span.overlap(shade);
        }
        return span.isEmpty() ? 0 : (span.high - span.low - opacity * shaded) / (2 * escapeAngle);
    }

    /** Turns the weight below each edge into a chance. With no weight, all of that is spread evenly. */
    private void normalise(float doubt) {
        float total = below[BINS];
        float scale = total > 0 ? (1 - doubt) / total : 0;
        float spread = total > 0 ? doubt : 1;
        for (int edge = 0; edge <= BINS; edge++) {
            float even = 0.5f + ((float) edge / BINS - 0.5f) * (float) REACH;
            below[edge] = below[edge] * scale + spread * (float) Rules.bounded(even, 0, 1);
        }
    }

    private double between(double low, double high) {
        return low < high ? below(high) - below(low) : 0;
    }

    private double below(double offset) {
        double place = Rules.bounded(place(offset, escapeAngle), 0, BINS);
        int bin = Math.min((int) place, BINS - 1);
        return below[bin] + (below[bin + 1] - below[bin]) * (place - bin);
    }

    /** Where {@code offset} lies among the bins' edges. */
    private static double place(double offset, double escapeAngle) {
        return (offset / (escapeAngle * REACH) + 1) * (BINS / 2);
    }
}
