#if DEBUG || SHEAF_LIVE
namespace Sheaf {
    using System;
    using System.Diagnostics;
    using System.Net;
    using System.Net.Sockets;
    using System.Threading;

    /// <summary>Carries the black box's news to Sheaf, and Sheaf's orders back. It keeps trying while Sheaf is not there.</summary>
    internal static class Link {
        private const int IntervalMilliseconds = 15;
        private const int MaxFrameBytes = 2097152;

        private static readonly Stopwatch Clock = Stopwatch.StartNew();
        private static readonly Bytes Orders = new Bytes();
        private static readonly byte[] Piece = new byte[4096];
        /// <summary>Null while no connection is wanted.</summary>
        private static IPEndPoint place;
        private static string token;
        private static Socket socket;
        /// <summary>How much of the box's news has gone, and how much of the orders has been obeyed.</summary>
        private static int written, taken;
        private static bool isPaused, isPolling, endsWithProcess;
        private static long nextPoll, nextTry;

        internal static Action<bool> OnPause { get; set; }

        internal static void Begin(IPEndPoint newPlace, string newToken) {
            End();
            place = newPlace;
            token = newToken;
            nextTry = nextPoll = 0;
            BlackBox.IsOn = true;
            if (!endsWithProcess) {
                endsWithProcess = true;
                AppDomain.CurrentDomain.ProcessExit += (sender, details) => {
                    OnPause = null;
                    End();
                };
            }
            Poll();
        }

        internal static void Poll() {
            long now = Clock.ElapsedMilliseconds;
            if (place == null || now < nextPoll || isPolling) {
                return;
            }
            nextPoll = now + IntervalMilliseconds;
            if (!BlackBox.IsFollowed) {
                TryToConnect(now);
            }
            TakeOrders();
            if (BlackBox.IsFollowed && BlackBox.News.Size() == 0) {
                BlackBox.Gather(false);
            }
            SendNews();
        }

        /// <summary>What is left is sent, if Sheaf takes it within a fifth of a second.</summary>
        internal static void End() {
            if (BlackBox.IsFollowed) {
                BlackBox.Gather(true);
            }
            long deadline = Clock.ElapsedMilliseconds + 200;
            for (SendNews(); BlackBox.News.Size() > 0 && Clock.ElapsedMilliseconds < deadline; SendNews()) {
                Thread.Sleep(1);
            }
            // Closing with something unread would throw away what is still on its way.
            Receive();
            Drop();
            place = null;
        }

        private static void TryToConnect(long now) {
            if (now >= nextTry && !HasConnected()) {
                nextTry = now + 1000;
                Drop();
                try {
                    socket = new Socket(place.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { Blocking = false, NoDelay = true };
                    socket.Connect(place);
                } catch (SocketException cause) {
                    DropUnlessBusy(cause.SocketErrorCode);
                }
            }
            if (HasConnected()) {
                BlackBox.Follow(token);
            }
        }

        private static bool HasConnected() {
            bool isOver = socket != null && socket.Poll(0, SelectMode.SelectWrite);
            if (isOver && (int)socket.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Error) != 0) {
                Drop();
            }
            return isOver && socket != null;
        }

        private static void SendNews() {
            Bytes news = BlackBox.News;
            if (BlackBox.IsFollowed && written < news.Size()) {
                written += Math.Max(socket.Send(news.Units, written, news.Size() - written, SocketFlags.None, out SocketError outcome), 0);
                DropUnlessBusy(outcome);
            }
            if (written == news.Size()) {
                news.Cut(written = 0);
            }
        }

        /// <summary>False once Sheaf has gone.</summary>
        private static bool Receive() {
            while (BlackBox.IsFollowed && Orders.Size() < 2 * MaxFrameBytes && socket.Poll(0, SelectMode.SelectRead)) {
                int count = socket.Receive(Piece, 0, Piece.Length, SocketFlags.None, out SocketError outcome);
                if (count <= 0) {
                    return outcome == SocketError.WouldBlock;
                }
                Orders.AddAll(Piece, 0, count);
            }
            return true;
        }

        private static void TakeOrders() {
            bool isThere = Receive();
            // An order runs the game's code, which may update an NPC, or throw.
            isPolling = true;
            try {
                while (BlackBox.IsFollowed && TakeOrder()) {
                }
            } finally {
                isPolling = false;
            }
            Buffer.BlockCopy(Orders.Units, taken, Orders.Units, 0, Orders.Size() - taken);
            Orders.Cut(Orders.Size() - taken);
            taken = 0;
            if (!isThere) {
                Drop();
            }
        }

        /// <summary>False until all of one has come.</summary>
        private static bool TakeOrder() {
            int at = taken + 1;
            long about = CountAt(ref at);
            long length = CountAt(ref at);
            if (length > MaxFrameBytes) {
                Drop();
            }
            if (at + length > Orders.Size()) {
                return false;
            }
            int order = Orders.At(taken);
            var content = new Bytes();
            content.AddAll(Orders.Units, at, (int)length);
            taken = at + (int)length;
            Obey(order, about, content);
            return true;
        }

        /// <summary>Leaves the place past the end where the count has not all come.</summary>
        private static long CountAt(ref int at) {
            long count = 0;
            for (int shift = 0, unit = 128; unit > 127 && shift < 35; shift += 7, at++) {
                unit = at < Orders.Size() ? Orders.At(at) : 0;
                count |= (long)(unit & 127) << shift;
            }
            return count;
        }

        private static void Obey(int order, long about, Bytes content) {
            if (order == 64 /* Refusal */) {
                ChartLog.Sink?.Invoke("Sheaf", "It has refused the connection", content.Text());
                Drop();
                place = null;
            } else if (order == 65 /* Pause */ || order == 66 /* Resume */) {
                SetPaused(order == 65);
            } else if (order > 66) {
                BlackBox.Obey(order, about, content);
            } else {
                Drop();
            }
        }

        private static void SetPaused(bool isNowPaused) {
            if (isPaused != isNowPaused) {
                isPaused = isNowPaused;
                OnPause?.Invoke(isPaused);
            }
        }

        private static void DropUnlessBusy(SocketError outcome) {
            if (outcome != SocketError.Success && outcome != SocketError.WouldBlock && outcome != SocketError.InProgress) {
                Drop();
            }
        }

        /// <summary>A game never stays paused for a Sheaf that has gone.</summary>
        private static void Drop() {
            socket?.Close();
            socket = null;
            BlackBox.IsFollowed = false;
            BlackBox.News.Cut(written = 0);
            Orders.Cut(taken = 0);
            SetPaused(false);
        }
    }
}
#endif
