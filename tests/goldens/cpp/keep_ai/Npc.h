// Written by Sheaf from the project keep. Exporting again replaces it.
#pragma once

#include "keep_ai/Modules.h"
#include "sheaf/Engine.h"

namespace keep_ai {

/** What all NPCs share. Each array ends with a spare entry, since none may be empty. */
struct Tables {
    using Event = ::keep_ai::Event;
    using State = ::keep_ai::State;
    using Slot = std::uint8_t;
    using MaskNumber = std::uint8_t;

    static constexpr const char* PROJECT = "keep";
    static constexpr std::uint32_t FINGERPRINT = 1760468451u;
    /** What a trace carries. In a population it is that of the member as a project of its own. */
    static constexpr std::uint32_t MASK_FINGERPRINTS[] = {
        1760468451, 1760468451,
    };
    static constexpr int MAX_DELIVERIES = 255;
    static constexpr int INSTANCE_COUNT = 2;
    static constexpr int EVENT_COUNT = 10;
    static constexpr int STATE_COUNT = 10;
    static constexpr int SLOT_COUNT = 5;
    static constexpr std::size_t LIVE_SLOTS = 4;
    static constexpr int VARIABLE_COUNT = 2;
    /** Less than 0 where no chart needs one. */
    static constexpr int SEED_VARIABLE = -1;
    static constexpr int CLOCK_VARIABLE = -1;
    static constexpr bool HAS_TIMERS = true;
    static constexpr bool HEARS_STRANGERS = false;
    static constexpr int ACTIVITY_COUNT = 0;

    static constexpr const char* INSTANCE_NAMES[] = {
        "Guard", "Bell", "",
    };
    static constexpr const char* EVENT_NAMES[] = {
        "", "", "alarm", "done.state.legs", "recovered", "seen", "shot", "spent", "stunned", "turn",
    };
    static constexpr std::uint8_t EVENTS_BY_NAME[] = {
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
    };
    static constexpr const char* STATE_IDS[] = {
        "awake", "legs", "patrol", "chase", "spent", "arms", "ready", "shooting", "dazed", "quiet", "",
    };
    static constexpr const char* MASK_NAMES[] = {
        "", "silent",
    };
    /** For each state: its instance, its slot, and the first and the last number at which it is active. */
    static constexpr std::uint8_t STATES[] = {
        0, 0, 1, 1, 0, 1, 1, 4, 0, 1, 2, 2, 0, 1, 3, 3, 0, 1, 4, 4, 0, 2, 1, 3, 0, 2, 2, 2, 0, 2, 3, 3, 0, 0, 2, 2, 1,
        3, 1, 1, 0, 0, 0, 0,
    };
    /** In a population, the next state that goes by the same constant, or 0. */
    static constexpr bool HAS_ALIKE_STATES = false;
    static constexpr std::array<std::uint16_t, 1> NEXT_ALIKE{
        0,
    };
    /** For each slot: one more than its parallel state's slot, that state's number, how many numbers it rests on, and those. */
    static constexpr std::uint8_t LAYOUT[] = {
        0, 0, 2, 1, 2, 1, 1, 3, 2, 3, 4, 1, 1, 2, 2, 3, 0, 0, 1, 1, 0, 0, 3, 2, 3, 4, 0,
    };
    /** For each activity: its ticket's variable, its slot, and the events of its success and its failure. */
    static constexpr int ACTIVITIES[] = {
        0, 0, 0, 0,
    };
    /** What a save names. For each: its kind, its place, and for a state the first and the last of its numbers. */
    static constexpr std::uint8_t PARTS[] = {
        0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 4, 1, 1, 2, 2, 1, 1, 3, 3, 1, 1, 4, 4, 1, 2, 1, 3, 1, 2, 2, 2, 1, 2, 3, 3, 1,
        0, 2, 2, 2, 4, 2, 2, 2, 4, 3, 3, 2, 4, 4, 4, 3, 1, 2, 2, 3, 1, 4, 4, 4, 0, 0, 0, 4, 1, 0, 0, 6, 9, 0, 0, 0, 1,
        0, 0, 1, 3, 1, 1, 0, 0, 0, 0,
    };
    static constexpr const char* PART_KEYS[] = {
        "Guard", "awake", "legs", "patrol", "chase", "spent", "arms", "ready", "shooting", "dazed", "last > patrol",
        "last > chase", "last > spent", "patrol sets turn", "spent ends with ", "arrows", "foe", "turn", "Bell",
        "quiet", "",
    };
    static constexpr const char* PART_NAMES[] = {
        "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "last", "patrol", "last",
        "chase", "last", "spent", "", "", "", "", "variable", "arrows", "variable", "foe", "", "", "", "", "", "", "",
    };
    /** The project's first name. */
    static constexpr const char* SAVED_AS = "keep";
    static constexpr int PART_COUNT = 20;
    static constexpr std::uint32_t PARTS_DIGEST = 335838191u;

