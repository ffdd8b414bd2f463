package sidestep;

import static sidestep.Link.object;
import static sidestep.Link.quote;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;

/** Runs the engine in the current folder, and plays each battle that it is asked for. */
public final class Host {
    private static final Path ROBOTS = Path.of("robots");
    private static final int INACTIVITY_TIME = 450;
    private static final int TICK_MILLIS = 100;

    private static volatile Referee referee;

    private Host() {}

    /** Whether the round that is being played still counts. */
    public static boolean isScoring() {
        return referee.isScoring();
    }

    public static void main(String[] arguments) throws IOException {
        System.setOut(System.err);
        // The engine's threads would keep a broken JVM alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        new Thread(Host::keepWatch).start();

        PlainJars.unpack(ROBOTS);
        List<Path> places = new ArrayList<>(PlainJars.files(ROBOTS, ".jar"));
        places.add(ROBOTS);
        SystemLoader.leaveToRobots(places);

        RobocodeEngine engine = new RobocodeEngine(new File("").getAbsoluteFile());
        RobotSpecification[] known = engine.getLocalRepository();
        List<String> names = new ArrayList<>();
        for (RobotSpecification robot : known) {
            names.add(quote(robot.getClassName() + (robot.getVersion() == null ? "" : " " + robot.getVersion())));
        }
        while (true) {
            String[] order = Link.ask("ready", object("version", quote(engine.getVersion()), "robots", names));
            RobotSpecification[] robots = {known[Integer.parseInt(order[0])], known[Integer.parseInt(order[1])]};
            BattlefieldSpecification field =
                    new BattlefieldSpecification(Integer.parseInt(order[2]), Integer.parseInt(order[3]));
            BattleSpecification battle = new BattleSpecification(
                    Integer.parseInt(order[4]), INACTIVITY_TIME, Double.parseDouble(order[5]), field, robots);

            referee = new Referee(Long.parseUnsignedLong(order[6]), Boolean.parseBoolean(order[7]));
            engine.addBattleListener(referee);
            engine.runBattle(battle, true);
            engine.removeBattleListener(referee);
            referee = null;
        }
    }

    /** While a robot hangs nobody reads the link, so this also notices when the parent has gone. */
    private static void keepWatch() {
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        try {
            while (ProcessHandle.current().parent().equals(parent)) {
                Thread.sleep(TICK_MILLIS);
                Referee current = referee;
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
