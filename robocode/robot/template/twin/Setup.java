package template.twin;

/** What a robot knows before a battle starts. */
final class Setup {
    final Point field;
    final double gunCoolingRate;
    /** The corners of the rectangle that a robot's centre can be in. */
    final Point low = new Point(Rules.HALF_WIDTH, Rules.HALF_WIDTH);
    final Point high;

    Setup(Point field, double gunCoolingRate) {
        this.field = field;
        this.gunCoolingRate = gunCoolingRate;
        high = field.minus(low);
    }

    Point inside(Point position) {
        return position.limited(low, high);
    }

    boolean isOutside(Point position) {
        return position.x < low.x || position.x > high.x || position.y < low.y || position.y > high.y;
    }

    /** How far a robot at {@code position} can go along the unit vector {@code way} before it hits a wall. */
    double room(Point position, Point way) {
        return Rules.atMost(room(position.x, field.x * 0.5, way.x), room(position.y, field.y * 0.5, way.y));
    }

    /** How many such steps a robot can take. A wall that it only drives along does not stop it. */
    double stepsLeft(Point position, Point step) {
        double x = Math.abs(step.x) < 1e-9 ? field.x * 0.5 : position.x;
        double y = Math.abs(step.y) < 1e-9 ? field.y * 0.5 : position.y;
        return room(new Point(x, y), step);
    }

    /** The most turns that a bullet can fly. */
    int longestFlight() {
        return (int) (field.length() / Rules.bulletSpeed(Rules.MAX_POWER)) + 4;
    }

    /** A gun's heat a turn later. */
    double cool(double heat) {
        return Rules.atLeast(heat - gunCoolingRate, 0);
    }

    private static double room(double at, double middle, double way) {
        return (middle - Rules.HALF_WIDTH + (middle - at) * Rules.sign(way)) / (Math.abs(way) + 1e-12);
    }
}
