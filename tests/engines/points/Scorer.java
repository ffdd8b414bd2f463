package sidestep;

import java.io.File;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import robocode.BattleResults;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RandomFactory;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSetup;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleCompletedEvent;
import robocode.control.events.RoundStartedEvent;

/** Has the engine play each file that it is given as a battle of one round, and prints both robots' points. */
public final class Scorer extends BattleAdaptor {
    private BattleResults[] results;

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        new Reins().neverSkipTurns();
    }

    @Override
    public void onBattleCompleted(BattleCompletedEvent event) {
        results = event.getIndexedResults();
    }

    public static void main(String[] rounds) throws Exception {
        RobocodeEngine engine = new RobocodeEngine(new File("").getAbsoluteFile());
        Scorer scorer = new Scorer();
        engine.addBattleListener(scorer);
        // With this, a shuffle leaves every list as it is.
        RandomFactory.setRandom(new Random() {
            @Override
            public int nextInt(int bound) {
                return bound - 1;
            }
        });
        // The getter rounds.
        Field score = BattleResults.class.getDeclaredField("score");
        score.setAccessible(true);

        RobotSpecification replayer = engine.getLocalRepository()[0];
        for (String round : rounds) {
            System.setProperty("round", round);
            String starts = Files.readAllLines(Path.of(round)).get(0);
            Double[] at = Arrays.stream(starts.split(" ")).map(Double::valueOf).toArray(Double[]::new);
            RobotSetup[] setups = {new RobotSetup(at[0], at[1], 0.0), new RobotSetup(at[2], at[3], 0.0)};
            RobotSpecification[] robots = {replayer, replayer};
            engine.runBattle(
                    new BattleSpecification(new BattlefieldSpecification(), 1, 450, 0.1, 100, false, robots, setups),
                    true);
            System.out.println("points " + score.get(scorer.results[0]) + " " + score.get(scorer.results[1]));
        }
        Runtime.getRuntime().halt(0);
    }
}
