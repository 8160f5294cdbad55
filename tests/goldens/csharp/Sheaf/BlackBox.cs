namespace Sheaf {
    using System;
    using System.Collections.Generic;
    using System.Text;

    /// <summary>An assembly's NPC, as Sheaf knows it. It is recorded until it leaves, or is collected.</summary>
    public sealed class Subject {
        internal readonly Engine Npc;
        internal readonly Func<string, string, bool> SetParameter;
        internal string Name = "";
        internal bool IsIntroduced;
        /// <summary>Its record began before the connection did.</summary>
        internal bool HasPast;

        private int id;
        private bool hasLeft;

        public Subject(Engine npc, Func<string, string, bool> setParameter) {
            Npc = npc;
            SetParameter = setParameter;
            Enlist();
        }

        /// <summary>What Sheaf's list calls it.</summary>
        public void Rename(string name) {
            Name = name ?? "";
            IsIntroduced = false;
        }

        /// <summary>Has Sheaf show it.</summary>
        public void Pick() => BlackBox.PickedId = id;

        /// <summary>For an NPC that the game has done with.</summary>
        public void Leave() {
            if (id != 0 && !hasLeft) {
                BlackBox.Leave(id, this);
            }
            hasLeft = true;
        }

        /// <summary>The assembly's Update calls it.</summary>
        public void Attend() {
            if (BlackBox.IsOn) {
                Enlist();
                Live.Poll();
            }
        }

        private void Enlist() {
            if (BlackBox.IsOn && id == 0 && !hasLeft) {
                id = BlackBox.Enlist(this);
                Npc.SetRecording(id);
            }
        }
    }

    /// <summary>Knows every recorded NPC, and gathers what Sheaf is to be told of them.</summary>
    internal static class BlackBox {
        /// <summary>The frames for Sheaf.</summary>
        internal static readonly Bytes News = new Bytes();

        /// <summary>With so much waiting, whatever can wait does.</summary>
        private const int CrowdedBytes = 1 << 20;

        private static readonly Bytes Nothing = new Bytes();
        private static readonly SortedList<int, WeakReference> Subjects = new SortedList<int, WeakReference>();
        private static readonly HashSet<long> ToldCharts = new HashSet<long>();
        private static int lastId;

        internal static bool IsOn { get; set; }

        internal static bool IsFollowed { get; set; }

        internal static int PickedId { get; set; }

        internal static int Enlist(Subject subject) {
            if (++lastId % 1024 == 0) {
                ForgetCollected();
            }
            Subjects[lastId] = new WeakReference(subject);
            return lastId;
        }

        /// <summary>The subject is null if it has been collected.</summary>
        internal static void Leave(int id, Subject subject) {
            if (IsFollowed && subject != null && News.Size() < CrowdedBytes) {
                Tell(id, subject, true);
            }
            if (IsFollowed) {
                News.AddFrame(7 /* Gone */, id, Nothing, 0);
            }
            Subjects.Remove(id);
        }

        /// <summary>A new connection is told all that the NPCs remember.</summary>
        internal static void Follow(string token) {
            IsFollowed = true;
            News.Cut(0);
            Greet(News, token);
            ToldCharts.Clear();
            ForEach((id, subject) => {
                subject.Npc.ForgetWhatWasSent();
                subject.IsIntroduced = false;
                subject.HasPast = true;
            });
        }

        internal static void Gather(bool isLast) {
            ForgetCollected();
            ForEach((id, subject) => {
                if (subject.IsIntroduced || isLast || News.Size() < CrowdedBytes) {
                    Tell(id, subject, isLast);
                }
            });
            if (PickedId != 0) {
                News.AddFrame(10 /* Picked */, PickedId, Nothing, 0);
                PickedId = 0;
            }
        }

        internal static byte[] Report() {
            var frames = new Bytes();
            Greet(frames, "");
            var keys = new HashSet<long>();
            ForEach((id, subject) => {
                if (keys.Add(subject.Npc.ChartsKey())) {
                    subject.Npc.PutCharts(frames);
                }
                subject.Npc.PutName(frames, subject.Name, subject.HasPast);
                subject.Npc.PutPast(frames);
            });
            byte[] report = frames.Units;
            Array.Resize(ref report, frames.Size());
            return report;
        }

        internal static void Obey(int order, long about, Bytes content) {
            Subjects.TryGetValue(unchecked((int)about), out WeakReference found);
            var subject = (Subject)found?.Target;
            if (order == 67 /* TellIdle */) {
                TellIdle();
            } else if (order != 71 /* Parameter */) {
                subject?.Npc.Obey(order, content);
            } else {
                string text = content.Text();
                int end = text.IndexOf('\n');
                subject?.SetParameter(text.Substring(0, Math.Max(end, 0)), text.Substring(end + 1));
            }
        }

        private static void ForEach(Action<int, Subject> action) {
            for (int place = 0; place < Subjects.Count; place++) {
                if (Subjects.Values[place].Target is Subject subject) {
                    action(Subjects.Keys[place], subject);
                }
            }
        }

        private static void ForgetCollected() {
            for (int place = Subjects.Count - 1; place >= 0; place--) {
                if (!Subjects.Values[place].IsAlive) {
                    Leave(Subjects.Keys[place], null);
                }
            }
        }

        private static void Greet(Bytes frames, string token) {
            frames.AddAll(Encoding.ASCII.GetBytes("SHEAF"), 0, 5);
            frames.Add(1 /* the version */);
            var content = new Bytes();
            content.AddText(token);
            frames.AddFrame(1 /* Token */, 0, content, 0);
        }

        private static void Tell(int id, Subject subject, bool isLast) {
            if (!subject.IsIntroduced) {
                if (ToldCharts.Add(subject.Npc.ChartsKey())) {
                    subject.Npc.PutCharts(News);
                }
                subject.Npc.PutName(News, subject.Name, subject.HasPast);
                subject.IsIntroduced = true;
            }
            subject.Npc.PutNews(News, isLast || subject.HasPast);
            if (subject.HasPast) {
                News.AddFrame(8 /* CaughtUp */, id, Nothing, 0);
                subject.HasPast = false;
            }
        }

        private static void TellIdle() {
            Gather(false);
            var content = new Bytes();
            ForEach((id, subject) => subject.Npc.PutIdle(content));
            News.AddFrame(9 /* Idle */, 0, content, 0);
        }
    }
}
