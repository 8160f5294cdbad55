package sheaf;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** Tells a game what has changed in an NPC. It waits until the NPC is settled, so a listener may send to it. */
public final class Listeners {
    /** Gets an event's number and its payload. */
    public interface OfEvents {
        void take(int event, Value payload);
    }

    private final Engine npc;
    private final boolean[] wasActive;
    private final List<IntConsumer> entered = new ArrayList<>();
    private final List<IntConsumer> left = new ArrayList<>();
    private final List<OfEvents> leaving = new ArrayList<>();
    private final ArrayDeque<Map.Entry<Integer, Value>> kept = new ArrayDeque<>();

    public Listeners(Engine npc, int stateCount) {
        this.npc = npc;
        wasActive = new boolean[stateCount];
    }

    public void addForStates(boolean isEntered, IntConsumer listener) {
        (isEntered ? entered : left).add(listener);
    }

    /** Returns what the NPC is to give its events to. */
    public OfEvents addForEvents(OfEvents listener) {
        leaving.add(listener);
        return (event, payload) -> kept.add(Map.entry(event, new Value().set(payload)));
    }

    /** Returns the outcome that it is given. */
    public boolean tellAfter(boolean outcome) {
        if (!npc.isSettled() && !npc.hasStopped()) {
            return outcome;
        }
        if (!entered.isEmpty() || !left.isEmpty()) {
            // Those that were left come first, from the inside out.
            for (int state = wasActive.length - 1; state >= 0; state--) {
                tellIfNow(state, false);
            }
            for (int state = 0; state < wasActive.length; state++) {
                tellIfNow(state, true);
            }
        }
        while (!kept.isEmpty()) {
            Map.Entry<Integer, Value> next = kept.poll();
            leaving.forEach(listener -> listener.take(next.getKey(), next.getValue()));
        }
        return outcome;
    }

    private void tellIfNow(int state, boolean isActive) {
        if (wasActive[state] != isActive && npc.shows(state) == isActive) {
            wasActive[state] = isActive;
            (isActive ? entered : left).forEach(listener -> listener.accept(state));
        }
    }
}
