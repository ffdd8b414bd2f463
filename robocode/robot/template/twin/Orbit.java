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
    private double wayX;
    private double wayY;

    Orbit(Setup setup, Point centre, double distance, double mostLean) {
        this.setup = setup;
        this.centre = centre;
        this.distance = distance;
        this.mostLean = mostLean;
    }

    /** Writes one turn's drive: clockwise at 1, counter-clockwise at -1, and at 0 stopping side on to the centre. */
    void drive(Motion me, int direction, Command drive) {
        double outX = me.x - centre.x;
        double outY = me.y - centre.y;
        wayX = outY;
        wayY = -outX;
        if (direction != 0) {
            double lean = Rules.limit(2 * (1 - me.distance(centre) / distance), mostLean);
            wayX = wayX * direction + outX * lean;
            wayY = wayY * direction + outY * lean;
            double shrink = 1 / Rules.atLeast(Math.sqrt(wayX * wayX + wayY * wayY), Double.MIN_NORMAL);
            wayX *= shrink;
            wayY *= shrink;
            // Bending away from one wall can lead into the next, but into no third.
            if (bend(me, direction)) {
                bend(me, direction);
            }
        }
        head(me, direction == 0 ? 0 : Rules.MAX_SPEED, drive);
    }

    /** Writes one turn's drive straight at the centre. */
    void close(Motion me, Command drive) {
        wayX = centre.x - me.x;
        wayY = centre.y - me.y;
        head(me, Rules.MAX_SPEED, drive);
    }

    /** Bends the way along any wall that it leads into, and says whether it did. */
    private boolean bend(Motion me, int direction) {
        double tipX = me.x + wayX * (STICK + CLEARANCE);
        double tipY = me.y + wayY * (STICK + CLEARANCE);
        if (!setup.isOutside(tipX, tipY)) {
            return false;
        }
        double beyondX = tipX - Rules.bounded(tipX, setup.low.x, setup.high.x);
        double beyondY = tipY - Rules.bounded(tipY, setup.low.y, setup.high.y);
        // In a corner, the wall that the bend meets last decides.
        boolean sideways = beyondY == 0 || beyondX * beyondY * direction > 0;
        double outX = sideways ? Math.signum(beyondX) : 0;
        double outY = sideways ? 0 : Math.signum(beyondY);
        double gap = (tipX - beyondX - me.x) * outX + (tipY - beyondY - me.y) * outY - CLEARANCE;
        double into = Rules.limit(gap / STICK, 1);
        double along = direction * Math.sqrt(1 - into * into);
        wayX = outX * into + outY * along;
        wayY = outY * into - outX * along;
        return true;
    }

    /** Drives along the way, ahead or astern, whichever takes less turning, and brakes before a wall. */
    private void head(Motion me, double speed, Command drive) {
        double gear = Rules.sign(me.facingX * wayX + me.facingY * wayY);
        double frontX = me.facingX * gear;
        double frontY = me.facingY * gear;
        double next = Rules.atLeast(gear * me.velocity + 1, 1);
        double needed = next + Rules.brakingDistance(next) + 1;
        drive.speed = setup.isOutside(me.x + frontX * needed, me.y + frontY * needed) ? 0 : gear * speed;
        drive.turn = Trig.atan2(frontY * wayX - frontX * wayY, frontX * wayX + frontY * wayY);
        // A robot that is braking rolls on, and a turn may swing it into a wall that it was running along.
        if (drive.speed * me.velocity <= 0) {
            double rollX = me.facingX * me.velocity * (Math.abs(me.velocity) / 4);
            double rollY = me.facingY * me.velocity * (Math.abs(me.velocity) / 4);
            double swing = Rules.limit(drive.turn, 0.3);
            boolean swerves = setup.isOutside(me.x + (rollX + rollY * swing), me.y + (rollY - rollX * swing));
            if (swerves && !setup.isOutside(me.x + rollX, me.y + rollY)) {
                drive.turn = 0;
            }
        }
    }
}
