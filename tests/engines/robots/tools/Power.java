package tools;

/** A library outside a robot's own package. */
public final class Power {
    public static double most() {
        return 3;
    }
}
