package sidestep;

import static sidestep.Link.object;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import robocode.control.RandomFactory;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleErrorEvent;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundEndedEvent;

/** Presides over one battle: seeds its rounds, and reports a robot that holds it up. */
abstract class Official extends BattleAdaptor {
    static final int[] SEATS = {0, 1};
    /** How long one turn may take before the robot that holds it up is said to hang. */
    static final int PATIENCE_SECONDS = 10;

    /** Since the last turn ended. */
    final AtomicInteger millisWaited = new AtomicInteger();
    volatile Reins reins;
    volatile boolean scoring;
    volatile int turn;

    private final SplittableRandom seeds;
    private volatile List<ThreadGroup> puppets = List.of();

    Official(long seed) {
        seeds = new SplittableRandom(seed);
        prepareRound();
    }

    /** Whether the round still counts. The engine plays on for a while after it is decided. */
    final boolean isScoring() {
        return scoring;
    }

    /** Whether the caller is one of our puppets. */
    final boolean isPuppet() {
        return puppets.contains(Thread.currentThread().getThreadGroup());
    }

    /** Counts time in which no turn has ended, and reports whoever holds the turn up for too long. */
    final void waited(int millis) {
        int seconds = millisWaited.addAndGet(millis) / 1000;
        for (int seat : SEATS) {
            if (reins != null && seconds >= PATIENCE_SECONDS && holdsUp(seat, seconds)) {
                Link.ask("hung", object("seat", seat, "seconds", seconds));
            }
        }
    }

    /** Whether the robot in this seat is why no turn has ended for so long. */
    abstract boolean holdsUp(int seat, int seconds);

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        if (event.getRobotsCount() != SEATS.length) {
            Link.refuse("a team cannot play; allowed: one robot to a side");
        }
        reins = new Reins();
        puppets = Arrays.asList(reins.puppetThreads(0), reins.puppetThreads(1));
    }

    @Override
    public void onRoundEnded(RoundEndedEvent event) {
        prepareRound();
    }

    @Override
    public void onBattleError(BattleErrorEvent event) {
        System.err.println(event.getError());
    }

    /** Keeps the engine from going on. */
    static void holdWhile(BooleanSupplier condition) {
        while (condition.getAsBoolean()) {
            LockSupport.parkNanos(200_000);
        }
    }

    /** Seeded anew, a round's start does not depend on how earlier rounds went. */
    private void prepareRound() {
        RandomFactory.getRandom().setSeed(seeds.nextLong());
        Reins.mathRandom().setSeed(seeds.nextLong());
        turn = -1;
        scoring = true;
    }
}
