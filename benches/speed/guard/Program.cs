// Guard.scxml on 10,000 NPCs: as Sheaf compiles it, as a switch by hand, and with WITH_UNITYHFSM in UnityHFSM.
using System;
using System.Diagnostics;
using System.Linq;
using GuardAi;

/// <summary>What the entry actions and the guard reach. Its sum depends on every entry and on their order.</summary>
sealed class Game : IGuardCalls {
    public ulong Sum;

    public void Enter(int state) => Sum = 31 * Sum + (ulong)state;

    public bool IsWeak() => Sum % 4 == 0;

    void IGuardCalls.Enter(Sheaf.Value state) => Enter((int)state.Number);
}

/// <summary>Each contender is a struct, so that the loop which plays it is compiled for it alone.</summary>
interface IContender {
    void Make(Game game);

    void Send(Event sent);
}

struct InSheaf : IContender {
    internal Npc Npc;

    private static readonly Parameters Shared = new Parameters();

    public void Make(Game game) {
        Npc = new Npc(new Modules { guard = game }, Shared);
        Npc.Start();
    }

    public void Send(Event sent) => Npc.Send(sent);
}

sealed class Crowd<T> where T : struct, IContender {
    internal readonly Game Game = new Game();
    internal readonly T[] Npcs = new T[Program.NpcCount];
    internal readonly long BytesEach;

    internal Crowd() {
        long before = GC.GetTotalMemory(true);
        for (int index = 0; index < Npcs.Length; index++) {
            Npcs[index].Make(Game);
        }
        BytesEach = (GC.GetTotalMemory(true) - before) / Npcs.Length;
    }

    internal void Play(Event[] events) {
        for (int frame = 0; frame < Program.FrameCount; frame++) {
            PlayFrame(events, frame * Npcs.Length);
        }
    }

    private void PlayFrame(Event[] events, int first) {
        for (int index = 0; index < Npcs.Length; index++) {
            Npcs[index].Send(events[first + index]);
        }
    }
}

static class Program {
    internal const int NpcCount = 10000, FrameCount = 100;

    static void Main() {
        var random = new Random(1);
        var kinds = (Event[])Enum.GetValues(typeof(Event));
        Event[] events = Enumerable.Range(0, NpcCount * FrameCount).Select(_ => kinds[random.Next(kinds.Length)]).ToArray();
        Beside<ByHand>("a switch by hand", events);
#if WITH_UNITYHFSM
        Beside<InUnityHfsm>("UnityHFSM", events);
#endif
        var crowd = new Crowd<InSheaf>();
        Compare("A million idle ticks in C#", "a million events", () => Tick(crowd.Npcs), () => crowd.Play(events));
    }

    static void Beside<T>(string name, Event[] events) where T : struct, IContender {
        var ours = new Crowd<InSheaf>();
        var theirs = new Crowd<T>();
        string what = $"A million events in C#, {ours.BytesEach} bytes an NPC";
        Compare(what, $"{name}, {theirs.BytesEach} bytes", () => ours.Play(events), () => theirs.Play(events));
        if (ours.Game.Sum != theirs.Game.Sum) {
            throw new InvalidOperationException($"Sheaf and {name} disagree.");
        }
    }

    static void Tick(InSheaf[] npcs) {
        for (int frame = 0; frame < FrameCount; frame++) {
            TickFrame(npcs);
        }
    }

    static void TickFrame(InSheaf[] npcs) {
        foreach (InSheaf each in npcs) {
            if (!each.Npc.Tick(0.016)) {
                throw new InvalidOperationException("An NPC has stopped.");
            }
        }
    }

    /// <summary>Prints a row of two medians, timed in turns. The first rounds let the compiler warm up.</summary>
    static void Compare(string what, string against, Action subject, Action peer) {
        var times = Enumerable.Range(0, 31).Select(_ => new[] { Milliseconds(subject), Milliseconds(peer) }).ToList();
        double ours = times.Skip(10).Select(pair => pair[0]).OrderBy(time => time).ElementAt(10);
        double theirs = times.Skip(10).Select(pair => pair[1]).OrderBy(time => time).ElementAt(10);
        Console.WriteLine($"| {what} | {ours:F3} ms | {against}: {theirs:F3} ms | {ours / theirs:F3} |");
    }

    static double Milliseconds(Action work) {
        var watch = Stopwatch.StartNew();
        work();
        return watch.Elapsed.TotalMilliseconds;
    }
}
