package template.twin;

/** A way to circle a point, along the walls and not into them. */
final class Orbit {
    /** How far ahead a robot feels for walls. At top speed it turns on a circle of radius 115. */
    static final double STICK = 125;
    /** How far from a wall it would like to stay. */
    static final double CLEARANCE = 2;

    final Point centre;
    /** The distance to make for. */
    final double distance;
    /** The most to lean in or out on the way there, as a slope against the circle. */
    final double mostLean;

    private final Setup setup;

    Orbit(Setup setup, Point centre, double distance, double mostLean) {
        this.setup = setup;
        this.centre = centre;
        this.distance = distance;
        this.mostLean = mostLean;
    }

    /** Writes one turn's drive: clockwise at 1, counter-clockwise at -1, and at 0 stopping side on to the centre. */
    void drive(Motion me, int direction, Command drive) {
        Point outward = me.position.minus(centre);
        Point way = outward.right();
        if (direction != 0) {
            double lean = Rules.limit(2 * (1 - outward.length() / distance), mostLean);
            way = way.times(direction).plus(outward.times(lean)).unit();
            // Bending away from one wall can lead into the next, but into no third.
            way = bend(me.position, bend(me.position, way, direction), direction);
        }
        head(setup, me, way, direction == 0 ? 0 : Rules.MAX_SPEED, drive);
    }

    /** Drives along {@code way}, ahead or astern, whichever takes less turning, and brakes before a wall. */
    static void head(Setup setup, Motion me, Point way, double speed, Command drive) {
        double gear = Rules.sign(me.facing.dot(way));
        Point front = me.facing.times(gear);
        double next = Rules.atLeast(gear * me.velocity + 1, 1);
        double needed = next + Rules.brakingDistance(next) + 1;
        drive.speed = setup.isOutside(me.position.plus(front.times(needed))) ? 0 : gear * speed;
        drive.turn = front.angleTo(way);
        // A robot that is braking rolls on, and a turn may swing it into a wall that it was running along.
        if (drive.speed * me.velocity <= 0) {
            Point roll = me.step().times(Math.abs(me.velocity) / 4);
            Point swung = roll.plus(roll.right().times(Rules.limit(drive.turn, 0.3)));
            if (setup.isOutside(me.position.plus(swung)) && !setup.isOutside(me.position.plus(roll))) {
                drive.turn = 0;
            }
        }
    }

    /** The unit vector {@code way}, bent along any wall that it leads into. */
    private Point bend(Point position, Point way, int direction) {
        Point tip = position.plus(way.times(STICK + CLEARANCE));
        if (!setup.isOutside(tip)) {
            return way;
        }
        Point beyond = tip.minus(setup.inside(tip));
        // In a corner, the wall that the bend meets last decides.
        boolean sideways = beyond.y == 0 || beyond.x * beyond.y * direction > 0;
        Point out = sideways ? new Point(Math.signum(beyond.x), 0) : new Point(0, Math.signum(beyond.y));
        double into = Rules.limit((tip.minus(beyond).minus(position).dot(out) - CLEARANCE) / STICK, 1);
        return out.times(into).plus(out.right().times(direction * Math.sqrt(1 - into * into)));
    }
}
