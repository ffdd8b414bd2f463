package sidestep;

import static sidestep.Link.object;
import static sidestep.Link.quote;

import java.util.ArrayList;
import java.util.List;
import robocode.control.snapshot.IBulletSnapshot;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.ITurnSnapshot;

/** The engine's snapshots as JSON. */
final class Snapshots {
    private Snapshots() {}

    /** The robots and the bullets alone. */
    static String describe(ITurnSnapshot snapshot) {
        return describe(snapshot, new boolean[2], new String[] {"", ""});
    }

    /** The same, with whether each robot has crashed, and what it has printed. */
    static String describe(ITurnSnapshot snapshot, boolean[] crashed, String[] consoles) {
        List<String> robots = new ArrayList<>();
        for (IRobotSnapshot robot : snapshot.getRobots()) {
            int seat = robots.size();
            robots.add(object(
                    "position", object("x", robot.getX(), "y", robot.getY()), "energy", robot.getEnergy(),
                    "heading", robot.getBodyHeading(), "velocity", robot.getVelocity(),
                    "gun_heading", robot.getGunHeading(), "gun_heat", robot.getGunHeat(),
                    "radar_heading", robot.getRadarHeading(),
                    "state", quote(robot.getState().name()), "crashed", crashed[seat],
                    "points", robot.getScoreSnapshot().getCurrentScore(),
                    "damage", robot.getScoreSnapshot().getCurrentBulletDamageScore(),
                    "console", quote(consoles[seat])));
        }
        List<String> bullets = new ArrayList<>();
        for (IBulletSnapshot bullet : snapshot.getBullets()) {
            // The engine counts a dying robot's explosion as a bullet.
            if (!bullet.isExplosion()) {
                bullets.add(object(
                        "id", Integer.toUnsignedLong(bullet.getBulletId()), "owner", bullet.getOwnerIndex(),
                        "state", quote(bullet.getState().name()),
                        "position", object("x", bullet.getX(), "y", bullet.getY()),
                        "heading", bullet.getHeading(), "power", bullet.getPower()));
            }
        }
        return object("round", snapshot.getRound(), "robots", robots, "bullets", bullets);
    }
}
