// The game of `build`.
#include <chrono>
#include <fstream>
#include <iostream>
#include <optional>
#include <thread>

#include "p_ai/Assembly.h"
#include "sheaf/Live.h"

// It outlives all that `main` makes.
static std::optional<p_ai::Assembly> lasting;

int main() {
    bool is_paused = false;
    sheaf::Live::OnPause([&is_paused](bool is_now_paused) {
        is_paused = is_now_paused;
        std::cout << (is_paused ? "paused" : "resumed") << std::endl;
    });
    sheaf::Live::ConnectIfAsked();
    int player = 0;
    sheaf::Live::NameObject(&player, "Player");
    p_ai::Assembly north;
    p_ai::Assembly& south = lasting.emplace();
    for (const auto& [ai, name] : {std::pair(&north, "North"), std::pair(&south, "South")}) {
        ai->NameInSheaf(name);
        ai->Connect();
        ai->npc.Start();
        ai->npc.Send("met", &player);
    }
    south.PickInSheaf();
    for (int frame = 1; frame < 30000 && north.npc.ActiveStates() != "Guard.done"; frame++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
        if (is_paused) {
            sheaf::Live::Poll();
            continue;
        }
        north.npc.Send("step");
        north.Update(0.1);
        south.Update(0.1);
        if (frame % 25 == 0) {
            std::cout << "running" << std::endl;
        }
    }
    const std::vector<std::uint8_t> report = sheaf::Live::Report();
    std::ofstream("report.trace", std::ios::binary) << std::string(report.begin(), report.end());
}
