package template.twin;

/** A range of angles, as clockwise offsets from some axis. It starts empty, and only grows. */
final class Span {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;

    Span() {}

    Span(double low, double high) {
        this.low = low;
        this.high = high;
    }

    boolean isEmpty() {
        return low > high;
    }

    double middle() {
        return 0.5 * (low + high);
    }

    /** How much it has in common with {@code other}. */
    double overlap(Span other) {
        return Rules.atLeast(Rules.atMost(high, other.high) - Rules.atLeast(low, other.low), 0);
    }

    void cover(double from, double to) {
        low = Rules.atMost(low, from);
        high = Rules.atLeast(high, to);
    }

    /**
     * Takes in the offsets from {@code axis} on which a bullet from {@code origin} touches {@code robot}, as it flies
     * from the radius {@code near} to {@code far}.
     */
    void coverHits(Point origin, Point axis, Motion robot, double near, double far) {
        Point way = robot.position.minus(origin);
        double distance = way.length();
        if (far >= distance - Rules.REACH && near <= distance + Rules.REACH) {
            coverBox(way.x, way.y, axis, near, far, distance <= Rules.REACH);
        }
    }

    /** The box is mirrored to where its coordinates are positive. Its two ends mirror each other in the diagonal. */
    private void coverBox(double x, double y, Point axis, double near, double far, boolean isPointBlank) {
        double middle = Trig.atan2(axis.y * x - axis.x * y, axis.x * x + axis.y * y);
        if (isPointBlank) {
            cover(middle - Math.PI, middle + Math.PI);
        } else if (touches(Math.abs(x), Math.abs(y), near * near, far * far)) {
            double towardX = clockwiseEnd(Math.abs(x), Math.abs(y), near * near, far * far);
            double towardY = clockwiseEnd(Math.abs(y), Math.abs(x), near * near, far * far);
            boolean isMirrored = Rules.sign(x) != Rules.sign(y);
            double from = middle - (isMirrored ? towardX : towardY);
            double to = middle + (isMirrored ? towardY : towardX);
            if (from <= to) {
                cover(from, to);
            }
        }
    }

    /** Whether the box meets the ring between the squared radii {@code inner} and {@code outer}. */
    private static boolean touches(double x, double y, double inner, double outer) {
        double nearX = Rules.atLeast(x - Rules.HALF_WIDTH, 0);
        double nearY = Rules.atLeast(y - Rules.HALF_WIDTH, 0);
        double farX = x + Rules.HALF_WIDTH;
        double farY = y + Rules.HALF_WIDTH;
        return nearX * nearX + nearY * nearY <= outer && inner <= farX * farX + farY * farY;
    }

    /** The end is at its outermost corner if the ring holds it, and otherwise where the nearer circle cuts its outline. */
    private static double clockwiseEnd(double x, double y, double inner, double outer) {
        double left = x - Rules.HALF_WIDTH;
        double right = x + Rules.HALF_WIDTH;
        double bottom = y - Rules.HALF_WIDTH;
        double endX = bottom < 0 ? left : right;
        double endY = bottom;
        double corner = endX * endX + endY * endY;
        double circle = Rules.bounded(corner, inner, outer);
        if (circle != corner) {
            double across = circle - bottom * bottom;
            boolean cutsRight = across > right * right;
            if (cutsRight || bottom < 0 && across < left * left) {
                endX = cutsRight ? right : left;
                endY = (cutsRight ? 1 : -1) * Math.sqrt(Rules.atLeast(circle - endX * endX, 0));
            } else {
                endX = Math.sqrt(Rules.atLeast(across, 0));
            }
        }
        return Trig.atan2((y * endX - x * endY) / (x * endX + y * endY), 1);
    }
}
