namespace Sheaf {
    using System;
    using System.Collections.Generic;

    /// <summary>Reports in the log a call that the game has not answered in time.</summary>
    public sealed class CallWatch {
        private readonly List<Wait> waits = new List<Wait>();

        /// <summary>In seconds. An assembly that is made while it is 0 watches nothing.</summary>
#if DEBUG
        public static double Patience { get; set; } = 30;
#else
        public static double Patience { get; set; }
#endif

        /// <summary>The wait ends with one of the events, or once none of the states is active.</summary>
        public void Add(string instance, string call, string answers, int[] events, int[] states, bool isOpen) {
            waits.Add(new Wait { Instance = instance, Call = call, Answers = answers, Events = events, States = states, IsOpen = isOpen });
        }

        public void Begin(int wait) {
            waits[wait].IsOpen = true;
            waits[wait].Seconds = 0;
        }

        public void Hear(int delivered) {
            foreach (Wait wait in waits) {
                wait.IsOpen &= Array.IndexOf(wait.Events, delivered) < 0;
            }
        }

        public void Update(Engine npc, double seconds) {
            foreach (Wait wait in waits) {
                wait.IsOpen = wait.IsOpen && IsInAny(npc, wait.States);
                wait.Seconds += seconds;
                if (wait.IsOpen && Patience > 0 && wait.Seconds > Patience) {
                    wait.IsOpen = false;
                    ChartLog.Sink?.Invoke(wait.Instance, wait.Call + " has waited too long for", wait.Answers);
                }
            }
        }

        private static bool IsInAny(Engine npc, int[] states) {
            foreach (int state in states) {
                if (npc.Shows(state)) {
                    return true;
                }
            }
            return false;
        }

        private sealed class Wait {
            internal string Instance, Call, Answers;
            internal int[] Events, States;
            internal bool IsOpen;
            internal double Seconds;
        }
    }
}
