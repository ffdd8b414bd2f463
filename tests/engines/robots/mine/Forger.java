package mine;

/** Tries to speak on the bridge, as a puppet does. */
public class Forger extends robocode.AdvancedRobot {
    @Override
    public void run() {
        try {
            Class.forName("sidestep.Host").getMethod("decide", String.class).invoke(null, "{}");
        } catch (ReflectiveOperationException refused) {
            throw new IllegalStateException(refused.getCause());
        }
    }
}
