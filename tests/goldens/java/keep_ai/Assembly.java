// Written by Sheaf from the project keep. Exporting again replaces it.
package keep_ai;

import java.util.ArrayList;

import sheaf.Fields;
import sheaf.Value;

/** One NPC with its classes, their adapters, and the skeletons of the modules that have no class. */
public final class Assembly {
    public final Modules modules = new Modules();
    public final Classes classes = new Classes();
    public final Npc npc;
    /** A typed method for each event that the game sends. */
    public final GameEvents tell = new GameEvents();
    /** Names it and picks it in Sheaf's list of the game's NPCs. */
    public final sheaf.Subject inSheaf;

    private final Object world;
    private final sheaf.Listeners listeners;
    private Parameters parameters;
    private final Value answer = new Value();
    /** Names and payloads in turn. */
    private final ArrayList<Object> posted = new ArrayList<>();
    private final sheaf.Host host = new sheaf.Host() {
        @Override
        public sheaf.Game game() {
            return (sheaf.Game) world;
        }

        @Override
        public void post(sheaf.Task sender, String event, Object payload) {
            if (npc.isSettled() || !npc.send(event, payload)) {
                posted.add(event);
                posted.add(payload);
            }
        }
    };

    /** One that is null here extends a class of the game's or needs arguments. Make it and put it here before {@link #connect}. */
    public static final class Classes {
        public keep.Guard guard = new keep.Guard();
    }

    /** With the project's parameters, and every instance on. */
    public Assembly(Object world) {
        this(world, new Parameters(), Mask.ALL_ON);
    }

    /** {@code world} is what the classes sense and act through. For those of the library, it is a {@link sheaf.Game}. */
    public Assembly(Object world, Parameters parameters, Mask mask) {
        this.world = world;
        this.parameters = parameters;
        npc = new Npc(modules, parameters, mask);
        listeners = new sheaf.Listeners(npc, 10);
        inSheaf = new sheaf.Subject(npc, this::setParameter);
        modules.guard = new KeepGuardAdapter();
        modules.bell = new BellModule(npc, world);
        modules.members = new MembersModule(npc, world);
    }

    /** It answers all the modules that have no class, in place of their skeletons. */
    public void useBody(KeepAiBody body) {
        KeepAiBody.Use.give(npc, modules, body);
    }

    /** Gives the classes their parameters and references. Call it once, before the NPC is started or restored. */
    public void connect() {
        if (answer.set(parameters.guard.speed).kind() != Value.Kind.NULL) {
            Fields.set(classes.guard, "speed", answer.number());
        }
    }

    /** Changes a parameter of this NPC alone, for its chart and its class: {@code setParameter("Guard.reach", "4.5")}. */
    public boolean setParameter(String name, String text) {
        parameters = npc.ownParameters();
        if (!parameters.set(name, text)) {
            return false;
        }
        if (name.equals("Guard.speed") && classes.guard != null) {
            answer.set(parameters.guard.speed);
            Fields.set(classes.guard, "speed", answer.number());
        }
        npc.parametersHaveChanged();
        return true;
    }

    /** One frame: each class looks at the game, what it sends is delivered, and then time passes. */
    public boolean update(double seconds) {
        inSheaf.attend();
        flush();
        return listeners.tellAfter(npc.tick(seconds));
    }

    /** These three are called after each {@link #update} and each method of {@link #tell}, for what has changed since. */
    public void onStateEntered(java.util.function.IntConsumer listener) {
        listeners.addForStates(true, listener);
    }

    public void onStateLeft(java.util.function.IntConsumer listener) {
        listeners.addForStates(false, listener);
    }

    /** For each event that a chart sends and none hears. */
    public void onEventLeaving(sheaf.Listeners.OfEvents listener) {
        modules.Outbox = listeners.addForEvents(listener);
    }

    public final class GameEvents {
        private GameEvents() {}

        public boolean recovered() {
            return listeners.tellAfter(npc.send(4));
        }

        public boolean recovered(Object payload) {
            return listeners.tellAfter(npc.send(4, payload));
        }

        public boolean seen() {
            return listeners.tellAfter(npc.send(5));
        }

        public boolean seen(Object payload) {
            return listeners.tellAfter(npc.send(5, payload));
        }

        public boolean stunned() {
            return listeners.tellAfter(npc.send(8));
        }

        public boolean stunned(Object payload) {
            return listeners.tellAfter(npc.send(8, payload));
        }
    }

    private void update(int instance, sheaf.Task task, double seconds) {
        if (npc.isOn(instance)) {
            task.update(seconds);
            flush();
        }
    }

    private void flush() {
        for (int at = 0; at < posted.size(); at += 2) {
            npc.send((String) posted.get(at), posted.get(at + 1));
        }
        posted.clear();
    }

    private final class KeepGuardAdapter implements Modules.GuardCalls {
        @Override
        public boolean isBrave() {
            return classes.guard.isBrave();
        }
        @Override
        @SuppressWarnings("unchecked")
        public void walk(Value argument1) {
            int fit1 = Fields.fit(Value.Kind.NUMBER, argument1);
            int fit2 = Fields.fit(Value.Kind.TEXT, argument1);
            if (fit1 >= fit2) {
                if (!Fields.isNumber(argument1, "Guard", "walk")) { return; } classes.guard.walk(argument1.number());
            } else {
                classes.guard.walk(argument1.text());
            }
        }
    }
}
