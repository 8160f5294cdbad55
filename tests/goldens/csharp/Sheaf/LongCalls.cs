namespace Sheaf {
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Threading;

    /// <summary>Runs a class's coroutines and tasks, and ends the activity of each. The ticket 0 is that of no activity.</summary>
    public sealed class LongCalls {
        private readonly Engine npc;
        private readonly List<Call> running = new List<Call>();

        public LongCalls(Engine npc) {
            this.npc = npc;
        }

        /// <summary>For an engine that runs coroutines itself. It goes no further once its activity is cancelled.</summary>
        public IEnumerator Watched(double ticket, IEnumerator steps) => Steps(CallWith(ticket), steps);

        /// <summary>It runs up to its first yield now, and from one yield to the next at each update.</summary>
        public void Run(double ticket, IEnumerator steps) {
            Call call = CallWith(ticket);
            IEnumerator watched = Steps(call, steps);
            call.Advance = () => watched.MoveNext();
            call.Advance();
        }

        /// <summary>The task is looked at in each update, so it may end on any thread. An exception fails its activity.</summary>
        public void Await(double ticket, Func<bool> isCompleted, Action takeResult) {
            Call call = CallWith(ticket);
            call.Advance = () => {
                if (isCompleted()) {
                    End(call, Succeeds(takeResult));
                }
            };
        }

        public CancellationToken TokenOf(double ticket) {
            Call call = CallWith(ticket);
            call.Cancelling = new CancellationTokenSource();
            return call.Cancelling.Token;
        }

        public void Cancel(double ticket) {
            Call call = running.Find(other => other.Ticket == ticket);
            if (call != null) {
                Drop(call);
                call.Cancelling?.Cancel();
            }
        }

        /// <summary>A restored NPC starts its activities again, with their old tickets. What still runs with one is cancelled.</summary>
        public void Begin(double ticket) => Cancel(ticket);

        public void Fail(double ticket) => npc.Finish(ticket, false);

        public void Update() {
            if (running.Count == 0) {
                return;
            }
            // A call that ends may start or cancel others.
            foreach (Call call in running.ToArray()) {
                if (call.Ticket != 0 && !npc.Awaits(call.Ticket)) {
                    // The NPC has been restored to a time without it.
                    Cancel(call.Ticket);
                } else if (!call.IsOver) {
                    call.Advance?.Invoke();
                }
            }
        }

        private static bool Succeeds(Action work) {
            try {
                work();
                return true;
            } catch (OperationCanceledException) {
                return false;
            } catch (Exception error) when (!(error is OutOfMemoryException)) {
                ChartLog.Sink?.Invoke("Sheaf", "An activity failed", error.ToString());
                return false;
            }
        }

        private Call CallWith(double ticket) {
            Call call = ticket == 0 ? null : running.Find(other => other.Ticket == ticket);
            if (call == null) {
                call = new Call { Ticket = ticket };
                running.Add(call);
            }
            return call;
        }

        /// <summary>A coroutine that is yielded is run here too, so that cancelling reaches it.</summary>
        private IEnumerator Steps(Call call, IEnumerator outermost) {
            var nested = new Stack<IEnumerator>();
            nested.Push(outermost);
            while (!call.IsOver) {
                bool goesOn = false;
                bool hasSucceeded = Succeeds(() => goesOn = nested.Peek().MoveNext());
                if (!hasSucceeded || (!goesOn && nested.Count == 1)) {
                    End(call, hasSucceeded);
                } else if (!goesOn) {
                    nested.Pop();
                } else if (nested.Peek().Current is IEnumerator inner) {
                    nested.Push(inner);
                } else {
                    yield return nested.Peek().Current;
                }
            }
        }

        private void End(Call call, bool hasSucceeded) {
            if (!call.IsOver) {
                Drop(call);
                npc.Finish(call.Ticket, hasSucceeded);
            }
        }

        private void Drop(Call call) {
            call.IsOver = true;
            running.Remove(call);
        }

        private sealed class Call {
            internal double Ticket;
            internal bool IsOver;
            /// <summary>Null where the engine runs it.</summary>
            internal Action Advance;
            internal CancellationTokenSource Cancelling;
        }
    }
}
