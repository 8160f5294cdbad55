using GuardAi;

/// <summary>Guard.scxml as a programmer would write it, with the hierarchy flattened.</summary>
struct ByHand : IContender {
    private Guard guard;

    public void Make(Game game) => guard = new Guard(game);

    public void Send(Event sent) => guard.Send(sent);

    private sealed class Guard {
        private const int Idle = 1, Patrol = 2, Search = 3, Chase = 4, Attack = 5, Flee = 6, Dead = 7;

        private readonly Game game;
        private int state;

        internal Guard(Game game) {
            this.game = game;
            EnterIf(true, Idle);
        }

        internal void Send(Event sent) {
            switch (sent) {
                case Event.Away: EnterIf(state == Attack, Chase); break;
                case Event.Close: EnterIf(state == Chase, Attack); break;
                case Event.Die: EnterIf(state != Dead, Dead); break;
                case Event.Go: EnterIf(state == Idle || state == Dead, state == Idle ? Patrol : Idle); break;
                case Event.Hurt: EnterIf(state >= Search && state <= Attack && game.IsWeak(), Flee); break;
                case Event.Lost: EnterIf(state == Chase || state == Attack, Search); break;
                case Event.Noise: EnterIf(state <= Patrol, Search); break;
                case Event.Rest: EnterIf(state == Patrol || state == Search || state == Flee, Idle); break;
                case Event.Seen: EnterIf(state <= Search, Chase); break;
            }
        }

        private void EnterIf(bool isTaken, int next) {
            if (isTaken) {
                state = next;
                game.Enter(next);
            }
        }
    }
}
