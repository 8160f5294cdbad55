// Written by Sheaf from the project keep. Exporting again replaces it.
package keep_ai;

import sheaf.Fields;
import sheaf.Value;

/**
 * All that the modules with no class ask of the game. Override what the game has, and give it to the assembly's
 * {@code useBody}. The log names each question that is asked and not overridden.
 */
public interface KeepAiBody {
    /** A chart reads the member distance of one of the game's objects. */
    default Object distanceOf(Value owner) {
        sheaf.ChartLog.unanswered("keep", "distanceOf");
        return null;
    }

    /** For Bell. */
    default void ring(String text) {}

    /** For Bell. */
    default boolean volume() {
        sheaf.ChartLog.unanswered("keep", "volume");
        return false;
    }

    /** Sends the modules' calls to a body. */
    @SuppressWarnings("unchecked")
    final class Use {
        private Use() {}

        public static void give(Npc npc, Modules modules, KeepAiBody body) {
            Value answer = new Value();
            modules.bell = new Modules.BellCalls() {
                @Override
                public void ring(Value argument1) {
                    body.ring(argument1.text());
                }
                @Override
                public boolean volume() {
                    var given = body.volume();
                    return (answer.set(given)).isTrue();
                }
            };
            modules.members = new Modules.MembersCalls() {
                @Override
                public Value distanceOf(Value argument1) {
                    var given = body.distanceOf(argument1);
                    return answer.set(given);
                }
            };
        }
    }
}
