package mine;

/** Crashes in the middle of a round. */
public class Thrower extends robocode.AdvancedRobot {
    @Override
    public void run() {
        ahead(100);
        throw new IllegalStateException("out of ideas");
    }
}
