package template.twin;

import java.util.ArrayList;
import java.util.List;

/** The enemy's recent past in one round. */
final class Trail {
    /** The turns for which its motion is kept, and those back in time that make a pattern. */
    private static final int MEMORY = 40;
    private static final int[] LAGS = {2, 7, 11, 16, 22, 30};

    /** The newest first. */
    private final List<Motion> motions = new ArrayList<>();
    /** The turns for which its velocity has not changed. */
    private int steady;

    /** Takes in this turn's sight of the enemy, for a bullet at {@code speed}. */
    EnemyState observe(Setup setup, Target target, double speed, int turn) {
        Motion now = target.motion;
        steady = Math.abs(now.velocity - target.previousVelocity) <= 0.01 ? steady + 1 : 0;
        if (motions.size() > MEMORY) {
            motions.remove(MEMORY);
        }
        motions.add(0, now);

        Point on = target.axis().right().times(target.direction);
        EnemyState state = new EnemyState();
        state.scale = new Scale(setup, target, speed);
        state.target = target;
        state.speed = speed;
        state.forward = target.forward();
        state.turn = turn;

        double flight = Math.max(target.distance / speed, 1);
        Row row = new Row(10 + 8 + LAGS.length);
        for (float trait : target.situation(setup, speed)) {
            row.put(trait);
        }
        row.unit(state.scale.roomAhead);
        row.unit(state.scale.roomAstern);
        row.unit(setup.room(now.position, state.forward) / (Rules.MAX_SPEED * flight));
        row.unit(0.5 + 0.5 * state.forward.dot(target.axis()));
        row.unit(0.5 + 5 * target.turnRate * target.direction);
        row.unit(steady / (steady + 0.4 * flight));
        row.unit(0.5 + now.position.minus(ago(MEMORY).position).dot(on) / (2 * Rules.MAX_SPEED * MEMORY));
        row.unit(turn / (turn + 150.));
        for (int lag : LAGS) {
            row.unit(0.5 + ago(lag).step().dot(state.forward) / (2 * Rules.MAX_SPEED));
        }
        state.traits = row.floats;
        return state;
    }

    private Motion ago(int turns) {
        return motions.get(Math.min(turns, motions.size() - 1));
    }
}
