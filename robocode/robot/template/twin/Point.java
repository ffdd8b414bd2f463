package template.twin;

/** A position, or the way from one to another. Angles run clockwise from +y. */
final class Point {
    static final Point ZERO = new Point(0, 0);

    final double x;
    final double y;

    Point(double x, double y) {
        this.x = x;
        this.y = y;
    }

    /** The unit vector along {@code heading}. */
    static Point along(double heading) {
        return new Point(Trig.sin(heading), Trig.cos(heading));
    }

    Point plus(Point other) {
        return new Point(x + other.x, y + other.y);
    }

    Point minus(Point other) {
        return new Point(x - other.x, y - other.y);
    }

    Point times(double factor) {
        return new Point(x * factor, y * factor);
    }

    double dot(Point other) {
        return x * other.x + y * other.y;
    }

    /** Positive when {@code other} lies clockwise. */
    double cross(Point other) {
        return y * other.x - x * other.y;
    }

    double bearing() {
        return Trig.atan2(x, y);
    }

    double angleTo(Point other) {
        return Trig.atan2(cross(other), dot(other));
    }

    double length() {
        return Math.sqrt(dot(this));
    }

    double distance(Point other) {
        return other.minus(this).length();
    }

    Point unit() {
        return times(1 / Rules.atLeast(length(), Double.MIN_NORMAL));
    }

    /** Turned clockwise by the heading of the unit vector {@code turn}. */
    Point turned(Point turn) {
        return new Point(x * turn.y + y * turn.x, y * turn.y - x * turn.x);
    }

    /** Turned a quarter clockwise. */
    Point right() {
        return new Point(y, -x);
    }

    /** The nearest point of the upright rectangle from {@code low} to {@code high}. */
    Point limited(Point low, Point high) {
        return new Point(Rules.bounded(x, low.x, high.x), Rules.bounded(y, low.y, high.y));
    }
}
