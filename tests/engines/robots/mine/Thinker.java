package mine;

/** Stands still, and thinks for three seconds as its first round ends, deaf to any interruption. */
public class Thinker extends robocode.AdvancedRobot {
    @Override
    public void onDeath(robocode.DeathEvent event) {
        long end = System.nanoTime() + (getRoundNum() == 0 ? 3_000_000_000L : 0);
        while (System.nanoTime() < end) {
            Thread.interrupted();
            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
        }
    }
}
