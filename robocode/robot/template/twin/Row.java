package template.twin;

/** A network's inputs, as they are being written. What is skipped stays 0. */
final class Row {
    final float[] floats;
    private int next;

    Row(int width) {
        floats = new float[width];
    }

    void put(float value) {
        floats[next++] = value;
    }

    /** Limited to between 0 and 1. */
    void unit(double value) {
        put((float) Rules.bounded(value, 0, 1));
    }

    /** Limited to between -1 and 1. */
    void signed(double value) {
        put((float) Rules.limit(value, 1));
    }

    void flag(boolean value) {
        put(value ? 1 : 0);
    }

    void skip(int count) {
        next += count;
    }

    /** Any number, within 1 of 0. One of {@code half} becomes 1/2. */
    static float squash(float value, float half) {
        return value / (Math.abs(value) + half);
    }
}
