package template.twin;

/** Trigonometry in arithmetic alone, so that it has the bits of the simulation's on every machine. */
final class Trig {
    static final double TAU = 2 * Math.PI;

    /** Sines are tabled at this many steps around the circle. */
    private static final int STEPS = 128;
    /** The first 33 bits of one step, so that small multiples of it are exact, and the rest of it. */
    private static final double STEP_HIGH = truncated(Math.PI / 2, 20) / 32;
    private static final double STEP_LOW = 6.077100506506192e-11 / 32;
    private static final double STEPS_PER_RADIAN = 32 * 0.6366197723675814;
    /** Adding this rounds what is left of a step to 26 bits. */
    private static final double SPLITTER = 3 << 20;

    /** The sines of a quarter circle to twice the precision: the nearest double, and what that leaves. */
    private static final double[] QUARTER = {
        0.0, 0.0, 0.049067674327418015, -6.79610372051828e-19,
        0.0980171403295606, -1.634582362244256e-18, 0.14673047445536175, 3.726947147046568e-18,
        0.19509032201612828, -7.991079068461731e-18, 0.2429801799032639, -8.751431529719663e-18,
        0.2902846772544624, -1.892797870777425e-17, 0.33688985339222005, -4.200094003347509e-19,
        0.3826834323650898, -1.0050772696461588e-17, 0.4275550934302821, 9.411189816295473e-18,
        0.47139673682599764, 6.516678136069013e-18, 0.5141027441932218, -4.5712707523615624e-17,
        0.5555702330196022, 4.709410940561677e-17, 0.5956993044924334, -1.3438641936579467e-17,
        0.6343932841636455, 1.0420901929280035e-17, 0.6715589548470184, -4.048903774929669e-17,
        0.7071067811865476, -4.833646656726457e-17, 0.7409511253549591, -1.4708616952297345e-17,
        0.773010453362737, -3.256590703364977e-17, 0.8032075314806449, -3.306060980481491e-17,
        0.8314696123025452, 1.4073856984728024e-18, 0.8577286100002721, -4.818344793633662e-17,
        0.881921264348355, -1.9843248405890562e-17, 0.9039892931234433, -6.609754468748431e-18,
        0.9238795325112867, 1.7645047084336677e-17, 0.9415440651830208, -2.789637954769834e-17,
        0.9569403357322088, 4.05538698618757e-17, 0.970031253194544, 1.8365300348428844e-17,
        0.9807852804032304, 1.8546939997825006e-17, 0.989176509964781, -4.098730993704711e-17,
        0.9951847266721969, -4.248691367830441e-17, 0.9987954562051724, -1.2291693337075465e-17,
        1.0, 0.0,
    };
    /** The first 26 bits of each step's sine, whose products are exact, and the rest of it. */
    private static final double[] HIGH = new double[STEPS];
    private static final double[] LOW = new double[STEPS];

    /** atan(k/4): the series is only summed for what remains beyond the nearest of these. */
    private static final double[] KNOTS = {0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, Math.PI / 4};

    static {
        for (int step = 0; step < STEPS; step++) {
            int entry = 2 * (32 - Math.abs(step % 64 - 32));
            double high = truncated(QUARTER[entry], 27);
            double sign = step < 64 ? 1 : -1;
            HIGH[step] = sign * high;
            LOW[step] = sign * ((QUARTER[entry] - high) + QUARTER[entry + 1]);
        }
    }

    private Trig() {}

    static double sin(double angle) {
        return sine(angle, 0);
    }

    static double cos(double angle) {
        return sine(angle, STEPS / 4);
    }

    /** The angle of the point ({@code across}, {@code along}) from the {@code along} axis. */
    static double atan2(double across, double along) {
        double a = Math.abs(across);
        double b = Math.abs(along);
        double shorter = a < b ? a : b;
        double longer = Rules.atLeast(a > b ? a : b, Double.MIN_NORMAL);
        int knot = 0;
        while (knot < 4 && shorter > (0.125 + 0.25 * knot) * longer) {
            knot++;
        }
        double slope = 0.25 * knot;
        double x = (shorter - slope * longer) / (longer + slope * shorter);
        double z = x * x;
        double z2 = z * z;
        double low = (1. / 3 - 1. / 5 * z) + z2 * (1. / 7 - 1. / 9 * z);
        double high = (1. / 11 - 1. / 13 * z) + z2 * (1. / 15 - 1. / 17 * z);
        double small = KNOTS[knot] + (x - x * z * (low + (z2 * z2) * high));
        if (a > b) {
            return Math.copySign(along < 0 ? Math.PI / 2 + small : Math.PI / 2 - small, across);
        }
        return Math.copySign(along < 0 ? Math.PI - small : small, across);
    }

    static double asin(double ratio) {
        return atan2(ratio, Math.sqrt((1 - ratio) * (1 + ratio)));
    }

    /** {@code angle} from 0 to a full turn. */
    static double heading(double angle) {
        double rest = Math.abs(angle) < TAU ? angle : angle % TAU;
        return rest + (rest < 0 ? TAU : 0);
    }

    /** {@code angle} within half a turn of 0. */
    static double bearing(double angle) {
        double near = Math.abs(angle) < 3 * Math.PI ? angle : angle % TAU;
        return near + (near < -Math.PI ? TAU : near >= Math.PI ? -TAU : 0);
    }

    /** The sine of {@code angle} and so many steps more. */
    private static double sine(double angle, int shift) {
        double steps = Math.rint(angle * STEPS_PER_RADIAN);
        double coarse = angle - steps * STEP_HIGH;
        double fine = steps * STEP_LOW;
        double high = (coarse + SPLITTER) - SPLITTER;
        double x = coarse - fine;
        double z = x * x;
        double sineRest = ((coarse - high) - fine) - x * z * (1. / 6 - z * (1. / 120 - z * (1. / 5040)));
        double cosineRest = z * ((z * (1. / 24) - 0.5) + z * z * (z * (1. / 40320) - 1. / 720));

        // value * cos x + slope * sin x, whose two large terms are summed without loss.
        int value = ((int) steps + shift) & (STEPS - 1);
        int slope = (value + STEPS / 4) & (STEPS - 1);
        double sum = HIGH[value] + HIGH[slope] * high;
        double lost = ((HIGH[value] - sum) + HIGH[slope] * high) + (LOW[value] + LOW[slope] * high);
        return sum + (lost + ((HIGH[slope] + LOW[slope]) * sineRest + (HIGH[value] + LOW[value]) * cosineRest));
    }

    private static double truncated(double value, int bits) {
        return Double.longBitsToDouble(Double.doubleToLongBits(value) >> bits << bits);
    }
}
