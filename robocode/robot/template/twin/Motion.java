package template.twin;

/**
 * Where a robot is and how it moves.
 *
 * <p>A plan plays thousands of turns ahead, so it changes a few of these in place. As objects, those turns would keep
 * the garbage collector busy, and its pauses skip turns. A percept's are never changed.
 */
class Motion {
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
        face(heading);
        this.velocity = velocity;
    }

    final Point position() {
        return new Point(x, y);
    }

    /** The unit vector along its heading. */
    final Point facing() {
        return new Point(facingX, facingY);
    }

    /** How far it moves in a turn. */
    final Point step() {
        return new Point(facingX * velocity, facingY * velocity);
    }

    final double distance(Point to) {
        return Math.sqrt((x - to.x) * (x - to.x) + (y - to.y) * (y - to.y));
    }

    final void moveTo(Motion other) {
        x = other.x;
        y = other.y;
        heading = other.heading;
        facingX = other.facingX;
        facingY = other.facingY;
        velocity = other.velocity;
    }

    /** Plays one turn of {@code drive}. A wall stops it dead. */
    final void advance(Setup setup, Command drive) {
        face(Trig.heading(heading + Rules.limit(drive.turn, Rules.turnLimit(velocity))));
        velocity = Rules.accelerate(velocity, drive.speed);
        x += facingX * velocity;
        y += facingY * velocity;
        if (setup.isOutside(x, y)) {
            x = Rules.bounded(x, setup.low.x, setup.high.x);
            y = Rules.bounded(y, setup.low.y, setup.high.y);
            velocity = 0;
        }
    }

    /** A new one, a turn of {@code drive} later. */
    final Motion after(Setup setup, Command drive) {
        Motion next = new Motion();
        next.moveTo(this);
        next.advance(setup, drive);
        return next;
    }

    private void face(double heading) {
        this.heading = heading;
        facingX = Trig.sin(heading);
        facingY = Trig.cos(heading);
    }
}
