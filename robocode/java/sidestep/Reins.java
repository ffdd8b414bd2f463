package sidestep;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import net.sf.robocode.battle.IBattleManagerBase;
import net.sf.robocode.core.ContainerBase;
import robocode.control.RobotSpecification;

/** What the engine's control API lacks, reached by reflection into the battle that is running. */
final class Reins {
    private final Object manager = ContainerBase.getComponent(IBattleManagerBase.class);
    private final Object battle = get(manager, "battle");
    private final List<?> robots = List.copyOf((List<?>) get(battle, "robots"));

    /**
     * Gives a robot so long for a turn. The engine's CPU constant would too, but as a round starts the engine
     * then sleeps for 300 times that whenever a robot is ready before it has begun to wait.
     */
    void allow(Duration time) {
        reflect(() -> {
            field(battle.getClass(), "millisWait").setLong(battle, time.toMillis());
            field(battle.getClass(), "nanoWait").setInt(battle, Math.max(time.getNano() % 1_000_000, 1));
            return null;
        });
    }

    /** Whether the robot in this seat has given its command, and sleeps until the next turn. */
    boolean hasDecided(int seat) {
        return (Boolean) call(robots.get(seat), "isSleeping");
    }

    /** Whether it has yet to wake for this turn, or to give the command that follows it. */
    boolean owesCommand(int seat, int turn) {
        Object robot = robots.get(seat);
        boolean plays = (Boolean) call(robot, "isAlive") && isRunning(seat) && !hasCrashed(seat);
        return plays && ((Integer) get(robot, "currentExecutionTime") != turn || !hasDecided(seat));
    }

    /** Whether its code runs: it has been constructed, and has not left the round. */
    boolean isRunning(int seat) {
        return (Boolean) call(robots.get(seat), "isRunning");
    }

    /** Whether the engine has taken its energy, as it does when a robot throws or breaks a rule. */
    boolean hasCrashed(int seat) {
        return (Boolean) get(robots.get(seat), "isEnergyDrained");
    }

    /** What it has printed since the last snapshot, which the next one will then lack. */
    String takeConsole(int seat) {
        return (String) call(robots.get(seat), "readOutText");
    }

    /** Whether the engine has banned it, as it does when a robot cannot start or tries to leave the sandbox. */
    boolean isBanned(int seat) {
        // Looking up the method of this name would load a class twice in an upstream install.
        return !(Boolean) get(item(get(robots.get(seat), "robotSpecification")), "isValid");
    }

    /** The threads of the robot in this seat. */
    ThreadGroup threads(int seat) {
        return (ThreadGroup) get(get(get(robots.get(seat), "robotProxy"), "robotThreadManager"), "runThreadGroup");
    }

    /** Whether this turn is the round's last, after which the engine stops the robots' threads. */
    boolean isRoundOver() {
        return (Boolean) get(battle, "roundOver");
    }

    /** Sets the heat of its gun, from which the next turn's cooling is taken. */
    void setGunHeat(int seat, double heat) {
        Object robot = robots.get(seat);
        reflect(() -> {
            field(robot.getClass(), "gunHeat").setDouble(robot, heat);
            return null;
        });
    }

    /** Kills the robot in this seat before the next turn. */
    void kill(int seat) {
        reflect(() -> manager.getClass().getMethod("killRobot", int.class).invoke(manager, seat));
    }

    static boolean isTeam(RobotSpecification robot) {
        return (Boolean) call(item(robot), "isTeam");
    }

    /** The address of the folder or the jar that its classes come from. */
    static String classPath(RobotSpecification robot) {
        return call(item(robot), "getClassPathURL").toString();
    }

    /** Whether every class that it uses loads. If not, the engine would leave it out of a battle. */
    static boolean loads(RobotSpecification robot) {
        return (Boolean) call(item(robot), "validate");
    }

    /** The time that a robot has for a turn. Unless that is set, the engine takes seconds to measure the machine. */
    static long turnNanos() {
        return (Long) call(get(ContainerBase.getComponent(IBattleManagerBase.class), "cpuManager"), "getCpuConstant");
    }

    /** The generator behind {@code Math.random}, from which most robots draw. */
    static Random mathRandom() {
        return (Random) reflect(() ->
                field(Class.forName("java.lang.Math$RandomNumberGeneratorHolder"), "randomNumberGenerator").get(null));
    }

    /** The engine's own record of a robot. */
    private static Object item(Object specification) {
        return get(specification, "fileSpecification");
    }

    private static Object call(Object target, String method) {
        return reflect(() -> target.getClass().getMethod(method).invoke(target));
    }

    private static Object get(Object target, String name) {
        return reflect(() -> field(target.getClass(), name).get(target));
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException missing) {
            if (type.getSuperclass() == null) {
                throw missing;
            }
            return field(type.getSuperclass(), name);
        }
    }

    private static Object reflect(Callable<Object> action) {
        try {
            return action.call();
        } catch (Exception unlike) {
            Link.refuse("this Robocode is too unlike 1.9.3.9: " + unlike);
            throw new IllegalStateException(unlike);
        }
    }
}
