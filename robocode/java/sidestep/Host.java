package sidestep;

import static sidestep.Link.object;
import static sidestep.Link.quote;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;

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

    public static void main(String[] arguments) throws IOException {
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
        PlainJars.unpack(Path.of("robots"));

        RobocodeEngine engine = new RobocodeEngine(new File("").getAbsoluteFile());
        if (!Boolean.getBoolean("NOSECURITY") && System.getSecurityManager() == null) {
            Link.refuse("this Robocode did not turn its sandbox on");
        }
        RobotSpecification[] known = engine.getLocalRepository();
        List<String> names = new ArrayList<>();
        List<Boolean> teams = new ArrayList<>();
        for (RobotSpecification robot : known) {
            teams.add(Reins.isTeam(robot));
            names.add(quote(robot.getClassName() + (robot.getVersion() == null ? "" : " " + robot.getVersion())));
        }
        String repository = object(
                "version", quote(engine.getVersion()), "turn_nanos", Reins.turnNanos(),
                "robots", names, "teams", teams);
        while (true) {
            play(engine, known, Link.ask("ready", repository));
        }
    }

    /** The order has both robots, the field, the rounds, the cooling rate, the seed, the official and its options. */
    private static void play(RobocodeEngine engine, RobotSpecification[] known, String[] order) {
        RobotSpecification[] robots = {known[Integer.parseInt(order[0])], known[Integer.parseInt(order[1])]};
        BattlefieldSpecification field =
                new BattlefieldSpecification(Integer.parseInt(order[2]), Integer.parseInt(order[3]));
        BattleSpecification battle = new BattleSpecification(
                Integer.parseInt(order[4]), INACTIVITY_TIME, Double.parseDouble(order[5]), field, robots);
        long seed = Long.parseUnsignedLong(order[6]);

        official = order[7].equals("umpire")
                ? new Umpire(seed, Boolean.parseBoolean(order[8]), Duration.ofNanos(Long.parseLong(order[9])))
                : new Referee(seed, Boolean.parseBoolean(order[8]));
        engine.addBattleListener(official);
        engine.runBattle(battle, true);
        engine.removeBattleListener(official);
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
