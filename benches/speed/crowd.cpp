// The size of a compiled shooter, and the cost of many.

#include <numeric>
#include <random>
#include <set>

#include "shooter_ai/Assembly.h"
#include "timing.h"

using shooter_ai::Npc;
using shooter_ai::Tables;

template <std::size_t COUNT>
std::size_t BytesOf(const char* const (&texts)[COUNT]) {
    const auto add = [](std::size_t sum, const char* text) { return sum + std::strlen(text) + 1; };
    const std::set<const char*> distinct(texts, texts + COUNT);
    return std::accumulate(distinct.begin(), distinct.end(), sizeof texts, add);
}

void PrintSizes() {
    const std::size_t data = sizeof(std::vector<int>) + Tables::VARIABLE_COUNT * sizeof(sheaf::Value);
    const std::size_t timers = sizeof(std::vector<int>) + sizeof(std::int64_t);
    const std::size_t live = sizeof(Npc) - sizeof(std::vector<int>) - timers;
    const std::size_t tables = sizeof Tables::STATES + sizeof Tables::LAYOUT + sizeof Tables::EVENTS_BY_NAME +
                               BytesOf(Tables::INSTANCE_NAMES) + BytesOf(Tables::EVENT_NAMES) +
                               BytesOf(Tables::STATE_IDS);
    shooter_ai::Assembly fresh;
    fresh.npc.Start();
    std::size_t bits = 64 + 1;
    for (const auto* slot = Tables::LAYOUT; slot + 1 != std::end(Tables::LAYOUT); slot += 3 + slot[2]) {
        bits += static_cast<std::size_t>(std::ceil(std::log2(slot[2] + 1)));
    }
    std::printf("A shooter saves %zu bytes of states and checks, and %zu with its data and timers at the start.\n",
                (bits + 7) / 8, fresh.npc.SaveCompact().size());
    std::printf("Live it takes %zu bytes, and %zu more for data and %zu for its list of timers.\n", live, data, timers);
    std::printf("Its tables take %zu bytes, and 100 with their tables %zu.\n", tables, tables + 100 * live);
    std::printf("A save by name takes %zu bytes at the start, and the tables for it %zu.\n", fresh.npc.Save().size(),
                sizeof Tables::PARTS + BytesOf(Tables::PART_KEYS));
}

/** Each frame, every NPC gets one of the game's events and a tick. They share one set of modules. */
struct Crowd {
    shooter_ai::Assembly shared;
    std::vector<Npc> npcs;
    std::vector<shooter_ai::Event> events;
    std::minstd_rand random;

    explicit Crowd(int count) {
        for (int event = 0; event < Tables::EVENT_COUNT; event++) {
            if (std::strncmp(Tables::EVENT_NAMES[event], "on_", 3) == 0) {
                events.push_back(static_cast<shooter_ai::Event>(event));
            }
        }
        npcs.reserve(static_cast<std::size_t>(count));
        while (count-- > 0) {
            npcs.emplace_back(&shared.modules).Start();
        }
    }

    void Play() {
        for (int frame = 0; frame < 20; frame++) {
            for (Npc& npc : npcs) {
                if (!npc.Send(events[random() % events.size()]) || !npc.Tick(0.1)) {
                    std::abort();
                }
            }
        }
    }
};

int main() {
    Crowd large(10000);
    Crowd small(1000);
    Compare(
        "20 frames of 10,000 shooters", "1,000", [&] { large.Play(); }, [&] { small.Play(); });
    PrintSizes();
}
