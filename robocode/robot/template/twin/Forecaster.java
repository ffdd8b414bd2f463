package template.twin;

/** Says where on a wave the bullet may be. It learns through a whole battle. */
interface Forecaster {
    void startRound();

    /** Called on every turn from the first scan on, with the tracker up to date. */
    void watch(Percept percept, Tracker tracker);

    Danger forecast(Percept percept, Wave wave);

    /** Called when a wave ends, having swept the dodger over the offsets {@code covered}. */
    void learn(Setup setup, Wave wave, Span covered);
}
