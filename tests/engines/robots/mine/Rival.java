package mine;

/** Fires in the third round only, so that a fourth is a tie. */
public class Rival extends Plinker {
    @Override
    boolean firesIn(int round) {
        return round == 2;
    }
}
