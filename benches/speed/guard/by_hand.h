// Guard.scxml as a programmer would write it, with the hierarchy flattened.
#pragma once

class ByHand {
public:
    explicit ByHand(Game& game) : game_(&game) { Enter(Idle); }

    void Send(Event event) {
        const bool isCalm = state_ <= Patrol;
        switch (event) {
            case Event::Away: return EnterIf(state_ == Attack, Chase);
            case Event::Close: return EnterIf(state_ == Chase, Attack);
            case Event::Die: return EnterIf(state_ != Dead, Dead);
            case Event::Go: return state_ == Dead ? Enter(Idle) : EnterIf(state_ == Idle, Patrol);
            case Event::Hurt: return EnterIf(!isCalm && state_ <= Attack && game_->IsWeak(), Flee);
            case Event::Lost: return EnterIf(state_ == Chase || state_ == Attack, Search);
            case Event::Noise: return EnterIf(isCalm, Search);
            case Event::Rest: return EnterIf(state_ == Patrol || state_ == Search || state_ == Flee, Idle);
            case Event::Seen: return EnterIf(state_ <= Search, Chase);
        }
    }

private:
    enum State : unsigned char { Idle = 1, Patrol, Search, Chase, Attack, Flee, Dead };

    void Enter(State next) {
        state_ = next;
        game_->Enter(next);
    }

    void EnterIf(bool isTaken, State next) {
        if (isTaken) {
            Enter(next);
        }
    }

    Game* game_;
    State state_ = Idle;
};
