package mine;

/**
 * Stands still, and fires three shots in each of the first two rounds. Against its rival, the result is the same from
 * any start. It crashes if its enemy moves, or fires at any power but its own and 3.
 */
public class Plinker extends robocode.AdvancedRobot {
    private static final double POWER = 1.3;

    private int shots = 3;
    private boolean isWronged;

    boolean firesIn(int round) {
        return round < 2;
    }

    @Override
    public void run() {
        setTurnRadarRight(Double.POSITIVE_INFINITY);
        while (!isWronged) {
            execute();
        }
        throw new IllegalStateException("the enemy is no gun alone");
    }

    @Override
    public void onScannedRobot(robocode.ScannedRobotEvent event) {
        isWronged |= event.getVelocity() != 0;
        double turn = robocode.util.Utils.normalRelativeAngleDegrees(getHeading() + event.getBearing() - getGunHeading());
        setTurnGunRight(turn);
        if (firesIn(getRoundNum()) && shots > 0 && Math.abs(turn) < 0.1 && setFireBullet(POWER) != null) {
            shots--;
        }
    }

    @Override
    public void onHitByBullet(robocode.HitByBulletEvent event) {
        isWronged |= event.getPower() != POWER && event.getPower() != 3;
    }
}
