package template.twin;

import template.twin.Forecaster.Source;

/** One nearest-neighbour model of the enemy's gun. */
final class Recipe {
    /** Weights for the traits of a situation. */
    static final int[] ANY = {};
    static final int[] SPEED = {0, 0, 60, 100, 0, 0, 0, 0, 0, 160};
    static final int[] ALL = {110, 60, 60, 130, 120, 60, 60, 50, 80, 30};

    final Source source;
    final int[] weights;
    /** The difference, and the age, at which a neighbour begins to count for less. */
    final float near;
    final float recent;
    /** How far a neighbour spreads, in guess factors. */
    final float spread;

    private final int capacity;
    private final int neighbours;

    Recipe(Source source, int[] weights, int capacity, int neighbours, float near, float recent, double spread) {
        this.source = source;
        this.weights = weights;
        this.capacity = capacity;
        this.neighbours = neighbours;
        this.near = near;
        this.recent = recent;
        this.spread = (float) spread;
    }

    <T> Memory<T> memory() {
        return new Memory<>(weights, capacity, neighbours);
    }
}
