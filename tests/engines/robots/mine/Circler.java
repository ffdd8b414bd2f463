package mine;

/** Drives in circles, slowly enough to be skipped by an engine that does not wait. */
public class Circler extends robocode.AdvancedRobot {
    @Override
    public void run() {
        while (true) {
            if (getTime() % 50 == 7) {
                java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
            }
            setAhead(100);
            setTurnRight(5 + Math.random());
            execute();
        }
    }

    @Override
    public void onSkippedTurn(robocode.SkippedTurnEvent event) {
        Runtime.getRuntime().halt(3);
    }

    @Override
    public void onHitByBullet(robocode.HitByBulletEvent event) {
        throw new IllegalStateException();
    }
}
