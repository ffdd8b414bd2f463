package template.twin;

/** The arithmetic of {@link Rules} and {@link Trig} in floats, which futures are played in. */
final class Floats {
    private Floats() {}

    static float atLeast(float value, float low) {
        return value > low ? value : low;
    }

    static float atMost(float value, float high) {
        return value < high ? value : high;
    }

    static float bounded(float value, float low, float high) {
        return atMost(atLeast(value, low), high);
    }

    static float limit(float value, float size) {
        return bounded(value, -size, size);
    }

    static float sign(float value) {
        return Math.copySign(1, value);
    }

    static float sqrt(float value) {
        return (float) Math.sqrt(value);
    }

    static float length(float x, float y) {
        return sqrt(x * x + y * y);
    }

    /** The sine of an angle that a robot can turn by in one turn. */
    static float smallSine(float angle) {
        float squared = angle * angle;
        return angle + angle * squared * (squared * (1f / 120) - 1f / 6);
    }

    /** The angle that has this sine, for up to 20 degrees. */
    static float smallArcsine(float sine) {
        float squared = sine * sine;
        return sine + sine * squared * (squared * (squared * (5f / 112) + 3f / 40) + 1f / 6);
    }

    /** The angle of the point ({@code across}, {@code along}) from the {@code along} axis. */
    static float atan2(float across, float along) {
        float a = Math.abs(across);
        float b = Math.abs(along);
        float shorter = atMost(a, b);
        float longer = atLeast(atLeast(a, b), Float.MIN_NORMAL);
        float small = shorter > longer * 0.4140625f
                ? (float) (Math.PI / 4) + atanSeries((shorter - longer) / (longer + shorter))
                : atanSeries(shorter / longer);
        if (a > b) {
            return Math.copySign((float) (Math.PI / 2) + (along < 0 ? small : -small), across);
        }
        return Math.copySign(along < 0 ? (float) Math.PI - small : small, across);
    }

    private static float atanSeries(float x) {
        float z = x * x;
        return x - x * z * (((float) 0.33332756 - (float) 0.19971846 * z)
                + (z * z) * ((float) 0.13824102 - (float) 0.07901469 * z));
    }
}
