package template.twin;

/** The gun's observation. Sides are the target's: on is the way that it last moved around the gun. */
final class GunView {
    static final int WIDTH = 165;

    /** The shots in flight that are shown. At the usual distance, that is all of them. */
    private static final int SHOTS = 3;
    private static final int SHOT_WIDTH = 4;

    private GunView() {}

    static void write(Gunsight sight, Shot outlook, Percept percept, Row row) {
        Target target = sight.target;
        Motion enemy = target.motion;
        Point outward = target.axis();
        Point on = outward.right().times(target.direction);
        row.flag(sight.isAiming());
        row.unit(Math.sqrt(percept.energy / (1.5 * Rules.START_ENERGY)));
        row.unit(Math.sqrt(percept.scan.energy / (1.5 * Rules.START_ENERGY)));
        row.unit(sight.power / Rules.MAX_POWER);
        row.unit(target.distance / 1000);
        for (float trait : outlook.situation) {
            row.put(trait);
        }
        row.signed(target.forward().dot(outward));
        row.signed(target.turnRate * target.direction / Rules.MAX_TURN);
        double reach = Rules.MAX_SPEED * Math.max(target.distance / Rules.bulletSpeed(sight.power), 1);
        Point[] ways = {on.minus(outward), on.plus(outward), outward, outward.minus(on), on.times(-1).minus(outward)};
        for (Point way : ways) {
            row.unit(percept.setup.room(enemy.position, way.unit()) / reach);
        }

        row.unit(sight.log.shots / (sight.log.shots + 100f));
        writeRoots(sight.log.hitRates, row);
        writeRoots(sight.log.merits, row);
        int shown = Math.min(sight.shots.size(), SHOTS);
        for (int age = 1; age <= shown; age++) {
            writeShot(sight.shots.get(sight.shots.size() - age), target, percept.turn, row);
        }
        row.skip((SHOTS - shown) * SHOT_WIDTH);
        writeCurves(outlook.curves, row);
    }

    static void writeRoots(float[] values, Row row) {
        for (float value : values) {
            row.signed(Math.copySign(Math.sqrt(Math.abs(value)), value));
        }
    }

    static void writeCurves(int[][] curves, Row row) {
        for (int[] curve : curves) {
            for (int height : curve) {
                row.unit(height / 255f);
            }
        }
    }

    private static void writeShot(Shot shot, Target target, int turn, Row row) {
        Point way = target.motion.position.minus(shot.origin);
        row.flag(true);
        row.unit((way.length() - shot.radius(turn)) / shot.speed / 60);
        row.signed(shot.axis.angleTo(way) * target.direction / Math.abs(shot.scale));
        row.signed(shot.offset() * target.direction / Math.abs(shot.scale));
    }
}
