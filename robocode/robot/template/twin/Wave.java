package template.twin;

/** A shot whose heading is unknown: a circle that grows from where it was fired. Offsets are clockwise from head-on. */
final class Wave {
    final Point origin;
    /** The turn in which it was fired. */
    final int turn;
    final double power;
    final double speed;
    /** The dodger as the enemy saw it when it aimed, two turns before it fired. */
    final Target target;
    final Point axis;
    final double escapeAngle;
    /** The offsets of a head-on, a linear and a circular shot. */
    final double[] simpleAims;
    /** The dodger's offset when the wave reached its centre, once it has. */
    Double visit;
    /** The offset of its bullet, if that has hit the dodger or been shot down. */
    Double found;
    boolean hit;

    Wave(Setup setup, int turn, Point origin, double power, Target target) {
        this.origin = origin;
        this.turn = turn;
        this.power = power;
        this.target = target;
        speed = Rules.bulletSpeed(power);
        axis = target.axis();
        escapeAngle = Rules.escapeAngle(speed);
        simpleAims = new double[] {0, target.linearAim(setup, speed), target.circularAim(setup, speed)};
    }

    /** How far the bullet has flown by the end of {@code now}. */
    double radius(int now) {
        return (now - turn + 1) * speed;
    }

    double offset(Point position) {
        return axis.angleTo(position.minus(origin));
    }

    /** 1 is as far as the dodger could get by keeping its direction. */
    double guessFactor(double offset) {
        return offset * target.direction / escapeAngle;
    }

    /** How many turns after {@code now} the bullet would reach the centre of {@code robot}. */
    double turnsTo(Motion robot, int now) {
        return (robot.position.distance(origin) - radius(now)) / speed;
    }

    /** Adds to {@code covered} the offsets on which the bullet hits a robot that is there at the end of {@code now}. */
    void sweep(Span covered, Motion robot, int now) {
        double radius = radius(now);
        covered.coverHits(origin, axis, robot, Rules.atLeast(radius, 0), radius + speed);
    }

    /** Where the dodger was on it, given that it {@code covered} so much. Null if that is unknown. */
    Double place(Span covered) {
        return visit != null || covered.isEmpty() ? visit : Double.valueOf(covered.middle());
    }
}
