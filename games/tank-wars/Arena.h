#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "sheaf/Position.h"
#include "tankwars/Tank.h"

namespace tankwars {

/** The rules of the game. It meets the AI only in `tank`, and so knows nothing of the charts. */
class Arena {
public:
    Arena() {
        tank.position = START;
        for (int y = 25; y <= 60; y++) {
            wall_.push_back({35, static_cast<double>(y)});
        }
    }

    /** Carries out the tank's instructions, lets the enemy answer, and writes the new readings. */
    void step(double seconds) {
        time += seconds;
        drive(seconds);
        shoot();
        returnFire(seconds);
        serve(seconds);
        scan();
    }

    static constexpr double ENEMY_RANGE = 35;
    static constexpr sheaf::Position START{15, 50};

    Tank tank;
    const sheaf::Position enemy{90, 85};
    double enemyHealth = 100;
    double time = 0;

private:
    // The library's classes take the world to be this wide, unless their worldSize is changed.
    static constexpr double SIDE = 100;
    static constexpr double SPEED = 6;
    // Steering looks every 100 ms and allows 10 degrees, and TurretSteering every 50 ms and allows 3.
    // A much faster turn would swing past the mark each time.
    static constexpr double DEGREES_PER_SECOND = 60;
    static constexpr double FUEL_PER_METRE = 0.2;
    static constexpr double SERVICE_PER_SECOND = 20;
    static constexpr double STATION_REACH = 3;
    static constexpr double BLAST_RADIUS = 2.5;
    static constexpr double DAMAGE_TO_TANK = 10;
    static constexpr double DAMAGE_TO_ENEMY = 5;
    static constexpr double ENEMY_RELOAD_SECONDS = 2;

    void drive(double seconds) {
        // The turret rides on the hull, so it turns with it.
        tank.heading += tank.turn * DEGREES_PER_SECOND * seconds;
        tank.turretHeading += (tank.turn + tank.turretTurn) * DEGREES_PER_SECOND * seconds;
        const double metres = tank.throttle * SPEED * seconds;
        const sheaf::Position next = tank.position.moved(tank.heading, metres);
        if (tank.fuel > 0 && isOpen(next)) {
            tank.position = next;
            tank.fuel = std::max(0.0, tank.fuel - std::abs(metres) * FUEL_PER_METRE);
        }
    }

    bool isOpen(sheaf::Position place) const {
        const auto touches = [place](sheaf::Position block) { return block.distanceTo(place) < 1; };
        const bool isInside = place.x >= 0 && place.x <= SIDE && place.y >= 0 && place.y <= SIDE;
        return isInside && std::none_of(wall_.begin(), wall_.end(), touches);
    }

    // Shells are lobbed, so the wall does not stop them.
    void shoot() {
        const sheaf::Position impact = tank.position.moved(tank.turretHeading, tank.shotDistance);
        if (tank.shotDistance > 0 && impact.distanceTo(enemy) <= BLAST_RADIUS) {
            enemyHealth = std::max(0.0, enemyHealth - DAMAGE_TO_ENEMY);
        }
        tank.shotDistance = 0;
    }

    void returnFire(double seconds) {
        enemyReload_ -= seconds;
        if (enemyHealth > 0 && enemyReload_ <= 0 && enemy.distanceTo(tank.position) <= ENEMY_RANGE) {
            tank.health = std::max(0.0, tank.health - DAMAGE_TO_TANK);
            enemyReload_ = ENEMY_RELOAD_SECONDS;
        }
    }

    void serve(double seconds) {
        if (tank.wantsFuel && tank.position.distanceTo(fuelStation_) <= STATION_REACH) {
            tank.fuel = std::min(100.0, tank.fuel + SERVICE_PER_SECOND * seconds);
        }
        if (tank.wantsRepair && tank.position.distanceTo(repairStation_) <= STATION_REACH) {
            tank.health = std::min(100.0, tank.health + SERVICE_PER_SECOND * seconds);
        }
    }

    void scan() {
        tank.echoes.clear();
        for (const sheaf::Position& block : wall_) {
            reflect(Thing::Wall, block);
        }
        reflect(Thing::FuelStation, fuelStation_);
        reflect(Thing::RepairStation, repairStation_);
        if (enemyHealth > 0) {
            reflect(Thing::Enemy, enemy);
        }
    }

    void reflect(Thing thing, sheaf::Position where) {
        if (isInBeam(where, tank.heading, 45, 40) || isInBeam(where, tank.turretHeading, 15, 60)) {
            tank.echoes.push_back({thing, where});
        }
    }

    bool isInBeam(sheaf::Position where, double heading, double halfAngle, double range) const {
        const double offset = sheaf::turnBetween(heading, tank.position.bearingTo(where));
        return std::abs(offset) <= halfAngle && tank.position.distanceTo(where) <= range;
    }

    const sheaf::Position fuelStation_{45, 20};
    const sheaf::Position repairStation_{20, 30};
    std::vector<sheaf::Position> wall_;
    double enemyReload_ = 0;
};

}  // namespace tankwars
