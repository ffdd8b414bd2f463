package mine;

/** Hangs in the middle of a round. */
public class Sleeper extends robocode.AdvancedRobot {
    @Override
    public void run() {
        ahead(100);
        while (true) {
            java.util.concurrent.locks.LockSupport.park();
        }
    }
}
