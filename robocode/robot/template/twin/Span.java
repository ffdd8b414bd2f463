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

    void set(Span other) {
        low = other.low;
        high = other.high;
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
        double distance = robot.distance(origin);
        if (far >= distance - Rules.REACH && near <= distance + Rules.REACH) {
            coverBox(robot.x - origin.x, robot.y - origin.y, axis, near, far, distance <= Rules.REACH);
        }
    }

    /** The extremes lie at corners inside the ring, or where its two circles cut the box's sides. */
    private void coverBox(double x, double y, Point axis, double near, double far, boolean isPointBlank) {
        double middle = Trig.atan2(axis.y * x - axis.x * y, axis.x * x + axis.y * y);
        if (isPointBlank) {
            cover(middle - Math.PI, middle + Math.PI);
            return;
        }
        // Slopes against the centre sort like angles, so only the two extremes need an arctangent.
        double oldLow = low;
        double oldHigh = high;
        low = Double.POSITIVE_INFINITY;
        high = Double.NEGATIVE_INFINITY;
        for (int side = -1; side <= 1; side += 2) {
            double sideX = x + side * Rules.HALF_WIDTH;
            double sideY = y + side * Rules.HALF_WIDTH;
            for (int end = -1; end <= 1; end += 2) {
                double cornerY = y + end * Rules.HALF_WIDTH;
                double squared = sideX * sideX + cornerY * cornerY;
                coverSlope(x, y, sideX, cornerY, near * near <= squared && squared <= far * far);

                double radius = end < 0 ? near : far;
                double up = Math.sqrt(radius * radius - sideX * sideX);
                double across = Math.sqrt(radius * radius - sideY * sideY);
                coverSlope(x, y, sideX, up, Math.abs(up - y) <= Rules.HALF_WIDTH);
                coverSlope(x, y, sideX, -up, Math.abs(up + y) <= Rules.HALF_WIDTH);
                coverSlope(x, y, across, sideY, Math.abs(across - x) <= Rules.HALF_WIDTH);
                coverSlope(x, y, -across, sideY, Math.abs(across + x) <= Rules.HALF_WIDTH);
            }
        }
        if (!isEmpty()) {
            low = middle + Trig.atan2(low, 1);
            high = middle + Trig.atan2(high, 1);
        }
        cover(oldLow, oldHigh);
    }

    private void coverSlope(double centreX, double centreY, double x, double y, boolean counts) {
        if (counts) {
            double slope = (centreY * x - centreX * y) / (centreX * x + centreY * y);
            cover(slope, slope);
        }
    }
}
