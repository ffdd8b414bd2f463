package template.twin;

/** Powers of e and their inverse, by the simulation's own series. */
final class Exponential {
    /** Adding this leaves the nearest integer in the low bits of the sum. */
    private static final float ROUNDER = 3 << 22;
    /** The bits of a float below its exponent. */
    private static final int MANTISSA_BITS = 23;
    private static final float LOG2_E = 1.442695041f;
    private static final float LN_2 = 0.693147181f;
    /** The same in two parts. Small multiples of the first are exact. */
    private static final float LN_2_HIGH = 355f / 512;
    private static final float LN_2_LOW = -2.1219444e-4f;
    private static final int ROOT_OF_HALF_BITS = Float.floatToRawIntBits(0.707106781f);

    private Exponential() {}

    /** For {@code x} from -80 to 80. */
    static float exp(float x) {
        float rounded = x * LOG2_E + ROUNDER;
        float doublings = rounded - ROUNDER;
        float rest = (x - doublings * LN_2_HIGH) - doublings * LN_2_LOW;
        float tail = 1f / 6 + rest * (1f / 24 + rest * (1f / 120 + rest * (1f / 720)));
        float power = 1 + rest * (1 + rest * (0.5f + rest * tail));
        return Float.intBitsToFloat(Float.floatToRawIntBits(power) + ((int) doublings << MANTISSA_BITS));
    }

    /** For an {@code x} that is positive and not subnormal. */
    static float ln(float x) {
        int bits = Float.floatToRawIntBits(x);
        int doublings = (bits - ROOT_OF_HALF_BITS) >> MANTISSA_BITS;
        float rest = Float.intBitsToFloat(bits - (doublings << MANTISSA_BITS));
        float ratio = (rest - 1) / (rest + 1);
        float square = ratio * ratio;
        return doublings * LN_2 + ratio * (2 + square * (2f / 3 + square * (0.4f + square * (2f / 7))));
    }
}
