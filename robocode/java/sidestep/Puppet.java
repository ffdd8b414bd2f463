package sidestep;

import static sidestep.Link.object;

import java.util.ArrayList;
import java.util.List;
import robocode.AdvancedRobot;
import robocode.Bullet;
import robocode.BulletHitBulletEvent;
import robocode.BulletHitEvent;
import robocode.BulletMissedEvent;
import robocode.DeathEvent;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.HitWallEvent;
import robocode.ScannedRobotEvent;
import robocode.util.Utils;

/** Passes percepts out and commands in. It locks its radar, and decides nothing else. */
public abstract class Puppet extends AdvancedRobot {
    /** How far past the enemy's centre the radar swings: more than the two can part in a turn. */
    private static final double OVERSHOOT = 36;

    private final int seat;
    private final List<String> events = new ArrayList<>();
    private ScannedRobotEvent scan;
    private boolean alive = true;

    protected Puppet(int seat) {
        this.seat = seat;
    }

    @Override
    public void run() {
        setAdjustGunForRobotTurn(true);
        setAdjustRadarForGunTurn(true);
        setAdjustRadarForRobotTurn(true);
        double search = Math.copySign(Math.PI, Utils.normalRelativeAngle(toMiddle() - getRadarHeadingRadians()));
        while (alive && Host.isScoring()) {
            String[] command = Host.decide(percept());
            setTurnRadarRightRadians(scan == null ? search : lock());
            events.clear();
            scan = null;
            obey(command);
            execute();
        }
    }

    private String percept() {
        String seen = scan == null ? null : object(
                "bearing", scan.getBearingRadians(), "distance", scan.getDistance(),
                "heading", scan.getHeadingRadians(), "velocity", scan.getVelocity(), "energy", scan.getEnergy());
        return object(
                "seat", seat, "round", getRoundNum(), "turn", getTime(), "position", point(getX(), getY()),
                "heading", getHeadingRadians(), "velocity", getVelocity(), "energy", getEnergy(),
                "gun_heading", getGunHeadingRadians(), "gun_heat", getGunHeat(),
                "radar_heading", getRadarHeadingRadians(), "scan", seen, "events", events);
    }

    private void obey(String[] command) {
        // A disabled robot with any speed allowed would roll back to where it was disabled.
        double speed = getEnergy() == 0 ? 0 : Double.parseDouble(command[0]);
        setMaxVelocity(Math.abs(speed));
        setAhead(speed == 0 ? 0 : speed * Double.POSITIVE_INFINITY);
        setTurnRightRadians(Double.parseDouble(command[1]));
        setTurnGunRightRadians(Double.parseDouble(command[2]));
        double power = Double.parseDouble(command[3]);
        Bullet shot = power == 0 ? null : setFireBullet(power);
        if (shot != null) {
            tell("Fired", "bullet", sighting(shot, seat));
        }
    }

    private double toMiddle() {
        return Math.atan2(getBattleFieldWidth() / 2 - getX(), getBattleFieldHeight() / 2 - getY());
    }

    private double lock() {
        double bearing = getHeadingRadians() + scan.getBearingRadians();
        double turn = Utils.normalRelativeAngle(bearing - getRadarHeadingRadians());
        return turn + Math.copySign(Math.atan(OVERSHOOT / scan.getDistance()), turn);
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent event) {
        scan = event;
    }

    @Override
    public void onBulletMissed(BulletMissedEvent event) {
        tell("BulletMissed", "bullet", sighting(event.getBullet(), seat));
    }

    @Override
    public void onBulletHitBullet(BulletHitBulletEvent event) {
        String other = sighting(event.getHitBullet(), 1 - seat);
        tell("BulletHitBullet", "bullet", sighting(event.getBullet(), seat), "other", other);
    }

    @Override
    public void onBulletHit(BulletHitEvent event) {
        tell("BulletHit", "bullet", sighting(event.getBullet(), seat), "energy", event.getEnergy());
    }

    @Override
    public void onHitRobot(HitRobotEvent event) {
        tell("HitRobot", "bearing", event.getBearingRadians(), "energy", event.getEnergy(),
                "my_fault", event.isMyFault());
    }

    @Override
    public void onHitWall(HitWallEvent event) {
        tell("HitWall", "bearing", event.getBearingRadians());
    }

    @Override
    public void onHitByBullet(HitByBulletEvent event) {
        tell("HitByBullet", "bullet", sighting(event.getBullet(), 1 - seat), "bearing", event.getBearingRadians());
    }

    @Override
    public void onDeath(DeathEvent event) {
        // The engine does not wait for the dead, so a percept now could come out of turn.
        alive = false;
    }

    private void tell(String kind, Object... fields) {
        events.add(object(kind, object(fields)));
    }

    private static String sighting(Bullet bullet, int owner) {
        // A bullet's hash code is its number among its owner's. From 1.9.4.1 that gains a million a round, and wraps.
        long id = Integer.toUnsignedLong(2 * bullet.hashCode() + owner);
        return object(
                "id", id, "position", point(bullet.getX(), bullet.getY()),
                "heading", bullet.getHeadingRadians(), "power", bullet.getPower());
    }

    private static String point(double x, double y) {
        return object("x", x, "y", y);
    }
}
