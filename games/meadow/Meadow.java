import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sheaf.Trace;
import squirrel_ai.Assembly;
import squirrel_ai.State;

/** Runs the exported squirrel until it has fled and eaten. Usage: Meadow [TRACE] */
public final class Meadow {
    private static final double FRAME_SECONDS = 0.05;
    private static final int FRAME_LIMIT = 2400;

    private Meadow() {}

    public static void main(String[] arguments) throws IOException {
        List<String> missed;
        try (Writer traceFile = arguments.length > 0 ? Files.newBufferedWriter(Path.of(arguments[0])) : null) {
            missed = play(traceFile);
        }
        missed.forEach(goal -> System.err.println("missed: " + goal));
        System.exit(missed.isEmpty() ? 0 : 1);
    }

    private static List<String> play(Writer traceFile) {
        World world = new World();
        Assembly squirrel = new Assembly(world);
        squirrel.connect();
        if (traceFile != null) {
            squirrel.npc.setTrace(new Trace(traceFile));
        }
        squirrel.npc.start();

        Referee referee = new Referee(world);
        squirrel.onStateLeft(state -> referee.look(state == State.SQUIRREL_BRAIN_FLEEING));
        for (int frame = 0; frame < FRAME_LIMIT && !referee.goalsLeft.isEmpty(); frame++) {
            world.step(FRAME_SECONDS);
            if (!squirrel.update(FRAME_SECONDS)) {
                System.err.println("the NPC has stopped");
                break;
            }
        }
        return referee.goalsLeft;
    }
}
