package sidestep;

import static sidestep.Link.object;
import static sidestep.Link.quote;

import java.time.Duration;
import java.util.Optional;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;

/** Runs the engine in the current folder, and plays each battle that it is asked for. */
public final class Host {
    private static final int INACTIVITY_TIME = 450;
    private static final int TICK_MILLIS = 100;
    /** The first Java without the security manager, of which Robocode makes its sandbox. */
    private static final int JAVA_WITHOUT_SANDBOX = 24;

    private static volatile Official official;

    private Host() {}

    /** Whether the round that is being played still counts. */
    public static boolean isScoring() {
        return official.isScoring();
    }

    /** The command for a puppet's percept. This is all that reaches out of the sandbox. */
    public static String[] decide(String percept) {
        if (!official.isPuppet()) {
            throw new SecurityException("only a puppet may use the bridge");
        }
        return Link.ask("percept", percept);
    }

    /** Each argument is the class of a seat's Java robot, or empty for a puppet. */
    public static void main(String[] arguments) {
        System.setOut(System.err);
        // The engine's threads would keep a broken JVM alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        new Thread(Host::keepWatch).start();
        if (!Boolean.getBoolean("NOSECURITY") && Runtime.version().feature() >= JAVA_WITHOUT_SANDBOX) {
            Link.refuse("Java " + Runtime.version().feature() + " cannot sandbox a robot; allowed: Java 11 to 23");
        }

        Lineup lineup = new Lineup(arguments);
        if (!Boolean.getBoolean("NOSECURITY") && System.getSecurityManager() == null) {
            Link.refuse("this Robocode did not turn its sandbox on");
        }
        String about = object("version", quote(lineup.engine.getVersion()), "turn_nanos", Reins.turnNanos());
        while (true) {
            play(lineup, Link.ask("ready", about));
        }
    }

    /** The order has the field, the rounds, the cooling rate, the seed, the first seat's gun and the official. */
    private static void play(Lineup lineup, String[] order) {
        BattlefieldSpecification field =
                new BattlefieldSpecification(Integer.parseInt(order[0]), Integer.parseInt(order[1]));
        BattleSpecification battle = new BattleSpecification(
                Integer.parseInt(order[2]), INACTIVITY_TIME, Double.parseDouble(order[3]), field, lineup.robots);
        long seed = Long.parseUnsignedLong(order[4]);
        boolean mayFire = Boolean.parseBoolean(order[5]);

        official = order[6].equals("umpire")
                ? new Umpire(lineup, seed, mayFire, Duration.ofNanos(Long.parseLong(order[7])),
                        Boolean.parseBoolean(order[8]))
                : new Referee(lineup, seed, mayFire);
        lineup.engine.addBattleListener(official);
        lineup.engine.runBattle(battle, true);
        lineup.engine.removeBattleListener(official);
        official = null;
    }

    /** While a robot hangs nobody reads the link, so this also notices when the parent has gone. */
    private static void keepWatch() {
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        try {
            while (ProcessHandle.current().parent().equals(parent)) {
                Thread.sleep(TICK_MILLIS);
                Official current = official;
                if (current != null && !Link.isWaiting()) {
                    current.waited(TICK_MILLIS);
                }
            }
        } catch (InterruptedException interrupted) {
            interrupted.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }
}
