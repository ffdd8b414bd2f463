package template.twin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The last so many situations, each with a note of what came of it, and the search for those most like the present. */
final class Memory<T> {
    private final int[] weights;
    /** A column for each trait, so that a search runs on vectors. One that has no weight has none. */
    private final int[][] traits;
    private final List<T> notes = new ArrayList<>();
    private final int[] distances;
    /** The neighbours of the last search. Each is a distance and then an age, so they sort as numbers. */
    private final int[] keys;
    /** Where the next entry goes. */
    private int next;

    /** {@code weights} say how much each trait matters, from 0 to 255. A search finds up to {@code neighbours}. */
    Memory(int[] weights, int capacity, int neighbours) {
        this.weights = weights;
        traits = new int[weights.length][];
        for (int trait = 0; trait < weights.length; trait++) {
            traits[trait] = new int[weights[trait] == 0 ? 0 : capacity];
        }
        distances = new int[capacity];
        keys = new int[neighbours];
    }

    /** Adds an entry, in place of the oldest if it is full. */
    void remember(float[] situation, T note) {
        for (int trait = 0; trait < weights.length; trait++) {
            if (weights[trait] != 0) {
                traits[trait][next] = scaled(situation, trait);
            }
        }
        if (next == notes.size()) {
            notes.add(note);
        } else {
            notes.set(next, note);
        }
        next = (next + 1) % distances.length;
    }

    /** Finds the entries nearest to {@code situation}, and says how many. Ties go to the newer. */
    int search(float[] situation) {
        int count = notes.size();
        Arrays.fill(distances, 0, count, 0);
        for (int trait = 0; trait < weights.length; trait++) {
            if (weights[trait] != 0) {
                addDifferences(distances, traits[trait], scaled(situation, trait), count);
            }
        }
        Arrays.fill(keys, Integer.MAX_VALUE);
        for (int age = 0; age < count; age++) {
            int key = distances[place(age)] << 16 | age;
            if (key < keys[keys.length - 1]) {
                insert(key);
            }
        }
        return Math.min(count, keys.length);
    }

    /** The same, but the oldest of those entries then has the first rank. */
    int searchOldestFirst(float[] situation) {
        int count = search(situation);
        for (int rank = 0; rank < count; rank++) {
            keys[rank] = ~Integer.rotateLeft(keys[rank], 16);
        }
        Arrays.sort(keys, 0, count);
        for (int rank = 0; rank < count; rank++) {
            keys[rank] = Integer.rotateLeft(~keys[rank], 16);
        }
        return count;
    }

    /** How unlike the present the neighbour of this rank is. */
    int distance(int rank) {
        return keys[rank] >> 16;
    }

    /** How many entries have been made since. */
    int age(int rank) {
        return keys[rank] & 0xffff;
    }

    T note(int rank) {
        return notes.get(place(age(rank)));
    }

    private int place(int age) {
        return next - 1 - age + (age < next ? 0 : distances.length);
    }

    private int scaled(float[] situation, int trait) {
        return (int) (situation[trait] * weights[trait] + 0.5f);
    }

    private void insert(int key) {
        int rank = -1 - Arrays.binarySearch(keys, key);
        System.arraycopy(keys, rank, keys, rank + 1, keys.length - 1 - rank);
        keys[rank] = key;
    }

    private static void addDifferences(int[] sums, int[] column, int value, int count) {
        for (int entry = 0; entry < count; entry++) {
            sums[entry] += Math.abs(column[entry] - value);
        }
    }
}
