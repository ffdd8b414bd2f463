package me.twin;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Iterator;
import java.util.List;
import me.twin.Percept.Event;
import me.twin.Percept.EventType;
import me.twin.Percept.Scan;
import me.twin.Percept.Sighting;

/** Feeds the brain of an exported me.Bot a percept from each line of input, and prints its commands. */
public final class Replay {
    private static Iterator<String> words;

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        StringBuilder output = new StringBuilder();
        Brain brain = null;
        Setup setup = null;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            words = List.of(line.split(" ")).iterator();
            String kind = words.next();
            if (kind.equals("battle")) {
                brain = new Brain(Long.parseLong(words.next()));
                setup = new Setup(point(), number());
            } else if (kind.equals("round")) {
                brain.startRound((int) number());
            } else {
                Command command = brain.decide(percept(setup));
                output.append(command.speed + " " + command.turn + " " + command.gunTurn + " " + command.fire + "\n");
            }
        }
        System.out.print(output);
    }

    private static Percept percept(Setup setup) {
        Percept percept = new Percept();
        percept.setup = setup;
        percept.turn = (int) number();
        percept.me = motion();
        percept.energy = number();
        percept.gunHeading = number();
        percept.gunHeat = number();
        percept.scan = isPresent() ? new Scan(percept.me.position, motion(), number()) : null;
        while (words.hasNext()) {
            percept.events.add(new Event(EventType.valueOf(words.next()), sighting(), sighting()));
        }
        return percept;
    }

    private static Sighting sighting() {
        return isPresent() ? new Sighting((int) number(), point(), number(), number()) : null;
    }

    private static Motion motion() {
        return new Motion(point(), number(), number());
    }

    private static Point point() {
        return new Point(number(), number());
    }

    private static boolean isPresent() {
        return words.next().equals("some");
    }

    private static double number() {
        return Double.parseDouble(words.next());
    }
}
