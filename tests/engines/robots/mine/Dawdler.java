package mine;

/** Stands still, and takes too long over one turn of each round: in the last, so long that it is removed. */
public class Dawdler extends robocode.AdvancedRobot {
    @Override
    public void run() {
        while (true) {
            if (getTime() == 5) {
                java.util.concurrent.locks.LockSupport.parkNanos(getRoundNum() == 2 ? 200_000_000 : 10_000_000);
            }
            execute();
        }
    }
}
