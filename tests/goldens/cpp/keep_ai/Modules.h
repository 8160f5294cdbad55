// Written by Sheaf from the project keep. Exporting again replaces it.
#pragma once

#include <cstdint>

#include "sheaf/Listeners.h"
#include "sheaf/ParameterFile.h"
#include "sheaf/Value.h"

namespace keep_ai {

enum class Event : std::uint16_t {
    Alarm = 2,
    DoneStateLegs = 3,
    Recovered = 4,
    Seen = 5,
    Shot = 6,
    Spent = 7,
    Stunned = 8,
    Turn = 9,
};

enum class State : std::uint16_t {
    Guard_Awake = 0,
    Guard_Legs = 1,
    Guard_Patrol = 2,
    Guard_Chase = 3,
    Guard_Spent = 4,
    Guard_Arms = 5,
    Guard_Ready = 6,
    Guard_Shooting = 7,
    Guard_Dazed = 8,
    Bell_Quiet = 9,
};

/** Which instances are switched off. */
enum class Mask : std::uint16_t {
    AllOn,
    Silent,
};

/** It starts with the project's values. Many NPCs can share one. */
struct Parameters {
    struct {
        double speed = 2.0;
    } guard;

    /** Takes lines such as `Guard.reach = 4.5`. Returns a sentence for each line that it could not take. */
    std::vector<std::string> Read(std::string_view lines_) { return sheaf::ParameterFile::Read(lines_, *this); }

    /** False for a name that is no parameter's, and for a text that is not of its type. */
    bool Set([[maybe_unused]] std::string_view name_, [[maybe_unused]] std::string_view text_) {
        bool taken_ = false;
        taken_ |= name_ == "Guard.speed" && sheaf::ParameterFile::TakeNumber(text_, this->guard.speed, (-1.7976931348623157e308), 1.7976931348623157e308, false);
        return taken_;
    }
};

/** Has one of everything that the compiler writes. */
class GuardCalls {
public:
    virtual ~GuardCalls() = default;
    virtual bool IsBrave() = 0;
    virtual void Walk(const sheaf::Value& argument1) = 0;
};

/** Has no class. */
class BellCalls {
public:
    virtual ~BellCalls() = default;
    virtual void Ring(const sheaf::Value& argument1) = 0;
    virtual bool Volume() = 0;
};

/** The members that charts read of the game's objects. */
class MembersCalls {
public:
    virtual ~MembersCalls() = default;
    virtual sheaf::Value DistanceOf(const sheaf::Value& argument1) = 0;
};

/** What the charts call. Each must be given, unless the mask switches its instance off. */
struct Modules {
    GuardCalls* guard = nullptr;
    BellCalls* bell = nullptr;
    MembersCalls* members = nullptr;
    /** If it is given, it keeps each event that a chart sends and none hears. */
    sheaf::Listeners* Outbox = nullptr;
};

}  // namespace keep_ai
