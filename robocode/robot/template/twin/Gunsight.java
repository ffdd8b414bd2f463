package template.twin;

import java.util.ArrayList;
import java.util.List;
import template.twin.Percept.Event;
import template.twin.Percept.EventType;
import template.twin.Percept.Scan;

/** What a policy aims by, and the script that swings and fires the gun for it. */
final class Gunsight {
    /** The guess factors to choose from, at even steps from -1 to 1. */
    static final int AIMS = 31;
    /** The powers to choose from, at even steps over the range. */
    static final int POWERS = 7;
    /** The energy that it will not spend, so that it never disables itself. */
    static final double RESERVE = 0.05;

    final ShotLog log = new ShotLog();
    /** The shots in flight, oldest first. */
    final List<Shot> shots = new ArrayList<>();
    Target target;
    /** The power of the last shot that was planned. */
    double power;

    private final int frameSkip;
    /** Null unless this is the gunsight {@code turns}. */
    private final Watch watch;
    /** The most by which a shot strays at the target's distance: too much for an enemy that would shoot it down. */
    private final double tremor;
    /** The clockwise offset toward which the gun swings before it has an aim. */
    private double swing;
    private double leastPower = Rules.MIN_POWER;
    private double mostPower = Rules.MAX_POWER;
    private double affordable;
    /** The next shot while it waits for an aim, and from then until the bullet has left. */
    private Shot awaited;
    private Shot planned;
    /** The heading that the gun was last told to take for that plan. */
    private double told;
    private Rng rng;

    Gunsight(int frameSkip, boolean watchesTurns) {
        this.frameSkip = frameSkip;
        watch = watchesTurns ? new Watch() : null;
        tremor = watchesTurns ? 2 : 5;
    }

    /** The floats of its observation. */
    int width() {
        return GunView.WIDTH + (watch == null ? 0 : Watch.WIDTH);
    }

    static double factor(int aim) {
        return aim / (double) (AIMS / 2) - 1;
    }

    void startRound(long seed, int round) {
        target = null;
        power = Rules.MAX_POWER;
        planned = null;
        shots.clear();
        rng = new Rng(seed, round, Rng.TREMOR);
        if (watch != null) {
            watch.startRound();
        }
    }

    /** Fires with this power alone, from the next aim on. */
    void load(double only) {
        leastPower = only;
        mostPower = only;
    }

    void see(Percept percept) {
        for (Event event : percept.events) {
            note(event, percept.turn);
        }
        awaited = null;
        Scan scan = percept.scan;
        if (scan == null) {
            return;
        }
        Point gun = percept.me.position;
        if (watch != null) {
            // The bullet will start where the robot is after this turn.
            gun = percept.setup.inside(gun.plus(percept.me.step()));
            scan = new Scan(gun, scan.motion, scan.energy);
        }
        target = new Target(target, gun, scan.motion, scan.bearing, scan.distance);
        for (Shot shot : new ArrayList<>(shots)) {
            if (shot.sweep(scan.motion, percept.turn)) {
                shots.remove(shot);
                log.noteEnded(shot);
                if (watch != null) {
                    watch.noteEnded(shot.forecast, shot.hits(), log.shots);
                }
            }
        }
        if (planned != null && percept.energy <= planned.power + RESERVE) {
            planned = null;
        }
        double next = Rules.bounded(power, leastPower, mostPower);
        if (isDue(percept)) {
            power = next;
            awaited = log.outlook(percept.setup, target, Rules.bulletSpeed(power));
            affordable = percept.energy - 2 * RESERVE;
        }
        if (watch != null) {
            EnemyState now = watch.see(percept.setup, target, Rules.bulletSpeed(next), percept.turn);
            swing = isNear(percept) && !isAiming() ? watch.swing(percept.setup, now) : 0;
            if (isAiming()) {
                awaited.forecast = watch.forecast(percept.setup, now);
            }
        }
    }

    boolean isAiming() {
        return awaited != null;
    }

    /** Writes the gun's observation. It is all zeros unless an aim is awaited, or the round has just begun. */
    void write(Percept percept, Row row) {
        if (isAiming()) {
            GunView.write(this, awaited, percept, row);
            if (watch != null) {
                watch.write(awaited.forecast, row);
            }
        } else if (target != null && percept.turn == 0) {
            GunView.write(this, log.outlook(percept.setup, target, Rules.bulletSpeed(power)), percept, row);
        }
    }

    /** Takes up a policy's choices, if they are awaited. */
    void aim(int aim, int level) {
        if (!isAiming()) {
            return;
        }
        double wanted = leastPower + level / (double) (POWERS - 1) * (mostPower - leastPower);
        power = Math.max(Math.min(Math.min(wanted, mostPower), affordable), leastPower);
        planned = awaited;
        planned.aim = aim;
        planned.power = power;
        planned.scale = target.direction * Rules.escapeAngle(Rules.bulletSpeed(power));
        planned.tremor = rng.between(-tremor, tremor) / Math.max(target.distance, 100);
        awaited = null;
        told = Double.NaN;
    }

    /** The aim that comes nearest to turning the gun by {@code gunTurn}, for the power that it is loaded with. */
    int nearest(Percept percept, double gunTurn) {
        double offset = Trig.bearing(percept.gunHeading + gunTurn - target.bearing);
        double factor = offset * target.direction / Rules.escapeAngle(Rules.bulletSpeed(leastPower));
        return (int) Math.round(AIMS / 2 * (1 + Rules.limit(factor, 1)));
    }

    /** Writes this turn's shot and gun turn. The gun fires once it is cold and on its aim. */
    void decide(Percept percept, Command command) {
        boolean isOnAim = Math.abs(Trig.bearing(told - percept.gunHeading)) < 1e-9;
        told = Double.NaN;
        if (percept.scan == null) {
            return;
        }
        double heading = target.bearing;
        if (planned != null && percept.gunHeat == 0 && isOnAim) {
            command.fire = planned.power;
        } else if (planned != null) {
            heading += planned.offset() + planned.tremor;
            told = heading;
        } else {
            heading += swing;
        }
        command.gunTurn = Trig.bearing(heading - percept.gunHeading);
    }

    /** Whether the next shot has no aim yet, and is so near that the gun must soon swing. That takes two turns. */
    private boolean isNear(Percept percept) {
        return planned == null
                && percept.gunHeat <= (1 + frameSkip + 1e-6) * percept.setup.gunCoolingRate
                && percept.energy > leastPower + RESERVE;
    }

    /** Whether it is time to ask for the aim. With a watch, the first of those two turns goes to a swing of its own. */
    private boolean isDue(Percept percept) {
        return isNear(percept)
                && percept.turn % frameSkip == 0
                && (watch == null || percept.gunHeat <= frameSkip * percept.setup.gunCoolingRate);
    }

    private void note(Event event, int turn) {
        if (event.type == EventType.FIRED && planned != null) {
            planned.fire(event.own, turn);
            // At point blank, its first stretch meets the target where it stood before.
            planned.sweep(target.motion, turn - 1);
            shots.add(planned);
            planned = null;
        } else if (event.type == EventType.BULLET_HIT || event.type == EventType.BULLET_HIT_BULLET) {
            for (Shot shot : shots) {
                if (shot.id == event.own.id) {
                    log.noteFound(shot);
                }
            }
        }
    }
}
