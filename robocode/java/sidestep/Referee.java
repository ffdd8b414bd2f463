package sidestep;

import static sidestep.Link.object;
import static sidestep.Link.quote;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.snapshot.IBulletSnapshot;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.ITurnSnapshot;
import robocode.control.snapshot.RobotState;

/** Reports the engine's snapshots of one battle, which has no clock, and ends each round when it is told to. */
final class Referee extends Official {
    static final int DODGER = 0;
    static final int SHOOTER = 1;

    private static final Duration FOR_EVER = Duration.ofDays(30);

    Referee(Lineup lineup, long seed, boolean dodgerMayFire) {
        super(lineup, seed, dodgerMayFire);
    }

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        super.onBattleStarted(event);
        reins.allow(FOR_EVER);
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        holdWhile(() -> !(reins.hasDecided(DODGER) && reins.hasDecided(SHOOTER)));
    }

    @Override
    void count(ITurnSnapshot snapshot) {
        // The engine takes any waking of its own thread for the robot's, and on a busy machine some are spurious.
        holdWhile(() -> scoring && (reins.owesCommand(DODGER, turn) || reins.owesCommand(SHOOTER, turn)));
        if (scoring && Link.ask("snapshot", describe(snapshot))[0].equals("stop")) {
            scoring = false;
            // Left alone, the shooter would idle until the zap killed it.
            if (snapshot.getRobots()[DODGER].getState() != RobotState.DEAD) {
                reins.kill(SHOOTER);
            }
        }
    }

    @Override
    boolean holdsUp(int seat, int seconds) {
        boolean isLate = !reins.hasDecided(seat) || (scoring && reins.owesCommand(seat, turn));
        return isLate && (scoring || reins.isRunning(seat));
    }

    private String describe(ITurnSnapshot snapshot) {
        List<String> robots = new ArrayList<>();
        for (IRobotSnapshot robot : snapshot.getRobots()) {
            int seat = robots.size();
            String console = Objects.toString(robot.getOutputStreamSnapshot(), "");
            boolean crashed = reins.hasCrashed(seat);
            if (crashed) {
                // It may have crashed since the snapshot, and hands over its last words only as it comes to rest.
                holdWhile(() -> reins.isRunning(seat) && !reins.hasDecided(seat));
                console += reins.takeConsole(seat);
            }
            robots.add(object(
                    "position", object("x", robot.getX(), "y", robot.getY()), "energy", robot.getEnergy(),
                    "state", quote(robot.getState().name()), "crashed", crashed,
                    "points", robot.getScoreSnapshot().getCurrentScore(),
                    "damage", robot.getScoreSnapshot().getCurrentBulletDamageScore(),
                    "console", quote(console)));
        }
        List<String> bullets = new ArrayList<>();
        for (IBulletSnapshot bullet : snapshot.getBullets()) {
            // The engine counts a dying robot's explosion as a bullet.
            if (!bullet.isExplosion()) {
                long id = Integer.toUnsignedLong(bullet.getBulletId());
                String state = quote(bullet.getState().name());
                bullets.add(object("id", id, "owner", bullet.getOwnerIndex(), "state", state));
            }
        }
        return object("round", snapshot.getRound(), "turn", turn, "robots", robots, "bullets", bullets);
    }
}
