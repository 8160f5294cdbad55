namespace Sheaf {
    using System;
    using System.Collections.Generic;

    /// <summary>Tells a game what has changed in an NPC. It waits until the NPC is settled, so a listener may send to it.</summary>
    public sealed class Listeners {
        private readonly Engine npc;
        private readonly int stateCount;
        private readonly Queue<Message> kept = new Queue<Message>();
        private bool[] wasActive;

        public Listeners(Engine npc, int stateCount) {
            this.npc = npc;
            this.stateCount = stateCount;
        }

        public Action<int> Entered { get; set; }

        public Action<int> Left { get; set; }

        public Action<int, Value> Leaving { get; set; }

        public void Keep(int sent, Value payload) => kept.Enqueue(new Message { Event = sent, Payload = payload });

        /// <summary>Returns the outcome that it is given.</summary>
        public bool TellAfter(bool outcome) {
            if (!npc.IsSettled() && !npc.HasStopped()) {
                return outcome;
            }
            if (Entered != null || Left != null) {
                TellOfStates();
            }
            while (kept.Count > 0) {
                Message next = kept.Dequeue();
                Leaving?.Invoke(next.Event, next.Payload);
            }
            return outcome;
        }

        /// <summary>Those that were left come first, from the inside out.</summary>
        private void TellOfStates() {
            wasActive = wasActive ?? new bool[stateCount];
            for (int state = stateCount - 1; state >= 0; state--) {
                if (wasActive[state] && !npc.Shows(state)) {
                    wasActive[state] = false;
                    Left?.Invoke(state);
                }
            }
            for (int state = 0; state < stateCount; state++) {
                if (!wasActive[state] && npc.Shows(state)) {
                    wasActive[state] = true;
                    Entered?.Invoke(state);
                }
            }
        }
    }
}
