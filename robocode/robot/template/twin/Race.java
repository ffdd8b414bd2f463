package template.twin;

import template.twin.Percept.Event;
import template.twin.Percept.EventType;

/**
 * The choice of power.
 *
 * <p>A round is a race to drain the other's energy. For each power, this works out how the race would go if both kept
 * hitting as they have, and takes the one that does the most for its share of the points. A gun that hits
 * under one shot in seven loses more energy than it takes, so against a good dodger the best may be to fire
 * only for the shadows, or not at all.
 */
final class Race {
    /** Each lies just under a step of the gun's heat, but for the last, which holds fire. */
    private static final double[] POWERS = {0.15, 0.45, 0.95, 1.45, 1.95, 2.45, 2.95, 0};
    /** An enemy whose gun has been cool for so many turns is taken to hold its fire too. */
    private static final int SILENCE = 30;
    /** How many times as often the enemy hits while no bullets of ours cast shadows. */
    private static final double UNSHADED = 1.6;
    /** It keeps the energy for this many more shots. */
    private static final double SHOTS_IN_HAND = 4;
    /** The points for outliving the enemy, and the share of the damage that a kill adds. */
    private static final double SURVIVAL = 60;
    private static final double KILL = 0.2;
    /** The share of a record that outlasts a shot, since both sides learn. */
    private static final double KEPT = 0.995;

    /** How well one robot hits. It starts as if some shots had been fired. */
    private static final class Record {
        double shots = 30;
        double hits;
        /** The hits that shots at random would have scored. */
        double flukes = 2;

        Record(double hits) {
            this.hits = hits;
        }

        void fire(double power, double distance) {
            shots = KEPT * shots + 1;
            hits *= KEPT;
            flukes = KEPT * flukes + fluke(power, distance);
        }

        /** Its odds of a hit, over those of a gun that fires at random. */
        double skill() {
            return skill(1);
        }

        /** The same, if it hit so many {@code times} as often. */
        double skill(double times) {
            return odds(hits * times / shots) / odds(flukes / shots);
        }
    }

    /** What a gun does in a mean turn. */
    private static final class Rates {
        final double damage;
        /** The energy that it costs its owner. */
        final double cost;
        /** The variance of its effect on the lead in energy. */
        final double variance;

        Rates(double skill, Percept percept, double power) {
            double chance = chance(skill * odds(fluke(power, percept.scan.distance)));
            double rate = 1 / Math.ceil((1 + power / 5) / percept.setup.gunCoolingRate);
            double swing = Rules.bulletDamage(power) + Rules.bulletBonus(power);
            damage = rate * chance * Rules.bulletDamage(power);
            cost = rate * (power - chance * Rules.bulletBonus(power));
            variance = rate * chance * (1 - chance) * swing * swing;
        }

        double points(double turns, double wins) {
            return turns * damage * (1 + KILL * wins) + SURVIVAL * wins;
        }
    }

    private final Record own = new Record(4.5);
    private final Record enemy = new Record(1.5);
    private double enemyPower = 2;
    /** The turns for which its gun has been cool. */
    private int silence;

    /** Takes in a percept, with the tracker up to date. */
    void count(Percept percept, Tracker tracker) {
        for (Event event : percept.events) {
            if (event.type == EventType.FIRED) {
                own.fire(event.own.power, tracker.me().distance);
            }
            own.hits += event.type == EventType.BULLET_HIT ? 1 : 0;
            enemy.hits += event.type == EventType.HIT_BY_BULLET ? 1 : 0;
        }
        if (tracker.newWave != null) {
            enemy.fire(tracker.newWave.power, tracker.me().distance);
            enemyPower = tracker.newWave.power;
        }
        silence = tracker.detector.gunHeat > 0 || tracker.newWave != null ? 0 : Math.min(silence + 1, SILENCE);
    }

    /** 0 is to hold fire. */
    double bestPower(Percept percept) {
        double lethal = Rules.lethalPower(percept.scan.energy);
        double most = Math.max(Math.min(lethal, percept.energy / SHOTS_IN_HAND), Rules.MIN_POWER);
        double best = 0;
        double greatest = Double.NEGATIVE_INFINITY;
        double theirPower = silence < SILENCE ? enemyPower : 0;
        Rates shaded = new Rates(enemy.skill(1), percept, theirPower);
        Rates unshaded = new Rates(enemy.skill(UNSHADED), percept, theirPower);
        for (double power : POWERS) {
            Rates theirs = power == 0 ? unshaded : shaded;
            double worth = worth(new Rates(own.skill(), percept, Math.min(power, most)), theirs, percept);
            if (worth > greatest) {
                best = power;
                greatest = worth;
            }
        }
        return Math.min(best, most);
    }

    /** What the rest of the round can be expected to do for the share of the points. */
    private double worth(Rates ours, Rates theirs, Percept percept) {
        double drain = ours.cost + theirs.damage;
        double enemyDrain = theirs.cost + ours.damage;
        double turns =
                Math.min(percept.energy / Math.max(drain, 1e-3), percept.scan.energy / Math.max(enemyDrain, 1e-3));
        double lead = (percept.energy - turns * drain) - (percept.scan.energy - turns * enemyDrain);
        // These odds are exp(8 asinh x), which in arithmetic alone comes close to the normal distribution's.
        double x = lead / (4.7 * Math.sqrt(turns * (ours.variance + theirs.variance) + 1));
        double odds = x + Math.sqrt(1 + x * x);
        for (int squaring = 0; squaring < 3; squaring++) {
            odds *= odds;
        }
        double wins = chance(odds);
        // A point of one's own raises a share by the other's share, and the other way round.
        double share = Rules.bounded(own.skill() / (own.skill() + enemy.skill()), 0.5, 0.95);
        return ours.points(turns, wins) * (1 - share) - theirs.points(turns, 1 - wins) * share;
    }

    /** The chance that a shot at random hits. */
    private static double fluke(double power, double distance) {
        return 1.2 * Rules.HALF_WIDTH / (Math.max(distance, 1) * Rules.escapeAngle(Rules.bulletSpeed(power)));
    }

    /** Nothing is taken for certain. */
    private static double odds(double chance) {
        double bounded = Rules.bounded(chance, 0.002, 0.95);
        return bounded / (1 - bounded);
    }

    private static double chance(double odds) {
        return odds / (1 + odds);
    }
}
