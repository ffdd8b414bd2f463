package template.twin;

/** What turns the offsets on one wave into places. Guns measure those by the escape angle or by the walls. */
final class Scale {
    static final class Place {
        float ofEscape;
        float ofRoom;
    }

    /** How far the walls let the dodger go each way, in guess factors. */
    final float roomAhead;
    final float roomAstern;
    final float escapeAngle;

    private final float direction;

    Scale(Setup setup, Target me, double speed) {
        double escape = Rules.escapeAngle(speed);
        direction = (float) me.direction;
        escapeAngle = (float) escape;
        roomAhead = (float) Math.max(reach(setup, me, speed, me.direction) / escape, 0.1);
        roomAstern = (float) Math.max(reach(setup, me, speed, -me.direction) / escape, 0.1);
    }

    Place place(double offset) {
        Place place = new Place();
        place.ofEscape = (float) offset * direction / escapeAngle;
        place.ofRoom = place.ofEscape / (place.ofEscape < 0 ? roomAstern : roomAhead);
        return place;
    }

    float guessFactor(float ofRoom) {
        return ofRoom * (ofRoom < 0 ? roomAstern : roomAhead);
    }

    /** Straight across and slanting in, each sliding along any wall for as long as a bullet would fly. */
    private static double reach(Setup setup, Target me, double speed, double side) {
        Point axis = me.axis();
        double widest = Double.NEGATIVE_INFINITY;
        for (double slant : new double[] {0, 0.7}) {
            Point step = axis.right().times(side).minus(axis.times(slant)).unit().times(Rules.MAX_SPEED);
            Point end = me.motion.position;
            for (int pass = 0; pass < 2; pass++) {
                end = setup.inside(me.motion.position.plus(step.times(me.gun.distance(end) / speed)));
            }
            widest = Math.max(widest, side * axis.angleTo(end.minus(me.gun)));
        }
        return widest;
    }
}
