package template.twin;

/** The random numbers of one round and purpose: ChaCha with eight rounds, as in the simulation. */
final class Rng {
    static final int SHOOTER = 3;
    static final int AGENT = 7;
    static final int TREMOR = 12;

    private static final int WORDS = 16;

    private final int[] state = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    private final int[] block = new int[WORDS];
    private int used = WORDS;

    Rng(long seed, int round, int purpose) {
        state[6] = (int) seed;
        state[7] = (int) (seed >>> 32);
        state[10] = purpose;
        state[11] = round;
    }

    /** From 0 to 1. */
    double uniform() {
        if (used == WORDS) {
            refill();
        }
        long bits = (block[used] & 0xffffffffL) | (long) block[used + 1] << 32;
        used += 2;
        return (bits >>> 11) / (double) (1L << 53);
    }

    double between(double low, double high) {
        return low + (high - low) * uniform();
    }

    double normal() {
        double radius = Math.sqrt(-2 * StrictMath.log(1 - uniform()));
        return radius * Trig.sin(Trig.TAU * uniform());
    }

    private void refill() {
        System.arraycopy(state, 0, block, 0, WORDS);
        for (int round = 0; round < 8; round++) {
            // Columns and diagonals in turn.
            int slant = round % 2;
            for (int a = 0; a < 4; a++) {
                int b = 4 + (a + slant) % 4;
                int c = 8 + (a + 2 * slant) % 4;
                int d = 12 + (a + 3 * slant) % 4;
                mix(a, b, d, 16);
                mix(c, d, b, 12);
                mix(a, b, d, 8);
                mix(c, d, b, 7);
            }
        }
        for (int word = 0; word < WORDS; word++) {
            block[word] += state[word];
        }
        state[12]++;
        used = 0;
    }

    private void mix(int sum, int added, int stirred, int bits) {
        block[sum] += block[added];
        block[stirred] = Integer.rotateLeft(block[stirred] ^ block[sum], bits);
    }
}
