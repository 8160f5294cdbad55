using System;
using System.IO;
using Sheaf;
using ShooterAi;

namespace Skirmish {
    /// <summary>Plays one skirmish twice, the second time under a mask. Usage: skirmish.exe [TRACE]</summary>
    static class Program {
        const double FrameSeconds = 0.05;
        const int FrameLimit = 1200;

        static int Main(string[] arguments) {
            using (TextWriter traceFile = arguments.Length > 0 ? File.CreateText(arguments[0]) : null) {
                bool first = Play(Mask.AllOn, traceFile == null ? null : new Trace(traceFile), reloads: false);
                bool second = Play(Mask.Aggressive, null, reloads: true);
                return first && second ? 0 : 1;
            }
        }

        static bool Play(Mask mask, Trace trace, bool reloads) {
            Console.WriteLine($"Mask {mask}");
            var world = new World();
            var referee = new Referee(world);
            Assembly ai = Assemble(world, mask);
            ai.Npc.SetTrace(trace);
            ai.Npc.Start();
            world.Introduce(ai.Tell);

            for (int frame = 0; frame < FrameLimit && referee.GoalsLeft.Count > 0; frame++) {
                world.Step(FrameSeconds, ai.Tell);
                if (!ai.Update(FrameSeconds)) {
                    Console.Error.WriteLine("the NPC has stopped");
                    break;
                }
                referee.Watch(ai.Npc);
                // Saved in mid-dodge, the new NPC can only win if it remembers its target.
                if (reloads && world.IsGrenadeLive) {
                    reloads = false;
                    ai = Reload(ai, world, mask, referee);
                }
            }
            referee.GoalsLeft.ForEach(goal => Console.Error.WriteLine($"missed: {goal}, under the mask {mask}"));
            return referee.GoalsLeft.Count == 0;
        }

        static Assembly Assemble(World world, Mask mask) {
            var ai = new Assembly(world, mask: mask);
            ai.UseBody(new Body(world));
            ai.Connect();
            return ai;
        }

        /// <summary>Save holds the charts only. The run under way goes on because the world is kept too.</summary>
        static Assembly Reload(Assembly old, World world, Mask mask, Referee referee) {
            var objects = new SavedObjects();
            byte[] saved = old.Npc.Save(objects);
            Assembly fresh = Assemble(world, mask);
            if (fresh.Npc.Restore(saved, objects)) {
                referee.Say($"saved in {saved.Length} bytes, and restored into a new NPC");
            } else {
                referee.GoalsLeft.Add("restore");
            }
            return fresh;
        }
    }
}
