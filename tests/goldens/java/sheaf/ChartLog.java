package sheaf;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Where each {@code <log>} of each NPC goes. */
public final class ChartLog {
    /** The value lasts only for the call. */
    public interface Sink {
        void write(String instance, String label, Value value);
    }

    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();
    private static volatile Sink sink = (instance, label, value) -> System.err.println(line(instance, label, value));

    private ChartLog() {}

    /** Gives the log to the game. Null means no log. */
    public static void setSink(Sink newSink) {
        sink = newSink;
    }

    /** "Guard: label: value". */
    public static String line(String instance, String label, Value value) {
        return instance + (label.isEmpty() ? "" : ": " + label) + (value.kind() == Value.Kind.NULL ? "" : ": " + value);
    }

    /** For a body that lacks a method which a chart wants an answer from. Each is reported once. */
    public static void unanswered(String project, String method) {
        if (REPORTED.add(method)) {
            write(project, "The body gives no answer to", new Value().set(method));
        }
    }

    static void write(String instance, String label, Value value) {
        Sink current = sink;
        if (current != null) {
            current.write(instance, label, value);
        }
    }
}
