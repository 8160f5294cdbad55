// Plays each script with a trace, then on a new NPC for every step, restored from the last, and then recorded.
#pragma once

#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "sheaf/Live.h"

struct Game : sheaf::Objects {
    std::uint32_t seed = 0;
    int object = 0;
    std::function<void()> send;

    unsigned Roll(unsigned count) {
        seed = (seed * 1103515245 + 12345) & 0x7fffffff;
        return (seed >> 16) % count;
    }

    sheaf::Value Pick(unsigned index) {
        static const sheaf::Value all[] = {nullptr, true, false, 0, 1, 2.5, -40, "3", "\303\251 b", &object};
        return all[index];
    }

    void Act() {
        if (Roll(40) == 0) {
            send();
        }
    }

    bool Decide() { return Act(), Roll(2) == 0; }
    sheaf::Value Answer() { return Act(), Pick(Roll(10)); }
    std::int64_t IdOf(const sheaf::Value&) override { return 7; }
    sheaf::Value WithId(std::int64_t id) override { return Pick(id == 7 ? 9 : 0); }
};

inline Game game;
inline long allocations = 0;

inline std::map<std::string, void (*)(const std::string&)> players;

void* operator new(std::size_t size) { return allocations++, std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

/** A step's event is -1 for a wait. Queues and timers grow to a new high now and then, so the best round counts. */
template <typename Random>
long AllocationsOf(Random& own, const std::vector<std::pair<int, unsigned>>& steps) {
    long fewest = 1 << 30;
    for (int round = 0; round < 20; round++) {
        allocations = 0;
        for (const auto& [event, number] : steps) {
            event < 0 ? own.npc.Tick(number / 1000.0) : own.npc.Send(typename Random::Event(event), game.Pick(number));
        }
        fewest = std::min(fewest, allocations);
    }
    return fewest;
}

template <typename Random>
void Play(const std::string& path, bool restores) {
    std::ifstream script(path);
    std::ofstream saves(path + (restores ? ".restored" : ".saves"));
    std::ofstream lines(path + (restores ? ".resumed" : ".trace"));
    sheaf::Trace trace(lines);
    int mask = 0;
    std::string sent, verb, name;
    script >> game.seed >> mask >> sent;
    // The other kind of save has running activities call the game again.
    const bool is_compact = game.seed % 2 == 1 || Random::HAS_ACTIVITIES;
    int resumptions_left = game.seed == 0 ? 40 : 0;
    auto own = std::make_unique<Random>(mask);
    game.send = [&] { own->npc.Send(sent, 1); };
    own->npc.SetTrace(restores ? nullptr : &trace);
    own->npc.Start();
    std::vector<std::pair<int, unsigned>> steps;
    for (unsigned number = 0; script >> verb >> number >> name && !own->npc.HasStopped();) {
        const std::vector<std::uint8_t> saved = is_compact ? own->npc.SaveCompact(&game) : own->npc.Save(&game);
        for (const int byte : saved) {
            saves << byte << ' ';
        }
        if (restores) {
            own = std::make_unique<Random>(mask);
            own->npc.SetTrace(resumptions_left-- > 0 ? &trace : nullptr);
            const bool takes_a_part = own->npc.Restore({saved.begin(), saved.end() - 1}, &game);
            saves << (!takes_a_part && own->npc.Restore(saved, &game) ? "" : "refused");
        }
        saves << game.seed << '\n';
        if (verb == "wait") {
            own->npc.Tick(number / 1000.0), steps.emplace_back(-1, number);
        } else if (verb == "name") {
            own->npc.Send(name, game.Pick(number));
        } else {
            own->npc.Send(static_cast<typename Random::Event>(std::stoi(name)), game.Pick(number));
            steps.emplace_back(std::stoi(name), number);
        }
    }
    if (restores) {
        own->npc.SetTrace(nullptr);
        const long count = AllocationsOf(*own, steps);
        std::ofstream(path + ".allocated") << count;
    }
}

/** Now and then the NPC is restored from its own save. */
template <typename Random>
void Record(const std::string& path) {
    std::ifstream script(path);
    int mask = 0;
    std::string sent, verb, name;
    script >> game.seed >> mask >> sent;
    Random own(mask);
    game.send = [&] { own.npc.Send(sent, 1); };
    const sheaf::engine_parts::SubjectOf<Random> subject(own, path);
    own.npc.Start();
    for (unsigned number = 0, step = 1; script >> verb >> number >> name && !own.npc.HasStopped(); step++) {
        if (step % 16 == 0) {
            own.npc.Restore(own.npc.SaveCompact(&game), &game);
        }
        if (verb == "wait") {
            own.npc.Tick(number / 1000.0);
        } else if (verb == "name") {
            own.npc.Send(name, game.Pick(number));
        } else {
            own.npc.Send(static_cast<typename Random::Event>(std::stoi(name)), game.Pick(number));
        }
    }
    const std::vector<std::uint8_t> report = sheaf::Live::Report();
    std::ofstream(path + ".record", std::ios::binary) << std::string(report.begin(), report.end());
}

template <typename Random>
void PlayEachWay(const std::string& path) {
    Play<Random>(path, false);
    Play<Random>(path, true);
    Record<Random>(path);
}

int main(int count, char** words) {
    sheaf::Log::sink = nullptr;
    for (int at = 1; at + 1 < count; at += 2) {
        players[words[at]](words[at + 1]);
    }
}
