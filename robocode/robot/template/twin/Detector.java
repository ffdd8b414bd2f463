package template.twin;

import template.twin.Percept.Event;
import template.twin.Percept.EventType;
import template.twin.Percept.Scan;

/** Hears the shots of one round: drops in the enemy's energy that nothing else explains. */
final class Detector {
    /** More than the rounding in a difference of energies. */
    private static final double NOISE = 1e-6;
    private static final int NOT_YET = -1;

    Scan lastScan;
    double gunHeat = Rules.START_HEAT;
    /** The last shot. After a gap in the scans, its turn is the earliest that it can have been. */
    double shotPower = Rules.MAX_POWER;
    int shotTurn;
    Point shotOrigin;

    private int turn;
    private int lastScanTurn;
    /** The first turn in which the enemy's gun could fire. */
    private int ready = NOT_YET;
    private double acceleration;
    /** The change in its energy since the last scan that is accounted for. */
    private double booked;
    private double ownEnergy = Double.NaN;
    private boolean zapping;

    /** Takes in the next percept, and says whether it shows a shot. */
    boolean hear(Percept percept) {
        while (turn < percept.turn) {
            turn++;
            if (gunHeat < NOISE && ready == NOT_YET) {
                ready = turn;
            }
            gunHeat = percept.setup.cool(gunHeat);
        }
        book(percept);

        Scan scan = percept.scan;
        if (scan == null) {
            return false;
        }
        boolean heard = false;
        if (lastScan != null) {
            double drop = lastScan.energy + booked - scan.energy;
            heard = drop > NOISE && explain(drop, percept.setup, scan);
            acceleration = Math.abs(scan.motion.velocity) - Math.abs(lastScan.motion.velocity);
        }
        booked = 0;
        lastScan = scan;
        lastScanTurn = turn;
        return heard;
    }

    /** Books what this turn's events did to the enemy's energy. */
    private void book(Percept percept) {
        double byBullets = 0;
        double own = 0;
        for (Event event : percept.events) {
            if (event.type == EventType.FIRED) {
                own -= event.own.power;
            } else if (event.type == EventType.BULLET_HIT) {
                byBullets -= Rules.bulletDamage(event.own.power);
                own += Rules.bulletBonus(event.own.power);
            } else if (event.type == EventType.HIT_BY_BULLET) {
                byBullets += Rules.bulletBonus(event.other.power);
                own -= Rules.bulletDamage(event.other.power);
            } else if (event.type == EventType.HIT_ROBOT) {
                booked -= Rules.COLLISION_DAMAGE;
                own -= Rules.COLLISION_DAMAGE;
            }
        }
        // The zap has no event, but takes as much from this robot. Hidden by a greater loss, it goes on as before.
        double loss = ownEnergy + own - percept.energy;
        if (percept.energy != 0 && loss < Rules.ZAP + NOISE) {
            zapping = loss > Rules.ZAP - NOISE;
        }
        ownEnergy = percept.energy;
        booked += byBullets - (zapping ? Rules.ZAP : 0);
    }

    /** Decides how much of {@code drop} was a shot. */
    private boolean explain(double drop, Setup setup, Scan scan) {
        int gap = turn - lastScanTurn;
        double mostByWall = isAtWall(setup, scan.motion) ? wallDamage(gap) : 0;
        // A hot gun rules a shot out only where there is another explanation. Else the heat is wrong.
        if ((ready == NOT_YET && (mostByWall > 0 || gap > 1 || zapping)) || drop <= mostByWall + NOISE) {
            return false;
        }
        double power = mostByWall > 0 ? Math.min(drop - wallDamage(Math.min(acceleration, 1)), Rules.MAX_POWER) : drop;
        boolean isItsLast = scan.energy == 0 && !zapping;
        if (power > Rules.MAX_POWER + 0.01 || (power < Rules.MIN_POWER - NOISE && !isItsLast)) {
            return false;
        }

        // Without the subtraction's rounding, the heat cools to the same last digit as the enemy's.
        shotPower = Math.min(Math.round(power * 1e9) / 1e9, Rules.MAX_POWER);
        shotTurn = Math.max(ready == NOT_YET ? turn : ready, lastScanTurn + 1);
        ready = NOT_YET;
        gunHeat = 1 + shotPower / 5;
        for (int past = shotTurn; past <= turn; past++) {
            gunHeat = setup.cool(gunHeat);
        }
        Point from = lastScan.motion.position;
        double share = (double) (shotTurn - 1 - lastScanTurn) / Math.max(gap, 1);
        shotOrigin = from.plus(scan.motion.position.minus(from).times(share));
        return true;
    }

    /** What a wall cost the enemy, if it had first gained so much speed. */
    private double wallDamage(double gain) {
        return Rules.wallDamage(Rules.bounded(Math.abs(lastScan.motion.velocity) + gain, 0, Rules.MAX_SPEED));
    }

    private static boolean isAtWall(Setup setup, Motion robot) {
        double across = Math.min(robot.position.x - setup.low.x, setup.high.x - robot.position.x);
        double up = Math.min(robot.position.y - setup.low.y, setup.high.y - robot.position.y);
        return robot.velocity == 0 && Math.min(across, up) <= NOISE;
    }
}
