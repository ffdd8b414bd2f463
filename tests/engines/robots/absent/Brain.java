package absent;

/** A library that is removed once a robot has been compiled against it. */
public final class Brain {
    public static double far() {
        return 50;
    }
}
