#if WITH_UNITYHFSM
using GuardAi;
using UnityHFSM;

/// <summary>Guard.scxml for UnityHFSM. It is flat, since a transition there joins two states of one machine.</summary>
struct InUnityHfsm : IContender {
    private const int Idle = 1, Patrol = 2, Search = 3, Chase = 4, Attack = 5, Flee = 6, Dead = 7;

    private StateMachine<int, Event> machine;

    public void Make(Game game) {
        machine = new StateMachine<int, Event>();
        for (int number = Idle; number <= Dead; number++) {
            machine.AddState(number, onEnter: state => game.Enter(state.name));
        }
        On(Event.Go, Patrol, Idle);
        On(Event.Go, Idle, Dead);
        On(Event.Rest, Idle, Patrol, Search, Flee);
        On(Event.Noise, Search, Idle, Patrol);
        On(Event.Seen, Chase, Idle, Patrol, Search);
        On(Event.Close, Attack, Chase);
        On(Event.Away, Chase, Attack);
        On(Event.Lost, Search, Chase, Attack);
        machine.AddTriggerTransitionFromAny(Event.Die, Dead);
        for (int source = Search; source <= Attack; source++) {
            machine.AddTriggerTransition(Event.Hurt, source, Flee, transition => game.IsWeak());
        }
        machine.Init();
    }

    public void Send(Event sent) => machine.Trigger(sent);

    private void On(Event trigger, int target, params int[] sources) {
        foreach (int source in sources) {
            machine.AddTriggerTransition(trigger, source, target);
        }
    }
}

namespace UnityEngine {
    /// <summary>A stand-in for all that these parts of UnityHFSM need of Unity.</summary>
    static class Time {
        public static float time => 0;
    }
}
#endif
