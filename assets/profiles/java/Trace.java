package sheaf;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.StringJoiner;

/** Writes all that one NPC is told and does, as lines of JSON that Sheaf replays. */
public final class Trace {
    /** The slots as they were last written. */
    private int[] written;
    private String[] values;
    /** Less than 0 for no wait. */
    private long waited = -1;

    private final PrintWriter out;
    private final Value value = new Value();

    public Trace(Writer out) {
        this.out = new PrintWriter(out);
    }

    void line(String kind, Object... parts) {
        if (isWaiting()) {
            long microseconds = waited;
            waited = -1;
            line("wait", microseconds);
        }
        out.print("[\"" + kind + '"');
        for (Object part : parts) {
            out.print("," + json(value.set(part)));
        }
        out.print("]\n");
    }

    /** It is written only before the next line, together with the waits that follow it at once. */
    void addWait(long microseconds) {
        waited = Math.max(waited, 0) + microseconds;
    }

    boolean isWaiting() {
        return waited >= 0;
    }

    void begin(int slotCount, int variableCount) {
        written = new int[slotCount];
        values = new String[variableCount];
    }

    /** Since this was last asked of the variable. */
    boolean hasChanged(int variable, Value now) {
        String before = values[variable];
        values[variable] = json(now);
        return !values[variable].equals(before);
    }

    int written(int slot) {
        return written[slot];
    }

    void setWritten(int slot, int number) {
        written[slot] = number;
    }

    void flush() {
        out.flush();
    }

    private static String json(Value value) {
        switch (value.kind()) {
            case NUMBER:
                return "{\"number\":\"" + value.number() + "\"}";
            case OBJECT:
                return "{\"object\":"
                        + quoted(value.object().getClass().getSimpleName() + " " + value.object().hashCode()) + "}";
            case LIST:
                return items(value.parts());
            case RECORD:
                return "{\"record\":" + items(value.parts()) + "}";
            case TEXT:
                return quoted(value.text());
            default:
                return value.toString();
        }
    }

    private static String items(ValueParts parts) {
        StringJoiner written = new StringJoiner(",", "[", "]");
        for (int place = 0; place < parts.size(); place++) {
            written.add(json(parts.at(place)));
        }
        return written.toString();
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char unit : text.toCharArray()) {
            boolean isPlain = unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\';
            quoted.append(isPlain ? String.valueOf(unit) : String.format("\\u%04x", (int) unit));
        }
        return quoted.append('"').toString();
    }
}
