package sheaf;

import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Knows every recorded NPC, and gathers what Sheaf is to be told of them. */
final class BlackBox {
    /** The frames for Sheaf. */
    static final Bytes NEWS = new Bytes();
    static boolean isOn;
    static boolean isFollowed;
    static int pickedId;

    /** With so much waiting, whatever can wait does. */
    private static final int CROWDED_BYTES = 1 << 20;
    private static final Bytes NOTHING = new Bytes();
    private static final Map<Integer, WeakReference<Subject>> SUBJECTS = new TreeMap<>();
    private static final Set<Long> TOLD_CHARTS = new HashSet<>();
    private static int lastId;

    private BlackBox() {}

    static int enlist(Subject subject) {
        if (++lastId % 1024 == 0) {
            forgetCollected();
        }
        SUBJECTS.put(lastId, new WeakReference<>(subject));
        return lastId;
    }

    /** The subject is null if it has been collected. */
    static void leave(int id, Subject subject) {
        if (isFollowed && subject != null && NEWS.size() < CROWDED_BYTES) {
            tell(id, subject, true);
        }
        if (isFollowed) {
            NEWS.addFrame(7 /* Gone */, id, NOTHING, 0);
        }
        SUBJECTS.remove(id);
    }

    /** A new connection is told all that the NPCs remember. */
    static void follow(String token) {
        isFollowed = true;
        NEWS.cut(0);
        greet(NEWS, token);
        TOLD_CHARTS.clear();
        forEach((id, subject) -> {
            subject.npc.forgetWhatWasSent();
            subject.isIntroduced = false;
            subject.hasPast = true;
        });
    }

    static void gather(boolean isLast) {
        forgetCollected();
        forEach((id, subject) -> {
            if (subject.isIntroduced || isLast || NEWS.size() < CROWDED_BYTES) {
                tell(id, subject, isLast);
            }
        });
        if (pickedId != 0) {
            NEWS.addFrame(10 /* Picked */, pickedId, NOTHING, 0);
            pickedId = 0;
        }
    }

    static byte[] report() {
        Bytes frames = new Bytes();
        greet(frames, "");
        Set<Long> keys = new HashSet<>();
        forEach((id, subject) -> {
            if (keys.add(subject.npc.chartsKey())) {
                subject.npc.putCharts(frames);
            }
            subject.npc.putName(frames, subject.name, subject.hasPast);
            subject.npc.putPast(frames);
        });
        return frames.toArray();
    }

    static void obey(int order, long about, Bytes content) {
        WeakReference<Subject> found = SUBJECTS.get((int) about);
        Subject subject = found == null ? null : found.get();
        if (order == 67 /* TellIdle */) {
            tellIdle();
        } else if (subject != null && order != 71 /* Parameter */) {
            subject.npc.obey(order, content);
        } else if (subject != null) {
            String text = content.text();
            int end = text.indexOf('\n');
            subject.setParameter.test(text.substring(0, Math.max(end, 0)), text.substring(end + 1));
        }
    }

    private static void forEach(BiConsumer<Integer, Subject> action) {
        SUBJECTS.forEach((id, held) -> {
            Subject subject = held.get();
            if (subject != null) {
                action.accept(id, subject);
            }
        });
    }

    private static void forgetCollected() {
        for (int id : new ArrayList<>(SUBJECTS.keySet())) {
            if (SUBJECTS.get(id).get() == null) {
                leave(id, null);
            }
        }
    }

    private static void greet(Bytes frames, String token) {
        frames.addAll(StandardCharsets.US_ASCII.encode("SHEAF"));
        frames.add(1 /* the version */);
        Bytes content = new Bytes();
        content.addText(token);
        frames.addFrame(1 /* Token */, 0, content, 0);
    }

    private static void tell(int id, Subject subject, boolean isLast) {
        if (!subject.isIntroduced) {
            if (TOLD_CHARTS.add(subject.npc.chartsKey())) {
                subject.npc.putCharts(NEWS);
            }
            subject.npc.putName(NEWS, subject.name, subject.hasPast);
            subject.isIntroduced = true;
        }
        subject.npc.putNews(NEWS, isLast || subject.hasPast);
        if (subject.hasPast) {
            NEWS.addFrame(8 /* CaughtUp */, id, NOTHING, 0);
            subject.hasPast = false;
        }
    }

    private static void tellIdle() {
        gather(false);
        Bytes content = new Bytes();
        forEach((id, subject) -> subject.npc.putIdle(content));
        NEWS.addFrame(9 /* Idle */, 0, content, 0);
    }
}
