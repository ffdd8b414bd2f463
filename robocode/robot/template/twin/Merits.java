package template.twin;

/** How well each expert has predicted this battle's bullets. */
final class Merits {
    static final int NUMBERS = 4 * Experts.COUNT + 5;

    /** The shares of the long and of the recent evidence that outlast a wave. */
    private static final float LONG = 0.998f;
    private static final float RECENT = 0.98f;
    /** The share of the mean height at found bullets that outlasts a find. */
    private static final float LATEST = 0.6f;
    /** An expert's chance in a bin goes as the square of its height there, plus this. */
    private static final float FLOOR = 0.02f * (255 * 255);
    /** Half the width of a found bullet, in guess factors. */
    private static final float BLUR = 0.05f;

    /** Logarithms of how much likelier each made what happened than an even spread did. */
    private final float[] longEvidence = new float[Experts.COUNT];
    private final float[] recentEvidence = new float[Experts.COUNT];
    /** The hits that each would have scored, and its latest heights at bullets. */
    private final float[] scored = new float[Experts.COUNT];
    private final float[] latest = new float[Experts.COUNT];
    private float waves;
    private float finds;
    private float recentFinds;
    /** The waves since the last find. */
    private float drought;

    /** Takes in a wave that has ended. One that passes counts too, against those who put the bullet there. */
    void judge(Opinions opinions, Wave wave, Span covered) {
        boolean isFound = wave.found != null;
        if (!isFound && covered.isEmpty()) {
            return;
        }
        float one = (float) wave.guessFactor(isFound ? wave.found : covered.low);
        float other = (float) wave.guessFactor(covered.high);
        float[] tested =
                isFound ? Opinions.bump(one, BLUR) : Opinions.plateau(Math.min(one, other), Math.max(one, other));
        float width = Curves.sum(tested);

        for (int expert = 0; expert < Experts.COUNT; expert++) {
            float heightThere = 0;
            float squareThere = 0;
            int squares = 0;
            for (int bin = 0; bin < Opinions.BINS; bin++) {
                float height = opinions.rows[expert][bin];
                heightThere += height * tested[bin];
                squareThere += height * height * tested[bin];
                squares += (int) (height * height);
            }
            float chance = (squareThere + FLOOR * width) / (squares + FLOOR * Opinions.BINS);
            float ratio = likelihood(chance, isFound) / likelihood(width / Opinions.BINS, isFound);
            float evidence = Exponential.ln(ratio);
            longEvidence[expert] = LONG * longEvidence[expert] + evidence;
            recentEvidence[expert] = RECENT * recentEvidence[expert] + evidence;
            if (isFound) {
                latest[expert] = LATEST * latest[expert] + (1 - LATEST) * (heightThere / 255) / Math.max(width, 1);
            } else {
                scored[expert] = LONG * scored[expert] + chance;
            }
        }
        waves++;
        finds += isFound ? 1 : 0;
        recentFinds = RECENT * recentFinds + (isFound ? 1 : 0);
        drought = isFound ? 0 : drought + 1;
    }

    /** Writes all of it, in numbers within about 1 of 0. */
    void write(Row row) {
        for (int expert = 0; expert < Experts.COUNT; expert++) {
            row.put(2 * Row.squash(longEvidence[expert], 8));
            row.put(2 * Row.squash(recentEvidence[expert], 3));
            row.put(2 * Row.squash(scored[expert], 10) - 1);
            row.put(2 * latest[expert] - 1);
        }
        row.put(2 * Row.squash(waves, 200));
        row.put(2 * Row.squash(finds, 10));
        row.put(2 * Row.squash(finds / (waves + 10), 0.05f));
        row.put(2 * Row.squash(recentFinds, 3));
        row.put(2 * Row.squash(drought, 30));
    }

    /** The tiny term is for a bullet beyond the bins, or a dodger that covered them all. */
    private static float likelihood(float chance, boolean isFound) {
        return 1e-4f + (isFound ? chance : 1 - Math.min(chance, 1));
    }
}
