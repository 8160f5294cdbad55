// Guard.scxml on 10,000 NPCs: as Sheaf compiles it, as a switch by hand, and with WITH_SML in Boost.SML.
// With WITH_RECORD it is recorded and not.

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <random>

#include "../timing.h"
#include "guard_ai/Npc.h"
#include "sheaf/BlackBox.h"

using guard_ai::Event;

constexpr std::size_t NPC_COUNT = 10000;
constexpr std::size_t FRAME_COUNT = 100;

/** What the entry actions and the guard reach. Its sum depends on every entry and on their order. */
struct Game {
    std::uint64_t sum = 0;

    void Enter(int state) { sum = 31 * sum + static_cast<std::uint64_t>(state); }
    bool IsWeak() const { return sum % 4 == 0; }
};

struct Calls final : guard_ai::GuardCalls {
    Game game;

    void Enter(const sheaf::Value& state) override { game.Enter(state.as<int>()); }
    bool IsWeak() override { return game.IsWeak(); }
};

#include "by_hand.h"
#ifdef WITH_SML
#include "in_sml.h"
#endif

template <typename Npc>
void Play(std::vector<Npc>& npcs, const std::vector<Event>& events) {
    const Event* next = events.data();
    while (next != events.data() + events.size()) {
        for (Npc& npc : npcs) {
            npc.Send(*next++);
        }
        Keep(npcs[0]);
    }
}

/** The barrier keeps the compiler from dropping a tick, as the rest of a game's frame would. */
void Tick(std::vector<guard_ai::Npc>& npcs) {
    for (std::size_t frame = 0; frame < FRAME_COUNT; frame++) {
        for (guard_ai::Npc& npc : npcs) {
            if (!npc.Tick(0.016)) {
                std::abort();
            }
            Keep(npc);
        }
    }
}

template <typename Peer>
void Beside(const char* name, const std::vector<Event>& events) {
    Calls calls;
    const guard_ai::Modules modules{&calls};
    Game game;
    std::vector<guard_ai::Npc> ours;
    std::vector<Peer> theirs;
    theirs.reserve(NPC_COUNT);
    while (ours.size() < NPC_COUNT) {
        ours.emplace_back(&modules).Start();
        theirs.emplace_back(game);
    }
    const auto playOurs = [&] { Play(ours, events); };
    Compare("A million events in C++, " + std::to_string(sizeof ours[0]) + " bytes an NPC",
            (name + (", " + std::to_string(sizeof(Peer)) + " bytes")).c_str(), playOurs, [&] { Play(theirs, events); });
    if (calls.game.sum != game.sum) {
        std::printf("Sheaf and %s disagree.\n", name);
        std::exit(1);
    }
    if (std::is_same_v<Peer, ByHand>) {
        Compare("A million idle ticks in C++", "a million events", [&] { Tick(ours); }, playOurs);
    }
}

#ifdef WITH_RECORD
/** Takes an assembly's place, so that the NPCs lie as close together as without a record. */
struct Holder {
    guard_ai::Npc& npc;

    static void SetParameter(std::string_view, std::string_view) {}
};

void RecordedAndNot(std::size_t count, const std::vector<Event>& events) {
    Calls calls;
    const guard_ai::Modules modules{&calls};
    std::vector<guard_ai::Npc> plain(count, guard_ai::Npc(&modules));
    std::vector<guard_ai::Npc> recorded = plain;
    const std::string name;
    std::deque<Holder> holders;
    std::deque<sheaf::engine_parts::SubjectOf<Holder>> subjects;
    for (std::size_t index = 0; index < count; index++) {
        subjects.emplace_back(holders.emplace_back(Holder{recorded[index]}), name);
        plain[index].Start();
        recorded[index].Start();
    }
    Compare("A million events of " + std::to_string(count) + " recorded guards", "not recorded",
            [&] { Play(recorded, events); }, [&] { Play(plain, events); });
}
#endif

int main() {
    const Event kinds[] = {Event::Away, Event::Close, Event::Die,  Event::Go,  Event::Hurt,
                           Event::Lost, Event::Noise, Event::Rest, Event::Seen};
    std::minstd_rand random;
    std::vector<Event> events(NPC_COUNT * FRAME_COUNT);
    std::generate(events.begin(), events.end(), [&] { return kinds[random() % std::size(kinds)]; });
#ifdef WITH_RECORD
    for (const std::size_t count : {NPC_COUNT / 100, NPC_COUNT / 10, NPC_COUNT}) {
        RecordedAndNot(count, events);
    }
#else
    Beside<ByHand>("a switch by hand", events);
#endif
#ifdef WITH_SML
    Beside<InSml>("Boost.SML", events);
#endif
}