    /** What the numbers in a record stand for. Only a build that records has it in its program. */
    static constexpr const char* LEGEND[] = {
        "{\"project\":\"keep\",\"language\":\"cpp\",\"is_crowd\":false,\"instances\":[[\"Guard\",3956929730],[\"Bell\",3753762455]],\"masks\":[{\"name\":\"\",\"off\":[]},{\"name\":\"silent\",\"off\":[1]}],\"events\":[\"\",\"\",\"alarm\",\"done.state.legs\",\"recovered\",\"seen\",\"shot\",\"spent\",\"stunned\",\"turn\"],\"questions\":[[0,\"walk()\"],[0,\"isBrave()\"],[1,\"volume()\"],[1,\"ring(\\\"dong\\\")\"]],\"parameters\":[[0,\"speed\"]],\"slots\":[{\"instance\":0,\"states\":[\"awake\",\"dazed\"]},{\"instance\":0,\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]},{\"instance\":0,\"states\":[\"arms\",\"ready\",\"shooting\"]},{\"instance\":1,\"states\":[\"quiet\"]},{\"instance\":0,\"history\":\"last\",\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]}],\"variables\":[{\"held\":[0,\"variable\",\"arrows\"]},{\"held\":[0,\"variable\",\"foe\"]}]}",
    };
    static constexpr int LEGEND_PIECES = 1;
    static constexpr std::uint32_t LEGEND_KEY = 3159262775u;

    static constexpr bool IsOff([[maybe_unused]] int mask, [[maybe_unused]] int instance) {
        if (mask == static_cast<int>(Mask::Silent)) {
            return instance == 1;
        }
        return false;
    }
};

/** One NPC's charts. */
class Npc : public sheaf::Engine<Npc, Tables> {
public:
    /** The modules and the parameters must outlive it. */
    explicit Npc(const Modules* callees, const Parameters* values = &DEFAULTS, Mask chosen = Mask::AllOn)
        : Engine(static_cast<int>(chosen)), modules(callees), parameters(values) {}

    static inline const Parameters DEFAULTS{};

    /** What the charts read: those that were given, or a copy if the mask or the inspector has set any. */
    const Parameters& GetParameters() const { return *parameters; }

    /** They must outlive it. */
    void UseParameters(const Parameters* values) { parameters = values; }

private:
    friend Engine;
    using Value = sheaf::Value;

    [[maybe_unused]] const Modules* modules;
    [[maybe_unused]] const Parameters* parameters;

    static constexpr int Hearing[] = {
        0, 264, 16, 0, 264, 808, -1, 264, 0, 264, 296, 328, 0, 132, 0,
    };

    int HeardNow() const {
        return (((0 | Hearing[0 + active[0]]) | Hearing[3 + active[1]]) | Hearing[8 + active[2]]) | Hearing[12 + active[3]];
    }

    bool NeedsTick() const {
        return active[1] == 3 /* chase */;
    }

    void StartCharts() {
        if (IsOn(0)) {
            Guard_Start();
            Guard_Settle();
        }
        if (IsOn(1)) {
            Bell_Start();
        }
    }

    void Deliver([[maybe_unused]] int delivered) {
        switch (delivered) {
            case int(Event::Alarm):
            case int(Event::Spent):
                Bell_AndOthersOnAlarm();
                break;
            case int(Event::DoneStateLegs):
                Guard_OnDoneStateLegs();
                Guard_Settle();
                break;
            case int(Event::Recovered):
                Guard_OnRecovered();
                Guard_Settle();
                break;
            case int(Event::Seen):
                Guard_OnSeen();
                Guard_Settle();
                break;
            case int(Event::Shot):
                Guard_OnShot();
                Guard_Settle();
                break;
            case int(Event::Stunned):
                Guard_OnStunned();
                Guard_Settle();
                break;
            case int(Event::Turn):
                Guard_OnTurn();
                Guard_Settle();
                break;
            default:
                Poll(0, 2);
                break;
        }
    }

    void DeliverTimer([[maybe_unused]] int instance) {
        switch (instance) {
            case 0:
                switch (CurrentEvent()) {
                    case int(Event::Turn):
                        Guard_OnTurn();
                        break;
                    default:
                        break;
                }
                Guard_Settle();
                break;
            default:
                break;
        }
    }

