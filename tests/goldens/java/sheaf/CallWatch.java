package sheaf;

import java.util.ArrayList;
import java.util.Arrays;

/** Reports in the log a call that the game has not answered in time. */
public final class CallWatch {
    private static volatile double patience = CallWatch.class.desiredAssertionStatus() ? 30 : 0;

    private final ArrayList<Wait> waits = new ArrayList<>();

    /** In seconds: 30 where assertions are on, or else 0. An assembly that is made while it is 0 watches nothing. */
    public static double patience() {
        return patience;
    }

    public static void setPatience(double seconds) {
        patience = seconds;
    }

    /** The wait ends with one of the events, which are sorted, or once none of the states is active. */
    public void add(String instance, String call, String answers, int[] events, int[] states, boolean isOpen) {
        Wait wait = new Wait();
        wait.instance = instance;
        wait.call = call;
        wait.answers = answers;
        wait.events = events;
        wait.states = states;
        wait.isOpen = isOpen;
        waits.add(wait);
    }

    public void begin(int number) {
        waits.get(number).isOpen = true;
        waits.get(number).seconds = 0;
    }

    public void hear(int delivered) {
        for (int number = 0; number < waits.size(); number++) {
            waits.get(number).isOpen &= Arrays.binarySearch(waits.get(number).events, delivered) < 0;
        }
    }

    public void update(Engine npc, double seconds) {
        for (int number = 0; number < waits.size(); number++) {
            Wait wait = waits.get(number);
            wait.isOpen = wait.isOpen && isInAny(npc, wait.states);
            wait.seconds += seconds;
            if (wait.isOpen && patience > 0 && wait.seconds > patience) {
                wait.isOpen = false;
                ChartLog.write(wait.instance, wait.call + " has waited too long for", new Value().set(wait.answers));
            }
        }
    }

    private static boolean isInAny(Engine npc, int[] states) {
        for (int state : states) {
            if (npc.shows(state)) {
                return true;
            }
        }
        return false;
    }

    private static final class Wait {
        String instance;
        String call;
        String answers;
        int[] events;
        int[] states;
        boolean isOpen;
        double seconds;
    }
}
