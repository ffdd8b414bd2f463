package sidestep;

import static sidestep.Link.object;
import static sidestep.Link.quote;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import robocode.control.RandomFactory;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleErrorEvent;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundEndedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.IBulletSnapshot;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.ITurnSnapshot;
import robocode.control.snapshot.RobotState;

/** Reports the engine's snapshots of one battle, and ends each round when it is told to. */
final class Referee extends BattleAdaptor {
    static final int DODGER = 0;
    static final int SHOOTER = 1;
    /** How long one turn may take before the robot that holds it up is said to hang. */
    private static final int PATIENCE_SECONDS = 10;

    private final SplittableRandom seeds;
    private final boolean dodgerMayFire;
    private final AtomicInteger millisWaited = new AtomicInteger();
    private volatile Reins reins;
    private volatile SafetyCatch safetyCatch;
    private volatile boolean scoring;
    private volatile int turn;

    Referee(long seed, boolean dodgerMayFire) {
        seeds = new SplittableRandom(seed);
        this.dodgerMayFire = dodgerMayFire;
        prepareRound();
    }

    /** Whether the round still counts. The engine plays on for a while after it is decided. */
    boolean isScoring() {
        return scoring;
    }

    /** Seeded anew, a round's start does not depend on how earlier rounds went. */
    private void prepareRound() {
        RandomFactory.getRandom().setSeed(seeds.nextLong());
        Reins.mathRandom().setSeed(seeds.nextLong());
        turn = -1;
        scoring = true;
    }

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        if (event.getRobotsCount() != 2) {
            Link.ask("refused", quote("a team cannot play; allowed: one robot to a side"));
        }
        reins = new Reins();
        reins.neverSkipTurns();
        safetyCatch = new SafetyCatch(reins, event.getBattleRules().getGunCoolingRate());
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        while (!(reins.hasDecided(DODGER) && reins.hasDecided(SHOOTER))) {
            LockSupport.parkNanos(200_000);
        }
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        // The engine takes any waking of its own thread for the robot's, and on a busy machine some are spurious.
        turn = event.getTurnSnapshot().getTurn();
        while (scoring && (reins.owesCommand(DODGER, turn) || reins.owesCommand(SHOOTER, turn))) {
            LockSupport.parkNanos(200_000);
        }
        millisWaited.set(0);
        if (!dodgerMayFire) {
            safetyCatch.hold(turn);
        }
        if (scoring && Link.ask("snapshot", describe(event.getTurnSnapshot()))[0].equals("stop")) {
            scoring = false;
            // Left alone, the shooter would idle until the zap killed it.
            if (event.getTurnSnapshot().getRobots()[DODGER].getState() != RobotState.DEAD) {
                reins.kill(SHOOTER);
            }
        }
    }

    @Override
    public void onRoundEnded(RoundEndedEvent event) {
        prepareRound();
    }

    @Override
    public void onBattleError(BattleErrorEvent event) {
        System.err.println(event.getError());
    }

    /** Counts time in which no turn has ended, and reports whoever holds the turn up for too long. */
    void waited(int millis) {
        if (reins == null || millisWaited.addAndGet(millis) < 1000 * PATIENCE_SECONDS) {
            return;
        }
        for (int seat : new int[] {DODGER, SHOOTER}) {
            boolean isLate = !reins.hasDecided(seat) || (scoring && reins.owesCommand(seat, turn));
            if (isLate && (scoring || reins.isRunning(seat))) {
                Link.ask("hung", object("seat", seat, "seconds", PATIENCE_SECONDS));
            }
        }
    }

    private String describe(ITurnSnapshot snapshot) {
        List<String> robots = new ArrayList<>();
        for (IRobotSnapshot robot : snapshot.getRobots()) {
            String console = robot.getOutputStreamSnapshot();
            robots.add(object(
                    "position", object("x", robot.getX(), "y", robot.getY()), "energy", robot.getEnergy(),
                    "state", quote(robot.getState().name()), "crashed", reins.hasCrashed(robots.size()),
                    "console", quote(console == null ? "" : console)));
        }
        List<String> bullets = new ArrayList<>();
        for (IBulletSnapshot bullet : snapshot.getBullets()) {
            // The engine counts a dying robot's explosion as a bullet.
            if (!bullet.isExplosion()) {
                long id = Integer.toUnsignedLong(bullet.getBulletId());
                bullets.add(object(
                        "id", id, "owner", bullet.getOwnerIndex(), "power", bullet.getPower(),
                        "state", quote(bullet.getState().name())));
            }
        }
        return object("round", snapshot.getRound(), "turn", turn, "robots", robots, "bullets", bullets);
    }
}
