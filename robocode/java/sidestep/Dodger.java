package sidestep;

/** The puppet in the dodger's seat. */
public final class Dodger extends Puppet {
    public Dodger() {
        super(Referee.DODGER);
    }
}
