package template.twin;

/** Arithmetic on a row of bins, in the simulation's order. */
final class Curves {
    private Curves() {}

    /** Adds a triangle. Its middle and half its width are in bins. */
    static void addTriangle(float[] bins, float middle, float width, float height) {
        int first = Math.max((int) (middle - width + 1), 0);
        int end = (int) Math.min(first + 2L * (int) width + 2, bins.length);
        for (int bin = first; bin < end; bin++) {
            bins[bin] += height * Math.max(1 - Math.abs(bin - middle) / width, 0);
        }
    }

    /** Adds {@code share} times {@code values} to {@code sums}. */
    static void add(float[] sums, float share, float[] values) {
        for (int bin = 0; bin < sums.length; bin++) {
            sums[bin] += share * values[bin];
        }
    }

    static void divide(float[] bins, float divisor) {
        for (int bin = 0; bin < bins.length; bin++) {
            bins[bin] /= divisor;
        }
    }

    /** Makes shares of {@code bins}, and then raises each to {@code floor}. */
    static void normalise(float[] bins, float floor) {
        float total = sum(bins);
        for (int bin = 0; bin < bins.length; bin++) {
            bins[bin] = Math.max(bins[bin] / total, floor);
        }
    }

    static float sum(float[] bins) {
        float sum = 0;
        for (float bin : bins) {
            sum += bin;
        }
        return sum;
    }

    /** The greatest of {@code bins}, or {@code least} if that is more. */
    static float peak(float[] bins, float least) {
        float peak = least;
        for (float bin : bins) {
            peak = bin > peak ? bin : peak;
        }
        return peak;
    }
}
