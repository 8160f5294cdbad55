namespace Sheaf {
    using System;

    /// <summary>
    /// Lets Sheaf watch, rewind and tune the game's NPCs. While it is on, make and update them all on one thread.
    /// It does nothing unless DEBUG or SHEAF_LIVE is defined.
    /// </summary>
    public static class Live {
        public static bool IsConnected => BlackBox.IsFollowed;

#if DEBUG || SHEAF_LIVE
        private static bool hasLooked;

        /// <summary>It gets true at a breakpoint, and false when the game is to go on.</summary>
        public static Action<bool> OnPause {
            get => Link.OnPause;
            set => Link.OnPause = value;
        }

        /// <summary>From now on each assembly's NPC remembers its recent past.</summary>
        public static void Record() => BlackBox.IsOn = true;

        /// <summary>What they all remember, as a file that Sheaf opens.</summary>
        public static byte[] Report() => BlackBox.Report();

        /// <summary>Records, and connects whenever Sheaf listens. The host is an address in digits.</summary>
        public static void Connect(int port, string host = "127.0.0.1", string token = "") =>
            Link.Begin(new System.Net.IPEndPoint(System.Net.IPAddress.Parse(host), port), token ?? "");

        /// <summary>Once, if SHEAF_LIVE in the environment is PORT, or HOST:PORT with SHEAF_LIVE_TOKEN.</summary>
        public static void ConnectIfAsked() {
            string place = hasLooked ? "" : Environment.GetEnvironmentVariable("SHEAF_LIVE") ?? "";
            hasLooked = true;
            int colon = place.LastIndexOf(':');
            string host = colon < 0 ? "127.0.0.1" : place.Substring(0, colon);
            bool hasPort = ushort.TryParse(place.Remove(0, colon + 1), out ushort port) && port > 0;
            if (hasPort && System.Net.IPAddress.TryParse(host, out System.Net.IPAddress _)) {
                Connect(port, host, Environment.GetEnvironmentVariable("SHEAF_LIVE_TOKEN"));
            }
        }

        public static void Disconnect() => Link.End();

        /// <summary>An assembly's Update does this. Call it in each frame in which the game updates none, as when it is paused.</summary>
        public static void Poll() => Link.Poll();
#else
        public static Action<bool> OnPause { get; set; }

        public static void Record() { }

        public static byte[] Report() => Array.Empty<byte>();

        public static void Connect(int port, string host = "", string token = "") { }

        public static void ConnectIfAsked() { }

        public static void Disconnect() { }

        public static void Poll() { }
#endif
    }
}
