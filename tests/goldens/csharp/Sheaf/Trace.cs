namespace Sheaf {
    using System.Globalization;
    using System.IO;
    using System.Linq;

    /// <summary>Writes all that one NPC is told and does, as lines of JSON that Sheaf replays.</summary>
    public sealed class Trace {
        /// <summary>The slots as they were last written.</summary>
        private int[] written;
        private string[] values;
        /// <summary>Less than 0 for no wait.</summary>
        private long waited = -1;

        private readonly TextWriter output;

        public Trace(TextWriter output) {
            this.output = output;
        }

        internal void Line(string kind, params Value[] parts) {
            if (IsWaiting()) {
                Value microseconds = waited;
                waited = -1;
                Line("wait", microseconds);
            }
            output.Write("[\"" + kind + "\"" + string.Concat(parts.Select(part => "," + Json(part))) + "]\n");
        }

        /// <summary>It is written only before the next line, together with the waits that follow it at once.</summary>
        internal void AddWait(long microseconds) => waited = System.Math.Max(waited, 0) + microseconds;

        internal bool IsWaiting() => waited >= 0;

        internal void Begin(int slotCount, int variableCount) {
            written = new int[slotCount];
            values = new string[variableCount];
        }

        /// <summary>Since this was last asked of the variable.</summary>
        internal bool HasChanged(int variable, Value value) {
            string before = values[variable];
            values[variable] = Json(value);
            return before != values[variable];
        }

        internal int Written(int slot) => written[slot];

        internal void SetWritten(int slot, int number) => written[slot] = number;

        internal void Flush() => output.Flush();

        private static string Json(Value value) {
            switch (value.Kind) {
                case ValueKind.Number:
                    string sign = value.Number == 0 && 1 / value.Number < 0 ? "-" : "";
                    return "{\"number\":\"" + sign + value + "\"}";
                case ValueKind.Object:
                    return "{\"object\":\"" + value.As<object>().GetHashCode().ToString(CultureInfo.InvariantCulture) + "\"}";
                case ValueKind.List:
                    return "[" + string.Join(",", Enumerable.Range(0, value.PartCount).Select(value.Part).Select(Json)) + "]";
                case ValueKind.Record:
                    return "{\"record\":[" + string.Join(",", Enumerable.Range(0, value.PartCount).Select(value.Part).Select(Json)) + "]}";
                case ValueKind.Text:
                    return "\"" + string.Concat(value.Text.Select(Escaped)) + "\"";
                default:
                    return value.ToString();
            }
        }

        private static string Escaped(char unit) => unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\' ? unit.ToString() : "\\u" + ((int)unit).ToString("x4", System.Globalization.CultureInfo.InvariantCulture);
    }
}
