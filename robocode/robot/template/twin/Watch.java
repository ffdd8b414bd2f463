package template.twin;

import static template.twin.Gunsight.AIMS;

/** What the gunsight {@code turns} adds: a profile of the target, which learns from a wave on every turn. */
final class Watch {
    /** The floats that it adds to the observation. */
    static final int WIDTH = 144;

    /** The profile's experts that learn from every turn. Each has a curve, and so has the whole. */
    private static final int[] SHOWN_EXPERTS = {0, 1, Profile.GUEST};
    private static final int SHOWN = SHOWN_EXPERTS.length;
    /** A neighbour at this distance is half alike. */
    private static final float HALF_ALIKE = 32;

    /** What the profile makes of one moment. */
    static final class Forecast {
        /** The profile's bin at which each aim flies. Each leans toward its likelier side. */
        final int[] bins = new int[AIMS];
        final int[][] curves = new int[SHOWN + 1][];
        /** For each expert, how far its nearest neighbour and its farthest are. */
        float[][] distances;
        Scale scale;
    }

    private final Profile profile = new Profile();
    /** The profile's guest. */
    private final Pattern pattern = new Pattern();
    /** As the log's, but these are means from the first shot on. */
    private final float[] merits = new float[SHOWN + 1];
    /** How often the highest aim of each curve would have hit. */
    private final float[] peakRates = new float[SHOWN + 1];
    private Trail trail;

    void startRound() {
        trail = new Trail();
        pattern.startRound();
        profile.startRound();
    }

    /** Takes in this turn's sight of the target, for a bullet at {@code speed}. */
    EnemyState see(Setup setup, Target target, double speed, int turn) {
        EnemyState now = trail.observe(setup, target, speed, turn);
        pattern.record(target);
        profile.watch(now);
        return now;
    }

    /** The clockwise offset toward which the gun swings before it has an aim: the best of the most trusted model. */
    double swing(Setup setup, EnemyState now) {
        int trusted = 0;
        for (int model = 1; model < Profile.GUEST; model++) {
            trusted = profile.trust[model] > profile.trust[trusted] ? model : trusted;
        }
        Profile.Opinions opinions = new Profile.Opinions();
        profile.recall(trusted, setup, now, opinions);
        return Profile.offset(now, Profile.best(opinions.curves[trusted]));
    }

    /** The forecast for a shot that is aimed {@code now}. */
    Forecast forecast(Setup setup, EnemyState now) {
        Profile.Opinions opinions = profile.opinions(setup, now);
        Poll poll = new Poll(now, 1);
        pattern.replay(setup, now, poll);
        poll.close(opinions, Profile.GUEST);
        now.verdicts = opinions.curves;
        float[] chances = profile.chances(opinions);
        Forecast forecast = new Forecast();
        for (int aim = 0; aim < AIMS; aim++) {
            int middle = Profile.nearestBin((float) Gunsight.factor(aim));
            int best = chances[middle - 1] > chances[middle] ? middle - 1 : middle;
            forecast.bins[aim] = chances[middle + 1] > chances[best] ? middle + 1 : best;
        }
        for (int curve = 0; curve <= SHOWN; curve++) {
            float[] picked = new float[AIMS];
            for (int aim = 0; aim < AIMS; aim++) {
                picked[aim] = (curve < SHOWN ? opinions.curves[SHOWN_EXPERTS[curve]] : chances)[forecast.bins[aim]];
            }
            forecast.curves[curve] = ShotLog.curve(picked);
        }
        forecast.distances = opinions.distances;
        forecast.scale = now.scale;
        return forecast;
    }

    /** Notes the aims that would have hit after {@code forecast}, whose shot is the battle's last of {@code shots}. */
    void noteEnded(Forecast forecast, int hits, int shots) {
        float decay = Math.min(ShotLog.DECAYS[1], 1 - 1 / (shots + 2f));
        for (int index = 0; index <= SHOWN && hits != 0; index++) {
            int[] curve = forecast.curves[index];
            int peak = AIMS / 2;
            for (int aim = 0; aim < AIMS; aim++) {
                peak = curve[aim] > curve[peak] ? aim : peak;
            }
            merits[index] = ShotLog.blend(merits[index], decay, ShotLog.merit(curve, hits));
            peakRates[index] = ShotLog.blend(peakRates[index], decay, hits >> peak & 1);
        }
    }

    void write(Forecast forecast, Row row) {
        row.unit(forecast.scale.roomAhead);
        row.unit(forecast.scale.roomAstern);
        for (int expert : SHOWN_EXPERTS) {
            for (float distance : forecast.distances[expert]) {
                row.unit((int) (255 * HALF_ALIKE / (HALF_ALIKE + distance)) / 255f);
            }
        }
        for (float share : profile.trust) {
            row.unit(share);
        }
        GunView.writeRoots(merits, row);
        GunView.writeRoots(peakRates, row);
        GunView.writeCurves(forecast.curves, row);
    }
}
