using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Sheaf;

/// <summary>
/// Plays each script with a trace, then on a new NPC for every step, restored from the last, and then recorded.
/// </summary>
internal abstract class Player : ISavedObjects {
    private static readonly object[] Values = { null, true, false, 0, 1, 2.5, -40, "3", "\u00e9 b", new object() };
    /// <summary>Reading a number out of a text may allocate, so the measure leaves texts out.</summary>
    private static bool isMeasuring;
    private static int seed;
    private static string sent;
    private static Engine npc;
    /// <summary>Each an event, or -1 for a wait, and its number.</summary>
    private readonly List<int[]> steps = new List<int[]>();

    internal static int Roll(int count) {
        seed = unchecked(seed * 1103515245 + 12345) & 0x7fffffff;
        return (seed >> 16) % count;
    }

    internal static Value Pick(int index) => Value.Of(Values[isMeasuring && Values[index] is string ? 0 : index]);

    internal static void Act() {
        if (Roll(40) == 0) {
            npc.Send(sent, 1);
        }
    }

    internal static bool Decide() {
        Act();
        return Roll(2) == 0;
    }

    internal static Value Answer() {
        Act();
        return Pick(Roll(10));
    }

    public long IdOf(object value) => 7;

    public object WithId(long id) => Values[id == 7 ? 9 : 0];

    protected abstract bool HasActivities();

    protected abstract Engine Make(int mask);

    protected abstract void Send(Engine to, int sent, Value payload);

    private static void Main(string[] words) {
        ChartLog.Sink = null;
        for (int at = 0; at < words.Length; at += 2) {
            var player = (Player)Activator.CreateInstance(Type.GetType("Random_" + words[at]));
            player.Play(words[at + 1], false);
            player.Play(words[at + 1], true);
            player.Record(words[at + 1]);
        }
    }

    private void Play(string path, bool restores) {
        string[] script = File.ReadAllText(path).Split(new[] { ' ', '\n' }, StringSplitOptions.RemoveEmptyEntries);
        using (var saves = new StreamWriter(path + (restores ? ".restored" : ".saves")))
        using (var lines = new StreamWriter(path + (restores ? ".resumed" : ".trace"))) {
            seed = int.Parse(script[0]);
            int mask = int.Parse(script[1]);
            sent = script[2];
            // The other kind of save has running activities call the game again.
            bool isCompact = seed % 2 == 1 || HasActivities();
            npc = Make(mask);
            int resumptionsLeft = seed == 0 ? 40 : 0;
            npc.SetTrace(restores ? null : new Trace(lines));
            npc.Start();
            for (int at = 3; at < script.Length && !npc.HasStopped(); at += 3) {
                byte[] saved = isCompact ? npc.SaveCompact(this) : npc.Save(this);
                saves.Write(string.Concat(saved.Select(part => part + " ")));
                if (restores) {
                    npc = Make(mask);
                    npc.SetTrace(resumptionsLeft-- > 0 ? new Trace(lines) : null);
                    bool takesAPart = npc.Restore(saved.Take(saved.Length - 1).ToArray(), this);
                    saves.Write(!takesAPart && npc.Restore(saved, this) ? "" : "refused");
                }
                saves.Write(seed + "\n");
                Step(script[at], int.Parse(script[at + 1]), script[at + 2]);
            }
        }
        if (restores) {
            npc.SetTrace(null);
            File.WriteAllText(path + ".allocated", AllocatedBytes().ToString());
        }
    }

    /// <summary>Now and then the NPC is restored from its own save.</summary>
    private void Record(string path) {
        string[] script = File.ReadAllText(path).Split(new[] { ' ', '\n' }, StringSplitOptions.RemoveEmptyEntries);
        seed = int.Parse(script[0]);
        npc = Make(int.Parse(script[1]));
        Live.Record();
        var subject = new Subject(npc, null);
        npc.Start();
        for (int at = 3; at < script.Length && !npc.HasStopped(); at += 3) {
            if (at % 16 == 0) {
                npc.Restore(npc.SaveCompact(this), this);
            }
            Step(script[at], int.Parse(script[at + 1]), script[at + 2]);
        }
        File.WriteAllBytes(path + ".record", Live.Report());
        subject.Leave();
    }

    /// <summary>Queues and timers grow to a new high now and then, so the best round counts.</summary>
    private long AllocatedBytes() {
        long bytes = long.MaxValue;
        isMeasuring = true;
        for (int round = 0; round < 20; round++) {
            long before = GC.GetAllocatedBytesForCurrentThread();
            foreach (int[] step in steps) {
                if (step[0] < 0) {
                    npc.Tick(step[1] / 1000.0);
                } else {
                    Send(npc, step[0], Pick(step[1]));
                }
            }
            bytes = Math.Min(bytes, GC.GetAllocatedBytesForCurrentThread() - before);
        }
        isMeasuring = false;
        return bytes;
    }

    private void Step(string verb, int number, string name) {
        if (verb == "wait") {
            npc.Tick(number / 1000.0);
            steps.Add(new[] { -1, number });
        } else if (verb == "name") {
            npc.Send(name, Pick(number));
        } else {
            Send(npc, int.Parse(name), Pick(number));
            steps.Add(new[] { int.Parse(name), number });
        }
    }
}
