package sidestep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;

/** The pipes to {@code sidestep}: a line of JSON out, a line of tab-separated words in. */
public final class Link {
    // The engine takes over System.in and System.out.
    private static final BufferedReader IN =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8));
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

    private static volatile boolean waiting;

    private Link() {}

    /** Sends a message and waits for its answer. If nobody is left to answer, the JVM ends. */
    static synchronized String[] ask(String kind, String json) {
        waiting = true;
        try {
            OUT.write(("{\"" + kind + "\":" + json + "}\n").getBytes(UTF_8));
            String answer = IN.readLine();
            if (answer != null) {
                waiting = false;
                return answer.split("\t");
            }
        } catch (IOException closed) {
            // The same as the end of the input.
        }
        Runtime.getRuntime().halt(0);
        throw new AssertionError();
    }

    /** Says that the battle cannot be played. No answer comes. */
    static void refuse(String reason) {
        ask("refused", quote(reason));
    }

    /** Whether a message waits for its answer. */
    static boolean isWaiting() {
        return waiting;
    }

    /** A JSON object of names and values in turn. A value is a number, a boolean, null or JSON. */
    public static String object(Object... fields) {
        StringBuilder json = new StringBuilder("{");
        for (int i = 0; i < fields.length; i += 2) {
            json.append(i == 0 ? "\"" : ",\"").append(fields[i]).append("\":").append(fields[i + 1]);
        }
        return json.append('}').toString();
    }

    /** A JSON string. */
    static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            json.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return json.append('"').toString();
    }
}
