package template.twin;

/** The blueprint, in Base64. It is a class and no file, as the files of a robot may hold only 200,000 bytes. */
final class Weights {
    private Weights() {}

    static String text() {
        return "";
    }
}
