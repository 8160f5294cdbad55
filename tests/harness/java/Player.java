import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;

import sheaf.ChartLog;
import sheaf.Engine;
import sheaf.Live;
import sheaf.SavedObjects;
import sheaf.Subject;
import sheaf.Trace;
import sheaf.Value;

/** Plays each script with a trace, then on a new NPC for every step, restored from the last, and then recorded. */
final class Player implements SavedObjects {
    private static final Object[] VALUES = {null, true, false, 0, 1, 2.5, -40, "3", "\u00e9 b", new Object()};
    private static final Value ANSWER = new Value();
    /** Reading a number out of a text may allocate, so the measure leaves texts out. */
    private static boolean isMeasuring;
    private static int seed;
    private static String sent;
    private static Engine npc;
    /** Each an event, or -1 for a wait, and its number. */
    private final List<int[]> steps = new ArrayList<>();

    /** One project's NPCs. */
    interface Maker {
        Engine apply(int mask);

        boolean hasActivities();
    }

    static int roll(int count) {
        seed = (seed * 1103515245 + 12345) & 0x7fffffff;
        return (seed >> 16) % count;
    }

    static Value pick(int index) {
        return ANSWER.set(VALUES[isMeasuring && VALUES[index] instanceof String ? 0 : index]);
    }

    static void act() {
        if (roll(40) == 0) {
            npc.send(sent, 1);
        }
    }

    static boolean decide() {
        act();
        return roll(2) == 0;
    }

    static Value answer() {
        act();
        return pick(roll(10));
    }

    @Override
    public long idOf(Object object) {
        return 7;
    }

    @Override
    public Object withId(long id) {
        return VALUES[id == 7 ? 9 : 0];
    }

    private void play(Maker make, String path, boolean restores) throws java.io.IOException {
        try (Scanner script = new Scanner(Path.of(path), "UTF-8");
                PrintWriter saves = new PrintWriter(path + (restores ? ".restored" : ".saves"));
                PrintWriter lines = new PrintWriter(path + (restores ? ".resumed" : ".trace"))) {
            seed = script.nextInt();
            int mask = script.nextInt();
            sent = script.next();
            // The other kind of save has running activities call the game again.
            boolean isCompact = seed % 2 == 1 || make.hasActivities();
            npc = make.apply(mask);
            int resumptionsLeft = seed == 0 ? 40 : 0;
            npc.setTrace(restores ? null : new Trace(lines));
            npc.start();
            while (script.hasNext() && !npc.hasStopped()) {
                byte[] saved = isCompact ? npc.saveCompact(this, null) : npc.save(this);
                for (byte part : saved) {
                    saves.print((part & 255) + " ");
                }
                if (restores) {
                    npc = make.apply(mask);
                    npc.setTrace(resumptionsLeft-- > 0 ? new Trace(lines) : null);
                    boolean takesAPart = npc.restore(Arrays.copyOf(saved, saved.length - 1), this);
                    saves.print(!takesAPart && npc.restore(saved, this) ? "" : "refused");
                }
                saves.print(seed + "\n");
                step(script.next(), script.nextInt(), script.next());
            }
        }
        if (restores) {
            npc.setTrace(null);
            Files.writeString(Path.of(path + ".allocated"), String.valueOf(allocatedBytes()));
        }
    }

    /** Now and then the NPC is restored from its own save. */
    private void record(Maker make, String path) throws java.io.IOException {
        try (Scanner script = new Scanner(Path.of(path), "UTF-8")) {
            seed = script.nextInt();
            npc = make.apply(script.nextInt());
            sent = script.next();
            Live.record();
            Subject subject = new Subject(npc, null);
            npc.start();
            for (int count = 1; script.hasNext() && !npc.hasStopped(); count++) {
                if (count % 16 == 0) {
                    npc.restore(npc.saveCompact(this, null), this);
                }
                step(script.next(), script.nextInt(), script.next());
            }
            Files.write(Path.of(path + ".record"), Live.report());
            subject.leave();
        }
    }

    /** Queues and timers grow to a new high now and then, so the best round counts. */
    private long allocatedBytes() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long bytes = Long.MAX_VALUE;
        isMeasuring = true;
        for (int round = 0; round < 20; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int at = 0; at < steps.size(); at++) {
                int[] step = steps.get(at);
                boolean isRunning = step[0] < 0 ? npc.tick(step[1] / 1000.0) : npc.send(step[0], pick(step[1]));
                at = isRunning ? at : steps.size();
            }
            bytes = Math.min(bytes, threads.getCurrentThreadAllocatedBytes() - before);
        }
        isMeasuring = false;
        return bytes;
    }

    private void step(String verb, int number, String name) {
        if ("wait".equals(verb)) {
            npc.tick(number / 1000.0);
            steps.add(new int[] {-1, number});
        } else if ("name".equals(verb)) {
            npc.send(name, VALUES[number]);
        } else {
            npc.send(Integer.parseInt(name), VALUES[number]);
            steps.add(new int[] {Integer.parseInt(name), number});
        }
    }

    public static void main(String[] words) throws ReflectiveOperationException, java.io.IOException {
        ChartLog.setSink(null);
        for (int at = 0; at < words.length; at += 2) {
            Object make = Class.forName("Random_" + words[at]).getDeclaredConstructor().newInstance();
            new Player().play((Maker) make, words[at + 1], false);
            new Player().play((Maker) make, words[at + 1], true);
            new Player().record((Maker) make, words[at + 1]);
        }
    }
}
