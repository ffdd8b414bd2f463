package template.twin;

import template.twin.Surf.Threat;

/** Plays the dodger's own moves forward by the drive rules, against the waves that arrive first. */
final class Predictor {
    /** Each wave counts three quarters of the one before: there is still time to think again. */
    private static final double[] WEIGHTS = {1, 0.75, 0.5625, 0.421875};
    /** The hits that are to come from unheard shots, at a distance of one unit. */
    private static final float CLOSENESS = 50;
    /** The most that the dodger leans out of its circle to gain distance. */
    private static final double LEAN = 1;

    final Threat[] threats;
    final Orbit orbit;
    final Driver driver;
    final Front[] fronts;
    final Chances[] chances;

    private final Percept percept;

    /** Looks at so many {@code waves}, and makes for {@code distance}. The enemy must have been scanned. */
    Predictor(Percept percept, Surf surf, int waves, double distance) {
        this.percept = percept;
        threats = surf.threats.subList(0, Math.min(waves, surf.threats.size())).toArray(new Threat[0]);
        orbit = new Orbit(percept.setup, surf.tracker.enemy().motion.position, distance, LEAN);
        driver = new Driver(percept.setup, orbit);
        fronts = new Front[threats.length];
        chances = new Chances[threats.length];
        for (int index = 0; index < threats.length; index++) {
            fronts[index] = new Front(percept, threats[index].wave, index);
            chances[index] = new Chances(threats[index].wave, threats[index].danger);
        }
    }

    /** The turn that has just been played. */
    int turn() {
        return percept.turn;
    }

    /** The present. */
    Future now() {
        Future now = new Future();
        now.x = (float) (percept.me.position.x - percept.setup.field.x * 0.5);
        now.y = (float) (percept.me.position.y - percept.setup.field.y * 0.5);
        now.facingX = (float) percept.me.facing.x;
        now.facingY = (float) percept.me.facing.y;
        now.velocity = (float) percept.me.velocity;
        for (int index = 0; index < threats.length; index++) {
            now.low[index] = (float) threats[index].covered.low;
            now.high[index] = (float) threats[index].covered.high;
        }
        return now;
    }

    /** Plays one turn in a direction of the orbit, against the waves from {@code first} on. */
    void step(Future future, int direction, int first) {
        // A robot at rest is taken to stay as it is.
        if (!rests(future, direction)) {
            driver.advance(future, direction);
        }
        sweep(future, 1, first);
    }

    /** Whether wave {@code index} can no longer hit. */
    boolean hasPassed(Future future, int index) {
        return !fronts[index].isComing(future);
    }

    /** Plays {@code direction} until wave {@code index} has passed. The turns at rest make one wide ring. */
    void ride(Future future, int direction, int index) {
        while (!hasPassed(future, index)) {
            if (rests(future, direction)) {
                sweep(future, fronts[index].turnsToPass(future), index);
            } else {
                step(future, direction, index);
            }
        }
    }

    /** The chance that the bullet of wave {@code index} lies in what {@code future} has covered. */
    float chance(Future future, int index) {
        return chances[index].within(future.low[index], future.high[index]);
    }

    /** What wave {@code index} is expected to cost once it has passed, in hits at full power. */
    double risk(Future future, int index) {
        return harm(index) * chance(future, index);
    }

    /** What a hit by that wave would cost. */
    double harm(int index) {
        return WEIGHTS[index] * (0.5 + Rules.bulletDamage(threats[index].wave.power) / 32);
    }

    /** What it is expected to cost later to be as near the enemy as {@code future} ends. */
    double exposure(Future future) {
        return CLOSENESS / Floats.bounded(driver.distance(future), 1, (float) orbit.distance);
    }

    /** With no wave to dodge: the direction that gains the most distance. */
    int retreat() {
        int best = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int direction : new int[] {0, 1, -1}) {
            Future future = now();
            for (int turn = 0; turn < 20; turn++) {
                step(future, direction, 0);
            }
            if (exposure(future) < least) {
                best = direction;
                least = exposure(future);
            }
        }
        return best;
    }

    private void sweep(Future future, int turns, int first) {
        for (int index = first; index < fronts.length; index++) {
            fronts[index].sweep(future, turns);
        }
        future.elapsed += turns;
    }

    private static boolean rests(Future future, int direction) {
        return direction == 0 && future.velocity == 0;
    }
}
