namespace Sheaf {
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Runtime.InteropServices;

    /// <summary>The order is that of the saved form.</summary>
    public enum ValueKind : byte { Null, Boolean, Number, Text, Object, List, Record }

    /// <summary>What a chart computes with: null, a boolean, a number, a text, one of the game's objects, a list or a record.</summary>
    public struct Value {
        private const int Unfit = -1000, Converted = 0, Anything = 1, Related = 2, Exact = 3;

        /// <summary>A record with none is a vector. Its first two floats lie in the number, and a z of NaN is none.</summary>
        private readonly object reference;
        private readonly double number;
        private readonly float z;

        internal Value(ValueKind kind, double number, object reference) {
            Kind = kind;
            this.number = number;
            this.reference = reference;
            z = 0;
        }

        private Value(float x, float y, float z) : this(ValueKind.Record, new FloatPair { X = x, Y = y }.Both, null) {
            this.z = z;
        }

        public ValueKind Kind { get; }

        /// <summary>1 for true, and 0 for anything else that is no number.</summary>
        public double Number => Kind == ValueKind.Record ? 0 : number;

        public bool IsTrue => Kind == ValueKind.Text ? Text.Length > 0 : Kind >= ValueKind.Object || Math.Abs(Number) > 0;

        /// <summary>Null for null.</summary>
        public string Text => Kind == ValueKind.Null ? null : ToString();

        /// <summary>The number of a list's items or a record's fields, and 0 for any other value.</summary>
        public int Size => Kind == ValueKind.Record ? PartCount / 2 : PartCount;

        /// <summary>Null unless it is a list, or a record that is no vector.</summary>
        internal ValueParts Parts => Kind < ValueKind.List ? null : (ValueParts)reference;

        internal int PartCount => Kind < ValueKind.List ? 0 : Parts?.Count ?? (float.IsNaN(z) ? 4 : 6);

        /// <summary>Unity's objects say that they equal null once they are destroyed.</summary>
        internal bool IsDestroyed => Kind == ValueKind.Object && reference.Equals(null);

        internal string LastName => Text.Substring(Text.LastIndexOf('.') + 1);

        public static implicit operator Value(bool value) => new Value(ValueKind.Boolean, value ? 1 : 0, null);

        public static implicit operator Value(double value) => Of(value);

        public static implicit operator Value(string value) => Of((object)value);

        public static Value Of(double value) => new Value(ValueKind.Number, value, null);

        public static Value Of(char value) => value.ToString();

        /// <summary>It takes a boolean too. An overload for that would also take each of Unity's objects, which convert to one.</summary>
        public static Value Of(Value value) => value;

        public static Value Of(string value) => Of((object)value);

        /// <summary>A boxed number or boolean, or a string, counts as what it holds, and an enum as its name. Any other struct is boxed.</summary>
        public static Value Of(object value) {
            if (value is Value) {
                return (Value)value;
            }
            if (value is bool) {
                return (bool)value;
            }
            if (value is string || value is char || value is Enum) {
                return new Value(ValueKind.Text, 0, value.ToString());
            }
            if (value is IConvertible && !(value is DateTime)) {
                return Convert.ToDouble(value, CultureInfo.InvariantCulture);
            }
            var held = new Value(ValueKind.Object, 0, value);
            return value == null || held.IsDestroyed ? default(Value) : held;
        }

        /// <summary>For an answer of which a chart asks only whether it is true. A type that converts to a boolean then does.</summary>
        public static Value Tested(bool value) => value;

        public static Value Tested(double value) => value;

        public static Value Tested(object value) => Of(value);

        public static Value List(params Value[] items) {
            var parts = new ValueParts { IsLent = true };
            parts.AddRange(items);
            return new Value(ValueKind.List, 0, parts);
        }

        /// <summary>From names and values in turn: Value.Record("x", 1, "y", 2). No name may come twice.</summary>
        public static Value Record(params Value[] namesAndValues) {
            for (int place = 0; place < namesAndValues.Length; place += 2) {
                if (namesAndValues[place].Kind != ValueKind.Text || place + 1 == namesAndValues.Length) {
                    throw new ArgumentException("Give names and values in turn.", nameof(namesAndValues));
                }
            }
            return new Value(ValueKind.Record, 0, List(namesAndValues).Parts);
        }

        /// <summary>A record of x and y. If floats hold its numbers, it allocates nothing.</summary>
        public static Value Vector(double x, double y) {
            return IsFloat(x) && IsFloat(y) ? new Value((float)x, (float)y, float.NaN) : Record("x", x, "y", y);
        }

