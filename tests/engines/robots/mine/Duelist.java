package mine;

/** Stands still and fires, with the help of another package. An older build of it never fires. */
public class Duelist extends robocode.AdvancedRobot {
    @Override
    public void run() {
        setTurnRadarRight(Double.POSITIVE_INFINITY);
    }

    @Override
    public void onScannedRobot(robocode.ScannedRobotEvent event) {
        double bearing = getHeading() + event.getBearing();
        double turn = robocode.util.Utils.normalRelativeAngleDegrees(bearing - getGunHeading());
        setTurnGunRight(turn);
        if (Math.abs(turn) < 0.1) {
            setFire(tools.Power.most());
        }
    }
}
