package sidestep;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleErrorEvent;

/** The engine and its two robots. Each is known by where its code lies, since both may have one name. */
final class Lineup extends BattleAdaptor {
    private static final String[] PUPPETS = {"sidestep.Dodger", "sidestep.Shooter"};

    final RobocodeEngine engine;
    final RobotSpecification[] robots = new RobotSpecification[2];

    private final String[] classes;
    /** The engine tells nobody but its listeners why a robot does not load. */
    private final List<String> errors = new ArrayList<>();

    /** Starts the engine in the current folder. Each seat has the robot of its class, or with none a puppet. */
    Lineup(String[] classes) {
        this.classes = classes;
        RobotSpecification[] known;
        try {
            engine = new RobocodeEngine(new File("").getAbsoluteFile());
            known = engine.getLocalRepository();
        } catch (RuntimeException | LinkageError unreadable) {
            throw reject("Robocode fails as it loads: " + unreadable);
        }
        engine.addBattleListener(this);
        for (int seat : Official.SEATS) {
            robots[seat] = find(known, seat);
        }
        engine.removeBattleListener(this);
    }

    boolean isPuppet(int seat) {
        return classes[seat].isEmpty();
    }

    @Override
    public void onBattleError(BattleErrorEvent event) {
        errors.add(event.getError().lines().findFirst().orElse(""));
    }

    private RobotSpecification find(RobotSpecification[] known, int seat) {
        String name = isPuppet(seat) ? PUPPETS[seat] : classes[seat];
        String place = isPuppet(seat) ? ".*/robots/" : ".*/seat-" + seat + "(/|\\.jar!/)";
        for (RobotSpecification robot : known) {
            boolean isIt = !Reins.isTeam(robot) && name.equals(robot.getClassName());
            if (isIt && Reins.classPath(robot).matches(place) && Reins.loads(robot)) {
                return robot;
            }
        }
        throw reject("it does not load: " + (errors.isEmpty() ? whyOverlooked(name, seat) : errors.get(0)));
    }

    /** Asks Java, which runs none of the class's code to tell. */
    private static String whyOverlooked(String name, int seat) {
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {url("seat-" + seat), url("robots/seat-" + seat + ".jar")})) {
            Class.forName(name, false, loader);
            return "Robocode does not take " + name + " for a robot";
        } catch (IOException | ClassNotFoundException | LinkageError cause) {
            return cause.toString();
        }
    }

    private static URL url(String path) throws IOException {
        return new File(path).toURI().toURL();
    }

    /** No answer comes, so this never returns. */
    private Error reject(String reason) {
        Link.ask(isPuppet(0) && isPuppet(1) ? "refused" : "unplayable", Link.quote(reason));
        return new AssertionError();
    }
}