        public static Value Vector(double x, double y, double z) {
            return IsFloat(x) && IsFloat(y) && IsFloat(z) ? new Value((float)x, (float)y, (float)z) : Record("x", x, "y", y, "z", z);
        }

        /// <summary>A list's item or a record's value at a place below Size.</summary>
        public Value Item(int place) => Part(Kind == ValueKind.Record ? 2 * place + 1 : place);

        /// <summary>The name of a record's field at a place below Size.</summary>
        public string Name(int place) => Part(2 * place).Text;

        /// <summary>Null unless it is a record that has it.</summary>
        public Value Field(string name) {
            for (int place = 0; Kind == ValueKind.Record && place < Size; place++) {
                if (Name(place) == name) {
                    return Item(place);
                }
            }
            return default(Value);
        }

        /// <summary>The game's object, or the type's default if it is another.</summary>
        public T As<T>() {
            object held = Kind == ValueKind.Number ? Number : Kind == ValueKind.Boolean ? IsTrue : reference;
            if (Kind == ValueKind.Number && default(T) is Enum) {
                return (T)Enum.ToObject(typeof(T), (long)Number);
            }
            if (Kind == ValueKind.Text && default(T) is Enum) {
                return (T)Enum.Parse(typeof(T), LastName);
            }
            return held is T ? (T)held : default(T);
        }

        /// <summary>How well it suits an overload's parameter. The overload with the highest sum is called.</summary>
        public int Fit(ValueKind kind) => Kind == kind ? Exact : Kind >= ValueKind.Object ? Unfit : Converted;

        /// <summary>The same, for a parameter that takes an object or an enum.</summary>
        public int Fit<T>() {
            if (typeof(T) == typeof(object) || typeof(T) == typeof(Value)) {
                return Anything;
            }
            if (default(T) is Enum) {
                return Kind == ValueKind.Number || (Kind == ValueKind.Text && Enum.IsDefined(typeof(T), LastName)) ? Related : Unfit;
            }
            if (reference is T) {
                return reference.GetType() == typeof(T) ? Exact : Related;
            }
            return Kind == ValueKind.Null && default(T) == null ? Related : Unfit;
        }

        /// <summary>As the type of the example.</summary>
        public T Like<T>(T example) => As<T>();

        /// <summary>A number has the shortest digits that read back as it, and no exponent.</summary>
        public override string ToString() {
            if (Kind >= ValueKind.List) {
                var written = new List<string>();
                for (int place = 0; place < Size; place++) {
                    written.Add(Kind == ValueKind.List ? Item(place).ToString() : Name(place) + ": " + Item(place));
                }
                return Kind == ValueKind.List ? "[" + string.Join(", ", written) + "]" : "{" + string.Join(", ", written) + "}";
            }
            if (Kind != ValueKind.Number) {
                return Kind == ValueKind.Boolean ? (IsTrue ? "true" : "false") : reference?.ToString() ?? "null";
            }
            CultureInfo plain = CultureInfo.InvariantCulture;
            if (double.IsNaN(Number) || double.IsInfinity(Number)) {
                return Number.ToString(plain);
            }
            string text = "";
            for (int places = 0; places < 17 && !(double.TryParse(text, NumberStyles.Float, plain, out double read) && read == Math.Abs(Number)); places++) {
                text = Math.Abs(Number).ToString("E" + places, plain);
            }
            string[] parts = text.Replace(".", "").Split('E');
            int whole = int.Parse(parts[1], plain) + 1;
            string digits = whole <= 0 ? "0." + new string('0', -whole) + parts[0] : whole < parts[0].Length ? parts[0].Insert(whole, ".") : parts[0].PadRight(whole, '0');
            return (Number < 0 ? "-" : "") + digits;
        }

        internal Value Part(int place) {
            if (reference != null) {
                return Parts[place];
            }
            var pair = new FloatPair { Both = number };
            switch (place) {
                case 0: return "x";
                case 1: return pair.X;
                case 2: return "y";
                case 3: return pair.Y;
                case 4: return "z";
                default: return z;
            }
        }

        private static bool IsFloat(double number) => (float)number == number;

        [StructLayout(LayoutKind.Explicit)]
        private struct FloatPair {
            [FieldOffset(0)] internal double Both;
            [FieldOffset(0)] internal float X;
            [FieldOffset(4)] internal float Y;
        }
    }

    /// <summary>What a list or a record holds. A record's are its names and values in turn.</summary>
    internal sealed class ValueParts : List<Value> {
        /// <summary>The game has made it or seen it, so it is never used again.</summary>
        internal bool IsLent { get; set; }

        internal bool IsHeld { get; set; }
    }
}
