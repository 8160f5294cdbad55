// Written by Sheaf from the project keep. Exporting again replaces it.
namespace KeepAi {
    /// <summary>All that the modules with no class ask of the game. Give one to Assembly.UseBody.</summary>
    public interface IKeepAiBody {
        /// <summary>A chart reads the member distance of one of the game&apos;s objects.</summary>
        global::Sheaf.Value DistanceOf(global::Sheaf.Value owner);
        /// <summary>For Bell.</summary>
        void Ring(string text);
        /// <summary>For Bell.</summary>
        bool Volume();
    }

    /// <summary>A body that does nothing, for a game that has only some of this. The log names each question that it is asked.</summary>
    public class KeepAiBody : IKeepAiBody {
        public virtual global::Sheaf.Value DistanceOf(global::Sheaf.Value owner) => global::Sheaf.ChartLog.Unanswered<global::Sheaf.Value>("keep", "DistanceOf");
        public virtual void Ring(string text) { }
        public virtual bool Volume() => global::Sheaf.ChartLog.Unanswered<bool>("keep", "Volume");
    }

    internal static class KeepAiBodyUse {
        internal static void Give(Npc npc, Modules modules, IKeepAiBody body) {
            modules.bell = new For1 { npc = npc, body = body };
            modules.members = new For2 { npc = npc, body = body };
        }

        private sealed class For1 : IBellCalls {
            internal Npc npc { get; set; }
            internal IKeepAiBody body;

            void IBellCalls.Ring(global::Sheaf.Value argument1) {
                body.Ring(argument1.Text);
            }

            bool IBellCalls.Volume() {
                var answer = body.Volume();
                return answer;
            }
        }

        private sealed class For2 : IMembersCalls {
            internal Npc npc { get; set; }
            internal IKeepAiBody body;

            global::Sheaf.Value IMembersCalls.DistanceOf(global::Sheaf.Value argument1) {
                var answer = body.DistanceOf(argument1);
                return global::Sheaf.Value.Of(answer);
            }
        }
    }
}
