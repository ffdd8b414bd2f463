package template.twin;

import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Picks the safest way through the coming waves, by a network's forecast of the enemy's gun. */
final class Surfer implements Body {
    /** How many of the best ways through one wave are followed into the next. */
    private static final int BEAM = 4;
    /** The turns between one change of course that is tried and the next. */
    private static final int STRIDE = 2;
    /** One more bullet seldom leaves a way less than this share of its risk. */
    private static final double LEAST_RISK_LEFT = 0.6;
    private static final int FOR_EVER = Integer.MAX_VALUE;

    /** A way through the waves so far. Through the first it goes in one direction, and from some turn in another. */
    private static final class Path extends Future {
        int direction;
        int until;
        int then;
        double risk;
        /** The risk, with the exposure where it ends. */
        double cost;

        void plan(int direction, int until, int then) {
            this.direction = direction;
            this.until = until;
            this.then = then;
        }
    }

    final Mixture mixture;
    /** Whether it also counts on the penumbras of its bullets, from the next round on. */
    boolean countsPenumbras;

    private final int waves;
    private final boolean usesGunHeat;
    private final double distance;
    /** The directions that a way may begin with, and change to. */
    private final int[] firsts;
    private final int[] seconds;

    private final Path plan = new Path();
    /** Used again by every search, of which the first {@code made} are in use. */
    private final List<Path> paths = new ArrayList<>();
    private int made;
    /** The first of those that the last search took through its last wave. */
    private int newest;
    private Surf surf;

    Surfer(DataInput blueprint) throws IOException {
        waves = blueprint.readInt();
        boolean turnsBack = blueprint.readBoolean();
        usesGunHeat = blueprint.readBoolean();
        distance = blueprint.readDouble();
        mixture = new Mixture(new Network(blueprint));
        firsts = turnsBack ? new int[] {1, -1, 0} : new int[] {1, -1};
        seconds = turnsBack ? new int[] {0, 1, -1} : new int[] {0};
    }

    @Override
    public void startRound(long seed, int round) {
        surf = new Surf(mixture, usesGunHeat ? waves : 0);
        surf.countsPenumbras = countsPenumbras;
    }

    @Override
    public void decide(Percept percept, Command command) {
        steer(percept, surf.update(percept), command);
    }

    /** Follows its plan, or a new one if the picture has {@code changed}. */
    void steer(Percept percept, boolean changed, Command command) {
        if (surf.tracker.enemy() == null) {
            return;
        }
        Predictor predictor = new Predictor(percept, surf, waves, distance);
        if (predictor.threats.length == 0) {
            plan.plan(predictor.retreat(), FOR_EVER, 0);
        } else if (changed) {
            Path safest = search(predictor);
            plan.plan(safest.direction, safest.until, safest.then);
        }
        predictor.orbit.drive(percept.me, percept.turn < plan.until ? plan.direction : plan.then, command);
    }

    /** The means to tell what a shot would spare it, or null if no wave flies. The enemy must have been scanned. */
    Cover cover(Percept percept) {
        Predictor predictor = new Predictor(percept, surf, waves, distance);
        if (predictor.threats.length == 0) {
            return null;
        }
        double least = search(predictor).cost;
        Cover cover = new Cover(percept.setup, predictor);
        for (Path path : paths.subList(newest, made)) {
            if (LEAST_RISK_LEFT * path.risk + predictor.exposure(path) <= least) {
                cover.add(path, path.cost);
            }
        }
        return cover;
    }

    @Override
    public Surf surf() {
        return surf;
    }

    private Path search(Predictor predictor) {
        made = 0;
        List<Path> beam = new ArrayList<>();
        beam.add(new Path());
        beam.get(0).become(predictor.now());
        boolean planned = false;
        for (int index = 0; index < predictor.threats.length; index++) {
            // A wave that is all but past leaves no choice to plan for.
            boolean chooses = !planned && !predictor.hasPassed(beam.get(0), index);
            newest = made;
            for (Path path : beam) {
                branch(predictor, path, index, chooses);
            }
            planned |= chooses;
            beam = distinctBest();
        }
        return beam.get(0);
    }

    /** Makes each way on from {@code from} through wave {@code index}: holding a direction, or changing it once. */
    private void branch(Predictor predictor, Path from, int index, boolean chooses) {
        Path trunk = new Path();
        trunk.become(from);
        finish(predictor, from, trunk, index, chooses);
        for (int direction : firsts) {
            trunk.become(from);
            while (!predictor.hasPassed(trunk, index)) {
                predictor.step(trunk, direction, index);
                if (predictor.hasPassed(trunk, index)) {
                    trunk.plan(direction, FOR_EVER, 0);
                    finish(predictor, from, trunk, index, chooses);
                } else if ((trunk.elapsed - from.elapsed) % STRIDE == 0) {
                    for (int then : seconds) {
                        if (then != direction) {
                            trunk.plan(direction, predictor.turn() + trunk.elapsed, then);
                            finish(predictor, from, trunk, index, chooses);
                        }
                    }
                }
            }
        }
    }

    /** Makes a path of {@code trunk}, played on in its second direction until wave {@code index} has passed. */
    private void finish(Predictor predictor, Path from, Path trunk, int index, boolean chooses) {
        if (made == paths.size()) {
            paths.add(new Path());
        }
        Path path = paths.get(made++);
        path.become(trunk);
        predictor.ride(path, trunk.then, index);
        Path leg = chooses ? trunk : from;
        path.plan(leg.direction, leg.until, leg.then);
        path.risk = from.risk + predictor.risk(path, index);
        path.cost = path.risk + predictor.exposure(path);
    }

    /** The cheapest of the newest paths that do not end alike, so that the beam holds real alternatives. */
    private List<Path> distinctBest() {
        List<Path> best = new ArrayList<>();
        while (best.size() < BEAM) {
            Path cheapest = null;
            for (int index = newest; index < made; index++) {
                Path path = paths.get(index);
                if ((cheapest == null || path.cost < cheapest.cost) && isNew(path, best)) {
                    cheapest = path;
                }
            }
            if (cheapest == null) {
                break;
            }
            best.add(cheapest);
        }
        return best;
    }

    /** Where it would be a few turns on tells apart both place and speed. */
    private static boolean isNew(Path path, List<Path> kept) {
        for (int index = 0; index < kept.size(); index++) {
            if (path.distanceAfter(kept.get(index), 4) <= 24) {
                return false;
            }
        }
        return true;
    }
}