    /** Those of these instances that rest on a guard try it again. */
    void Poll([[maybe_unused]] int first, [[maybe_unused]] int end) {
        if (first <= 0 && 0 < end) {
            Guard_Settle();
            if (HasStopped()) {
                return;
            }
        }
    }

    void ResumeCharts([[maybe_unused]] bool isPatched) {
        if (IsOn(0)) {
            if (!WasSaved(0)) {
                Guard_Start();
                Guard_Settle();
            } else if (isPatched) {
                Guard_Tidy();
                Guard_Mend();
                Guard_Settle();
            }
        }
        if (IsOn(1)) {
            if (!WasSaved(18)) {
                Bell_Start();
            } else if (isPatched) {
                Bell_Mend();
            }
        }
    }

    void StopCharts() {
        Bell_Stop();
        Guard_Stop();
    }

    bool FitsVariable([[maybe_unused]] int variable, [[maybe_unused]] const Value& value) {
        return true;
    }

    void NoteParameters([[maybe_unused]] bool isForTape) {
        NoteParameter(isForTape, 0, "speed", parameters->guard.speed);
    }

    /** Guard.scxml, line 20 */
    bool Guard_Eventless() {
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[1]) {
                    case 3 /* chase */:
                        if (AreEqual(JEXL, variables[0 /* arrows */], Of(0.0))) {
                            active[1] = 4 /* spent */;
                            Raise(int(Event::DoneStateLegs), Null);
                            return true;
                        }
                        break;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
        return false;
    }

    /** Guard.scxml, line 41 */
    void Guard_OnDoneStateLegs() {
        switch (active[0]) {
            case 1 /* awake */:
                BroadcastThroughGame(int(Event::Spent), Null);
                return;
            default:
                break;
        }
    }

    /** Guard.scxml, line 37 */
    void Guard_OnShot() {
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[2]) {
                    case 3 /* shooting */:
                        active[2] = 2 /* ready */;
                        return;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
    }

    /** Guard.scxml */
    void Guard_Settle() {
        for (int round = 0; MayGoOn(round); round++) {
            if (Guard_Eventless()) {
                RecordMove();
                continue;
            }
            if (!NextRaised()) {
                break;
            }
            switch (CurrentEvent()) {
                case int(Event::DoneStateLegs):
                    Guard_OnDoneStateLegs();
                    break;
                case int(Event::Shot):
                    Guard_OnShot();
                    break;
                default:
                    break;
            }
        }
        EndTurn();
    }

    /** Guard.scxml, line 10 */
    void Guard_OnEntryPatrol() {
        [[maybe_unused]] double v1 = Delay(Of(1500.0));
        if (Failed(0)) {
            return;
        }
        SetTimer(0, int(Event::Turn), Null, v1, Of("turn"));
    }

    /** Guard.scxml, line 7 */
    void Guard_StartAwake() {
        active[1] = 2 /* patrol */;
        Guard_OnEntryPatrol();
        active[2] = 2 /* ready */;
    }

    /** Guard.scxml */
    void Guard_Start() {
        variables[0 /* arrows */] = Of(3.0);
        variables[1 /* foe */] = Null;
        active[0] = 1 /* awake */;
        Guard_StartAwake();
    }

    /** Guard.scxml */
    void Guard_Tidy() {
        if (!WasSaved(15)) {
            variables[0 /* arrows */] = Of(3.0);
        }
        if (!WasSaved(16)) {
            variables[1 /* foe */] = Null;
        }
    }

    /** Guard.scxml */
    void Guard_CatchUpInPatrol() {
        [[maybe_unused]] double v1 = Delay(Of(1500.0));
        if (Failed(0)) {
            return;
        }
        SetTimer(0, int(Event::Turn), Null, v1, Of("turn"));
    }

    /** Guard.scxml */
    void Guard_Mend() {
        if (active[1] == 2 /* patrol */ && !WasSaved(13) && !HasTimer(0, int(Event::Turn))) {
            Guard_CatchUpInPatrol();
        }
        if (active[1] == 4 /* spent */ && !WasSaved(14) && !false) {
            Raise(int(Event::DoneStateLegs), Null);
        }
        if (active[0] == 0) {
            active[0] = 1 /* awake */;
            Guard_StartAwake();
        }
        if (active[0] == 1 /* awake */ && active[1] == 0) {
            active[1] = 2 /* patrol */;
            Guard_OnEntryPatrol();
        }
        if (active[1] == 1 /* legs */) {
            active[1] = 2 /* patrol */;
            Guard_OnEntryPatrol();
        }
        if (active[0] == 1 /* awake */ && active[2] == 0) {
            active[2] = 2 /* ready */;
        }
        if (active[2] == 1 /* arms */) {
            active[2] = 2 /* ready */;
        }
    }

