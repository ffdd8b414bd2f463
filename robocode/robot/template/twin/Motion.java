package template.twin;

/** Where a robot is and how it moves. */
final class Motion {
    double x;
    double y;
    double heading;
    double facingX;
    double facingY;
    /** Negative astern. */
    double velocity;

    Motion() {}

    Motion(Point position, double heading, double velocity) {
        x = position.x;
        y = position.y;
        this.heading = heading;
        facingX = Trig.sin(heading);
        facingY = Trig.cos(heading);
        this.velocity = velocity;
    }

    Point position() {
        return new Point(x, y);
    }

    /** The unit vector along its heading. */
    Point facing() {
        return new Point(facingX, facingY);
    }

    /** How far it moves in a turn. */
    Point step() {
        return new Point(facingX * velocity, facingY * velocity);
    }

    double distance(Point to) {
        return Math.sqrt((x - to.x) * (x - to.x) + (y - to.y) * (y - to.y));
    }

    /** A new one, a turn of {@code drive} later. A wall stops it dead. */
    Motion after(Setup setup, Command drive) {
        double turned = Trig.heading(heading + Rules.limit(drive.turn, Rules.turnLimit(velocity)));
        double speed = Rules.accelerate(velocity, drive.speed);
        Point next = position().plus(Point.along(turned).times(speed));
        return new Motion(setup.inside(next), turned, setup.isOutside(next.x, next.y) ? 0 : speed);
    }
}
