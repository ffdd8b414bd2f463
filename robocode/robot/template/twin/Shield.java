package template.twin;

import java.util.ArrayList;
import java.util.List;
import template.twin.Percept.Scan;

/** Stands still and shoots the enemy's bullets down, for as long as that costs less than a fight. */
final class Shield {
    /** Until this turn, which leaves time to stop before a gun has cooled, it backs away from an enemy within ROOM. */
    private static final int OPENING = 22;
    private static final double ROOM = 115;
    /** Nearer than this, a bullet comes too soon to be met. It leaves so many turns before the enemy could be there. */
    private static final double CLOSE = 95;
    private static final double WARNING = 4;
    /** A shot stronger than this costs the enemy clearly more than the parry does. */
    private static final double DRAINING = 0.3;
    /** After so many turns without one, it waits for the zap only if it has this lead in energy. */
    private static final int STALL = 120;
    private static final double LEAD = 5;
    /** Bullets on one line never cross, so it fires from this far aside. That is too little for most guns to notice. */
    private static final double STEP = 0.4;
    /** The least way that both bullets must cover in one turn. With less, it fires a turn later. */
    private static final double OVERLAP = 4;
    private static final double GUN_TURN = 20 * (Math.PI / 180);

    /** A bullet in flight. */
    private static final class Incoming {
        Wave wave;
        double[] aims;
        /** Null until it has had one. */
        Parry parry;
    }

    /** A shot to meet a bullet. */
    private static final class Parry {
        /** The turn in which it is fired. */
        int turn;
        /** Where it expects that bullet: at this offset, and so far from the enemy's gun. */
        double offset;
        double radius;
    }

    /** Once down, it stays so for the round. */
    boolean isUp;

    private final Habit habit = new Habit();
    private final Ledger ledger = new Ledger();
    private final List<Incoming> incoming = new ArrayList<>();
    /** The enemy two turns ago, and one. */
    private Motion aiming;
    private Motion firing;
    /** The turn of its last draining shot. */
    private int drained;
    /** The parry for which the gun was turned in the last turn, or null. */
    private Parry laid;

    void startRound() {
        isUp = ledger.pays();
        incoming.clear();
        aiming = null;
        firing = null;
        drained = 0;
        laid = null;
    }

    /** Takes in a percept, with the tracker up to date, and lowers the shield if it must. */
    void watch(Percept percept, Tracker tracker) {
        Scan enemy = tracker.enemy();
        if (!isUp || enemy == null) {
            return;
        }
        followWaves(percept.turn, tracker);
        aiming = firing;
        firing = enemy.motion;

        double closing = -Point.along(enemy.bearing).dot(enemy.motion.step());
        boolean isCrowded = percept.turn > OPENING && enemy.distance - WARNING * Math.max(closing, 0) < CLOSE;
        boolean isStalled = percept.turn > drained + STALL && percept.energy < enemy.energy + LEAD;
        if (isCrowded || isStalled) {
            ledger.forfeit(enemy.energy);
        }
        isUp = !isCrowded && !isStalled && ledger.pays();
    }

    /** Writes the command and says so, unless the shield is down or must first make room. */
    boolean decide(Percept percept, Scan enemy, Command command) {
        if (!isUp || (percept.turn < OPENING && enemy.distance < ROOM)) {
            return false;
        }
        Orbit.head(percept.setup, percept.me, percept.me.position.minus(enemy.motion.position).right(), 0, command);
        command.gunTurn = Trig.bearing(enemy.bearing - percept.gunHeading);
        // After a skipped turn, the gun must be laid again.
        Parry ready = laid != null && laid.turn == percept.turn + 1 ? laid : null;
        laid = null;
        for (Incoming shot : incoming) {
            if (shot.parry != null) {
                continue;
            }
            if (ready != null) {
                shot.parry = ready;
                command.fire = Rules.MIN_POWER;
                command.speed = -percept.me.velocity;
                command.turn = 0;
            } else if (percept.setup.cool(percept.gunHeat) == 0) {
                laid = lay(percept, shot, command);
            }
            break;
        }
        return true;
    }

    private void followWaves(int turn, Tracker tracker) {
        if (tracker.newWave != null && aiming != null) {
            Incoming shot = new Incoming();
            shot.wave = tracker.newWave;
            shot.aims = Habit.aims(shot.wave, aiming, firing);
            incoming.add(shot);
            drained = shot.wave.power > DRAINING ? shot.wave.turn : drained;
            ledger.hear(shot.wave.power);
        }
        for (Wave ended : tracker.ended) {
            Incoming shot = take(ended);
            boolean isPredicted = shot != null && ended.found != null && habit.learn(shot.aims, ended.found);
            if (ended.hit) {
                ledger.suffer(ended.power, isPredicted);
            }
        }
        // A bullet that has slipped past the best guess has no lesson in it.
        for (Incoming shot : incoming) {
            Parry parry = shot.parry;
            if (parry != null && shot.wave.radius(turn) > parry.radius && parry.offset == habit.expect(shot.aims)) {
                ledger.anticipate(shot.wave.power);
            }
        }
    }

    private Incoming take(Wave wave) {
        for (int index = 0; index < incoming.size(); index++) {
            if (incoming.get(index).wave == wave) {
                return incoming.remove(index);
            }
        }
        return null;
    }

    /** Turns the gun to meet {@code shot}. If it can fire next, it steps aside and returns the parry. */
    private Parry lay(Percept percept, Incoming shot, Command command) {
        Wave wave = shot.wave;
        Parry parry = new Parry();
        parry.turn = percept.turn + 2;
        parry.offset = habit.expect(shot.aims);
        Point line = Point.along(wave.axis.bearing() + parry.offset);
        double aside = line.cross(percept.me.position.minus(wave.origin));
        Command step = new Command();
        step.speed = Math.abs(aside) > 1 ? 0 : Math.copySign(STEP, aside * line.cross(percept.me.facing));
        Point muzzle = percept.me.after(percept.setup, step).position;

        // How far both bullets are from the enemy's gun, before the turn in which they pass.
        double distance = wave.origin.distance(muzzle);
        double speed = Rules.bulletSpeed(Rules.MIN_POWER);
        double start = wave.radius(parry.turn - 1);
        double wholeTurns = Math.max(Math.floor((distance - start) / (wave.speed + speed)), 0);
        double theirs = start + wholeTurns * wave.speed;
        double ours = distance - wholeTurns * speed;
        double near = Math.max(theirs, ours - speed);
        double far = Math.min(ours, theirs + wave.speed);
        parry.radius = 0.5 * (near + far);
        if (far < near) {
            // Too late, so it counts as one that failed.
            shot.parry = parry;
            return null;
        }

        Point meeting = wave.origin.plus(line.times(parry.radius));
        command.gunTurn = Trig.bearing(meeting.minus(muzzle).bearing() - percept.gunHeading);
        if (far - near < OVERLAP || Math.abs(command.gunTurn) > GUN_TURN) {
            return null;
        }
        command.speed = step.speed;
        command.turn = 0;
        return parry;
    }
}
