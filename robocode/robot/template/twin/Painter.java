package template.twin;

import java.awt.Color;
import java.awt.Graphics2D;
import template.twin.Surf.Threat;

/** Draws each wave as an arc of dots, which are larger and redder where the bullet is likelier. */
final class Painter {
    /** To either side of head-on, out to the escape angle. */
    private static final int DOTS = 24;

    private Painter() {}

    static void paint(Graphics2D canvas, Surf surf, int turn) {
        for (Threat threat : surf.threats) {
            Wave wave = threat.wave;
            double step = wave.escapeAngle / DOTS;
            float[] chances = new float[2 * DOTS + 1];
            for (int dot = -DOTS; dot <= DOTS; dot++) {
                chances[dot + DOTS] = (float) threat.danger.within(new Span((dot - 0.5) * step, (dot + 0.5) * step));
            }
            float worst = Curves.peak(chances, Float.MIN_NORMAL);
            for (int dot = -DOTS; dot <= DOTS; dot++) {
                float danger = Math.max(chances[dot + DOTS] / worst, 0);
                Point way = wave.axis.turned(Point.along(dot * step));
                Point at = wave.origin.plus(way.times(Math.max(wave.radius(turn), 0)));
                int size = 2 + (int) (6 * danger);
                canvas.setColor(new Color(danger, 0.4f, 1 - danger));
                canvas.fillOval((int) at.x - size / 2, (int) at.y - size / 2, size, size);
            }
        }
    }
}
