package template.twin;

/** A robot seen from a gun, with a little of its past. A dodger works this out about itself. */
final class Target {
    private static final int OLDEST = 0xffff;

    final Point gun;
    final Motion motion;
    final double bearing;
    final double distance;
    double previousVelocity;
    double turnRate;
    /** The way that it last moved around the gun: 1 clockwise, -1 counter-clockwise. */
    double direction = 1;
    /** Its clockwise speed around the gun, averaged over about the last ten turns. */
    float drift;
    int sinceReversal;
    int sinceBraking;

    /** {@code before} is the last sight of it, or null. */
    Target(Target before, Point gun, Motion motion, double bearing, double distance) {
        this.gun = gun;
        this.motion = motion;
        this.bearing = bearing;
        this.distance = distance;
        previousVelocity = motion.velocity;
        if (before != null) {
            double lateral = motion.position.minus(gun).cross(motion.step()) / Rules.atLeast(distance, 1);
            previousVelocity = before.motion.velocity;
            turnRate = Trig.bearing(motion.heading - before.motion.heading);
            // Rounding alone must not count as moving sideways.
            direction = Rules.sign(Math.abs(lateral) < 1e-9 ? before.direction : lateral);
            drift = 0.85f * before.drift + (0.15f * (float) lateral + 1e-20f);
            sinceReversal = direction == before.direction ? Math.min(before.sinceReversal + 1, OLDEST) : 0;
            sinceBraking = gain() >= 0 ? Math.min(before.sinceBraking + 1, OLDEST) : 0;
        }
    }

    /** The unit vector from the gun to the robot. */
    Point axis() {
        return motion.position.minus(gun).times(1 / Rules.atLeast(distance, 1e-9));
    }

    /** The unit vector along which it drives if it keeps its direction around the gun. */
    Point forward() {
        return motion.facing.times(Rules.sign(motion.facing.dot(axis().right().times(direction))));
    }

    double lateralSpeed() {
        return axis().cross(motion.step());
    }

    /** By how much its speed grew in the last turn. */
    double gain() {
        return Math.abs(motion.velocity) - Math.abs(previousVelocity);
    }

    /** The traits by which two moments count as alike, for a bullet at {@code speed}. Each is from 0 to 1. */
    float[] situation(Setup setup, double speed) {
        double flight = Rules.atLeast(distance / speed, 1);
        Point way = axis().right().times(direction);
        Row row = new Row(10);
        row.unit(Math.abs(lateralSpeed()) / Rules.MAX_SPEED);
        row.unit(0.5 + 0.5 * -axis().dot(motion.step()) / Rules.MAX_SPEED);
        row.unit(0.5 + 0.5 * gain());
        row.unit(flight / 90);
        row.unit(setup.room(motion.position, way) / (Rules.MAX_SPEED * flight));
        row.unit(setup.room(motion.position, way.times(-1)) / (Rules.MAX_SPEED * flight));
        row.unit(sinceReversal / (sinceReversal + 0.4 * flight));
        row.unit(sinceBraking / (sinceBraking + 0.4 * flight));
        row.unit(0.5 + 0.5 * direction * drift / Rules.MAX_SPEED);
        row.unit(Math.abs(motion.velocity) / Rules.MAX_SPEED);
        return row.floats;
    }

    /** The offset at which a bullet meets it if it keeps its velocity, or stops at a wall. */
    double linearAim(Setup setup, double speed) {
        Point way = motion.position.minus(gun);
        Point step = motion.step();
        double closing = speed * speed - step.dot(step);
        double outward = way.dot(step);
        double meeting = (outward + Math.sqrt(outward * outward + closing * way.dot(way))) / closing;
        int steps = (int) Rules.atMost(meeting, setup.stepsLeft(motion.position, step)) + 1;
        return way.angleTo(setup.inside(motion.position.plus(step.times(steps))).minus(gun));
    }

    /** The same if it also keeps turning as it last did. */
    double circularAim(Setup setup, double speed) {
        if (turnRate == 0 || motion.velocity == 0) {
            return linearAim(setup, speed);
        }
        Point turn = Point.along(turnRate);
        Point low = setup.low.minus(gun);
        Point high = setup.high.minus(gun);
        Point way = motion.position.minus(gun);
        Point at = way;
        Point step = motion.step();
        double flown = 0;
        while (flown * flown < at.dot(at) && at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y) {
            at = at.plus(step);
            step = step.turned(turn);
            flown += speed;
        }
        return way.angleTo(at.limited(low, high));
    }
}
