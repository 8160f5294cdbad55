using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Sheaf;

/// <summary>Follows a script of `tests/cli/scripted.rs`.</summary>
internal static class Script {
    private static readonly Dictionary<string, Func<Engine>> Makers = new Dictionary<string, Func<Engine>> { /* makers */ };

    private static void Main() {
        var npcs = Makers.ToDictionary(pair => pair.Key, pair => pair.Value());
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine()) {
            string[] words = line.Split(' ');
            if (words[1] == "load") {
                npcs[words[0]] = Makers[words[0]]();
            }
            Follow(npcs[words[0]], words[1], words[2]).ForEach(Console.WriteLine);
        }
    }

    private static List<string> Follow(Engine npc, string verb, string word) {
        var report = new List<string>();
        switch (verb) {
            case "start": npc.Start(); break;
            case "stop": npc.Stop(); break;
            case "restart": npc.Restart(); break;
            case "send": npc.Send(word); break;
            case "tick": npc.Tick(double.Parse(word, System.Globalization.CultureInfo.InvariantCulture)); break;
            case "save": File.WriteAllBytes(word, npc.Save(null, report)); break;
            case "load": npc.Restore(File.ReadAllBytes(word), null, report); break;
            case "damage": Damage(npc, int.Parse(word)); break;
            default:
                npc.Restore(npc.SaveCompact());
                report.Add(word + ": " + npc.ActiveStates());
                break;
        }
        return report;
    }

    private static void Damage(Engine npc, int rounds) {
        byte[] named = npc.Save();
        byte[] compact = npc.SaveCompact();
        var dice = new Random(1);
        for (int round = 0; round < rounds; round++) {
            foreach (byte[] whole in new[] { named, compact }) {
                byte[] spoilt = whole.Take(whole.Length - (round % 4 == 0 ? dice.Next(whole.Length) : 0)).ToArray();
                for (int hit = 0; hit <= round % 3; hit++) {
                    spoilt[dice.Next(spoilt.Length)] = (byte)dice.Next(256);
                }
                if (!spoilt.SequenceEqual(whole) && (npc.Restore(spoilt) || !npc.Save().SequenceEqual(named))) {
                    Console.WriteLine("damage was done");
                }
                npc.Restore(compact);
            }
        }
    }
}
