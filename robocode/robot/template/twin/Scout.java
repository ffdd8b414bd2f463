package template.twin;

import java.util.ArrayList;
import java.util.List;

/** Drives in search of an enemy that is beyond the radar's range. One that is within it is found first. */
final class Scout {
    /** The radar goes round in 8. */
    private static final int BLIND_TURNS = 16;
    /** From the middle of a square of this side, the radar's 1200 reach its corners. */
    private static final double SQUARE = 1690;
    /** Near enough to a place to have seen all around it. */
    private static final double NEAR = 60;

    /** Where it has yet to look. */
    private final List<Point> places = new ArrayList<>();
    private int blindTurns;
    private Point lastSeen;

    /** Takes over the driving of {@code command} once the radar has long found nothing. */
    void steer(Percept percept, Command command) {
        if (percept.scan != null) {
            blindTurns = 0;
            lastSeen = percept.scan.motion.position;
            places.clear();
        } else if (++blindTurns > BLIND_TURNS) {
            Point position = percept.me.position;
            Point way = next(percept.setup.field, position).minus(position);
            double turn = Trig.bearing(way.bearing() - percept.me.heading);
            // It goes backwards if that takes less turning, and slows down to turn.
            command.speed = Rules.MAX_SPEED * StrictMath.cos(turn);
            command.turn = command.speed < 0 ? Trig.bearing(turn + Math.PI) : turn;
        }
    }

    /** Where the enemy was last seen, and after that the nearest square that is left. */
    private Point next(Point field, Point position) {
        if (lastSeen != null && lastSeen.minus(position).length() > NEAR) {
            return lastSeen;
        }
        lastSeen = null;
        if (places.isEmpty()) {
            double columns = Math.ceil(field.x / SQUARE);
            double rows = Math.ceil(field.y / SQUARE);
            for (double column = 0.5; column < columns; column++) {
                for (double row = 0.5; row < rows; row++) {
                    places.add(new Point(field.x * column / columns, field.y * row / rows));
                }
            }
        }
        Point nearest = places.get(0);
        for (Point place : places) {
            nearest = place.minus(position).length() < nearest.minus(position).length() ? place : nearest;
        }
        if (nearest.minus(position).length() < NEAR) {
            places.remove(nearest);
        }
        return nearest;
    }
}
