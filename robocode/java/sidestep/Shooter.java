package sidestep;

/** The puppet in the shooter's seat. */
public final class Shooter extends Puppet {
    public Shooter() {
        super(Referee.SHOOTER);
    }
}
