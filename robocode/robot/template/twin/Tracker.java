package template.twin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import template.twin.Percept.Event;
import template.twin.Percept.EventType;
import template.twin.Percept.Scan;
import template.twin.Percept.Sighting;

/** What a robot knows of the shots fired at it in one round. */
final class Tracker {
    /** A bullet is reported up to two moves from its wave, and a gap in the scans blurs more. */
    private static final double NEAR = 60;
    private static final int NOT_YET = -1;

    final Detector detector = new Detector();
    /** The waves that have not yet passed, oldest first. */
    final List<Wave> waves = new ArrayList<>();
    /** The waves that ended in this turn. */
    final List<Wave> ended = new ArrayList<>();
    /** The wave of the shot which was heard in this turn, if it still flies. */
    Wave newWave;

    /** This robot as the enemy saw it on the last four turns, indexed by turn. */
    private final Target[] seen = new Target[4];
    /** The turn of the first scan. */
    private int met = NOT_YET;
    private int turn;

    Tracker() {
        // For a turn that is skipped before it has been written once.
        Target nowhere = new Target(null, Point.ZERO, new Motion(Point.ZERO, 0, 0), 0, 0);
        nowhere.direction = 0;
        Arrays.fill(seen, nowhere);
    }

    void update(Percept percept) {
        turn = percept.turn;
        ended.clear();
        newWave = null;

        boolean heard = detector.hear(percept);
        lookAtSelf(percept);
        if (heard) {
            Target aimedAt = seenAt(detector.shotTurn - 2);
            newWave = new Wave(percept.setup, detector.shotTurn, detector.shotOrigin, detector.shotPower, aimedAt);
            waves.add(newWave);
        }
        for (Event event : percept.events) {
            if (event.other != null) {
                find(event.other, event.type == EventType.HIT_BY_BULLET);
            }
        }
        pass(percept.me.position);
    }

    /** The enemy as last scanned, or null. */
    Scan enemy() {
        return detector.lastScan;
    }

    /** This robot as the enemy sees it now. */
    Target me() {
        return seen[turn % 4];
    }

    /** The wave of a shot that has been aimed but not yet heard, if the enemy fires as soon as it can. Else null. */
    Wave expectedWave(Setup setup) {
        Scan enemy = enemy();
        if (enemy == null || setup.cool(detector.gunHeat) > 0 || enemy.energy <= detector.shotPower) {
            return null;
        }
        int wait = detector.gunHeat > 0 ? 1 : 0;
        Point origin = enemy.motion.position.plus(enemy.motion.step().times(wait));
        return new Wave(setup, turn + 1 + wait, origin, detector.shotPower, seenAt(turn + wait - 1));
    }

    /** In a gap between scans, the enemy is taken to be where it was last seen. */
    private void lookAtSelf(Percept percept) {
        if (enemy() == null) {
            return;
        }
        Scan scan = new Scan(percept.me.position, enemy().motion, enemy().energy);
        double bearing = scan.bearing - Math.copySign(Math.PI, scan.bearing);
        Target before = met == NOT_YET ? null : seen[(turn + 3) % 4];
        seen[turn % 4] = new Target(before, scan.motion.position, percept.me, bearing, scan.distance);
        met = met == NOT_YET ? turn : met;
    }

    /** This robot as the enemy saw it {@code then}, or as near to then as is remembered. */
    private Target seenAt(int then) {
        return seen[Math.max(then, Math.max(met, turn - 3)) % 4];
    }

    /** Ends the wave that {@code bullet} belongs to, if it was heard. */
    private void find(Sighting bullet, boolean hit) {
        Wave nearest = null;
        double least = NEAR;
        for (Wave wave : waves) {
            double miss = Math.abs(wave.origin.distance(bullet.position) - wave.radius(turn))
                    + 20 * Math.abs(wave.power - bullet.power);
            if (miss < least) {
                nearest = wave;
                least = miss;
            }
        }
        if (nearest != null) {
            nearest.found = Trig.bearing(bullet.heading - nearest.target.bearing);
            nearest.hit = hit;
            end(nearest);
        }
    }

    /** Notes where waves cross this robot, and ends those that have cleared it. */
    private void pass(Point position) {
        for (Wave wave : new ArrayList<>(waves)) {
            Point way = position.minus(wave.origin);
            if (wave.visit == null && isWithin(way, wave.radius(turn) + wave.speed)) {
                wave.visit = wave.offset(position);
            }
            if (isWithin(way, wave.radius(turn) - Rules.REACH)) {
                end(wave);
            }
        }
    }

    private void end(Wave wave) {
        waves.remove(wave);
        ended.add(wave);
        newWave = wave == newWave ? null : newWave;
    }

    private static boolean isWithin(Point way, double radius) {
        return radius > 0 && way.dot(way) < radius * radius;
    }
}
