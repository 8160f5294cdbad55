import commons.Npc;
import commons.Role;
import java.io.IOException;
import java.nio.file.Path;

/** Runs the squirrel's bundle in the meadow until it has fled and eaten. Usage: CommonsMeadow ROLE_FILE */
public final class CommonsMeadow {
    private static final double FRAME_SECONDS = 0.05;
    private static final int FRAME_LIMIT = 2400;

    private CommonsMeadow() {}

    public static void main(String[] arguments) throws IOException {
        World world = new World();
        Npc squirrel = new Npc(new Role(Path.of(arguments[0])), world);
        squirrel.start();

        Referee referee = new Referee(world);
        for (int frame = 0; frame < FRAME_LIMIT && !referee.goalsLeft.isEmpty(); frame++) {
            world.step(FRAME_SECONDS);
            boolean wasFleeing = squirrel.isIn("SquirrelBrain", "fleeing");
            squirrel.update(FRAME_SECONDS);
            referee.look(wasFleeing && !squirrel.isIn("SquirrelBrain", "fleeing"));
        }
        referee.goalsLeft.forEach(goal -> System.err.println("missed: " + goal));
        System.exit(referee.goalsLeft.isEmpty() ? 0 : 1);
    }
}
