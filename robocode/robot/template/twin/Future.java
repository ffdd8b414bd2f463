package template.twin;

/**
 * A future of the dodger, as far as it has been played. Its position is measured from the middle of the field.
 *
 * <p>A plan plays thousands of turns ahead, so it changes a few of these in place. As objects, those turns would keep
 * the garbage collector busy, and its pauses skip turns.
 */
class Future {
    static final int MOST_WAVES = 4;

    float x;
    float y;
    float facingX;
    float facingY;
    float velocity;
    /** The turns since the present. */
    int elapsed;
    /** The ends of the offsets covered on each wave. While none are, the low end is above the high one. */
    final float[] low = new float[MOST_WAVES];
    final float[] high = new float[MOST_WAVES];

    final void become(Future other) {
        x = other.x;
        y = other.y;
        facingX = other.facingX;
        facingY = other.facingY;
        velocity = other.velocity;
        elapsed = other.elapsed;
        for (int wave = 0; wave < MOST_WAVES; wave++) {
            low[wave] = other.low[wave];
            high[wave] = other.high[wave];
        }
    }

    final void cover(int wave, float from, float to) {
        low[wave] = Floats.atMost(low[wave], from);
        high[wave] = Floats.atLeast(high[wave], to);
    }

    /** How far apart this and {@code other} would be, if each kept its velocity for {@code turns} more. */
    final double distanceAfter(Future other, double turns) {
        double apartX = (x + (double) facingX * velocity * turns)
                - (other.x + (double) other.facingX * other.velocity * turns);
        double apartY = (y + (double) facingY * velocity * turns)
                - (other.y + (double) other.facingY * other.velocity * turns);
        return Math.sqrt(apartX * apartX + apartY * apartY);
    }
}
