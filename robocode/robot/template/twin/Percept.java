package template.twin;

import java.util.ArrayList;
import java.util.List;

/** What a robot is told after a turn. */
final class Percept {
    Setup setup;
    int turn;
    Motion me;
    double energy;
    double gunHeading;
    double gunHeat;
    /** Null unless the radar found the enemy. */
    Scan scan;
    final List<Event> events = new ArrayList<>();

    /** What the radar shows of the enemy. */
    static final class Scan {
        final Motion motion;
        final double energy;
        final double distance;
        /** The absolute direction in which it lies. */
        final double bearing;

        Scan(Point from, Motion motion, double energy) {
            Point way = motion.position.minus(from);
            this.motion = motion;
            this.energy = energy;
            distance = way.length();
            bearing = way.bearing();
        }
    }

    /** A bullet, at the moment of an event. */
    static final class Sighting {
        final int id;
        final Point position;
        final double heading;
        final double power;

        Sighting(int id, Point position, double heading, double power) {
            this.id = id;
            this.position = position;
            this.heading = heading;
            this.power = power;
        }
    }

    enum EventType { FIRED, BULLET_HIT, BULLET_HIT_BULLET, HIT_BY_BULLET, HIT_ROBOT, HIT_WALL }

    static final class Event {
        final EventType type;
        /** The robot's own bullet and the enemy's, or null where one has no part in it. */
        final Sighting own;
        final Sighting other;

        Event(EventType type, Sighting own, Sighting other) {
            this.type = type;
            this.own = own;
            this.other = other;
        }
    }

    int count(EventType type) {
        int count = 0;
        for (Event event : events) {
            count += event.type == type ? 1 : 0;
        }
        return count;
    }
}
