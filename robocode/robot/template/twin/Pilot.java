package template.twin;

import java.awt.Color;
import java.awt.Graphics2D;
import robocode.AdvancedRobot;
import robocode.Bullet;
import robocode.BulletHitBulletEvent;
import robocode.BulletHitEvent;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.HitWallEvent;
import robocode.ScannedRobotEvent;
import template.twin.Percept.Event;
import template.twin.Percept.EventType;
import template.twin.Percept.Scan;
import template.twin.Percept.Sighting;

/** Turns Robocode's events into percepts, and obeys the {@link Brain} or the {@link Scout}. It locks the radar. */
public abstract class Pilot extends AdvancedRobot {
    /** How far past the enemy's centre the radar swings: more than the two can part in a turn. */
    private static final double OVERSHOOT = 36;

    /** The engine makes a new robot for every round, and keeps what is static for the battle. */
    private static Brain brain;

    private final Scout scout = new Scout();
    private Percept percept = new Percept();
    private ScannedRobotEvent scan;

    @Override
    public void run() {
        Setup setup = new Setup(new Point(getBattleFieldWidth(), getBattleFieldHeight()), getGunCoolingRate());
        if (brain == null) {
            Rehearsal.play(setup);
            brain = new Brain(Double.doubleToLongBits(Math.random()));
        }
        brain.startRound(getRoundNum());
        setColors(new Color(0x0b6bc2), Color.WHITE, new Color(0xf5a93b));
        setAdjustGunForRobotTurn(true);
        setAdjustRadarForGunTurn(true);
        setAdjustRadarForRobotTurn(true);

        double toMiddle = setup.field.times(0.5).minus(new Point(getX(), getY())).bearing();
        double search = Math.copySign(Math.PI, Trig.bearing(toMiddle - getRadarHeadingRadians()));
        while (true) {
            Percept told = sense(setup);
            setTurnRadarRightRadians(told.scan == null ? search : lock(told.scan));
            Command command = brain.decide(told);
            if (getOthers() > 0) {
                scout.steer(told, command);
            }
            obey(command);
            execute();
        }
    }

    /** Completes this turn's percept, and begins the next. */
    private Percept sense(Setup setup) {
        Percept told = percept;
        Point position = new Point(getX(), getY());
        told.setup = setup;
        told.turn = (int) getTime();
        told.me = new Motion(position, getHeadingRadians(), getVelocity());
        told.energy = getEnergy();
        told.gunHeading = getGunHeadingRadians();
        told.gunHeat = getGunHeat();
        // After a skipped turn, a scan can be from a place that the robot has left.
        if (scan != null && scan.getTime() == told.turn) {
            Point way = Point.along(told.me.heading + scan.getBearingRadians()).times(scan.getDistance());
            Motion enemy = new Motion(position.plus(way), scan.getHeadingRadians(), scan.getVelocity());
            told.scan = new Scan(position, enemy, scan.getEnergy());
        }
        percept = new Percept();
        return told;
    }

    private double lock(Scan enemy) {
        double turn = Trig.bearing(enemy.bearing - getRadarHeadingRadians());
        return turn + Math.copySign(Trig.atan2(OVERSHOOT, enemy.distance), turn);
    }

    private void obey(Command command) {
        // A disabled robot with any speed allowed would roll back to where it was disabled.
        double speed = getEnergy() == 0 ? 0 : command.speed;
        setMaxVelocity(Math.abs(speed));
        setAhead(speed == 0 ? 0 : speed * Double.POSITIVE_INFINITY);
        setTurnRightRadians(command.turn);
        setTurnGunRightRadians(command.gunTurn);
        Bullet shot = command.fire == 0 ? null : setFireBullet(command.fire);
        if (shot != null) {
            tell(EventType.FIRED, shot, null);
        }
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent event) {
        scan = event;
    }

    @Override
    public void onBulletHit(BulletHitEvent event) {
        tell(EventType.BULLET_HIT, event.getBullet(), null);
    }

    @Override
    public void onBulletHitBullet(BulletHitBulletEvent event) {
        tell(EventType.BULLET_HIT_BULLET, event.getBullet(), event.getHitBullet());
    }

    @Override
    public void onHitByBullet(HitByBulletEvent event) {
        tell(EventType.HIT_BY_BULLET, null, event.getBullet());
    }

    @Override
    public void onHitRobot(HitRobotEvent event) {
        tell(EventType.HIT_ROBOT, null, null);
    }

    @Override
    public void onHitWall(HitWallEvent event) {
        tell(EventType.HIT_WALL, null, null);
    }

    @Override
    public void onPaint(Graphics2D canvas) {
        if (brain != null && brain.body.surf() != null) {
            Painter.paint(canvas, brain.body.surf(), (int) getTime());
        }
    }

    private void tell(EventType type, Bullet own, Bullet other) {
        percept.events.add(new Event(type, sighting(own), sighting(other)));
    }

    /** A bullet's hash code is its number among its owner's. */
    private static Sighting sighting(Bullet bullet) {
        if (bullet == null) {
            return null;
        }
        Point position = new Point(bullet.getX(), bullet.getY());
        return new Sighting(bullet.hashCode(), position, bullet.getHeadingRadians(), bullet.getPower());
    }
}
