package mine;

/** Stands still and pulls the trigger on every turn. It crashes on any sign that its gun is not simply hot. */
public class Trigger extends robocode.AdvancedRobot {
    @Override
    public void run() {
        // The engine does not cool the guns of the dead.
        while (getEnergy() > 0) {
            double energy = getEnergy();
            if (setFireBullet(3) != null || getEnergy() != energy) {
                throw new IllegalStateException("it fired");
            }
            double usualHeat = 3 - getTime() * getGunCoolingRate();
            if (Math.abs(getGunHeat() - (usualHeat > 0.001 ? usualHeat : 3)) > 0.001) {
                throw new IllegalStateException("a heat of " + getGunHeat() + " in turn " + getTime());
            }
            execute();
        }
    }
}
