package template.twin;

/** All that a robot does in one turn, but for its radar. */
final class Command {
    /** The velocity to make for. */
    double speed;
    /** The clockwise changes of heading to ask for. The gun's is absolute. */
    double turn;
    double gunTurn;
    /** The power to fire with, before the gun turns. 0 holds fire. */
    double fire;
}
