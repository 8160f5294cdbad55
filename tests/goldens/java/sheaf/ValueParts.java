package sheaf;

import java.util.ArrayList;

/** What a list or a record holds. A record's are its names and values in turn. */
final class ValueParts {
    /** The game has made it or seen it, so it is never used again. */
    boolean isLent;
    boolean isHeld;

    /** It keeps those beyond the count, to use them again. */
    private final ArrayList<Value> values = new ArrayList<>();
    private int count;

    int size() {
        return count;
    }

    int capacity() {
        return values.size();
    }

    Value at(int place) {
        return values.get(java.util.Objects.checkIndex(place, count));
    }

    void add(Object part) {
        add().set(part);
    }

    Value add() {
        if (count == values.size()) {
            values.add(new Value());
        }
        return values.get(count++);
    }

    void clear() {
        while (count > 0) {
            values.get(--count).set(null);
        }
    }
}
