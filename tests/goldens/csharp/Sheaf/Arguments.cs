namespace Sheaf {
    /// <summary>Whether a class can be given what a chart has. If not, the log says so, and the call is not made.</summary>
    public static class Arguments {
        public static bool IsNumber(Value value, string instance, string method) {
            return value.Kind == ValueKind.Number || value.Kind == ValueKind.Boolean || Refuse(value, instance, method, "a number");
        }

        /// <summary>For a whole number, whose type would wrap one that is too large for it.</summary>
        public static bool IsWithin(Value value, double least, double most, string instance, string method, string type) {
            return IsNumber(value, instance, method)
                && ((value.Number > least - 1 && value.Number < most + 1) || Refuse(value, instance, method, type));
        }

        public static bool Is<T>(Value value, string instance, string method) {
            return value.Fit<T>() >= 0 || value.As<object>() is T || Refuse(value, instance, method, typeof(T).Name);
        }

        public static bool IsVector<T>(Value value, int axes, string instance, string method) {
            return FitVector<T>(value, axes) >= 0 || Refuse(value, instance, method, typeof(T).Name);
        }

        /// <summary>A record with a number for each axis suits it as well as the game's own vector does.</summary>
        public static int FitVector<T>(Value value, int axes) {
            bool isFlat = value.Field("x").Kind == ValueKind.Number && value.Field("y").Kind == ValueKind.Number;
            if (isFlat && (axes == 2 || value.Field("z").Kind == ValueKind.Number)) {
                return value.Fit(ValueKind.Record) - System.Math.Min(1, value.Size - axes);
            }
            return value.Fit<T>();
        }

        private static bool Refuse(Value value, string instance, string method, string wanted) {
            ChartLog.Sink?.Invoke(instance, method + " was not called, since it takes " + wanted + " and the chart gave", value.ToString());
            return false;
        }
    }
}
