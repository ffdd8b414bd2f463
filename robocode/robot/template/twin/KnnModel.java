package template.twin;

/** The settings of one nearest-neighbour model of an {@link Ensemble}. */
final class KnnModel {
    /** What a model learns from. */
    enum Source {
        /** Where bullets were found. */
        BULLETS,
        /** Where the robot was as the waves of real shots reached it. */
        VISITS,
        /** Where it would have been on a wave from any turn, which is what most guns learn from. */
        TURNS
    }

    /** Weights for the traits of a situation. */
    static final int[] ANY = {};
    static final int[] SPEED = {0, 0, 60, 100, 0, 0, 0, 0, 0, 160};
    static final int[] ALL = {110, 60, 60, 130, 120, 60, 60, 50, 80, 30};

    final Source source;
    final int[] weights;
    final int capacity;
    final int neighbours;
    /** The distance, and the age, at which a neighbour begins to count for less. */
    final float near;
    final float recent;
    /** How far a neighbour's weight is spread to either side, in a unit that the user chooses. */
    final float spread;

    KnnModel(Source source, int[] weights, int capacity, int neighbours, float near, float recent, double spread) {
        this.source = source;
        this.weights = weights;
        this.capacity = capacity;
        this.neighbours = neighbours;
        this.near = near;
        this.recent = recent;
        this.spread = (float) spread;
    }
}
