package mine;

/** The older build, which does nothing. */
public class Duelist extends robocode.AdvancedRobot {}
