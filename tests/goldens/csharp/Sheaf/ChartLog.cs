namespace Sheaf {
    using System;

    /// <summary>Where each log action of each NPC goes.</summary>
    public static class ChartLog {
        /// <summary>Takes the instance's name, the label and the value. Put the game's own here, or null for no log.</summary>
        public static Action<string, string, Value> Sink { get; set; } = Write;

        /// <summary>"Guard: label: value".</summary>
        public static string Line(string instance, string label, Value value) {
            return instance + (string.IsNullOrEmpty(label) ? "" : ": " + label) + (value.Kind == ValueKind.Null ? "" : ": " + value);
        }

        private static void Write(string instance, string label, Value value) {
#if UNITY_5_3_OR_NEWER
            UnityEngine.Debug.Log(Line(instance, label, value));
#elif GODOT
            Godot.GD.Print(Line(instance, label, value));
#else
            Console.Error.WriteLine(Line(instance, label, value));
#endif
        }
    }
}
