import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Judges the goals from the world whenever the squirrel leaves a state, and prints those that are met. */
final class Referee {
    private static final double GETAWAY = 4.5;

    final List<String> goalsLeft = new ArrayList<>(List.of("flee", "fetch", "eat"));

    private final World world;

    Referee(World world) {
        this.world = world;
    }

    void look(boolean hasStoppedFleeing) {
        // Ground gained because the person left does not count.
        double gap = world.caughtUpAt == null ? 0 : world.caughtUpAt.distanceTo(world.squirrel.position());
        judge("flee", hasStoppedFleeing && gap >= GETAWAY, "fled %.1f m from where the person caught up", gap);
        judge("fetch", world.isAcornCarried(), "picked up an acorn");
        judge("eat", !goalsLeft.contains("fetch") && world.energy() > 99, "ate: energy is %.0f", world.energy());
    }

    private void judge(String goal, boolean isMet, String format, Object... values) {
        if (isMet && goalsLeft.remove(goal)) {
            System.out.printf(Locale.ROOT, "%5.1f s  %s%n", world.time(), String.format(Locale.ROOT, format, values));
        }
    }
}
