package sheaf;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Carries the black box's news to Sheaf, and Sheaf's orders back. It keeps trying while Sheaf is not there. */
final class Link {
    private static final long MILLISECOND = 1_000_000;
    private static final int MAX_FRAME_BYTES = 2097152;

    private final InetSocketAddress place;
    private final String token;
    private final Consumer<Boolean> onPause;
    private final Bytes orders = new Bytes();
    private final ByteBuffer piece = ByteBuffer.allocate(4096);
    private SocketChannel socket;
    /** How much of the box's news has gone, and where the next order is being read. */
    private int written;
    private int at;
    private boolean isPaused;
    private boolean isPolling;
    private boolean isOver;
    private long nextPoll = System.nanoTime();
    private long nextTry = nextPoll;

    Link(InetSocketAddress place, String token, Consumer<Boolean> onPause) {
        this.place = place;
        this.token = token;
        this.onPause = onPause;
    }

    synchronized void poll() {
        long now = System.nanoTime();
        if (isOver || now - nextPoll < 0 || isPolling) {
            return;
        }
        nextPoll = now + 15 * MILLISECOND;
        // An order runs the game's code, which may update an NPC, or throw.
        isPolling = true;
        try {
            if (!BlackBox.isFollowed) {
                tryToConnect(now);
            }
            takeOrders();
            if (BlackBox.isFollowed && BlackBox.NEWS.size() == 0) {
                BlackBox.gather(false);
            }
            sendNews();
        } catch (IOException cause) {
            drop();
        } finally {
            isPolling = false;
        }
    }

    /** What is left is sent, if Sheaf takes it within a fifth of a second. */
    synchronized void end() {
        isOver = true;
        if (BlackBox.isFollowed) {
            BlackBox.gather(true);
        }
        long deadline = System.nanoTime() + 200 * MILLISECOND;
        try {
            for (sendNews(); BlackBox.NEWS.size() > 0 && System.nanoTime() - deadline < 0; sendNews()) {
                LockSupport.parkNanos(MILLISECOND);
            }
            // Closing with something unread would throw away what is still on its way.
            receive();
            drop();
        } catch (IOException cause) {
            drop();
        }
    }

    private void tryToConnect(long now) throws IOException {
        if (now - nextTry >= 0 && (socket == null || !socket.finishConnect())) {
            nextTry = now + 1000 * MILLISECOND;
            drop();
            socket = SocketChannel.open();
            socket.configureBlocking(false);
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
            socket.connect(place);
        }
        if (socket != null && socket.finishConnect()) {
            BlackBox.follow(token);
        }
    }

    private void sendNews() throws IOException {
        Bytes news = BlackBox.NEWS;
        if (BlackBox.isFollowed && written < news.size()) {
            written += socket.write(news.between(written, news.size()));
        }
        if (written == news.size()) {
            news.cut(0);
            written = 0;
        }
    }

    /** False once Sheaf has gone. */
    private boolean receive() {
        int count = 1;
        while (count > 0 && BlackBox.isFollowed && orders.size() < 2 * MAX_FRAME_BYTES) {
            try {
                count = socket.read(piece.clear());
            } catch (IOException cause) {
                return false;
            }
            orders.addAll(piece.flip());
        }
        return count >= 0;
    }

    private void takeOrders() {
        boolean isThere = receive();
        while (BlackBox.isFollowed) {
            at = 1;
            long about = takeCount();
            long length = takeCount();
            if (length > MAX_FRAME_BYTES) {
                drop();
            }
            if (at + length > orders.size()) {
                break;
            }
            int order = orders.at(0);
            Bytes content = new Bytes();
            content.addAll(orders.between(at, at + (int) length));
            orders.dropFirst(at + (int) length);
            obey(order, about, content);
        }
        if (!isThere) {
            drop();
        }
    }

    /** Leaves the place past the end where the count has not all come. */
    private long takeCount() {
        long count = 0;
        for (int shift = 0, unit = 128; unit > 127 && shift < 35; shift += 7, at++) {
            unit = at < orders.size() ? orders.at(at) : 0;
            count |= (long) (unit & 127) << shift;
        }
        return count;
    }

    private void obey(int order, long about, Bytes content) {
        if (order == 64 /* Refusal */) {
            ChartLog.write("Sheaf", "It has refused the connection", new Value().set(content.text()));
            isOver = true;
            drop();
        } else if (order == 65 /* Pause */ || order == 66 /* Resume */) {
            setPaused(order == 65);
        } else if (order > 66) {
            BlackBox.obey(order, about, content);
        } else {
            drop();
        }
    }

    private void setPaused(boolean isNowPaused) {
        if (isPaused != isNowPaused) {
            isPaused = isNowPaused;
            onPause.accept(isPaused);
        }
    }

    /** A game never stays paused for a Sheaf that has gone. */
    private void drop() {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException cause) {
            // It is of no more use either way.
        }
        socket = null;
        BlackBox.isFollowed = false;
        BlackBox.NEWS.cut(0);
        written = 0;
        orders.cut(0);
        setPaused(false);
    }
}
