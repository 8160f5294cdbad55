import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

import p_ai.Assembly;
import sheaf.Live;

/** The game of {@code build}. */
final class Game {
    private static boolean isPaused;

    @Override
    public String toString() {
        return "Player";
    }

    private static Assembly spawn(String name, Game player) {
        Assembly ai = new Assembly(null);
        ai.inSheaf.rename(name);
        ai.connect();
        ai.npc.start();
        ai.npc.send("met", player);
        return ai;
    }

    public static void main(String[] words) throws InterruptedException, IOException {
        Live.onPause(isNowPaused -> {
            isPaused = isNowPaused;
            System.out.println(isPaused ? "paused" : "resumed");
        });
        Live.connectIfAsked();
        Game player = new Game();
        Assembly north = spawn("North", player);
        Assembly south = spawn("South", player);
        south.inSheaf.pick();
        for (int frame = 1; frame < 30000 && !"Guard.done".equals(north.npc.activeStates()); frame++) {
            Thread.sleep(4);
            if (isPaused) {
                Live.poll();
                continue;
            }
            north.npc.send("step", null);
            north.update(0.1);
            south.update(0.1);
            if (frame % 25 == 0) {
                System.out.println("running");
            }
        }
        Files.write(Path.of("report.trace"), Live.report());
        north.inSheaf.leave();
        south.inSheaf.leave();
    }
}
