package template.twin;

/** The half of a robot that drives, or the whole of one that has no separate gun. */
interface Body {
    void startRound(long seed, int round);

    /** Writes its part of the command for the turn after {@code percept}. */
    void decide(Percept percept, Command command);

    /** The waves that it is dodging. */
    Surf surf();
}
