namespace Sheaf {
    using System;
    using System.Collections.Generic;

    /// <summary>Where each log action of each NPC goes.</summary>
    public static class ChartLog {
        private static readonly HashSet<string> Reported = new HashSet<string>();

        /// <summary>Takes the instance's name, the label and the value. Put the game's own here, or null for no log.</summary>
        public static Action<string, string, Value> Sink { get; set; } = Write;

        /// <summary>"Guard: label: value".</summary>
        public static string Line(string instance, string label, Value value) {
            return instance + (string.IsNullOrEmpty(label) ? "" : ": " + label) + (value.Kind == ValueKind.Null ? "" : ": " + value);
        }

        /// <summary>For a body that lacks a method which a chart wants an answer from. Each is reported once.</summary>
        public static T Unanswered<T>(string project, string method) {
            lock (Reported) {
                if (Reported.Add(method)) {
                    Sink?.Invoke(project, "The body gives no answer to", method);
                }
            }
            return default(T);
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
