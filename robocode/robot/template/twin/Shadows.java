package template.twin;

import java.util.ArrayList;
import java.util.List;
import template.twin.Percept.Event;
import template.twin.Percept.EventType;

/** An enemy bullet that crossed one of ours would have been destroyed, so the angles that ours sweep are safe. */
final class Shadows {
    /** Within this of a wall, a bullet may have ended before it is tested against others. */
    private static final double WALL_MARGIN = 3;

    private static final class Bullet {
        int id;
        Point origin;
        Point step;
        int fired;
        int ended = Integer.MAX_VALUE;
    }

    private final List<Bullet> bullets = new ArrayList<>();

    /** Takes in a percept. True if a bullet was fired, or ended before its wall. */
    boolean update(Percept percept) {
        boolean changed = false;
        for (Event event : percept.events) {
            changed |= event.own != null;
            if (event.type == EventType.FIRED) {
                while (!bullets.isEmpty() && bullets.get(0).fired + 2 * percept.setup.longestFlight() <= percept.turn) {
                    bullets.remove(0);
                }
                Bullet bullet = new Bullet();
                bullet.id = event.own.id;
                bullet.origin = event.own.position;
                bullet.step = Point.along(event.own.heading).times(Rules.bulletSpeed(event.own.power));
                bullet.fired = percept.turn;
                bullets.add(bullet);
            } else if (event.own != null) {
                for (Bullet bullet : bullets) {
                    bullet.ended = bullet.id == event.own.id ? percept.turn : bullet.ended;
                }
            }
        }
        return changed;
    }

    /** The shadows on {@code wave}, sorted. From the turn of {@code contact} on, its bullet may hit first. */
    Span[] on(Setup setup, Wave wave, int contact) {
        List<Span> spans = new ArrayList<>();
        for (Bullet bullet : bullets) {
            for (int turn = Math.max(bullet.fired, wave.turn) + 1; turn < Math.min(bullet.ended, contact); turn++) {
                Point from = bullet.origin.plus(bullet.step.times(turn - bullet.fired));
                Point way = from.minus(wave.origin);
                double radius = wave.radius(turn);
                // Once a bullet is well inside the wave, it may yet catch it up, but only on the far side.
                if (isAtWall(setup, from.plus(bullet.step)) || way.length() < radius - 2 * wave.speed - 20) {
                    break;
                }
                Span ring = inside(way, bullet.step, radius);
                if (ring != null) {
                    Span hole = inside(way, bullet.step, radius - wave.speed);
                    shade(spans, wave, from, bullet.step, ring.low, hole == null ? ring.high : hole.low);
                    shade(spans, wave, from, bullet.step, hole == null ? ring.high : hole.high, ring.high);
                }
            }
        }
        return spans.toArray(new Span[0]);
    }

    /** Adds the offsets of a stretch of flight, between two shares of one step, and joins what then overlaps. */
    private static void shade(List<Span> spans, Wave wave, Point from, Point step, double start, double end) {
        double one = wave.offset(from.plus(step.times(start)));
        double other = wave.offset(from.plus(step.times(end)));
        // A stretch behind the shooter would wrap round and seem to shade all.
        if (start >= end || Math.abs(one - other) >= Math.PI) {
            return;
        }
        Span shadow = new Span(Math.min(one, other), Math.max(one, other));
        int place = 0;
        while (place < spans.size() && spans.get(place).low <= shadow.high) {
            if (spans.get(place).high < shadow.low) {
                place++;
            } else {
                Span joined = spans.remove(place);
                shadow.cover(joined.low, joined.high);
            }
        }
        spans.add(place, shadow);
    }

    private static boolean isAtWall(Setup setup, Point at) {
        return Math.min(at.x, at.y) < WALL_MARGIN
                || at.x > setup.field.x - WALL_MARGIN
                || at.y > setup.field.y - WALL_MARGIN;
    }

    /** The shares of the segment from {@code start} along {@code step} that lie within {@code radius} of 0, or null. */
    private static Span inside(Point start, Point step, double radius) {
        double nearest = -start.dot(step) / step.dot(step);
        double halfChord = Math.sqrt(nearest * nearest + (radius * radius - start.dot(start)) / step.dot(step));
        double enters = nearest - halfChord;
        double leaves = nearest + halfChord;
        return enters < 1 && leaves > 0 ? new Span(Math.max(enters, 0), Math.min(leaves, 1)) : null;
    }
}
