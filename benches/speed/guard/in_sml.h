// Guard.scxml for Boost.SML. The table is flat, since SML cannot leave a nested machine for a state inside another.
#pragma once

#include <boost/sml.hpp>

template <Event>
struct On {};

template <int>
struct Place {};

struct GuardTable {
    template <int NUMBER>
    struct Enter {
        void operator()(Game& game) const { game.Enter(NUMBER); }
    };

    auto operator()() const {
        using namespace boost::sml;
        const auto idle = state<Place<1>>;
        const auto patrol = state<Place<2>>;
        const auto search = state<Place<3>>;
        const auto chase = state<Place<4>>;
        const auto attack = state<Place<5>>;
        const auto flee = state<Place<6>>;
        const auto dead = state<Place<7>>;
        // cppcheck-suppress constParameter ; SML hands out its dependencies by their types.
        const auto isWeak = [](Game& game) { return game.IsWeak(); };
        return make_transition_table(
            *idle + event<On<Event::Go>> = patrol,
            patrol + event<On<Event::Rest>> = idle,
            idle + event<On<Event::Noise>> = search,
            patrol + event<On<Event::Noise>> = search,
            idle + event<On<Event::Seen>> = chase,
            patrol + event<On<Event::Seen>> = chase,
            search + event<On<Event::Seen>> = chase,
            search + event<On<Event::Rest>> = idle,
            chase + event<On<Event::Close>> = attack,
            attack + event<On<Event::Away>> = chase,
            chase + event<On<Event::Lost>> = search,
            attack + event<On<Event::Lost>> = search,
            search + event<On<Event::Hurt>>[isWeak] = flee,
            chase + event<On<Event::Hurt>>[isWeak] = flee,
            attack + event<On<Event::Hurt>>[isWeak] = flee,
            flee + event<On<Event::Rest>> = idle,
            idle + event<On<Event::Die>> = dead,
            patrol + event<On<Event::Die>> = dead,
            search + event<On<Event::Die>> = dead,
            chase + event<On<Event::Die>> = dead,
            attack + event<On<Event::Die>> = dead,
            flee + event<On<Event::Die>> = dead,
            dead + event<On<Event::Go>> = idle,
            idle + on_entry<_> / Enter<1>(),
            patrol + on_entry<_> / Enter<2>(),
            search + on_entry<_> / Enter<3>(),
            chase + on_entry<_> / Enter<4>(),
            attack + on_entry<_> / Enter<5>(),
            flee + on_entry<_> / Enter<6>(),
            dead + on_entry<_> / Enter<7>());
    }
};

class InSml {
public:
    explicit InSml(Game& game) : machine_(game) {}

    bool Send(Event event) {
        switch (event) {
            case Event::Away: return machine_.process_event(On<Event::Away>());
            case Event::Close: return machine_.process_event(On<Event::Close>());
            case Event::Die: return machine_.process_event(On<Event::Die>());
            case Event::Go: return machine_.process_event(On<Event::Go>());
            case Event::Hurt: return machine_.process_event(On<Event::Hurt>());
            case Event::Lost: return machine_.process_event(On<Event::Lost>());
            case Event::Noise: return machine_.process_event(On<Event::Noise>());
            case Event::Rest: return machine_.process_event(On<Event::Rest>());
            case Event::Seen: return machine_.process_event(On<Event::Seen>());
        }
        return false;
    }

private:
    boost::sml::sm<GuardTable> machine_;
};
