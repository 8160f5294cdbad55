// Two sentries on Unity's standard body, against the stand-ins. One hears, sees, chases and loses the player.
using System;
using System.Collections.Generic;
using SentryAi;
using UnityEngine;
using UnityEngine.AI;

internal sealed class Intruder : MonoBehaviour {
    private static readonly List<MonoBehaviour> Behaviours = new List<MonoBehaviour>();
    private static readonly List<NavMeshAgent> Agents = new List<NavMeshAgent>();

    private float damage;

    public void TakeDamage(float amount) => damage += amount;

    private static GameObject At(string name, float x, float z) {
        var made = new GameObject(name);
        made.transform.position = new Vector3(x, 0, z);
        return made;
    }

    private static void AddSentry(string name, float x) {
        GameObject sentry = At(name, x, 0);
        Agents.Add(sentry.AddComponent<NavMeshAgent>());
        var body = sentry.AddComponent<Sheaf.StandardBody>();
        body.waypoints = At("Waypoints", 0, 0).transform;
        At("Far", x, 3).transform.SetParent(body.waypoints);
        At("Near", x, 0).transform.SetParent(body.waypoints);
        var npc = sentry.AddComponent<SentryAiBehaviour>();
        npc.seed = 1;
        npc.stateEntered.AddListener(state => {
            if (state.ToString().StartsWith("SentryBrain_", StringComparison.Ordinal)) {
                Console.WriteLine(name + ": " + state.ToString().Substring("SentryBrain_".Length));
            }
        });
        body.SendMessage("OnEnable");
        npc.SendMessage("Awake");
        npc.SendMessage("Start");
        Behaviours.AddRange(new MonoBehaviour[] { body, npc });
    }

    private static void Play(float seconds) {
        for (float left = seconds; left > 0; left -= Time.deltaTime) {
            Behaviours.ForEach(behaviour => behaviour.SendMessage("Update"));
            Agents.ForEach(agent => agent.Advance());
        }
    }

    private static void Main() {
        Time.deltaTime = 0.02f;
        AddSentry("Yard", 0);
        AddSentry("Hall", -12);
        GameObject player = At("Player", 6, 1);
        player.tag = "Player";
        var intruder = player.AddComponent<Intruder>();
        Physics.InTheWay = At("Wall", 3, 0).transform;
        Play(6);
        Sheaf.StandardBody.MakeNoise(player.transform.position);
        Play(0.5f);
        Physics.InTheWay = null;
        Play(6);
        Console.WriteLine("The player is hurt: " + (intruder.damage > 0));
        Destroy(player);
        Play(60);
    }
}
