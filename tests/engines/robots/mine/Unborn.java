package mine;

/** Crashes before it can run. */
public class Unborn extends robocode.AdvancedRobot {
    public Unborn() {
        throw new IllegalStateException("no parts");
    }
}
