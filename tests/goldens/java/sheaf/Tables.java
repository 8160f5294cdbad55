package sheaf;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** What all NPCs of one project share. */
public abstract class Tables {
    protected String project;
    protected long fingerprint;
    /** What a trace carries. In a population it is that of the member as a project of its own. */
    protected long[] maskFingerprints;
    protected int maxDeliveries;
    protected int instanceCount;
    protected int eventCount;
    protected int stateCount;
    protected int slotCount;
    protected int variableCount;
    /** Less than 0 where no chart needs one. */
    protected int seedVariable = -1;
    protected int clockVariable = -1;
    protected boolean makesCompounds;
    protected boolean hasTimers;
    protected boolean hearsStrangers;
    protected int activityCount;
    /** For each activity: its ticket's variable, its slot, and the events of its success and its failure. */
    protected int[] activities = {};
    protected String[] instanceNames;
    protected String[] eventNames;
    protected String[] stateIds;
    protected String[] maskNames;
    /** For each mask, the instances that it switches off, in order. */
    protected int[][] switchedOff;
    /** For each state: its instance, its slot, and the first and the last number at which it is active. */
    protected int[] states;
    /** In a population, the next state that goes by the same constant, or 0. */
    protected int[] nextAlike = {};
    protected boolean hasAlikeStates;
    /**
     * For each slot: one more than its parallel state's slot, that state's number, how many numbers it rests on, and
     * those.
     */
    protected int[] layout;
    /** What a save names. For each: its kind, its place, and for a state the first and the last of its numbers. */
    protected int[] parts;
    protected String[] partKeys;
    /** Two for each part, by which a trace knows a variable, or a state that a history remembers. */
    protected String[] partNames;
    protected int partCount;
    protected long partsDigest;
    /** The project's first name. */
    protected String savedAs;
    /** What the numbers in a record stand for. */
    protected String[] legend;
    protected int legendPieces;
    protected long legendKey;

    final Map<String, Integer> events = new HashMap<>();

    protected Tables() {}

    /** Many come in each text, between tabs or spaces, since a method may be only 64 KB long. */
    protected final void nameParts(String[] keys, String[] names, String[] numbers) {
        partKeys = Arrays.stream(keys).flatMap(line -> Arrays.stream(line.split("\t"))).toArray(String[]::new);
        partNames = Arrays.stream(names).flatMap(line -> Arrays.stream(line.split("\t", -1))).toArray(String[]::new);
        parts = Arrays.stream(numbers).flatMap(line -> Arrays.stream(line.split(" ")))
                .mapToInt(Integer::parseInt).toArray();
        partCount = partKeys.length;
    }

    protected final void nameEvents(String... names) {
        eventNames = names;
        eventCount = names.length;
        for (int event = 2; event < names.length; event++) {
            events.put(names[event], event);
        }
    }
}
