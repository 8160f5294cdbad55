using System;
using System.IO;
using System.Threading;
using Sheaf;

/// <summary>The game of `build`.</summary>
internal sealed class Game {
    private static bool isPaused;

    public override string ToString() => "Player";

    private static PAi.Assembly Spawn(string name, Game player) {
        var ai = new PAi.Assembly(null);
        ai.InSheaf.Rename(name);
        ai.Connect();
        ai.Npc.Start();
        ai.Npc.Send("met", Value.Of(player));
        return ai;
    }

    private static void Main() {
        Live.OnPause = isNowPaused => {
            isPaused = isNowPaused;
            Console.WriteLine(isPaused ? "paused" : "resumed");
        };
        Live.ConnectIfAsked();
        var player = new Game();
        PAi.Assembly north = Spawn("North", player);
        PAi.Assembly south = Spawn("South", player);
        south.InSheaf.Pick();
        for (int frame = 1; frame < 30000 && north.Npc.ActiveStates() != "Guard.done"; frame++) {
            Thread.Sleep(4);
            if (isPaused) {
                Live.Poll();
                continue;
            }
            north.Npc.Send("step");
            north.Update(0.1);
            south.Update(0.1);
            if (frame % 25 == 0) {
                Console.WriteLine("running");
            }
        }
        File.WriteAllBytes("report.trace", Live.Report());
        north.InSheaf.Leave();
        south.InSheaf.Leave();
    }
}
