// Written by Sheaf from the project keep. Exporting again replaces it.
// It stands in the class's own namespace and has its usings, so that each type's name means what it means there.
#pragma warning disable 105, 414, 649
using static Keep.Guard;

namespace Keep {
    internal sealed class KeepGuardAdapter : global::KeepAi.IGuardCalls {
        internal global::Keep.Guard target;
        internal global::Sheaf.LongCalls calls;

        internal void Connect(global::KeepAi.Npc npc, global::KeepAi.Classes classes) {
            if (global::Sheaf.Value.Of(npc.Parameters.guard.speed).Kind != global::Sheaf.ValueKind.Null) {
                target.speed = (double)global::Sheaf.Value.Of(npc.Parameters.guard.speed).Number;
            }
        }

        internal void PassOn(global::KeepAi.Npc npc, string changed_) {
            if (changed_ == "Guard.speed") {
                target.speed = (double)global::Sheaf.Value.Of(npc.Parameters.guard.speed).Number;
            }
        }

        bool global::KeepAi.IGuardCalls.IsBrave() {
            return target.isBrave();
        }

        void global::KeepAi.IGuardCalls.Walk(global::Sheaf.Value argument1) {
            int fit1 = argument1.Fit(global::Sheaf.ValueKind.Number);
            int fit2 = argument1.Fit(global::Sheaf.ValueKind.Text);
            if (fit1 >= fit2) {
                if (!global::Sheaf.Arguments.IsNumber(argument1, "Guard", "walk")) { return; }
                target.walk((double)argument1.Number);
            } else {
                target.walk(argument1.Text);
            }
        }
    }
}
