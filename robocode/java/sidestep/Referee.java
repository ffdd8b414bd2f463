package sidestep;

import java.time.Duration;
import java.util.Objects;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundStartedEvent;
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
        Link.ask("start", Snapshots.describe(event.getStartSnapshot()));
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
        boolean[] crashed = new boolean[SEATS.length];
        String[] consoles = new String[SEATS.length];
        for (int seat : SEATS) {
            consoles[seat] = Objects.toString(snapshot.getRobots()[seat].getOutputStreamSnapshot(), "");
            crashed[seat] = reins.hasCrashed(seat);
            if (crashed[seat]) {
                // It may have crashed since the snapshot, and hands over its last words only as it comes to rest.
                holdWhile(() -> reins.isRunning(seat) && !reins.hasDecided(seat));
                consoles[seat] += reins.takeConsole(seat);
            }
        }
        return Snapshots.describe(snapshot, crashed, consoles);
    }
}
