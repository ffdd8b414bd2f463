package sidestep;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import robocode.AdvancedRobot;

/** Gives its seat's commands from a file: after the starts, a line to a turn. */
public class Replayer extends AdvancedRobot {
    @Override
    public void run() {
        setAdjustGunForRobotTurn(true);
        int first = getName().endsWith("(2)") ? 4 : 0;
        List<String> lines = lines();
        for (String line : lines.subList(1, lines.size())) {
            String[] words = line.split(" ");
            double speed = getEnergy() == 0 ? 0 : Double.parseDouble(words[first]);
            setMaxVelocity(Math.abs(speed));
            setAhead(speed == 0 ? 0 : speed * Double.POSITIVE_INFINITY);
            setTurnRightRadians(Double.parseDouble(words[first + 1]));
            setTurnGunRightRadians(Double.parseDouble(words[first + 2]));
            double power = Double.parseDouble(words[first + 3]);
            if (power > 0) {
                setFire(power);
            }
            execute();
        }
    }

    private static List<String> lines() {
        try {
            return Files.readAllLines(Path.of(System.getProperty("round")));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
