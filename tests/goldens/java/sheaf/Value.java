package sheaf;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.StringJoiner;

/**
 * What a chart computes with: null, a boolean, a number, a text, one of the game's objects, a list or a record.
 * Values are reused, so that an event allocates nothing. One that a module is given lasts only for that call.
 */
public final class Value {
    /** The order is that of the saved form. */
    public enum Kind { NULL, BOOLEAN, NUMBER, TEXT, OBJECT, LIST, RECORD }

    private Kind kind = Kind.NULL;
    private double number;
    private Object reference;
    /** Holds its vectors, which are copied and never shared. */
    private ValueParts ownParts;

    public static Value list(Object... items) {
        ValueParts parts = new ValueParts();
        parts.isLent = true;
        for (Object item : items) {
            parts.add(item);
        }
        return new Value().set(Kind.LIST, 0, parts);
    }

    /** From names and values in turn: {@code Value.record("x", 1, "y", 2)}. No name may come twice. */
    public static Value record(Object... namesAndValues) {
        for (int place = 0; place < namesAndValues.length; place += 2) {
            if (!(namesAndValues[place] instanceof String) || place + 1 == namesAndValues.length) {
                throw new IllegalArgumentException("Give names and values in turn.");
            }
        }
        return new Value().set(Kind.RECORD, 0, list(namesAndValues).reference);
    }

    public Value set(boolean value) {
        return set(Kind.BOOLEAN, value ? 1 : 0, null);
    }

    public Value set(double value) {
        return set(Kind.NUMBER, value, null);
    }

    public Value set(char value) {
        return set(String.valueOf(value));
    }

    /** A boxed number or boolean, a string or another value counts as what it holds, and an enum as its name. */
    public Value set(Object value) {
        if (value instanceof Value) {
            Value other = (Value) value;
            if (other != this && other.reference != null && other.reference == other.ownParts) {
                setVector(other.ownParts.at(1).number, other.ownParts.at(3).number);
                return other.size() == 2 ? this : withAxis("z", other.ownParts.at(5).number);
            }
            return set(other.kind, other.number, other.reference);
        } else if (value instanceof Number) {
            return set(((Number) value).doubleValue());
        } else if (value instanceof Boolean) {
            return set(((Boolean) value).booleanValue());
        } else if (value instanceof Character) {
            return set(value.toString());
        } else if (value instanceof Enum) {
            return set(((Enum<?>) value).name());
        }
        return set(value == null ? Kind.NULL : value instanceof String ? Kind.TEXT : Kind.OBJECT, 0, value);
    }

    /** A record of x and y. Only a value's first allocates. */
    public Value setVector(double x, double y) {
        if (ownParts == null) {
            ownParts = new ValueParts();
            ownParts.isLent = true;
        }
        ownParts.clear();
        return set(Kind.RECORD, 0, ownParts).withAxis("x", x).withAxis("y", y);
    }

    public Value setVector(double x, double y, double z) {
        return setVector(x, y).withAxis("z", z);
    }

    private Value withAxis(String name, double along) {
        ownParts.add().set(name);
        ownParts.add().set(along);
        return this;
    }

    Value set(Kind newKind, double newNumber, Object newReference) {
        kind = newKind;
        number = newNumber;
        reference = newReference;
        return this;
    }

    public Kind kind() {
        return kind;
    }

    /** 1 for true, and 0 for anything else that is no number. */
    public double number() {
        return number;
    }

    public boolean isTrue() {
        return kind == Kind.TEXT ? !reference.equals("") : reference != null || Math.abs(number) > 0;
    }

    /** The number of a list's items or a record's fields, and 0 for any other value. */
    public int size() {
        if (parts() == null) {
            return 0;
        }
        return kind == Kind.LIST ? parts().size() : parts().size() / 2;
    }

    /** A list's item or a record's value at a place below {@link #size}. */
    public Value item(int place) {
        return new Value().set(parts().at(kind == Kind.RECORD ? 2 * place + 1 : place));
    }

    /** The name of a record's field at a place below {@link #size}. */
    public String name(int place) {
        return parts().at(2 * place).text();
    }

    /** It holds null unless this is a record that has it. */
    public Value field(String name) {
        return new Value().set(find(name));
    }

    /** The number in a record's field, or 0. It allocates nothing. */
    public double numberAt(String name) {
        return hasNumberAt(name) ? find(name).number : 0;
    }

    boolean hasNumberAt(String name) {
        Value found = find(name);
        return found != null && found.kind == Kind.NUMBER;
    }

    private Value find(String name) {
        for (int place = 0; kind == Kind.RECORD && place < size(); place++) {
            if (name(place).equals(name)) {
                return parts().at(2 * place + 1);
            }
        }
        return null;
    }

    /** Null unless it is a list or a record. */
    ValueParts parts() {
        return kind == Kind.LIST || kind == Kind.RECORD ? (ValueParts) reference : null;
    }

    /** Null for null. */
    public String text() {
        return kind == Kind.NULL ? null : toString();
    }

    /**
     * The game's object, which must be of the type that is asked for. A number or a boolean is boxed, and a list or a
     * record is a value.
     */
    @SuppressWarnings("unchecked")
    public <T> T object() {
        if (parts() != null) {
            return (T) new Value().set(this);
        }
        return (T) (kind == Kind.NUMBER ? (Object) number : kind == Kind.BOOLEAN ? (Object) isTrue() : reference);
    }

    /** A number has the shortest digits that read back as it, and no exponent. */
    @Override
    public String toString() {
        if (parts() != null) {
            StringJoiner written = new StringJoiner(", ", kind == Kind.LIST ? "[" : "{", kind == Kind.LIST ? "]" : "}");
            for (int place = 0; place < size(); place++) {
                written.add(kind == Kind.LIST ? item(place).toString() : name(place) + ": " + item(place));
            }
            return written.toString();
        }
        if (kind != Kind.NUMBER || !Double.isFinite(number)) {
            return String.valueOf(this.<Object>object());
        }
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = new BigDecimal(number).round(new MathContext(digits));
            if (Double.parseDouble(rounded.toString()) == number) {
                return rounded.stripTrailingZeros().toPlainString();
            }
        }
    }
}
