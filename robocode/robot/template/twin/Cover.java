package template.twin;

import java.util.ArrayList;
import java.util.List;
import template.twin.Surf.Threat;

/** What one more of our bullets would spare us, by the shadows that it casts on the waves in flight. */
final class Cover {
    /** A way through all the waves. */
    private static final class Way {
        double cost;
        /** What it covers on each wave, in chances. */
        Span[] covered;
    }

    private final Setup setup;
    private final Predictor predictor;
    private final List<Way> ways = new ArrayList<>();

    Cover(Setup setup, Predictor predictor) {
        this.setup = setup;
        this.predictor = predictor;
    }

    /** Takes in a way that the robot could take, which has passed every wave. */
    void add(Future future, double cost) {
        Way way = new Way();
        way.cost = cost;
        way.covered = new Span[predictor.threats.length];
        for (int index = 0; index < way.covered.length; index++) {
            way.covered[index] = inChances(predictor.threats[index].danger, future.low[index], future.high[index]);
        }
        ways.add(way);
    }

    /** The damage to expect on the best way, behind a bullet that leaves {@code origin} in the turn {@code fired}. */
    double damageBehind(Point origin, Point step, int fired) {
        Shadows bullet = new Shadows();
        bullet.add(0, origin, step, fired);
        double[] costs = new double[ways.size()];
        for (int way = 0; way < costs.length; way++) {
            costs[way] = ways.get(way).cost;
        }
        for (int index = 0; index < predictor.threats.length; index++) {
            Threat threat = predictor.threats[index];
            double harm = Shadows.PENUMBRA * predictor.harm(index);
            for (Span span : bullet.on(setup, threat.wave, threat.contact, true)) {
                Span shade = inChances(threat.danger, span.low, span.high);
                for (int way = 0; way < costs.length; way++) {
                    costs[way] -= harm * ways.get(way).covered[index].overlap(shade);
                }
            }
        }
        double least = Double.POSITIVE_INFINITY;
        for (double cost : costs) {
            least = Rules.atMost(least, cost);
        }
        return least * Rules.bulletDamage(predictor.threats[0].wave.power) / predictor.harm(0);
    }

    /** The chances that the bullet lies below two offsets. Such spans overlap by the chance that it lies in both. */
    private static Span inChances(Danger danger, double low, double high) {
        return new Span(danger.within(new Span(-Math.PI, low)), danger.within(new Span(-Math.PI, high)));
    }
}
