package template.twin;

import java.util.Arrays;

/** Finds the target's recent moves in its past, and plays what followed forward. */
final class Pattern {
    /** The turns that it can hold. When it is full, it forgets the oldest eighth. */
    private static final int CAPACITY = 4096;
    /** The past moments that are played forward. */
    private static final int MATCHES = 12;
    /** Moves are compared over blocks of so many turns. These are the weights of their speeds, the newest first. */
    private static final int BLOCK = 16;
    private static final int[] SPEEDS = {16, 4, 2, 1};
    /** The weights of the turn rates in the newest block, and of the very last speed. */
    private static final int TURNS = 8;
    private static final int LAST_SPEED = 64;
    /** The greater this is, the less the nearer matches count for more. */
    private static final float SLACK = 100;
    /** Positions are kept in eighths of a unit, and headings as one of so many sectors. */
    private static final double FINE = 8;
    private static final int SECTORS = 1 << 14;
    private static final double SECTOR = Trig.TAU / SECTORS;
    /** A future that ends farther outside the field than this is not believed. */
    private static final double MOST_OUTSIDE = 40;

    /** The target in one turn. */
    private static final class Pose {
        Point position;
        /** The sector in which it travels, and 1 if that is clockwise round the gun, or else -1. */
        int sector;
        double side;
        boolean startsRound;
    }

    private final int[] speeds = new int[CAPACITY];
    private final int[] turns = new int[CAPACITY];
    private final Pose[] poses = new Pose[CAPACITY];
    private int length;
    private boolean isAstern;
    private boolean isNewRound;

    void startRound() {
        isAstern = false;
        isNewRound = true;
    }

    /** Adds this turn's move. */
    void record(Target target) {
        if (length == CAPACITY) {
            length -= CAPACITY / 8;
            for (Object log : new Object[] {speeds, turns, poses}) {
                System.arraycopy(log, CAPACITY / 8, log, 0, length);
            }
        }
        Motion motion = target.motion;
        isAstern = motion.velocity < 0 || motion.velocity == 0 && isAstern;
        Pose pose = new Pose();
        pose.position = new Point((int) (motion.position.x * FINE + 0.5), (int) (motion.position.y * FINE + 0.5))
                .times(1 / FINE);
        pose.sector = ((int) (motion.heading / SECTOR + 0.5) + (isAstern ? SECTORS / 2 : 0)) % SECTORS;
        pose.side = target.direction;
        pose.startsRound = isNewRound;
        isNewRound = false;
        speeds[length] = (int) (Math.abs(motion.velocity) * 4 + 0.5);
        turns[length] = (int) Rules.bounded(target.turnRate * target.direction * 120 + 128.5, 0, 255);
        poses[length++] = pose;
    }

    /** Has each match vote for where a bullet that is aimed {@code now} meets its future. */
    void replay(Setup setup, EnemyState now, Poll poll) {
        for (int key : matches((int) (now.target.distance / now.speed) + 1)) {
            poll.count(key >> 16);
            double offset = offset(setup, now, length - 1 - (key & 0xffff));
            if (!Double.isNaN(offset)) {
                float distance = (key >> 16) + SLACK;
                poll.add(now.scale.place(offset).ofEscape, 1 / (distance * distance));
            }
        }
    }

    /** The turns that are most like the present, at least {@code flight} back. Each is a distance and then an age. */
    private int[] matches(int flight) {
        int oldest = length - BLOCK * SPEEDS.length;
        int[] keys = new int[Math.max(Math.min(oldest - flight + 1, MATCHES), 0)];
        Arrays.fill(keys, Integer.MAX_VALUE);
        for (int age = flight; age <= oldest; age++) {
            int key = distance(age, keys[keys.length - 1] >> 16) << 16 | age;
            for (int place = keys.length - 1; place >= 0 && key < keys[place]; place--) {
                if (place + 1 < keys.length) {
                    keys[place + 1] = keys[place];
                }
                keys[place] = key;
            }
        }
        return keys;
    }

    /** How unlike the present the turn of that age is. It stops counting once that is more than {@code enough}. */
    private int distance(int age, int enough) {
        int distance = LAST_SPEED * apart(speeds, age, 0, 1);
        for (int block = 0; block < SPEEDS.length && distance <= enough; block++) {
            distance += SPEEDS[block] * apart(speeds, age, block * BLOCK, BLOCK);
        }
        return distance <= enough ? distance + TURNS * apart(turns, age, 0, BLOCK) : distance;
    }

    /** How far {@code count} entries of a log, from {@code back} turns ago, are from those {@code age} before them. */
    private int apart(int[] log, int age, int back, int count) {
        int sum = 0;
        for (int place = length - back - count; place < length - back; place++) {
            sum += Math.abs(log[place] - log[place - age]);
        }
        return sum;
    }

    /** The offset at which the bullet meets a target that moves as it did from {@code start}, or NaN. */
    private double offset(Setup setup, EnemyState now, int start) {
        Pose then = poses[start];
        Point ahead = Point.along(poses[length - 1].sector * SECTOR);
        Point inward = ahead.right().times(poses[length - 1].side);
        Point wasAhead = Point.along(then.sector * SECTOR);
        Point wasInward = wasAhead.right().times(then.side);
        Point gun = now.target.gun;
        double flown = 0;
        for (int place = start + 1; place < length && !poses[place].startsRound; place++) {
            Point moved = poses[place].position.minus(then.position);
            Point way = now.target.motion.position.minus(gun)
                    .plus(ahead.times(moved.dot(wasAhead)))
                    .plus(inward.times(moved.dot(wasInward)));
            flown += now.speed;
            if (flown * flown >= way.dot(way)) {
                Point end = gun.plus(way);
                Point inside = setup.inside(end);
                return inside.distance(end) < MOST_OUTSIDE ? now.target.axis().angleTo(inside.minus(gun)) : Double.NaN;
            }
        }
        return Double.NaN;
    }
}
