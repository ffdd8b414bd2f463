package mine;

/** Stands still, and takes far too long over one turn of each round. */
public class Dawdler extends robocode.AdvancedRobot {
    @Override
    public void run() {
        while (true) {
            if (getTime() == 5) {
                java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
            }
            execute();
        }
    }
}
