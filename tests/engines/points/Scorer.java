package sidestep;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RandomFactory;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.ITurnSnapshot;

/** Has the engine play each file that it is given as a battle of one round, and prints both robots' points. */
public final class Scorer extends BattleAdaptor {
    /** How far from a wall a robot starts, at least. */
    private static final double MARGIN = 36;

    private Reins reins;
    private int turns;
    private ITurnSnapshot last;

    /** Dice that leave every list unshuffled, and place the robots where they are told to. */
    private static final class Loaded extends Random {
        private final Queue<Double> draws = new ArrayDeque<>();

        void place(String x, String y) {
            draws.addAll(List.of(share(x, 800), share(y, 600), 0.0));
        }

        @Override
        public int nextInt(int bound) {
            return bound - 1;
        }

        @Override
        public double nextDouble() {
            return draws.isEmpty() ? 0.5 : draws.remove();
        }

        private static double share(String at, double side) {
            return (Double.parseDouble(at) - MARGIN) / (side - 2 * MARGIN);
        }
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        reins = new Reins();
        reins.allow(java.time.Duration.ofDays(1));
        while (!(reins.hasDecided(0) && reins.hasDecided(1))) {
            LockSupport.parkNanos(200_000);
        }
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        last = event.getTurnSnapshot();
        // On a busy machine, the engine would go on without them.
        int turn = last.getTurn();
        while (turn < turns && (reins.owesCommand(0, turn) || reins.owesCommand(1, turn))) {
            LockSupport.parkNanos(200_000);
        }
    }

    /** A battle's results have the same, rounded. */
    private double points(int seat) {
        return last.getRobots()[seat].getScoreSnapshot().getTotalScore();
    }

    public static void main(String[] rounds) throws Exception {
        RobocodeEngine engine = new RobocodeEngine(new File("").getAbsoluteFile());
        Scorer scorer = new Scorer();
        engine.addBattleListener(scorer);
        Loaded dice = new Loaded();
        RandomFactory.setRandom(dice);
        for (String round : rounds) {
            System.setProperty("round", round);
            List<String> lines = Files.readAllLines(Path.of(round));
            scorer.turns = lines.size() - 1;
            String[] starts = lines.get(0).split(" ");
            dice.place(starts[0], starts[1]);
            dice.place(starts[2], starts[3]);
            // One specification twice would be one robot twice.
            RobotSpecification[] robots = {engine.getLocalRepository()[0], engine.getLocalRepository()[0]};
            engine.runBattle(new BattleSpecification(1, new BattlefieldSpecification(), robots), true);
            System.out.println("points " + scorer.points(0) + " " + scorer.points(1));
        }
        Runtime.getRuntime().halt(0);
    }
}
