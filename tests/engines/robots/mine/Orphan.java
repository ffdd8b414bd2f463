package mine;

/** Lacks a class. */
public class Orphan extends robocode.AdvancedRobot {
    @Override
    public void run() {
        ahead(absent.Brain.far());
    }
}
