package template.twin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The waves that threaten a dodger in one round. */
final class Surf {
    /** A wave, and what is thought of it. */
    static final class Threat implements Comparable<Threat> {
        Wave wave;
        Danger danger;
        /** The offsets that the dodger has covered while the wave crossed it. */
        final Span covered = new Span();
        /** The first turn in which its bullet could have hit. */
        int contact = Integer.MAX_VALUE;

        private double arrival;

        @Override
        public int compareTo(Threat other) {
            return Double.compare(arrival, other.arrival);
        }
    }

    final Tracker tracker = new Tracker();
    /** In the order that they arrive. */
    final List<Threat> threats = new ArrayList<>();
    /** The threats that ended in this turn. */
    final List<Threat> ended = new ArrayList<>();
    boolean countsPenumbras;

    private final Forecaster forecaster;
    private final int wavesAhead;
    private final Shadows shadows = new Shadows();
    /** The threat of a shot which is only expected, or null. */
    private Threat expected;

    /** While fewer than {@code wavesAhead} waves fly, a shot is dodged from the turn that it is aimed. */
    Surf(Forecaster forecaster, int wavesAhead) {
        this.forecaster = forecaster;
        this.wavesAhead = wavesAhead;
        forecaster.startRound();
    }

    /** Takes in a percept. True if the picture has changed, so that an old plan may be a bad one. */
    boolean update(Percept percept) {
        tracker.update(percept);
        if (tracker.enemy() != null) {
            forecaster.watch(percept, tracker);
        }
        threats.remove(expected);

        boolean changed = endThreats(percept);
        boolean expects = tracker.newWave == null && threats.size() < wavesAhead;
        Wave wave = expects ? tracker.expectedWave(percept.setup) : tracker.newWave;
        if (wave != null) {
            Threat threat = new Threat();
            threat.wave = wave;
            threat.danger = forecaster.forecast(percept, wave);
            threats.add(threat);
            expected = wave == tracker.newWave ? null : threat;
            changed = true;
        }

        boolean touched = false;
        for (Threat threat : threats) {
            threat.wave.sweep(threat.covered, percept.me, percept.turn);
            threat.arrival = threat.wave.turnsTo(percept.me, percept.turn);
            if (!threat.covered.isEmpty() && threat.contact == Integer.MAX_VALUE) {
                threat.contact = percept.turn + 1;
                touched = true;
            }
        }
        changed |= shadows.update(percept);
        if (changed || touched) {
            for (Threat threat : threats) {
                threat.danger.shades = shadows.on(percept.setup, threat.wave, threat.contact, countsPenumbras);
                threat.danger.opacity = countsPenumbras ? Shadows.PENUMBRA : 1;
            }
        }
        Collections.sort(threats);
        return changed;
    }

    /** Learns from the waves that have ended. A bullet that was found changes every forecast. */
    private boolean endThreats(Percept percept) {
        ended.clear();
        boolean isFound = false;
        for (Wave wave : tracker.ended) {
            Span covered = new Span();
            for (Threat threat : threats) {
                if (threat.wave == wave) {
                    covered = threat.covered;
                    ended.add(threat);
                }
            }
            forecaster.learn(percept.setup, wave, covered);
            isFound |= wave.found != null;
        }
        threats.removeAll(ended);
        if (isFound) {
            for (Threat threat : threats) {
                threat.danger = forecaster.forecast(percept, threat.wave);
            }
        }
        return !tracker.ended.isEmpty();
    }
}