    /** Guard.scxml, line 24 */
    void Guard_ExitInsideArms() {
        switch (active[2]) {
            case 2 /* ready */:
            case 3 /* shooting */:
                active[2] = 1;
                break;
            default:
                break;
        }
    }

    /** Guard.scxml, line 8 */
    void Guard_ExitInsideLegs() {
        switch (active[1]) {
            case 2 /* patrol */:
                Cancel(0, Of("turn"));
                active[1] = 1;
                break;
            case 3 /* chase */:
            case 4 /* spent */:
                active[1] = 1;
                break;
            default:
                break;
        }
    }

    /** Guard.scxml, line 7 */
    void Guard_ExitInsideAwake() {
        Guard_ExitInsideArms();
        active[2] = 0;
        Guard_ExitInsideLegs();
        active[1] = 0;
    }

    /** Guard.scxml, line 2 */
    void Guard_ExitInsideState0() {
        switch (active[0]) {
            case 1 /* awake */:
                Guard_ExitInsideAwake();
                active[0] = 0;
                break;
            case 2 /* dazed */:
                active[0] = 0;
                break;
            default:
                break;
        }
    }

    /** Guard.scxml */
    void Guard_Stop() {
        Guard_ExitInsideState0();
    }

    /** Guard.scxml, line 9 */
    void Guard_ResumeLast() {
        if (active[4] == 0) {
            active[1] = 2 /* patrol */;
            Guard_OnEntryPatrol();
        } else {
            if (active[4] == 2 /* patrol */) {
                active[1] = 2 /* patrol */;
                Guard_OnEntryPatrol();
            }
            if (active[4] == 3 /* chase */) {
                active[1] = 3 /* chase */;
                Broadcast(int(Event::Alarm), variables[1 /* foe */]);
            }
            if (active[4] == 4 /* spent */) {
                active[1] = 4 /* spent */;
                Raise(int(Event::DoneStateLegs), Null);
            }
        }
    }

    /** Guard.scxml, line 44 */
    void Guard_DazedToLast() {
        if (active[1] >= 1 && active[1] <= 4 /* legs */) {
            active[4] = active[1];
        }
        active[0] = 1 /* awake */;
        active[1] = 1 /* legs */;
        Guard_ResumeLast();
        active[2] = 2 /* ready */;
    }

    /** Guard.scxml, line 44 */
    void Guard_OnRecovered() {
        switch (active[0]) {
            case 2 /* dazed */:
                Guard_DazedToLast();
                return;
            default:
                break;
        }
    }

    /** Guard.scxml */
    Value Guard_ReadDistance(const Value& owner) {
        if (IsObject(owner)) {
            return Read(0, "distance", modules->members->DistanceOf(owner));
        }
        return Member(JEXL, owner, "distance");
    }

    /** Guard.scxml, line 14 */
    bool Guard_AskIsBrave() {
        bool answer = modules->guard->IsBrave();
        if (IsTraced()) {
            NoteAnswer(0, "isBrave()", Of(answer));
        }
        if (IsRecorded()) {
            RecordAnswer(1, Of(answer));
        }
        return answer;
    }

    /** Guard.scxml */
    bool Guard_GuardInPatrol() {
        [[maybe_unused]] double v1 = Order(JEXL, Guard_ReadDistance(Payload()), Of(10.0));
        if (Failed(0)) {
            return false;
        }
        return v1 < 0 && Guard_AskIsBrave();
    }

    /** Guard.scxml */
    bool Guard_Condition() {
        [[maybe_unused]] double v1 = Order(JEXL, variables[0 /* arrows */], Of(1.0));
        if (Failed(0)) {
            return false;
        }
        return v1 > 0;
    }

    /** Guard.scxml, line 28 */
    void Guard_OnEntryShooting() {
        if (Guard_Condition()) {
            [[maybe_unused]] double v1 = Number(JEXL, variables[0 /* arrows */]);
            if (Failed(0)) {
                return;
            }
            variables[0 /* arrows */] = Of(v1 - 1.0);
            Raise(int(Event::Shot), Null);
        } else {
            [[maybe_unused]] bool v2 = Guard_AskIsBrave();
            [[maybe_unused]] Value v3 = Null;
            if (v2) {
                v3 = Of(0.0);
            }
            if (!v2) {
                v3 = variables[0 /* arrows */];
            }
            variables[0 /* arrows */] = v3;
        }
    }

