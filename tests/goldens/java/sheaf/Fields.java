package sheaf;

import java.lang.reflect.Field;

/** Reaches a class's fields even if they are private, so that an imported class needs no edit. */
public final class Fields {
    private static final int UNFIT = -1000;
    private static final int CONVERTED = 0;
    private static final int ANYTHING = 1;
    private static final int RELATED = 2;
    private static final int EXACT = 3;
    private static final Object[] NO_CONSTANTS = {};

    private Fields() {}

    /** A primitive field takes its boxed type. */
    public static void set(Object target, String name, Object value) {
        try {
            Field field = find(target.getClass(), name);
            field.set(target, constantOf(field.getType(), value));
        } catch (IllegalAccessException cause) {
            throw new IllegalStateException(cause);
        }
    }

    /** The text, or where an enum is wanted the constant of that name. Leave {@code none} out: it tells the type. */
    @SafeVarargs
    @SuppressWarnings({"unchecked", "varargs"})
    public static <T> T named(String text, T... none) {
        return (T) constantOf(none.getClass().getComponentType(), text);
    }

    public static <T> T as(Class<T> type, Value value) {
        return type.cast(constantOf(type, value.object()));
    }

    /** If one of these four is false, the log says so, and the call is not made. */
    public static boolean isNumber(Value value, String instance, String method) {
        boolean isNumber = value.kind() == Value.Kind.NUMBER || value.kind() == Value.Kind.BOOLEAN;
        return isNumber || refuse(value, instance, method, "a number");
    }

    /** For a whole number of so many bits, whose type would wrap one that is too large for it. */
    public static boolean isWhole(Value value, int bits, String instance, String method, String type) {
        double limit = Math.scalb(1.0, bits - 1);
        return isNumber(value, instance, method)
                && (value.number() > -limit - 1 && value.number() < limit || refuse(value, instance, method, type));
    }

    public static boolean is(Class<?> type, Value value, String instance, String method) {
        return fit(type, value) != UNFIT || refuse(value, instance, method, type.getSimpleName());
    }

    public static boolean isVector(Class<?> type, int axes, Value value, String instance, String method) {
        return fitVector(type, axes, value) != UNFIT || refuse(value, instance, method, type.getSimpleName());
    }

    private static boolean refuse(Value value, String instance, String method, String wanted) {
        String label = method + " was not called, since it takes " + wanted + " and the chart gave";
        ChartLog.write(instance, label, new Value().set(value.toString()));
        return false;
    }

    /** A record with a number for each axis suits it as well as the game's own vector does. */
    public static int fitVector(Class<?> type, int axes, Value value) {
        if (value.hasNumberAt("x") && value.hasNumberAt("y") && (axes == 2 || value.hasNumberAt("z"))) {
            return value.size() == axes ? EXACT : RELATED;
        }
        return value.kind() == Value.Kind.NULL ? UNFIT : fit(type, value);
    }

    /** How well a value suits an overload's parameter. The overload with the highest sum is called. */
    public static int fit(Value.Kind kind, Value value) {
        return value.kind() == kind ? EXACT : value.kind().compareTo(Value.Kind.OBJECT) >= 0 ? UNFIT : CONVERTED;
    }

    public static int fit(Class<?> type, Value value) {
        if (type == Object.class || type == Value.class) {
            return ANYTHING;
        }
        Object object = constantOf(type, value.object());
        if (object != null && !type.isInstance(object)) {
            return UNFIT;
        }
        return value.kind() == Value.Kind.OBJECT && object.getClass() == type ? EXACT : RELATED;
    }

    private static Object constantOf(Class<?> type, Object value) {
        for (Object constant : type.isEnum() ? type.getEnumConstants() : NO_CONSTANTS) {
            if (("." + value).endsWith("." + ((Enum<?>) constant).name())) {
                return constant;
            }
        }
        return value;
    }

    public static Value read(Field field, Object target, Value into) {
        try {
            Class<?> type = field.getType();
            if (type == boolean.class) {
                return into.set(field.getBoolean(target));
            }
            return type.isPrimitive() && type != char.class ? into.set(field.getDouble(target))
                                                            : into.set(field.get(target));
        } catch (IllegalAccessException cause) {
            throw new IllegalStateException(cause);
        }
    }

    public static Field find(Class<?> owner, String name) {
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new IllegalArgumentException(owner.getName() + " has no field `" + name + "`.");
    }
}
