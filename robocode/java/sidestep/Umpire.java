package sidestep;

import static sidestep.Link.object;
import static sidestep.Link.quote;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundEndedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.IScoreSnapshot;
import robocode.control.snapshot.ITurnSnapshot;
import robocode.control.snapshot.RobotState;

/** Lets a battle run as on the ladder, with the clock on for Java robots, and reports after each round. */
final class Umpire extends Official {
    /** The engine gives a robot so many turns' time to start a round. */
    private static final int START_TURNS = 300;
    /** The engine removes any robot that skips more in a row, but only if it ever answers again. */
    private static final int MOST_SKIPS = 240;
    private static final Pattern TROUBLE = Pattern.compile("Preventing |Exception|Error|disabled|not allowed");
    private static final int TROUBLE_LINES = 3;

    /** What is known of one robot. */
    private static final class Record {
        IScoreSnapshot score;
        int skippedTurns;
        /** The turns in a row at whose end it had given no command. */
        int stalled;
        /** In this round. */
        boolean crashed;
        /** In this round, for skipping too many turns. The engine then stops it as if it had crashed. */
        boolean removed;
        /** The last lines of its console that may say why. */
        final Deque<String> trouble = new ArrayDeque<>();
    }

    private final Record[] records = {new Record(), new Record()};
    private final Duration turnTime;
    private final boolean isRecorded;
    /** Those of a recorded round. They are sent at its end, since a wait within it would give slow robots time. */
    private final List<ITurnSnapshot> snapshots = new ArrayList<>();
    /** Those of the rounds so far, until each was decided. */
    private long turns;

    Umpire(Lineup lineup, long seed, boolean agentMayFire, Duration turnTime, boolean isRecorded) {
        super(lineup, seed, agentMayFire);
        this.turnTime = turnTime;
        this.isRecorded = isRecorded;
    }

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        super.onBattleStarted(event);
        reins.allow(turnTime);
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        keep(event.getStartSnapshot());
        for (int seat : SEATS) {
            // Unlike the ladder's, this JVM is new, so loading a robot's classes is not on the clock.
            awaitUnlessCrashed(seat, () -> !reins.hasDecided(seat) && !(isOnTheClock(seat) && reins.isRunning(seat)));
            records[seat].crashed = false;
            records[seat].removed = false;
        }
        long end = System.nanoTime() + START_TURNS * turnTime.toNanos();
        for (int seat : SEATS) {
            awaitUnlessCrashed(seat, () -> !reins.hasDecided(seat) && System.nanoTime() < end);
        }
    }

    @Override
    void count(ITurnSnapshot snapshot) {
        IRobotSnapshot[] robots = snapshot.getRobots();
        for (int seat : SEATS) {
            Record record = records[seat];
            boolean isLate = scoring && reins.owesCommand(seat, turn);
            record.stalled = isLate ? record.stalled + 1 : 0;
            if (isLate && !isOnTheClock(seat)) {
                awaitUnlessCrashed(seat, () -> reins.owesCommand(seat, turn));
            } else if (record.stalled > MOST_SKIPS) {
                awaitUnlessCrashed(seat, () -> reins.owesCommand(seat, turn) && !reins.hasDecided(seat));
            }
            record.crashed |= scoring && reins.hasCrashed(seat);
            record.score = robots[seat].getScoreSnapshot();
            read(record, robots[seat].getOutputStreamSnapshot());
        }
        keep(snapshot);
        turns += scoring ? 1 : 0;
        scoring &= robots[0].getState() != RobotState.DEAD && robots[1].getState() != RobotState.DEAD;
    }

    @Override
    public void onRoundEnded(RoundEndedEvent event) {
        List<String> robots = new ArrayList<>();
        for (int seat : SEATS) {
            Record record = records[seat];
            String crash = record.crashed && !record.removed ? quote(String.join("\n", record.trouble)) : null;
            robots.add(object(
                    "points", record.score.getTotalScore(), "wins", record.score.getTotalFirsts(),
                    "damage", record.score.getTotalBulletDamageScore(), "skipped_turns", record.skippedTurns,
                    "survival_points", record.score.getTotalSurvivalScore(),
                    "crash", crash, "banned", reins.isBanned(seat)));
        }
        List<String> described = new ArrayList<>();
        snapshots.forEach(snapshot -> described.add(Snapshots.describe(snapshot)));
        snapshots.clear();
        Link.ask("round", object("turns", turns, "robots", robots, "snapshots", described));
        super.onRoundEnded(event);
    }

    @Override
    boolean holdsUp(int seat, int seconds) {
        return seconds >= ENGINE_PATIENCE_SECONDS && reins.isRunning(seat) && !reins.hasDecided(seat);
    }

    private void keep(ITurnSnapshot snapshot) {
        if (isRecorded && scoring) {
            snapshots.add(snapshot);
        }
    }

    private boolean isOnTheClock(int seat) {
        return !lineup.isPuppet(seat);
    }

    private void awaitUnlessCrashed(int seat, BooleanSupplier isLate) {
        await(seat, () -> isLate.getAsBoolean() && !reins.hasCrashed(seat));
    }

    private void read(Record record, String console) {
        if (console == null || console.isEmpty()) {
            return;
        }
        for (String line : console.split("\n")) {
            if (line.startsWith("SYSTEM: ") && line.contains(" skipped turn ")) {
                record.skippedTurns += scoring ? 1 : 0;
            } else if (line.startsWith("SYSTEM: ") && line.contains(" has not performed any actions ")) {
                record.removed = true;
            } else if (TROUBLE.matcher(line).find()) {
                record.trouble.addLast(line.strip());
                if (record.trouble.size() > TROUBLE_LINES) {
                    record.trouble.removeFirst();
                }
            }
        }
    }
}
