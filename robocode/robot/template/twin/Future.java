package template.twin;

/** A future of the dodger, as far as it has been played. */
class Future extends Motion {
    static final int MOST_WAVES = 4;

    int turn;
    /** The offsets covered on each wave. */
    final Span[] covered = {new Span(), new Span(), new Span(), new Span()};

    final void become(Future other) {
        moveTo(other);
        turn = other.turn;
        for (int wave = 0; wave < MOST_WAVES; wave++) {
            covered[wave].set(other.covered[wave]);
        }
    }
}
