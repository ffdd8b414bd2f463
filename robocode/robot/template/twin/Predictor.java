package template.twin;

import template.twin.Surf.Threat;

/** Plays the dodger's own moves forward by the real rules, against the waves that arrive first. */
final class Predictor {
    /** Each wave counts three quarters of the one before: there is still time to think again. */
    private static final double[] WEIGHTS = {1, 0.75, 0.5625, 0.421875};
    /** The hits that are to come from unheard shots, at a distance of one unit. */
    private static final double CLOSENESS = 50;
    /** The most that the dodger leans out of its circle to gain distance. */
    private static final double LEAN = 1;

    final Threat[] threats;
    final Orbit orbit;

    private final Percept percept;
    private final Command drive = new Command();

    /** Looks at so many {@code waves}, and makes for {@code distance}. The enemy must have been scanned. */
    Predictor(Percept percept, Surf surf, int waves, double distance) {
        this.percept = percept;
        threats = surf.threats.subList(0, Math.min(waves, surf.threats.size())).toArray(new Threat[0]);
        orbit = new Orbit(percept.setup, surf.tracker.enemy().motion.position(), distance, LEAN);
    }

    /** The present. */
    Future now() {
        Future now = new Future();
        now.moveTo(percept.me);
        now.turn = percept.turn;
        for (int index = 0; index < threats.length; index++) {
            now.covered[index].set(threats[index].covered);
        }
        return now;
    }

    /** Plays one turn in a direction of the orbit. A robot at rest is taken to stay as it is. */
    void step(Future future, int direction) {
        if (!rests(future, direction)) {
            orbit.drive(future, direction, drive);
            future.advance(percept.setup, drive);
        }
        future.turn++;
        for (int index = 0; index < threats.length; index++) {
            threats[index].wave.sweep(future.covered[index], future, future.turn);
        }
    }

    /** Whether wave {@code index} can no longer hit. */
    boolean hasPassed(Future future, int index) {
        Wave wave = threats[index].wave;
        double x = future.x - wave.origin.x;
        double y = future.y - wave.origin.y;
        double cleared = wave.radius(future.turn + 1) - Rules.REACH;
        return cleared > 0 && x * x + y * y < cleared * cleared;
    }

    /** Plays {@code direction} until wave {@code index} has passed. */
    void ride(Future future, int direction, int index) {
        while (!hasPassed(future, index)) {
            if (rests(future, direction)) {
                stand(future, threats[index].wave);
                return;
            }
            step(future, direction);
        }
    }

    /** What wave {@code index} is expected to cost once it has passed, in hits at full power. */
    double risk(Future future, int index) {
        double harm = 0.5 + Rules.bulletDamage(threats[index].wave.power) / 32;
        return WEIGHTS[index] * harm * threats[index].danger.within(future.covered[index]);
    }

    /** What it is expected to cost later to be as near the enemy as {@code future} ends. */
    double exposure(Future future) {
        return CLOSENESS / Rules.bounded(future.distance(orbit.centre), 1, orbit.distance);
    }

    /** With no wave to dodge: the direction that gains the most distance. */
    int retreat() {
        int best = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int direction : new int[] {0, 1, -1}) {
            Future future = now();
            for (int turn = 0; turn < 20; turn++) {
                step(future, direction);
            }
            if (exposure(future) < least) {
                best = direction;
                least = exposure(future);
            }
        }
        return best;
    }

    /** Stands still until {@code awaited} has passed. All those turns make one wide ring. */
    private void stand(Future future, Wave awaited) {
        int turns = (int) Rules.atLeast(awaited.turnsTo(future, future.turn) + Rules.REACH / awaited.speed, 1);
        for (int index = 0; index < threats.length; index++) {
            Wave wave = threats[index].wave;
            double near = Rules.atLeast(wave.radius(future.turn + 1), 0);
            future.covered[index].coverHits(wave.origin, wave.axis, future, near, wave.radius(future.turn + turns + 1));
        }
        future.turn += turns;
    }

    private static boolean rests(Future future, int direction) {
        return direction == 0 && future.velocity == 0;
    }
}
