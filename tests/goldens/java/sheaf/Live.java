package sheaf;

import java.net.InetSocketAddress;
import java.util.function.Consumer;

/**
 * Lets Sheaf watch, rewind and tune the game's NPCs. While it is on, make and update them all on one thread.
 * It does nothing unless assertions are on, as with {@code java -ea}.
 */
public final class Live {
    private static final boolean IS_DEBUG = Live.class.desiredAssertionStatus();

    private static volatile Link link;
    private static Consumer<Boolean> pauseListener = isPaused -> { };
    private static boolean endsWithProcess;
    private static boolean hasLooked;

    private Live() {}

    /** From now on each assembly's NPC remembers its recent past. */
    public static void record() {
        BlackBox.isOn = IS_DEBUG;
    }

    /** What they all remember, as a file that Sheaf opens. */
    public static byte[] report() {
        return IS_DEBUG ? BlackBox.report() : new byte[0];
    }

    /** Records, and connects whenever Sheaf listens on this machine. */
    public static void connect(int port) {
        connect(port, "127.0.0.1", "");
    }

    public static void connect(int port, String host, String token) {
        if (!IS_DEBUG) {
            return;
        }
        InetSocketAddress place = new InetSocketAddress(host, port);
        if (place.isUnresolved()) {
            ChartLog.write("Sheaf", "No machine has the name", new Value().set(host));
            return;
        }
        disconnect();
        record();
        link = new Link(place, token == null ? "" : token, isPaused -> pauseListener.accept(isPaused));
        if (!endsWithProcess) {
            endsWithProcess = true;
            Runtime.getRuntime().addShutdownHook(new Thread(Live::disconnect));
        }
        poll();
    }

    /** Once, if SHEAF_LIVE in the environment is PORT, or HOST:PORT with SHEAF_LIVE_TOKEN. */
    public static void connectIfAsked() {
        String place = hasLooked ? "" : System.getenv().getOrDefault("SHEAF_LIVE", "").trim();
        hasLooked = true;
        int colon = place.lastIndexOf(':');
        String port = place.substring(colon + 1);
        if (port.matches("[0-9]{1,5}") && Integer.parseInt(port) < 65536) {
            String host = colon < 0 ? "127.0.0.1" : place.substring(0, colon);
            connect(Integer.parseInt(port), host, System.getenv("SHEAF_LIVE_TOKEN"));
        }
    }

    public static void disconnect() {
        if (link != null) {
            link.end();
        }
    }

    public static boolean isConnected() {
        return BlackBox.isFollowed;
    }

    /** It gets true at a breakpoint, and false when the game is to go on. */
    public static void onPause(Consumer<Boolean> listener) {
        pauseListener = listener;
    }

    /** An assembly's {@code update} does this. Call it in each frame in which the game updates none. */
    public static void poll() {
        if (link != null) {
            link.poll();
        }
    }
}
