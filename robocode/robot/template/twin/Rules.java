package template.twin;

/** The game's numbers, and how a robot moves. */
final class Rules {
    static final double MAX_SPEED = 8;
    static final double HALF_WIDTH = 18;
    /** The farthest that any part of a robot lies from its centre. */
    static final double REACH = HALF_WIDTH * Math.sqrt(2);
    static final double MAX_TURN = 10 * (Math.PI / 180);
    static final double MIN_POWER = 0.1;
    static final double MAX_POWER = 3;
    static final double START_ENERGY = 100;
    static final double START_HEAT = 3;
    static final double COLLISION_DAMAGE = 0.6;
    /** What each robot loses in a turn once the round has been idle too long. */
    static final double ZAP = 0.1;

    private Rules() {}

    static double bulletSpeed(double power) {
        return 20 - 3 * atLeast(power, MIN_POWER);
    }

    static double bulletDamage(double power) {
        return 4 * power + 2 * atLeast(power - 1, 0);
    }

    /** What a hit gives back to its owner. */
    static double bulletBonus(double power) {
        return 3 * power;
    }

    /** The inverse of a bullet's damage, and a little more. */
    static double lethalPower(double energy) {
        return atMost(energy / 4, (energy + 2) / 6) + 0.01;
    }

    static double wallDamage(double speed) {
        return atLeast(speed / 2 - 1, 0);
    }

    /** The widest angle that a point at top speed can reach before a bullet does. */
    static double escapeAngle(double bulletSpeed) {
        return Trig.asin(MAX_SPEED / bulletSpeed);
    }

    static double turnLimit(double velocity) {
        return (0.4 + 0.6 * (1 - Math.abs(velocity) / MAX_SPEED)) * MAX_TURN;
    }

    /** About how far a robot still rolls once it asks to stop. */
    static double brakingDistance(double velocity) {
        return atLeast(Math.abs(velocity) * (Math.abs(velocity) - 2) / 4, 0);
    }

    /** The velocity after a turn of making for {@code target}. */
    static double accelerate(double velocity, double target) {
        double way = target < 0 ? -1 : 1;
        double speed = way * velocity;
        double wanted = Math.abs(target);
        if (speed >= 0) {
            return way * atLeast(speed - 2, atMost(wanted, speed + 1));
        }
        // Between -2 and 0 it brakes for part of the turn, and accelerates for the rest.
        return way * atMost(wanted, atMost(speed + 2, 1 + speed / 2));
    }

    static double atLeast(double value, double low) {
        return value > low ? value : low;
    }

    static double atMost(double value, double high) {
        return value < high ? value : high;
    }

    static double bounded(double value, double low, double high) {
        return atMost(atLeast(value, low), high);
    }

    static double limit(double value, double size) {
        return bounded(value, -size, size);
    }

    static double sign(double value) {
        return Math.copySign(1, value);
    }
}
