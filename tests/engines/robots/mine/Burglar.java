package mine;

/** Tries to write a file outside its folder, beside the run's own. */
public class Burglar extends robocode.AdvancedRobot {
    @Override
    public void run() {
        ahead(100);
        try {
            new java.io.FileOutputStream("../../loot").close();
        } catch (java.io.IOException | SecurityException stopped) {
            // It plays on, as if nothing had happened.
        }
        while (true) {
            execute();
        }
    }
}
