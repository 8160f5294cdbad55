// Runs the exported tank until it has explored, attacked, escaped, refuelled and been repaired.
// Usage: tank-wars [TRACE]
#include <cstdio>
#include <fstream>
#include <string>

#include "Arena.h"
#include "Referee.h"
#include "tank_ai/Assembly.h"

constexpr double FRAME_SECONDS = 0.05;
constexpr int FRAME_LIMIT = 12000;

int main(int argc, char** argv) {
    // The NPC keeps pointers to the trace and the tank, so they are made first.
    std::ofstream traceFile;
    sheaf::Trace trace(traceFile);
    tankwars::Arena arena;

    // The classes ask for exactly this type, a pointer to a Tank.
    tank_ai::Assembly ai(&arena.tank);
    ai.Connect();
    if (argc > 1) {
        traceFile.open(argv[1]);
        if (!traceFile) {
            std::perror(argv[1]);
            return 2;
        }
        ai.npc.SetTrace(&trace);
    }
    ai.npc.Start();

    tankwars::Referee referee(arena);
    ai.OnStateLeft([&referee](tank_ai::State state) { referee.judgeEndOf(state); });
    for (int frame = 0; frame < FRAME_LIMIT && !referee.goalsLeft.empty(); frame++) {
        arena.step(FRAME_SECONDS);
        if (!ai.Update(FRAME_SECONDS)) {
            std::fputs("the NPC has stopped\n", stderr);
            break;
        }
    }
    for (const std::string& goal : referee.goalsLeft) {
        std::fprintf(stderr, "missed: %s\n", goal.c_str());
    }
    return referee.goalsLeft.empty() ? 0 : 1;
}
