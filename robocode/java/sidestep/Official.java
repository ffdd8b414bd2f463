package sidestep;

import static sidestep.Link.object;

import java.util.ArrayList;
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
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.ITurnSnapshot;

/** Presides over one battle: seeds its rounds, and reports a robot that holds it up. */
abstract class Official extends BattleAdaptor {
    static final int[] SEATS = {0, 1};
    /** How long one turn may take before the robot that holds it up is said to hang. */
    private static final int PATIENCE_SECONDS = 10;
    /** The engine itself can spend this long on stopping a robot. */
    static final int ENGINE_PATIENCE_SECONDS = 60;
    /** From this Java on, {@code Thread.stop} throws, which ends the battle if the engine has to call it. */
    private static final int JAVA_WITHOUT_STOP = 20;
    private static final int MOST_THREADS = 100;
    private static final int NOBODY = -1;

    final Lineup lineup;
    volatile Reins reins;
    volatile boolean scoring;
    volatile int turn;

    /** Since the last turn ended. */
    private final AtomicInteger millisWaited = new AtomicInteger();
    private final SplittableRandom seeds;
    /** Whether the robot in the first seat may. */
    private final boolean mayFire;
    private volatile SafetyCatch safetyCatch;
    private volatile List<ThreadGroup> puppets = List.of();
    private volatile int awaited = NOBODY;

    Official(Lineup lineup, long seed, boolean mayFire) {
        this.lineup = lineup;
        this.mayFire = mayFire;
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
            if (reins != null && seconds >= PATIENCE_SECONDS
                    && (awaited == NOBODY ? holdsUp(seat, seconds) : seat == awaited)) {
                Link.ask("hung", object("seat", seat, "seconds", seconds));
            }
        }
        if (seconds > ENGINE_PATIENCE_SECONDS) {
            System.err.println("No turn has ended for " + seconds + " seconds.");
            Runtime.getRuntime().halt(1);
        }
    }

    /** Whether the robot in this seat is why no turn has ended for so long, while none is awaited. */
    abstract boolean holdsUp(int seat, int seconds);

    /** Is told of each turn as it ends. */
    abstract void count(ITurnSnapshot snapshot);

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        reins = new Reins();
        safetyCatch = new SafetyCatch(reins, event.getBattleRules().getGunCoolingRate());
        List<ThreadGroup> threads = new ArrayList<>();
        for (int seat : SEATS) {
            if (lineup.isPuppet(seat)) {
                threads.add(reins.threads(seat));
            }
        }
        puppets = threads;
    }

    @Override
    public final void onTurnEnded(TurnEndedEvent event) {
        turn = event.getTurnSnapshot().getTurn();
        count(event.getTurnSnapshot());
        millisWaited.set(0);
        if (!mayFire) {
            safetyCatch.hold(turn);
        }
        if (Runtime.version().feature() >= JAVA_WITHOUT_STOP && reins.isRoundOver()) {
            for (int seat : SEATS) {
                letStop(seat);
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

    /** Keeps the engine from going on. */
    static void holdWhile(BooleanSupplier condition) {
        while (condition.getAsBoolean()) {
            LockSupport.parkNanos(200_000);
        }
    }

    /** The same, while the robot in this seat is late. If that lasts, it hangs. */
    final void await(int seat, BooleanSupplier isLate) {
        millisWaited.set(0);
        awaited = seat;
        holdWhile(isLate);
        millisWaited.set(0);
        awaited = NOBODY;
    }

    /** Interrupts its threads as the engine is about to, but waits until they have ended. */
    private void letStop(int seat) {
        ThreadGroup group = reins.threads(seat);
        await(seat, () -> {
            Thread[] threads = new Thread[MOST_THREADS];
            int alive = group.enumerate(threads);
            for (int index = 0; index < alive; index++) {
                threads[index].interrupt();
            }
            return alive > 0;
        });
        // The engine's complaints of turns that it missed meanwhile would be taken for the next round's.
        reins.takeConsole(seat);
    }

    /** Seeded anew, a round's start does not depend on how earlier rounds went. */
    private void prepareRound() {
        RandomFactory.getRandom().setSeed(seeds.nextLong());
        Reins.mathRandom().setSeed(seeds.nextLong());
        turn = -1;
        scoring = true;
    }
}