    /** Guard.scxml, line 14 */
    void Guard_OnSeen() {
        BeginSelection();
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[1]) {
                    case 2 /* patrol */:
                        if (Guard_GuardInPatrol()) {
                            Enable(2, 4, 5, 2, 7);
                        }
                        break;
                    default:
                        break;
                }
                switch (active[2]) {
                    case 2 /* ready */:
                        if (active[1] == 3 /* chase */) {
                            Enable(4, 8, 9, 7, 10);
                        }
                        break;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
        [[maybe_unused]] int count = EndSelection();
        for (int i = count - 1; i >= 0; i--) {
            switch (Selected(i)) {
                case 2:
                    Cancel(0, Of("turn"));
                    active[1] = 1;
                    break;
                case 4:
                    active[2] = 1;
                    break;
                default:
                    break;
            }
        }
        for (int i = 0; i < count; i++) {
            switch (Selected(i)) {
                case 2:
                    variables[1 /* foe */] = Payload();
                    break;
                default:
                    break;
            }
        }
        for (int i = 0; i < count; i++) {
            switch (Selected(i)) {
                case 2:
                    active[1] = 3 /* chase */;
                    Broadcast(int(Event::Alarm), variables[1 /* foe */]);
                    break;
                case 4:
                    active[2] = 3 /* shooting */;
                    Guard_OnEntryShooting();
                    break;
                default:
                    break;
            }
        }
    }

    /** Guard.scxml, line 40 */
    void Guard_AwakeToDazed() {
        if (active[1] >= 1 && active[1] <= 4 /* legs */) {
            active[4] = active[1];
        }
        Guard_ExitInsideAwake();
        active[0] = 2 /* dazed */;
    }

    /** Guard.scxml, line 40 */
    void Guard_OnStunned() {
        switch (active[0]) {
            case 1 /* awake */:
                Guard_AwakeToDazed();
                return;
            default:
                break;
        }
    }

    /** Guard.scxml, line 13 */
    void Guard_AskWalk(const Value& argument1) {
        modules->guard->Walk(argument1);
        if (IsTraced()) {
            NoteArgument(argument1);
            NoteAnswer(0, "walk()", Null);
        }
        if (IsRecorded()) {
            RecordCall(0);
        }
    }

    /** Guard.scxml, line 13 */
    void Guard_PatrolToPatrol() {
        Cancel(0, Of("turn"));
        active[1] = 1;
        Guard_AskWalk(Of(parameters->guard.speed * 2.0));
        active[1] = 2 /* patrol */;
        Guard_OnEntryPatrol();
    }

    /** Guard.scxml, line 13 */
    void Guard_OnTurn() {
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[1]) {
                    case 2 /* patrol */:
                        Guard_PatrolToPatrol();
                        return;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
    }

    /** Bell.scxml */
    void Bell_Start() {
        active[3] = 1 /* quiet */;
    }

    /** Bell.scxml */
    void Bell_Mend() {
        if (active[3] == 0) {
            active[3] = 1 /* quiet */;
        }
    }

    /** Bell.scxml, line 2 */
    void Bell_ExitInsideState0() {
        switch (active[3]) {
            case 1 /* quiet */:
                active[3] = 0;
                break;
            default:
                break;
        }
    }

    /** Bell.scxml */
    void Bell_Stop() {
        Bell_ExitInsideState0();
    }

    /** Bell.scxml, line 4 */
    void Bell_AskRing(const Value& argument1) {
        modules->bell->Ring(argument1);
        if (IsTraced()) {
            NoteArgument(argument1);
            NoteAnswer(1, "ring(\"dong\")", Null);
        }
        if (IsRecorded()) {
            RecordCall(3);
        }
    }

    /** Bell.scxml, line 4 */
    bool Bell_AskVolume() {
        bool answer = modules->bell->Volume();
        if (IsTraced()) {
            NoteAnswer(1, "volume()", Of(answer));
        }
        if (IsRecorded()) {
            RecordAnswer(2, Of(answer));
        }
        return answer;
    }

    /** Bell.scxml, line 4 */
    void Bell_OnAlarm() {
        switch (active[3]) {
            case 1 /* quiet */:
                if (Bell_AskVolume() || AreEqual(ECMA, EventName(), Of("spent"))) {
                    Bell_AskRing(Of("dong"));
                    return;
                }
                break;
            default:
                break;
        }
    }

    /** Bell.scxml */
    void Bell_AndOthersOnAlarm() {
        Poll(0, 1);
        if (HasStopped()) {
            return;
        }
        Bell_OnAlarm();
    }
};

}  // namespace keep_ai
