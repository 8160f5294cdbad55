package sheaf;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/** Reads lines such as {@code Guard.reach = 4.5}. One that begins with # is a comment. */
public final class ParameterFile {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?");

    private ParameterFile() {}

    public static List<String> read(String text, BiPredicate<String, String> set) {
        List<String> problems = new ArrayList<>();
        String[] lines = text.replaceFirst("^\ufeff", "").split("\n");
        for (int index = 0; index < lines.length; index++) {
            String line = lines[index].strip();
            String[] sides = line.split("=", 2);
            boolean isSetting = !line.isEmpty() && !line.startsWith("#");
            if (isSetting && (sides.length < 2 || !set.test(sides[0].strip(), sides[1].strip()))) {
                String cause = " names no parameter, or gives it a value of another type: ";
                problems.add("Line " + (index + 1) + cause + line);
            }
        }
        return problems;
    }

    public static boolean isBoolean(String text) {
        return "true".equals(text) || "false".equals(text);
    }

    public static boolean isNumber(String text, double least, double greatest, boolean isWhole) {
        double number = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
        return number >= least && number <= greatest && (!isWhole || Math.floor(number) == number);
    }
}
