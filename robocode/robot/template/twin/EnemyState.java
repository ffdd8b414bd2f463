package template.twin;

/** The enemy in one turn in which the gun could have fired. */
final class EnemyState {
    /** Where the enemy was when the bullet would have come, in two measures. */
    static final class Displacement {
        /** As a share of the angle that the walls left it. */
        float ofRoom;
        /** As its mean velocity until then: toward the gun's side of forward, and along that. */
        float inward;
        float onward;
    }

    /** Each from 0 to 1. */
    float[] traits;
    Scale scale;
    Target target;
    /** The speed of the bullet. */
    double speed;
    /** The unit vector along which the enemy drives if it keeps its direction around the gun. */
    Point forward;
    int turn;
    /** What each expert said, if a shot was aimed in this turn. */
    float[][] verdicts;

    /** What became of the enemy, which {@code now} is at {@code position}, and at {@code offset} on this wave. */
    Displacement displacement(Point position, int now, double offset) {
        Point velocity = position.minus(target.motion.position).times(1. / Math.max(now - turn, 1));
        Displacement displacement = new Displacement();
        displacement.ofRoom = scale.place(offset).ofRoom;
        displacement.inward = (float) (forward.cross(velocity) * target.direction);
        displacement.onward = (float) forward.dot(velocity);
        return displacement;
    }

    /** The guess factor at which the bullet meets the enemy, if that drives as in {@code displacement}. */
    float replay(Setup setup, Displacement displacement) {
        Point start = target.motion.position;
        Point inward = forward.right().times(displacement.inward * target.direction);
        Point step = inward.plus(forward.times(displacement.onward));
        Point end = start;
        for (int pass = 0; pass < 3; pass++) {
            end = setup.inside(start.plus(step.times(target.gun.distance(end) / speed + 0.5)));
        }
        return scale.place(start.minus(target.gun).angleTo(end.minus(target.gun))).ofEscape;
    }
}
