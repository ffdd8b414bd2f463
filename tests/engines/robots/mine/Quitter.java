package mine;

/** Tries to take the JVM with it. */
public class Quitter extends robocode.AdvancedRobot {
    @Override
    public void run() {
        ahead(100);
        System.exit(0);
    }
}
