package template.twin;

/** Where a robot is and how it moves. */
final class Motion {
    final Point position;
    final double heading;
    /** The unit vector along its heading. */
    final Point facing;
    /** Negative astern. */
    final double velocity;

    Motion(Point position, double heading, double velocity) {
        this.position = position;
        this.heading = heading;
        this.velocity = velocity;
        facing = Point.along(heading);
    }

    /** How far it moves in a turn. */
    Point step() {
        return facing.times(velocity);
    }

    /** A new one, a turn of {@code drive} later. A wall stops it dead. */
    Motion after(Setup setup, Command drive) {
        double turned = Trig.heading(heading + Rules.limit(drive.turn, Rules.turnLimit(velocity)));
        double speed = Rules.accelerate(velocity, drive.speed);
        Point next = position.plus(Point.along(turned).times(speed));
        return new Motion(setup.inside(next), turned, setup.isOutside(next) ? 0 : speed);
    }
}
