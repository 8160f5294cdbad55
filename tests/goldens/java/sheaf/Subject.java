package sheaf;

import java.util.function.BiPredicate;

/** An assembly's NPC, as Sheaf knows it. It is recorded until it leaves, or is collected. */
public final class Subject {
    final Engine npc;
    final BiPredicate<String, String> setParameter;
    String name = "";
    boolean isIntroduced;
    /** Its record began before the connection did. */
    boolean hasPast;

    private int id;
    private boolean hasLeft;

    public Subject(Engine npc, BiPredicate<String, String> setParameter) {
        this.npc = npc;
        this.setParameter = setParameter;
        enlist();
    }

    /** What Sheaf's list calls it. */
    public void rename(String newName) {
        name = String.valueOf(newName);
        isIntroduced = false;
    }

    /** Has Sheaf show it. */
    public void pick() {
        BlackBox.pickedId = id;
    }

    /** For an NPC that the game has done with. */
    public void leave() {
        if (id != 0 && !hasLeft) {
            BlackBox.leave(id, this);
        }
        hasLeft = true;
    }

    /** The assembly's {@code update} calls it. */
    public void attend() {
        if (BlackBox.isOn) {
            enlist();
            Live.poll();
        }
    }

    private void enlist() {
        if (BlackBox.isOn && id == 0 && !hasLeft) {
            id = BlackBox.enlist(this);
            npc.setRecording(id);
        }
    }
}
