// Written by Sheaf from the project keep. Exporting again replaces it.
// A project may have no event that the game sends.
#pragma warning disable 414

namespace KeepAi {
    using System.Collections.Generic;
    using Sheaf;

    /// <summary>One that is null here extends a class of the game's or needs arguments. Make it and put it here before Connect.</summary>
    public sealed class Classes {
        public global::Keep.Guard guard = new global::Keep.Guard();
    }

    /// <summary>One NPC with its classes, their adapters, and the skeletons of the modules that have no class.</summary>
    public sealed class Assembly : IHost {
        public readonly Modules Modules = new Modules();
        public readonly Classes Classes = new Classes();
        public readonly Npc Npc;
        /// <summary>A typed method for each event that the game sends.</summary>
        public readonly GameEvents Tell;
        /// <summary>Names it and picks it in Sheaf's list of the game's NPCs.</summary>
        public readonly Subject InSheaf;

        private readonly LongCalls calls;
        private readonly Listeners listeners;
        private readonly Queue<KeyValuePair<string, Value>> posted = new Queue<KeyValuePair<string, Value>>();

        /// <summary>The world is what the classes sense and act through.</summary>
        public Assembly(object world, Parameters parameters = null, Mask mask = default(Mask)) {
            World = world;
            Npc = new Npc(Modules, parameters, mask);
            calls = new LongCalls(Npc);
            listeners = new Listeners(Npc, 10);
            Tell = new GameEvents(this);
            InSheaf = new Subject(Npc, SetParameter);
            Modules.bell = new BellModule(Npc, world);
            Modules.members = new MembersModule(Npc, world);
        }

        public object World { get; }

        /// <summary>It answers all the modules that have no class, in place of their skeletons.</summary>
        public void UseBody(IKeepAiBody body) => KeepAiBodyUse.Give(Npc, Modules, body);

        /// <summary>These three are called after each Update and each method of Tell, for what has changed since.</summary>
        public void OnStateEntered(System.Action<State> listener) => listeners.Entered += state => listener((State)state);

        public void OnStateLeft(System.Action<State> listener) => listeners.Left += state => listener((State)state);

        /// <summary>For each event that a chart sends and none hears.</summary>
        public void OnEventLeaving(System.Action<Event, Value> listener) {
            Modules.Outbox = listeners.Keep;
            listeners.Leaving += (sent, payload) => listener((Event)sent, payload);
        }

        /// <summary>Gives the classes their parameters and references. Call it once, before the NPC is started or restored.</summary>
        public void Connect() {
            var adapter0 = new global::Keep.KeepGuardAdapter { target = Classes.guard, calls = calls };
            adapter0.Connect(Npc, Classes);
            Modules.guard = adapter0;
        }

        /// <summary>Changes a parameter of this NPC alone, for its chart and its class: SetParameter("Guard.reach", "4.5").</summary>
        public bool SetParameter(string name, string text) {
            if (!Npc.OwnParameters().Set(name, text)) {
                return false;
            }
            if (Classes.guard != null) {
                new global::Keep.KeepGuardAdapter { target = Classes.guard }.PassOn(Npc, name);
            }
            Npc.ParametersHaveChanged();
            return true;
        }

        /// <summary>One frame: each class looks at the game, what it sends is delivered, and then time passes.</summary>
        public bool Update(double seconds) {
            InSheaf.Attend();
            Flush();
            calls.Update();
            Flush();
            return listeners.TellAfter(Npc.Tick(seconds));
        }

        public void Post(string name, Value payload) {
            if (Npc.IsSettled() || !Npc.Send(name, payload)) {
                posted.Enqueue(new KeyValuePair<string, Value>(name, payload));
            }
        }

        private void Flush() {
            while (posted.Count > 0) {
                KeyValuePair<string, Value> next = posted.Dequeue();
                Npc.Send(next.Key, next.Value);
            }
        }

        public sealed class GameEvents {
            private readonly Assembly ai;

            internal GameEvents(Assembly ai) {
                this.ai = ai;
            }

            public bool Recovered(global::Sheaf.Value payload = default(global::Sheaf.Value)) =>
                this.ai.listeners.TellAfter(this.ai.Npc.Send(global::KeepAi.Event.Recovered, global::Sheaf.Value.Of(payload)));

            public bool Seen(global::Sheaf.Value payload = default(global::Sheaf.Value)) =>
                this.ai.listeners.TellAfter(this.ai.Npc.Send(global::KeepAi.Event.Seen, global::Sheaf.Value.Of(payload)));

            public bool Stunned(global::Sheaf.Value payload = default(global::Sheaf.Value)) =>
                this.ai.listeners.TellAfter(this.ai.Npc.Send(global::KeepAi.Event.Stunned, global::Sheaf.Value.Of(payload)));
        }
    }
}
