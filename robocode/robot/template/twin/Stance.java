package template.twin;

/** How the two robots stand, with which the observation begins. */
final class Stance {
    /** Room to a wall beyond this makes no difference. */
    private static final double FAR = 250;
    /** A wall that is nearer than this starts to push. */
    private static final double CLOSE = 80;

    private Stance() {}

    /** {@code side} is the sign of clockwise. */
    static void write(Percept percept, Tracker tracker, double side, Row row) {
        Setup setup = percept.setup;
        Motion me = percept.me;
        Target seen = tracker.me();
        Point away = seen.axis();
        Point on = away.right().times(side);
        Point slant = away.turned(away).turned(away.turned(away));

        row.unit(seen.distance * 1e-3);
        row.signed(on.dot(me.step()) / Rules.MAX_SPEED);
        row.signed(-away.dot(me.step()) / Rules.MAX_SPEED);
        row.signed(me.velocity / Rules.MAX_SPEED);
        row.signed(seen.previousVelocity / Rules.MAX_SPEED);
        row.signed(seen.turnRate * (1 / Rules.MAX_TURN));
        row.signed(away.cross(me.facing));
        row.signed(away.dot(me.facing));
        row.signed(side * slant.x);
        row.signed(slant.y);

        for (Point refuge : refuges(setup, seen.gun)) {
            Point way = refuge.minus(me.position);
            writeWay(me, way.times(1 / (way.length() + 100)), row);
        }
        Point margin = new Point(CLOSE, CLOSE);
        Point push = me.position.limited(setup.low.plus(margin), setup.high.minus(margin)).minus(me.position);
        writeWay(me, push.times(1 / CLOSE), row);
        for (Point way : new Point[] {on, on.times(-1), me.facing, me.facing.times(-1), away}) {
            row.unit(setup.room(me.position, way) * (1 / FAR));
        }

        row.unit(percept.energy * (0.5 / Rules.START_ENERGY));
        row.unit(tracker.enemy().energy * (0.5 / Rules.START_ENERGY));
        row.unit(tracker.detector.gunHeat * (1 / 1.6));
        row.signed(on.dot(tracker.enemy().motion.step()) / Rules.MAX_SPEED);
        row.signed(away.dot(tracker.enemy().motion.step()) / Rules.MAX_SPEED);
    }

    /** A vector, as the dodger's body sees it. */
    private static void writeWay(Motion me, Point way, Row row) {
        row.signed(me.facing.cross(way));
        row.signed(me.facing.dot(way));
    }

    /** The corner that is farthest from {@code enemy}, and the nearest point to it of the farthest wall. */
    private static Point[] refuges(Setup setup, Point enemy) {
        Point corner = new Point(flee(setup.field.x * 0.5, enemy.x), flee(setup.field.y * 0.5, enemy.y));
        boolean sideways = Math.abs(corner.x - enemy.x) > Math.abs(corner.y - enemy.y);
        return new Point[] {corner, sideways ? new Point(corner.x, enemy.y) : new Point(enemy.x, corner.y)};
    }

    private static double flee(double middle, double enemy) {
        return middle + Math.copySign(middle - Rules.HALF_WIDTH, middle - enemy);
    }
}
