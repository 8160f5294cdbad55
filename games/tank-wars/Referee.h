#pragma once

#include <cstdio>
#include <set>
#include <string>

#include "Arena.h"
#include "tank_ai/Npc.h"

namespace tankwars {

/** Judges each goal from the arena as the tank turns to another, and prints those that are met. */
class Referee {
public:
    explicit Referee(const Arena& arena) : arena_(arena) {}

    void judgeEndOf(tank_ai::State state) {
        using State = tank_ai::State;
        const Tank& tank = arena_.tank;
        const double gap = arena_.enemy.distanceTo(tank.position);
        const double roamed = Arena::START.distanceTo(tank.position);
        judge("explore", state == State::PilotStrategy_Exploring && roamed >= 40, "explored: metres from home", roamed);
        judge("attack", arena_.enemyHealth < 100, "hit the enemy: its health", arena_.enemyHealth);
        judge("escape", state == State::PilotStrategy_Escaping && gap > Arena::ENEMY_RANGE, "escaped: metres", gap);
        judge("refuel", state == State::PilotStrategy_Refuelling && tank.fuel >= 90, "refuelled: fuel", tank.fuel);
        judge("repair", state == State::PilotStrategy_Repairing && tank.health >= 85, "repaired: health", tank.health);
    }

    std::set<std::string> goalsLeft{"explore", "attack", "escape", "refuel", "repair"};

private:
    void judge(const char* goal, bool isMet, const char* news, double figure) {
        if (isMet && goalsLeft.erase(goal) > 0) {
            std::printf("%5.1f s  %s %.0f\n", arena_.time, news, figure);
        }
    }

    const Arena& arena_;
};

}  // namespace tankwars
