package template.twin;

/** A wave as a circle that grows, against which a {@link Future} is played. */
final class Front {
    private static final float HALF_WIDTH = (float) Rules.HALF_WIDTH;
    private static final float REACH = (float) Rules.REACH;

    /** Its place among a future's waves. */
    private final int index;
    private final float originX;
    private final float originY;
    private final float axisX;
    private final float axisY;
    /** In the present. */
    private final float radius;
    private final float speed;

    Front(Percept percept, Wave wave, int index) {
        this.index = index;
        originX = (float) (wave.origin.x - percept.setup.field.x * 0.5);
        originY = (float) (wave.origin.y - percept.setup.field.y * 0.5);
        axisX = (float) wave.axis.x;
        axisY = (float) wave.axis.y;
        radius = (float) wave.radius(percept.turn);
        speed = (float) wave.speed;
    }

    /** Whether it can still hit. */
    boolean isComing(Future future) {
        float x = future.x - originX;
        float y = future.y - originY;
        float cleared = Floats.atLeast(radiusAfter(future.elapsed + 1) - REACH, 0);
        return x * x + y * y >= cleared * cleared;
    }

    /** How long a dodger has to stand until it has passed. */
    int turnsToPass(Future future) {
        float farSide = Floats.length(future.x - originX, future.y - originY) + REACH;
        return (int) Floats.atLeast((farSide - radiusAfter(future.elapsed)) / speed, 1);
    }

    /** Covers about what the dodger's body fills, as seen from the origin. */
    void coverBody(Future future) {
        float x = future.x - originX;
        float y = future.y - originY;
        float halfAngle = (Math.abs(x) + Math.abs(y)) * HALF_WIDTH / Floats.atLeast(x * x + y * y, 1);
        float middle = offset(x, y);
        future.cover(index, middle - halfAngle, middle + halfAngle);
    }

    /** Covers the offsets on which the bullet hits a dodger that stands for {@code turns}, as {@link Span} does. */
    void sweep(Future future, int turns) {
        float x = future.x - originX;
        float y = future.y - originY;
        float near = Floats.atLeast(radiusAfter(future.elapsed + 1), 0);
        float far = radiusAfter(future.elapsed + turns + 1);
        float distance = Floats.length(x, y);
        if (far < distance - REACH || near > distance + REACH) {
            return;
        }
        float middle = offset(x, y);
        if (distance <= REACH) {
            future.cover(index, middle - (float) Math.PI, middle + (float) Math.PI);
        } else if (touches(Math.abs(x), Math.abs(y), near * near, far * far)) {
            float towardX = clockwiseEnd(Math.abs(x), Math.abs(y), near * near, far * far);
            float towardY = clockwiseEnd(Math.abs(y), Math.abs(x), near * near, far * far);
            boolean isMirrored = Floats.sign(x) != Floats.sign(y);
            future.cover(index, middle - (isMirrored ? towardX : towardY), middle + (isMirrored ? towardY : towardX));
        }
    }

    private float radiusAfter(int turns) {
        return radius + speed * turns;
    }

    private float offset(float x, float y) {
        return Floats.atan2(axisY * x - axisX * y, axisX * x + axisY * y);
    }

    private static boolean touches(float x, float y, float inner, float outer) {
        float nearX = Floats.atLeast(x - HALF_WIDTH, 0);
        float nearY = Floats.atLeast(y - HALF_WIDTH, 0);
        float farX = x + HALF_WIDTH;
        float farY = y + HALF_WIDTH;
        return nearX * nearX + nearY * nearY <= outer && inner <= farX * farX + farY * farY;
    }

    private static float clockwiseEnd(float x, float y, float inner, float outer) {
        float left = x - HALF_WIDTH;
        float right = x + HALF_WIDTH;
        float bottom = y - HALF_WIDTH;
        float endX = bottom < 0 ? left : right;
        float endY = bottom;
        float corner = endX * endX + endY * endY;
        float circle = Floats.bounded(corner, inner, outer);
        if (circle != corner) {
            float across = circle - bottom * bottom;
            boolean cutsRight = across > right * right;
            if (cutsRight || bottom < 0 && across < left * left) {
                endX = cutsRight ? right : left;
                endY = (cutsRight ? 1 : -1) * Floats.sqrt(Floats.atLeast(circle - endX * endX, 0));
            } else {
                endX = Floats.sqrt(Floats.atLeast(across, 0));
            }
        }
        return Floats.atan2((y * endX - x * endY) / (x * endX + y * endY), 1);
    }
}
