package template.twin;

import java.util.ArrayList;
import java.util.List;
import template.twin.Percept.Event;
import template.twin.Percept.EventType;

/**
 * An enemy bullet that crossed one of ours would have been destroyed, so the angles that ours sweep are safe. Beside
 * each lies a penumbra, which is safe half the time.
 */
final class Shadows {
    /** The share of the bullets in a penumbra that are destroyed. */
    static final double PENUMBRA = 0.5;

    /** Within this of a wall, a bullet may have ended before it is tested against others. */
    private static final double WALL_MARGIN = 3;

    private static final class Bullet {
        int id;
        Point origin;
        Point step;
        int fired;
        int ended = Integer.MAX_VALUE;

        /** For how many turns from {@code turn} on it stays clear of {@code wave}, even if it flies straight at it. */
        int turnsOutside(Wave wave, int turn) {
            double gap = origin.plus(step.times(turn - fired)).distance(wave.origin) - wave.radius(turn);
            return (int) (gap / (step.length() + wave.speed) - 1);
        }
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
                Point step = Point.along(event.own.heading).times(Rules.bulletSpeed(event.own.power));
                add(event.own.id, event.own.position, step, percept.turn);
            } else if (event.own != null) {
                for (Bullet bullet : bullets) {
                    bullet.ended = bullet.id == event.own.id ? percept.turn : bullet.ended;
                }
            }
        }
        return changed;
    }

    void add(int id, Point origin, Point step, int fired) {
        Bullet bullet = new Bullet();
        bullet.id = id;
        bullet.origin = origin;
        bullet.step = step;
        bullet.fired = fired;
        bullets.add(bullet);
    }

    /** The shadows on {@code wave}, and then any penumbras. From the turn of {@code contact} on, it may hit first. */
    Span[] on(Setup setup, Wave wave, int contact, boolean withPenumbras) {
        List<Span> spans = swept(setup, wave, contact, 0);
        if (withPenumbras) {
            spans.addAll(swept(setup, wave, contact, 1));
        }
        return spans.toArray(new Span[0]);
    }

    /** The offsets, sorted, at which {@code wave} crosses a bullet's path within {@code slack} turns of that bullet. */
    private List<Span> swept(Setup setup, Wave wave, int contact, int slack) {
        List<Span> spans = new ArrayList<>();
        double margin = slack * wave.speed;
        for (Bullet bullet : bullets) {
            int first = Math.max(bullet.fired, wave.turn) + 1;
            first += Math.max(bullet.turnsOutside(wave, first) - slack, 0);
            for (int turn = first; turn < Math.min(bullet.ended, contact); turn++) {
                Point from = bullet.origin.plus(bullet.step.times(turn - bullet.fired));
                Point way = from.minus(wave.origin);
                double radius = wave.radius(turn);
                // Once a bullet is well inside the wave, it may yet catch it up, but only on the far side.
                if (isAtWall(setup, from.plus(bullet.step)) || way.length() < radius - 2 * wave.speed - 20) {
                    break;
                }
                Span ring = inside(way, bullet.step, radius + margin);
                if (ring != null) {
                    Span hole = inside(way, bullet.step, radius - wave.speed - margin);
                    shade(spans, wave, from, bullet.step, ring.low, hole == null ? ring.high : hole.low);
                    shade(spans, wave, from, bullet.step, hole == null ? ring.high : hole.high, ring.high);
                }
            }
        }
        return spans;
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
