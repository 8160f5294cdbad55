namespace Sheaf {
    /// <summary>Whether a class can be given what a chart has. If not, the log says so, and the call is not made.</summary>
    public static class Arguments {
        public static bool IsNumber(Value value, string instance, string method) {
            return value.Kind == ValueKind.Number || value.Kind == ValueKind.Boolean || Refuse(value, instance, method, "a number");
        }

        public static bool Is<T>(Value value, string instance, string method) {
            return value.Fit<T>() >= 0 || value.As<object>() is T || Refuse(value, instance, method, typeof(T).Name);
        }

        private static bool Refuse(Value value, string instance, string method, string wanted) {
            ChartLog.Sink?.Invoke(instance, method + " was not called, since it takes " + wanted + " and the chart gave", value.ToString());
            return false;
        }
    }
}
