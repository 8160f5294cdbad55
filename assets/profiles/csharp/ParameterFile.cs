namespace Sheaf {
    using System;
    using System.Collections.Generic;
    using System.Globalization;

    /// <summary>Reads lines such as `Guard.reach = 4.5`. One that begins with # is a comment.</summary>
    public static class ParameterFile {
        public static List<string> Read(string text, Func<string, string, bool> set) {
            var problems = new List<string>();
            string[] lines = text.TrimStart('\ufeff').Split('\n');
            for (int index = 0; index < lines.Length; index++) {
                string line = lines[index].Trim();
                int sign = line.IndexOf('=');
                if (line.Length > 0 && line[0] != '#' && (sign < 0 || !set(line.Substring(0, sign).Trim(), line.Substring(sign + 1).Trim()))) {
                    problems.Add("Line " + (index + 1) + " names no parameter, or gives it a value of another type: " + line);
                }
            }
            return problems;
        }

        public static bool TakeBoolean(string text, ref bool field) {
            bool isValid = text == "true" || text == "false";
            field = isValid ? text == "true" : field;
            return isValid;
        }

        public static bool TakeNumber(string text, ref double field, double least, double greatest, bool isWhole) {
            bool isValid = double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)
                && number >= least && number <= greatest && (!isWhole || Math.Floor(number) == number);
            field = isValid ? number : field;
            return isValid;
        }

        /// <summary>For a parameter that has no value in the project.</summary>
        public static bool TakeBoolean(string text, ref Value field) {
            bool taken = false;
            bool isValid = TakeBoolean(text, ref taken);
            field = isValid ? taken : field;
            return isValid;
        }

        public static bool TakeNumber(string text, ref Value field, double least, double greatest, bool isWhole) {
            double taken = 0;
            bool isValid = TakeNumber(text, ref taken, least, greatest, isWhole);
            field = isValid ? taken : field;
            return isValid;
        }

        public static bool TakeText(string text, ref Value field) {
            field = text;
            return true;
        }
    }
}
