// Written by Sheaf from the project keep. Exporting again replaces it.
package keep_ai;

import sheaf.Value;

/** What the charts call. Each must be given, unless the mask switches its instance off. */
public final class Modules {
    public GuardCalls guard;
    public BellCalls bell;
    public MembersCalls members;
    /** If it is given, it gets each event that a chart sends and none hears. Its capital keeps it apart from the modules. */
    public sheaf.Listeners.OfEvents Outbox;

    /** Has one of everything that the compiler writes. */
    public interface GuardCalls {
        boolean isBrave();
        void walk(Value argument1);
    }

    /** Has no class. */
    public interface BellCalls {
        void ring(Value argument1);
        boolean volume();
    }

    /** The members that charts read of the game's objects. */
    public interface MembersCalls {
        Value distanceOf(Value argument1);
    }
}
