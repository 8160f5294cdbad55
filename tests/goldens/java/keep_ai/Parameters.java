// Written by Sheaf from the project keep. Exporting again replaces it.
package keep_ai;

import sheaf.ParameterFile;
import sheaf.Value;

/** It starts with the project's values. Many NPCs can share one. */
public final class Parameters {
    public final OfGuard guard = new OfGuard();

    /** Takes lines such as {@code Guard.reach = 4.5}. Returns a sentence for each line that it could not take. */
    public java.util.List<String> read(String lines) {
        return ParameterFile.read(lines, this::set);
    }

    /** False for a name that is no parameter's, and for a text that is not of its type. */
    public boolean set(String name, String text) {
        boolean isTaken = false;
        if (name.equals("Guard.speed") && ParameterFile.isNumber(text, (-1.7976931348623157e308), 1.7976931348623157e308, false)) {
            this.guard.speed = Double.parseDouble(text);
            isTaken = true;
        }
        return isTaken;
    }

    public Parameters copy() {
        Parameters copy_ = new Parameters();
        copy_.guard.speed = this.guard.speed;
        return copy_;
    }

    public static final class OfGuard {
        public double speed = 2.0;
    }
}
