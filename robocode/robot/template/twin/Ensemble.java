package template.twin;

import java.util.ArrayList;
import java.util.List;

/** Several nearest-neighbour models, each of which weighs the outcomes of the past situations most like the present. */
final class Ensemble<T> {
    /** The power of the distance with which a neighbour's weight falls. */
    enum Falloff { LINEAR, SQUARE, FOURTH }

    static final class Neighbour<T> {
        T outcome;
        int distance;
        float weight;
    }

    private final KnnModel[] models;
    private final Falloff falloff;
    private final List<Memory<T>> memories = new ArrayList<>();

    Ensemble(KnnModel[] models, Falloff falloff) {
        this.models = models;
        this.falloff = falloff;
        for (KnnModel model : models) {
            memories.add(new Memory<>(model.weights, model.capacity, model.neighbours));
        }
    }

    /** Teaches the models that learn from {@code source} that {@code situation} ended in {@code outcome}. */
    void remember(KnnModel.Source source, float[] situation, T outcome) {
        for (int index = 0; index < models.length; index++) {
            if (models[index].source == source) {
                memories.get(index).remember(situation, outcome);
            }
        }
    }

    /** The neighbours of {@code situation} by one model, nearest or else oldest first. */
    List<Neighbour<T>> recall(int index, float[] situation, boolean nearestFirst) {
        Memory<T> memory = memories.get(index);
        int count = nearestFirst ? memory.search(situation) : memory.searchOldestFirst(situation);
        List<Neighbour<T>> neighbours = new ArrayList<>(count);
        for (int rank = 0; rank < count; rank++) {
            Neighbour<T> neighbour = new Neighbour<>();
            neighbour.outcome = memory.note(rank);
            neighbour.distance = memory.distance(rank);
            neighbour.weight = weight(models[index], neighbour.distance, memory.age(rank));
            neighbours.add(neighbour);
        }
        return neighbours;
    }

    private float weight(KnnModel model, int distance, int age) {
        // Here the simulation uses reciprocals, which round differently from a division.
        if (falloff == Falloff.SQUARE) {
            float unlike = 1 + distance * (1 / model.near);
            return 1 / (unlike * unlike * (1 + age * (1 / model.recent)));
        }
        float unlike = 1 + distance / model.near;
        float power = falloff == Falloff.LINEAR ? unlike : (unlike * unlike) * (unlike * unlike);
        return 1 / (power * (1 + age / model.recent));
    }
}
