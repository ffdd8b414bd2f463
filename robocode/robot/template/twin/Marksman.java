package template.twin;

import template.twin.Percept.Scan;

/** Swings and fires the gun of a {@link Champion}. */
final class Marksman {
    /** With fewer turns of cooling than this, the gun swings toward its aim. In the last, it takes the final one. */
    private static final double SWING = 3.5;
    /** The most by which a shot strays at the enemy's distance, so that a shielder cannot predict the very angle. */
    private static final double TREMOR = 2;
    /** The power to which the network raises its forecast, to make the chance that it takes an aim. */
    private static final float SHARPNESS = 8;
    private static final float AIMS_PER_FACTOR = Gunsight.AIMS / 2;
    /** The damage dealt that is worth one point of damage taken. */
    private static final double CAUTION = 3;
    /** For their shadows, it tries one in so many bins, within about one turn's swing of where the gun points. */
    private static final int STRIDE = 3;
    private static final double REACH = 0.3;

    private final Network network;
    private final Profile profile = new Profile();
    /** It makes the network's observation, and aims nothing. */
    private final Gunsight sight = new Gunsight(1, false);
    /** The power of the next shot, unless it holds its fire. */
    private double power = Rules.MAX_POWER;
    private boolean holdsFire;
    /** The enemy, as seen from where the next bullet would start. */
    private Target target;
    private Trail trail;
    /** The clockwise offset that has been chosen for the next shot, or null. */
    private Double offset;
    /** The heading that the gun was last told to take for a final aim, or null. */
    private Double heading;
    private Rng rng;

    Marksman(Network network) {
        this.network = network;
    }

    void startRound(long seed, int round) {
        target = null;
        trail = new Trail();
        profile.startRound();
        sight.startRound(seed, round);
        rng = new Rng(seed, round, Rng.SHOOTER);
        standDown();
    }

    /** Whether the power may be changed before this turn's decision. */
    boolean mayReload(Percept percept) {
        return offset == null || !canFire(percept);
    }

    /** At 0 it holds its fire. */
    void load(double wanted) {
        holdsFire = wanted == 0;
        power = holdsFire ? power : wanted;
    }

    /** For a turn in which it has nothing to aim at. */
    void hold(Percept percept) {
        sight.see(percept);
        standDown();
    }

    /** Adds this turn's shot and gun turn to the drive that {@code surfer} wrote in {@code command}. */
    void decide(Percept percept, Surfer surfer, Command command) {
        Setup setup = percept.setup;
        sight.load(power);
        sight.see(percept);
        Motion next = percept.me.after(setup, command);
        Scan scan = new Scan(next.position, percept.scan.motion, percept.scan.energy);
        target = new Target(target, next.position, scan.motion, scan.bearing, scan.distance);
        EnemyState now = trail.observe(setup, target, Rules.bulletSpeed(power), percept.turn);
        profile.watch(now);

        boolean isSettled = heading != null;
        boolean isOnAim = isSettled && Math.abs(Trig.bearing(heading - percept.gunHeading)) < 1e-9;
        command.fire = percept.gunHeat == 0 && isOnAim && canFire(percept) ? power : 0;
        if (command.fire > 0 || !canFire(percept)) {
            standDown();
            isSettled = false;
        } else if (percept.gunHeat <= setup.gunCoolingRate && !isSettled) {
            offset = settle(percept, now, surfer.cover(percept));
            isSettled = true;
        } else if (percept.gunHeat / setup.gunCoolingRate < SWING && offset == null) {
            offset = Profile.offset(now, Profile.best(profile.chances(profile.opinions(setup, now))));
        }
        double wanted = scan.bearing + (offset == null ? 0 : offset);
        heading = isSettled ? Double.valueOf(wanted) : null;
        command.gunTurn = Trig.bearing(wanted - percept.gunHeading);
    }

    /** The offset of the aim that counts. */
    private double settle(Percept percept, EnemyState now, Cover cover) {
        Profile.Opinions opinions = profile.opinions(percept.setup, now);
        Curves.add(opinions.curves[Profile.GUEST], Profile.spread(now), consultNetwork(percept));
        now.verdicts = opinions.curves;
        float[] chances = profile.chances(opinions);
        int bin = cover == null ? Profile.best(chances) : bestBehind(cover, percept, now, chances);
        double best = Profile.offset(now, bin);
        sight.aim(sight.nearest(percept, target.bearing + best - percept.gunHeading), 0);
        return best + rng.between(-TREMOR, TREMOR) / Math.max(target.distance, 100);
    }

    /** The bin that does best by the damage that its shot may deal, and by that which its shadows may spare. */
    private int bestBehind(Cover cover, Percept percept, EnemyState now, float[] chances) {
        int best = Profile.best(chances);
        double greatest = worth(cover, now, best, chances[best]);
        for (int bin = 0; bin < Profile.BINS; bin += STRIDE) {
            if (Math.abs(Trig.bearing(target.bearing + Profile.offset(now, bin) - percept.gunHeading)) < REACH) {
                double worth = worth(cover, now, bin, chances[bin]);
                best = worth > greatest ? bin : best;
                greatest = Math.max(greatest, worth);
            }
        }
        return best;
    }

    private double worth(Cover cover, EnemyState now, int bin, float chance) {
        Point step = Point.along(target.bearing + Profile.offset(now, bin)).times(Rules.bulletSpeed(power));
        // The gun turns in the next turn, and fires in the one after.
        return chance * Rules.bulletDamage(power) - CAUTION * cover.damageBehind(target.gun, step, now.turn + 2);
    }

    /** The network's forecast, as a density over the guess factors. */
    private float[] consultNetwork(Percept percept) {
        float[] density = new float[Profile.BINS];
        if (!sight.isAiming()) {
            return density;
        }
        Row row = new Row(sight.width());
        sight.write(percept, row);
        float[] odds = network.step(row.floats);
        float top = Curves.peak(odds, -Float.MAX_VALUE);
        for (int aim = 0; aim < odds.length; aim++) {
            odds[aim] = (float) StrictMath.exp((odds[aim] - top) / SHARPNESS);
        }
        float scale = AIMS_PER_FACTOR / Curves.sum(odds);
        for (int bin = 0; bin < density.length; bin++) {
            float place = (Profile.factor(bin) + 1) * AIMS_PER_FACTOR;
            for (int aim = 0; aim < odds.length; aim++) {
                density[bin] += odds[aim] * Math.max(1 - Math.abs(place - aim), 0);
            }
            density[bin] *= scale;
        }
        return density;
    }

    private boolean canFire(Percept percept) {
        return !holdsFire && percept.energy > power + Gunsight.RESERVE;
    }

    private void standDown() {
        offset = null;
        heading = null;
    }
}
