package template.twin;

import java.util.ArrayList;
import java.util.List;

/** The waves that a learning gun sends after its target on every turn, to see where it should have aimed. */
final class VirtualWaves<T> {
    /** An aim that could have been taken, with a note of the moment. */
    static final class Visit<T> {
        final T note;
        /** The target's clockwise offset, once the wave has reached it. */
        double offset;

        private final Point origin;
        private final Point axis;
        private final float speed;
        private final int turn;

        private Visit(Target target, int turn, double speed, T note) {
            this.note = note;
            this.speed = (float) speed;
            this.turn = turn;
            origin = narrow(target.gun);
            axis = narrow(target.motion.position.minus(target.gun));
        }
    }

    private final List<Visit<T>> waves = new ArrayList<>();
    /** The turn of the last wave that was faster than the one before it. */
    private int overtaking;

    void send(Target target, int turn, double speed, T note) {
        if (!waves.isEmpty() && waves.get(waves.size() - 1).speed < (float) speed) {
            overtaking = turn;
        }
        waves.add(new Visit<>(target, turn, speed, note));
    }

    /** Ends the waves that have reached the target's centre. */
    List<Visit<T>> breakOn(Target target, int turn) {
        List<Visit<T>> broken = new ArrayList<>();
        for (int index = 0; index < waves.size(); index++) {
            Visit<T> wave = waves.get(index);
            Point way = target.motion.position.minus(wave.origin);
            double reach = (double) (turn - wave.turn) * wave.speed;
            if (reach * reach > way.dot(way)) {
                wave.offset = wave.axis.angleTo(way);
                broken.add(waves.remove(index--));
            } else if (wave.turn >= overtaking) {
                // Waves outrun their gun, so with no faster one behind, all the rest lie inside this one.
                break;
            }
        }
        return broken;
    }

    /** The simulation keeps these in single precision. */
    private static Point narrow(Point point) {
        return new Point((float) point.x, (float) point.y);
    }
}
