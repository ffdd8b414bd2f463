package template.twin;

/** Looks up a {@link Danger} in floats. Each span is given by its two ends. */
final class Chances {
    private final float[] below;
    private final float escapeAngle;
    private final float binsPerRadian;
    private final Span[] shadows;
    private final float opacity;
    /** The chances below the low and the high end of each shadow. */
    private final float[] belowShadows;

    Chances(Wave wave, Danger danger) {
        below = danger.below;
        escapeAngle = (float) wave.escapeAngle;
        binsPerRadian = (float) (Danger.BINS / (2 * Danger.REACH)) / escapeAngle;
        shadows = danger.shades;
        opacity = (float) danger.opacity;
        belowShadows = new float[2 * shadows.length];
        for (int index = 0; index < shadows.length; index++) {
            belowShadows[2 * index] = below((float) shadows[index].low);
            belowShadows[2 * index + 1] = below((float) shadows[index].high);
        }
    }

    /** The chance that the bullet lies in a span. */
    float within(float low, float high) {
        if (low > high) {
            return 0;
        }
        float belowLow = below(low);
        float belowHigh = below(high);
        float chance = Floats.atLeast(belowHigh - belowLow, 0);
        for (int end = 0; end < belowShadows.length; end += 2) {
            chance -= opacity * overlap(belowLow, belowHigh, belowShadows[end], belowShadows[end + 1]);
        }
        return chance;
    }

    /** The chance that a shot at random does. */
    float exposure(float low, float high) {
        float width = Floats.atLeast(high - low, 0);
        for (Span shadow : shadows) {
            width -= opacity * overlap(low, high, (float) shadow.low, (float) shadow.high);
        }
        return width / (escapeAngle * 2);
    }

    private float below(float offset) {
        float place = Floats.bounded(offset * binsPerRadian + Danger.BINS / 2, 0, Danger.BINS);
        int bin = Math.min((int) place, Danger.BINS - 1);
        return below[bin] + (below[bin + 1] - below[bin]) * (place - bin);
    }

    private static float overlap(float low, float high, float otherLow, float otherHigh) {
        return Floats.atLeast(Floats.atMost(high, otherHigh) - Floats.atLeast(low, otherLow), 0);
    }
}
