package template.twin;

/** How the dodger drives in a {@link Future}: as by an {@link Orbit}, but in floats, and with no heading. */
final class Driver {
    private static final float MAX_SPEED = (float) Rules.MAX_SPEED;
    private static final float STICK = (float) Orbit.STICK;
    private static final float CLEARANCE = (float) Orbit.CLEARANCE;
    /** The sine of 0.3, the widest angle by which a braking robot is taken to swing. */
    private static final float WIDEST_SWING = (float) 0.29552020666133955;

    /** What {@link #steer} last asked for: the velocity, and the sine of the turn. */
    float speed;
    float sine;

    /** The farthest that a robot's centre can be from the middle of the field, on each axis. */
    private final float cornerX;
    private final float cornerY;
    private final float centreX;
    private final float centreY;
    /** What the lean loses with each unit of distance from the centre. */
    private final float leanRate;
    private final float mostLean;
    private float wayX;
    private float wayY;

    Driver(Setup setup, Orbit orbit) {
        cornerX = (float) (setup.high.x - setup.field.x * 0.5);
        cornerY = (float) (setup.high.y - setup.field.y * 0.5);
        centreX = (float) (orbit.centre.x - setup.field.x * 0.5);
        centreY = (float) (orbit.centre.y - setup.field.y * 0.5);
        leanRate = (float) (2 / orbit.distance);
        mostLean = (float) orbit.mostLean;
    }

    /** From the centre of the orbit. */
    float distance(Future me) {
        return Floats.length(me.x - centreX, me.y - centreY);
    }

    /** Steers clockwise at 1, counter-clockwise at -1, and at 0 to a stop side on to the centre. */
    void steer(Future me, int direction) {
        float outX = me.x - centreX;
        float outY = me.y - centreY;
        wayX = outY;
        wayY = -outX;
        if (direction != 0) {
            float lean = Floats.limit(2 - distance(me) * leanRate, mostLean);
            wayX = wayX * direction + outX * lean;
            wayY = wayY * direction + outY * lean;
        }
        float shrink = 1 / Floats.atLeast(Floats.length(wayX, wayY), Float.MIN_NORMAL);
        wayX *= shrink;
        wayY *= shrink;
        if (direction != 0) {
            smooth(me, direction);
        }
        head(me, direction == 0 ? 0 : MAX_SPEED);
    }

    /** Moves it through one turn in {@code direction}. A wall stops it dead. */
    void advance(Future me, int direction) {
        steer(me, direction);
        float turnLimit = ((1 - Math.abs(me.velocity) / MAX_SPEED) * 0.6f + 0.4f) * (float) Rules.MAX_TURN;
        float sin = Floats.limit(sine, Floats.smallSine(turnLimit));
        float squared = sin * sin;
        float cos = (1 - squared * 0.5f) - squared * squared * (squared * 0.0625f + 0.125f);
        float facingX = me.facingX * cos + me.facingY * sin;
        me.facingY = me.facingY * cos - me.facingX * sin;
        me.facingX = facingX;
        me.velocity = accelerate(me.velocity, speed);
        me.x += me.facingX * me.velocity;
        me.y += me.facingY * me.velocity;
        if (!allows(me.x, me.y)) {
            me.x = Floats.limit(me.x, cornerX);
            me.y = Floats.limit(me.y, cornerY);
            me.velocity = 0;
        }
    }

    /** Bends the way along the nearer wall at the side, or at the end, if it leads into one. */
    private void smooth(Future me, int direction) {
        float sideX = Floats.sign(me.x);
        float sideY = Floats.sign(me.y);
        float gapX = cornerX - Math.abs(me.x);
        float gapY = cornerY - Math.abs(me.y);
        // In a corner, the wall that the bend meets last decides. Bending away from it can lead into the other.
        if (meets(wayX, sideX, gapX) && (!meets(wayY, sideY, gapY) || sideX * sideY * direction > 0)) {
            bendAlongSide(sideX, gapX, direction);
            if (meets(wayY, sideY, gapY)) {
                bendAlongEnd(sideY, gapY, direction);
            }
        } else if (meets(wayY, sideY, gapY)) {
            bendAlongEnd(sideY, gapY, direction);
            if (meets(wayX, sideX, gapX)) {
                bendAlongSide(sideX, gapX, direction);
            }
        }
    }

    private void bendAlongSide(float side, float gap, int direction) {
        float into = into(gap);
        wayX = into * side;
        wayY = -(direction * Floats.sqrt(1 - into * into)) * side;
    }

    private void bendAlongEnd(float side, float gap, int direction) {
        float into = into(gap);
        wayX = direction * Floats.sqrt(1 - into * into) * side;
        wayY = into * side;
    }

    /** Drives along the way, ahead or astern, whichever takes less turning, and brakes before a wall. */
    private void head(Future me, float topSpeed) {
        float gear = Floats.sign(me.facingX * wayX + me.facingY * wayY);
        float next = Floats.atLeast(gear * me.velocity + 1, 1);
        float needed = next + Floats.atLeast(next * (next - 2) / 4, 0) + 1;
        speed = allows(me.x + me.facingX * gear * needed, me.y + me.facingY * gear * needed) ? gear * topSpeed : 0;
        sine = (me.facingY * wayX - me.facingX * wayY) * gear;
        // A robot that is braking rolls on, and a turn may swing it into a wall that it was running along.
        if (speed * me.velocity <= 0 && me.velocity != 0) {
            float roll = me.velocity * Math.abs(me.velocity) * 0.25f;
            float rollX = me.facingX * roll;
            float rollY = me.facingY * roll;
            float swing = Floats.smallArcsine(Floats.limit(sine, WIDEST_SWING));
            boolean swerves = !allows(me.x + rollX + rollY * swing, me.y + rollY - rollX * swing);
            if (swerves && allows(me.x + rollX, me.y + rollY)) {
                sine = 0;
            }
        }
    }

    private boolean allows(float x, float y) {
        return Math.abs(x) <= cornerX && Math.abs(y) <= cornerY;
    }

    /** Whether the stick, held along {@code way} on one axis, reaches the wall {@code gap} away on that side. */
    private static boolean meets(float way, float side, float gap) {
        return way * (side * (STICK + CLEARANCE)) > gap;
    }

    /** How far a unit vector may lead into a wall that is {@code gap} away. */
    private static float into(float gap) {
        return Floats.limit((gap - CLEARANCE) * (1 / STICK), 1);
    }

    /** As {@link Rules#accelerate}. */
    private static float accelerate(float velocity, float target) {
        float way = target < 0 ? -1 : 1;
        float speed = way * velocity;
        float wanted = Math.abs(target);
        if (speed >= 0) {
            return way * Floats.atLeast(speed - 2, Floats.atMost(wanted, speed + 1));
        }
        return way * Floats.atMost(wanted, Floats.atMost(speed + 2, speed / 2 + 1));
    }
}
