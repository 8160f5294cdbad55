#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sheaf/Bytes.h"
#include "sheaf/Log.h"
#include "sheaf/Operators.h"
#include "sheaf/Saving.h"
#include "sheaf/Storage.h"
#include "sheaf/Trace.h"
#include "sheaf/Value.h"

namespace sheaf {

// Not inside the class, where they would hide a game's own types from a subclass of its NPC.
namespace engine_parts {

inline constexpr const Value& Null = Operators::Null;

struct Numbering {
    Objects* objects = nullptr;

    bool IsGiven() const { return objects != nullptr; }
    std::int64_t IdOf(const Value& held) const { return objects->IdOf(held); }
    Value WithId(std::int64_t id) const { return objects->WithId(id); }
};

struct Envelope {
    int eventId{};
    Value payload{};
    /** A name that no chart spells out, or null. The event is then the nearest that hears it. Or else a label. */
    Value name{};

    void Fill(int newEvent, const Value& newPayload, const Value& newName) {
        eventId = newEvent;
        payload = newPayload;
        name = newName;
    }
};

struct Queue {
    Pool<Envelope> items{};
    int next{};

    bool PopInto(Envelope& wanted) {
        if (next == items.Size()) {
            return false;
        }
        auto& first = items.At(next);
        wanted.Fill(first.eventId, first.payload, first.name);
        first.payload = Null;
        next += 1;
        if (next == items.Size()) {
            Clear();
        }
        return true;
    }

    void Clear() {
        items.Clear();
        next = 0;
    }
};

struct Timer {
    /** In microseconds. */
    std::int64_t left{};
    int instance{};
    Envelope message{};
    Value id{};
};

/** A transition, with the states inside its source and those that it exits, as ranges. */
struct Selection {
    int transition{};
    int source{};
    int sourceEnd{};
    int domain{};
    int domainEnd{};

    bool ExitsAnyOf(int first, int end) {
        return first < domainEnd && domain < end;
    }
};

/** What a step needs while it lasts. NPCs borrow it from their thread, so that none has queues of its own. */
struct Scratch {
    Queue ai{};
    Queue game{};
    Queue raised{};
    Queue letters{};
    Envelope delivered{};
    /** The raised event that is being handled. */
    Envelope current{};
    bool isOnRaised{};
    int laps{};
    Value computedName{};
    /** After a restore: for each part, the digit 1 if the save had it. */
    Value savedParts{};
    Pool<Selection> selected{};
    Ints tried{};

    void Clear() {
        ai.Clear();
        game.Clear();
        raised.Clear();
        letters.Clear();
        delivered.payload = Null;
        current.payload = Null;
        isOnRaised = false;
    }
};

struct Held {
    Value value{};
};

/** Numbers of any width, packed with the lowest bit first. */
struct Bits {
    Ints bytes{};
    /** Sentences for the game, each ended by a line feed, in UTF-8. */
    Ints remarks{};
    int count{};
    bool isSound = true;

    void Put(std::int64_t number, int width) {
        int done = 0;
        while (done < width) {
            int used = count % 8;
            int piece = width - done < 8 - used ? width - done : 8 - used;
            int part = static_cast<int>(((number >> done) & ((1 << piece) - 1)));
            if (used == 0) {
                bytes.Add(part);
            } else {
                bytes.Set(count / 8, bytes.At(count / 8) | (part << used));
            }
            count += piece;
            done += piece;
        }
    }

    std::int64_t Take(int width) {
        std::int64_t number = 0;
        int done = 0;
        while (done < width && Require(count / 8 < bytes.Size())) {
            int used = count % 8;
            int piece = width - done < 8 - used ? width - done : 8 - used;
            std::int64_t part = (bytes.At(count / 8) >> used) & ((1 << piece) - 1);
            number = number | (part << done);
            count += piece;
            done += piece;
        }
        return number;
    }

    /** Returns whether all has been as it should so far. */
    bool Require(bool condition) {
        isSound = isSound && condition;
        return isSound;
    }

    bool IsAtEnd() {
        return (count + 7) / 8 == bytes.Size();
    }
};

/** An NPC's recent past: all that the game has told and answered it. Each page begins with a snapshot. */
struct Tape {
    Bytes page{};
    /** The size at which the page is turned. */
    int fullAt{};
    /** The microseconds in which nothing has happened. They are written only when something does. */
    std::int64_t idle{};
    std::int64_t lastIdle{};
    /** The microseconds since the record began. */
    std::int64_t age{};
    /** The tick in hand has changed something. */
    bool hasMoved{};
    /** What is written now counts for nothing, until the next snapshot. */
    bool isBroken = true;
    int id{};
    Bytes earlier{};
    /** How many bytes came before this page, and how many Sheaf has. Less than 0 if it has none. */
    std::int64_t before{};
    std::int64_t sent = -1;
    /** The age at which the next check is due, and the page's size after the last. */
    std::int64_t checkAt{};
    int checkedSize{};
    /** What the last check found. A value stands here as a digest. */
    Ints knownSlots{};
    Ints knownVariables{};
    Ints knownParameters{};
    int nextParameter{};
    /** The objects that have been named, and where the last name was written. */
    Ints objects{};
    int namedAt{};
    /** Of the objects in the value that is being written. Their places do not tell them apart, being used again. */
    std::int64_t objectsDigest{};

    void PutEntry(int sort, int number) {
        page.AddCount(8 * number + sort);
    }

    void PutIdleTime() {
        if (idle > 0 && idle == lastIdle) {
            PutEntry(4 /* Entry */, 7 /* IdleAgain */);
        } else if (idle > 0) {
            PutEntry(4 /* Entry */, 6 /* Idle */);
            page.AddCount(idle);
            lastIdle = idle;
        }
        idle = 0;
    }

    void Turn() {
        before += page.Size();
        earlier.Swap(page);
        page.Cut(0);
    }

    void ForgetAll() {
        knownSlots.Clear();
        knownVariables.Clear();
        knownParameters.Clear();
        objects.Clear();
        lastIdle = 0;
    }

    /** Takes back what has been written since the page had this size. */
    void Rewind(int mark) {
        page.Cut(mark);
        if (namedAt > mark) {
            objects.Clear();
            namedAt = 0;
        }
    }

    /** Takes it back only if it is what was written for the item the last time. */
    void RewindIfKnown(int mark, Ints& known, int item) {
        std::int64_t digest = objectsDigest + 1;
        for (int index = mark; index < page.Size(); index++) {
            digest = (digest * 16777619 + page.At(index)) % 2147483629;
        }
        while (known.Size() <= item) {
            known.Add(-1);
        }
        if (known.At(item) == static_cast<int>(digest)) {
            Rewind(mark);
        }
        known.Set(item, static_cast<int>(digest));
    }

    /** The frames with what Sheaf does not have yet. */
    void PutNews(Bytes& frames) {
        PutUnsent(frames, earlier, before - earlier.Size());
        PutUnsent(frames, page, before);
    }

    void PutUnsent(Bytes& frames, Bytes& source, std::int64_t first) {
        if (source.Size() == 0 || sent >= first + source.Size()) {
            return;
        }
        if (sent > first) {
            frames.AddFrame(6 /* MoreOfPage */, id, source, static_cast<int>((sent - first)));
        } else {
            frames.AddFrame(sent == first ? 4 /* Page */ : 5 /* PageAfterGap */, id, source, 0);
        }
        sent = first + source.Size();
    }
};

/** What a save holds, in the numbers that the NPC has now. */
struct Restored {
    Ints numbers{};
    Pool<Held> values{};
    Pool<Timer> pending{};
    /** For each part, the digit 1 if the save has it, and else 0. */
    Ints found{};
};

/** What an event touches of it lies in one line of the cache. */
struct alignas(64) Recording {
    Trace* trace = nullptr;
    Tape tape;
};

/** A trace, or with the lowest bit set a recording. So no NPC is larger for the chance of being recorded. */
class Outlet {
public:
    bool IsRecorded() const { return SHEAF_LIVE && (address_ & 1) != 0; }
    Recording& GetRecording() const { return *reinterpret_cast<Recording*>(address_ - 1); }
    Trace* GetTrace() const { return IsRecorded() ? GetRecording().trace : reinterpret_cast<Trace*>(address_); }

    void SetTrace(Trace* trace) {
        if (IsRecorded()) {
            GetRecording().trace = trace;
        } else {
            address_ = reinterpret_cast<std::uintptr_t>(trace);
        }
    }

    void SetRecording(Recording* recording) {
        recording->trace = GetTrace();
        address_ = reinterpret_cast<std::uintptr_t>(recording) + 1;
    }

private:
    std::uintptr_t address_ = 0;
};

inline int IdentityOf(const Value& object) { return static_cast<int>(object.objectHash() & 0x7fffffff); }

/** By identity. An object is never asked for its name, since it may have been destroyed. */
inline std::map<int, std::string>& ObjectNames() {
    static auto& names = *new std::map<int, std::string>;
    return names;
}

template <typename Assembly>
class SubjectOf;

/** The event in hand. It lies on the stack, so that an NPC at rest holds only its states. */
struct Frame {
    const Value* payload = &Null;
    const Value* name = &Null;
    /** Borrowed when it is first needed. */
    Scratch* scratch = nullptr;
    int event = 0;
};

/** The queues, timers and saving of an NPC. `Charts` is the generated class, and `Tables` says what it holds. */
template <typename Charts, typename Tables>
class Engine : protected Operators {
    /** Stops the NPC if an exception from a module leaves a step unfinished. */
    struct Guard {
        Engine& engine;

        ~Guard() {
            if (engine.frame_) {
                delete engine.frame_->scratch;
                engine.frame_ = nullptr;
                engine.mode = ModeStopped;
            }
        }
    };

public:
    /** Enters the initial states. This, sending and ticking return false once the NPC has stopped. */
    bool Start() {
        if (mode == ModeNew) {
            Note("start");
            RecordStart();
            Step(CauseStart, 0, Null, Null);
            RecordResumption();
        }
        return !HasStopped();
    }

    /** After a stop, a runaway or an exception from a module, the NPC stays so until it is restored or restarted. */
    bool HasStopped() const {
        return mode == ModeStopped;
    }

    bool IsSettled() const {
        return mode == ModeReady || mode == ModeWatched;
    }

    /** Whether a state is active, by its number. Of a population's states that share a constant, only the first is. */
    bool Shows(int state) const {
        return IsActiveAt(state) && !IsLaterAlike(state);
    }

    /** Lets time pass: timers that come due fire, and then waiting guards are tried again. */
    bool Tick(double seconds) {
        if (mode != ModeReady || NeedsTick()) {
            return mode == ModeWatched ? PassWatchedTime(seconds) : PassTime(seconds);
        }
        if (isTimerSet) {
            std::int64_t passed = MicrosecondsIn(seconds);
            if (untilFirstTimer <= passed) {
                return PassTime(seconds);
            }
            untilFirstTimer -= passed;
        }
        return true;
    }

    /** Ends the run of an activity that has this ticket. It does nothing for one that has ended or been cancelled. */
    bool Finish(double ticket, bool hasSucceeded) {
        for (int activity = 0; activity < Tables::ACTIVITY_COUNT; activity++) {
            int variable = Tables::ACTIVITIES[4 * activity];
            if (IsWholeWithin(VariableAt(variable), ticket, ticket) && IsRunning(activity)) {
                SetNumber(variable + 1, hasSucceeded ? 1.0 : 0.0);
                ReportEnd(activity);
            }
        }
        return !HasStopped();
    }

    /** Whether the run of an activity that has this ticket is still going on. */
    bool Awaits(double ticket) {
        for (int activity = 0; activity < Tables::ACTIVITY_COUNT; activity++) {
            if (IsWholeWithin(VariableAt(Tables::ACTIVITIES[4 * activity]), ticket, ticket) && IsRunning(activity)) {
                return true;
            }
        }
        return false;
    }

    /** Starts the NPC's random numbers afresh. NPCs with one seed draw the same numbers, and the first seed is 0. */
    void SetSeed(int seed) {
        if (Tables::SEED_VARIABLE >= 0 && !IsStepping()) {
            if (IsRecorded() && IsSettled()) {
                TurnFullPage();
            }
            SetNumber(Tables::SEED_VARIABLE, seed < 0 ? seed + TwoToThe32 : seed + 0.0);
            NoteSeed();
            RecordSetting(11 /* Seed */, VariableAt(Tables::SEED_VARIABLE));
        }
    }

    /** Leaves every state, with its exit actions, and drops the timers. Nobody hears what those actions send. */
    bool Stop() {
        if (!IsSettled()) {
            return false;
        }
        Note("restore");
        RecordStop();
        Step(CauseStop, 0, Null, Null);
        return true;
    }

    /** Stops it, and starts it as if it were new. Its random numbers go on. False during a call from a chart. */
    bool Restart() {
        if (IsStepping()) {
            return false;
        }
        Stop();
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            SetSlot(index, 0);
        }
        for (int index = 0; index < Tables::VARIABLE_COUNT; index++) {
            if (index != Tables::SEED_VARIABLE && !IsTicket(index)) {
                SetVariable(index, Null);
            }
        }
        DropAllTimers();
        mode = ModeNew;
        return Start();
    }

    /** Delivers the event and all that follows from it. During a call from a chart, it only queues the event. */
    bool Send(typename Tables::Event event) { return SendNumber(static_cast<int>(event), Null); }

    /** The payload is copied, since a call from a chart may change the original. */
    bool Send(typename Tables::Event event, Value payload) { return SendNumber(static_cast<int>(event), payload); }

    /** The same, by name. A chart that hears `door` hears `door.open` too. */
    bool Send(std::string_view name, const Value& payload = Null) { return ReceiveByName(name, payload); }

    /** A state is active while one inside it is. */
    bool IsActive(typename Tables::State state) const { return IsActiveAt(static_cast<int>(state)); }

    bool IsOn(int instance) const { return !Tables::IsOff(mask, instance); }

    /** It may be given between any two frames, and a replay begins there. Null ends the tracing. */
    void SetTrace(Trace* trace) {
        outlet_.SetTrace(trace);
        TraceHasChanged();
    }

    /** Call it after changing the parameters, so that a trace and Sheaf know from when the new values count. */
    void ParametersHaveChanged() { NoteNewParameters(); }

    /** Bytes that can be restored after a patch too. None if it cannot be saved, and the report then says why. */
    std::vector<std::uint8_t> Save(Objects* objects = nullptr, std::vector<std::string>* report = nullptr) const {
        Bits bits;
        Numbering numbering{objects};
        return Reported(SaveNamed(bits, numbering), bits, report) ? BytesOf(bits) : std::vector<std::uint8_t>();
    }

    /** Few bytes, for rolling back. Only the same charts can restore them. */
    std::vector<std::uint8_t> SaveCompact(Objects* objects = nullptr, std::vector<std::string>* report = nullptr) const {
        Bits bits;
        Numbering numbering{objects};
        return Reported(SaveCompactTo(bits, numbering), bits, report) ? BytesOf(bits) : std::vector<std::uint8_t>();
    }

    /** Takes the place of `Start`. The report gets what a patch has changed, or why it refuses and changes nothing. */
    bool Restore(const std::vector<std::uint8_t>& saved, Objects* objects = nullptr,
                 std::vector<std::string>* report = nullptr) {
        Bits bits;
        Numbering numbering{objects};
        bits.bytes.numbers.assign(saved.begin(), saved.end());
        return Reported(RestoreAny(bits, numbering), bits, report);
    }

    /** "Brain.fleeing, Legs.running". */
    std::string ActiveStates() const {
        Ints text;
        ListActiveStates(text);
        return std::string(TextOf(TextOfUtf8(text)));
    }

protected:
    explicit Engine(int maskNumber) : mask(static_cast<typename Tables::MaskNumber>(maskNumber)) {}

#ifdef SHEAF_NO_TRACE
    static constexpr bool IsTraced() { return false; }
#else
    bool IsTraced() const { return outlet_.GetTrace() != nullptr; }
#endif

    bool IsRecorded() const { return outlet_.IsRecorded(); }

    bool IsActiveAt(int state) const {
        int number = Slot(Tables::STATES[4 * state + 1]);
        if (number >= Tables::STATES[4 * state + 2] && number <= Tables::STATES[4 * state + 3]) {
            return true;
        }
        int next = NextAlike(state);
        return next != 0 && IsActiveAt(next);
    }

    /** Whether the event is sure to change nothing. Asking spares a processor the jumps that it would guess wrongly. */
    bool Ignores(int eventId) {
        return ((HeardNow() >> (eventId & 31)) & 1) == 0 && mode == ModeReady;
    }

    /** During a call from a chart, it only queues the event. */
    SHEAF_APART bool Receive(int eventId, const Value& sentPayload, const Value& name) {
        if (IsStepping() && !HasStopped()) {
            NoteEvent("sent", eventId, sentPayload, name);
            RecordSent(eventId, sentPayload, name);
            Work().ai.items.Add().Fill(eventId, sentPayload, name);
            return true;
        }
        if (!IsSettled()) {
            return false;
        }
        NoteIdleTime();
        ForgetDestroyed();
        NoteEvent("send", eventId, sentPayload, name);
        RecordEvent(eventId, sentPayload, name);
        Step(CauseEvent, eventId, sentPayload, name);
        return !HasStopped();
    }

    bool MayGoOn(int round) {
        if (round == MaxRounds) {
            Work().raised.Clear();
            Work().letters.Clear();
            mode = ModeStopped;
        }
        return round < MaxRounds;
    }

    const Value& Payload() {
        return IsOnRaised() ? Work().current.payload : ShownPayload();
    }

    int CurrentEvent() {
        return IsOnRaised() ? Work().current.eventId : ShownEvent();
    }

    Value EventName() {
        return NameOf(CurrentEvent(), CurrentName());
    }

    void Broadcast(int eventId, const Value& sentPayload) {
        Compose(Work().ai.items.Add(), eventId, sentPayload);
    }

    void BroadcastThroughGame(int eventId, const Value& sentPayload) {
        Compose(Work().game.items.Add(), eventId, sentPayload);
    }

    void Raise(int eventId, const Value& sentPayload) {
        Compose(Work().raised.items.Add(), eventId, sentPayload);
    }

    /** The event of a computed name, which the next send takes. */
    int Named(const Value& name) {
        if (EventNamed(TextOf(name)) < 0) {
            Work().computedName = name;
        }
        return NearestEvent(TextOf(name));
    }

    /** Whether the last operation went wrong. If so, it raises the chart's error event, unless that is 0. */
    bool Failed(int errorEvent) {
        if (!TakeFailure()) {
            return false;
        }
        if (errorEvent != 0) {
            Raise(errorEvent, Null);
        }
        return true;
    }

    /** The same, for a condition that must hold. */
    bool FailedUnless(bool condition, int errorEvent) {
        if (!condition && errorEvent != 0) {
            Raise(errorEvent, Null);
        }
        return !condition;
    }

    void BeginLaps() {
        Work().laps = 0;
    }

    bool MayLap() {
        Work().laps += 1;
        return Work().laps <= 10000;
    }

    void WriteLog(int instance, std::string_view label, const Value& value) {
        LogLine(Tables::INSTANCE_NAMES[instance], label, value);
    }

    bool NextRaised() {
        if (!HasWork()) {
            return false;
        }
        auto& scratch = Work();
        if (!scratch.raised.PopInto(scratch.current)) {
            return false;
        }
        scratch.isOnRaised = true;
        RecordMove();
        return true;
    }

    void EndTurn() {
        if (HasWork()) {
            Work().isOnRaised = false;
        }
    }

    /** The NPC's age in microseconds, less a number. */
    double TimeSince(const Value& moment) {
        return NumberOf(VariableAt(Tables::CLOCK_VARIABLE)) - NumberOf(moment);
    }

    void SetTimer(int instance, int eventId, const Value& sentPayload, double microseconds, const Value& id) {
        if (timers.Size() == MaxTimers) {
            Work().computedName = Null;
            mode = ModeStopped;
            return;
        }
        CountDown();
        std::int64_t left = static_cast<std::int64_t>(microseconds);
        int place = 0;
        while (place < timers.Size() && timers.At(place).left <= left) {
            place += 1;
        }
        NoteChangeOfTimers();
        auto& timer = timers.Insert(place);
        timer.left = left;
        timer.instance = instance;
        timer.id = id;
        Compose(timer.message, eventId, sentPayload);
        WatchFirstTimer();
    }

    void Cancel(int instance, const Value& id) {
        if (KindOf(id) == KindNull) {
            return;
        }
        CountDown();
        for (int place = timers.Size() - 1; place >= 0; place--) {
            if (timers.At(place).instance == instance && AreIdentical(true, timers.At(place).id, id)) {
                RemoveTimer(place);
            }
        }
        WatchFirstTimer();
    }

    /** Gives the next send an address, or 0, and the rest of its `_event`. They go with its name, in a list. */
    int Labelled(int eventId, int number, const Value& given) {
        Value label = NewList();
        AddItem(label, Work().computedName);
        AddItem(label, OfCount(number));
        AddItem(label, given);
        Work().computedName = label;
        return eventId;
    }

    int Address() {
        return AddressIn(CurrentName());
    }

    Value Details() {
        return IsList(CurrentName()) ? ItemOf(CurrentName(), 2) : Null;
    }

    void SendLetter(int eventId, const Value& sentPayload) {
        Compose(Work().letters.items.Add(), eventId, sentPayload);
    }

    /** Whether the timer that has fired is for a sub-chart, or from one. If so, it joins the letters. */
    bool BecomesLetter() {
        if (Address() == 0) {
            return false;
        }
        Work().letters.items.Add().Fill(ShownEvent(), ShownPayload(), ShownName());
        Show(0, Null, Null);
        return true;
    }

    bool NextLetter() {
        if (!HasWork() || !Work().letters.PopInto(Work().current)) {
            return false;
        }
        Work().isOnRaised = true;
        return true;
    }

    int RaisedCount() {
        return Work().raised.items.Size();
    }

    void DropRaised(int kept) {
        while (RaisedCount() > kept) {
            Work().raised.items.RemoveAt(RaisedCount() - 1);
        }
    }

    void DropLetters(int firstAddress, int lastAddress) {
        auto& letters = Work().letters;
        for (int place = letters.items.Size() - 1; place >= letters.next; place--) {
            int number = AddressIn(letters.items.At(place).name);
            if (number >= firstAddress && number <= lastAddress) {
                letters.items.RemoveAt(place);
            }
        }
    }

    void DropTimers(int instance, int firstAddress, int lastAddress) {
        CountDown();
        for (int place = timers.Size() - 1; place >= 0; place--) {
            int number = AddressIn(timers.At(place).message.name);
            if (timers.At(place).instance == instance && number >= firstAddress && number <= lastAddress) {
                RemoveTimer(place);
            }
        }
        WatchFirstTimer();
    }

    /** The variable after the ticket's holds an outcome that the chart has not yet heard. */
    void NextTicket(int variable, double first) {
        SetNumber(variable, IsNull(VariableAt(variable)) ? first : NumberOf(VariableAt(variable)) + 1.0);
        SetVariable(variable + 1, Null);
    }

    /** SplitMix32. */
    double NextRandom() {
        RecordMove();
        double last = NumberOf(VariableAt(Tables::SEED_VARIABLE));
        std::int64_t state = LowBits(static_cast<std::int64_t>(((last >= 0 && last < TwoToThe32 ? last : 0.0) + 2654435769.0)));
        SetNumber(Tables::SEED_VARIABLE, static_cast<double>(state));
        std::int64_t mixed = LowBits((state ^ (state >> 16)) * 569420461);
        mixed = LowBits((mixed ^ (mixed >> 15)) * 1935289751);
        return static_cast<double>((mixed ^ (mixed >> 15))) / TwoToThe32;
    }

    void BeginSelection() {
        Work().selected.Clear();
        Work().tried.Clear();
    }

    int EndSelection() {
        return Work().selected.Size();
    }

    int Selected(int index) {
        return Work().selected.At(index).transition;
    }

    bool WasTried(int state) {
        auto& tried = Work().tried;
        for (int index = 0; index < tried.Size(); index++) {
            if (tried.At(index) == state) {
                return true;
            }
        }
        tried.Add(state);
        return false;
    }

    /** Of two transitions that exit the same state, the one from deeper inside wins, or else the earlier. */
    void Enable(int transition, int source, int sourceEnd, int domain, int domainEnd) {
        auto& all = Work().selected;
        for (int index = 0; index < all.Size(); index++) {
            auto& other = all.At(index);
            bool isDeeper = other.source < source && source < other.sourceEnd;
            if (other.ExitsAnyOf(domain, domainEnd) && !isDeeper) {
                return;
            }
        }
        for (int index = all.Size() - 1; index >= 0; index--) {
            if (all.At(index).ExitsAnyOf(domain, domainEnd)) {
                all.RemoveAt(index);
            }
        }
        auto& added = all.Add();
        added.transition = transition;
        added.source = source;
        added.sourceEnd = sourceEnd;
        added.domain = domain;
        added.domainEnd = domainEnd;
    }

    void NoteArgument(const Value& value) {
        Tracer().Line("argument", value);
    }

    void NoteAnswer(int instance, std::string_view question, const Value& value) {
        Tracer().Line("answer", Tables::INSTANCE_NAMES[instance], question, value);
    }

    void NoteParameter(bool isForTape, int instance, std::string_view name, const Value& value) {
        if (isForTape) {
            RecordIfChanged(OwnTape().knownParameters, OwnTape().nextParameter, value);
            OwnTape().nextParameter += 1;
        } else if (IsOn(instance)) {
            Tracer().Line("parameter", Tables::INSTANCE_NAMES[instance], name, value);
        }
    }

    /** Notes a member that the game has given of one of its objects. */
    Value Read(int instance, std::string_view name, const Value& value) {
        if (IsTraced()) {
            Tracer().Line("member", Tables::INSTANCE_NAMES[instance], name, value);
        }
        if (IsRecorded()) {
            RecordMember(instance, name, value);
        }
        return value;
    }

    /** Notes a result whose last digit may differ between systems. */
    double Noted(int instance, std::string_view name, double result) {
        if (IsTraced()) {
            Tracer().Line("member", Tables::INSTANCE_NAMES[instance], name, result);
        }
        if (IsRecorded()) {
            RecordMember(instance, name, Of(result));
        }
        return result;
    }

    void RecordCall(int question) {
        OwnTape().PutEntry(2 /* Call */, question);
    }

    void RecordAnswer(int question, const Value& value) {
        OwnTape().PutEntry(3 /* Answer */, question);
        RecordValue(value, 0);
    }

    /** Keeps the tick in hand in the record. */
    void RecordMove() {
        if (IsRecorded()) {
            OwnTape().hasMoved = true;
        }
    }

    bool WasSaved(int part) {
        return UnitAt(TextOf(Work().savedParts), part) == '1';
    }

    bool HasRaised() {
        return RaisedCount() > 0;
    }

    bool HasTimer(int instance, int eventId) {
        for (int place = 0; place < timers.Size(); place++) {
            if (timers.At(place).instance == instance && timers.At(place).message.eventId == eventId) {
                return true;
            }
        }
        return false;
    }

    std::array<typename Tables::Slot, Tables::SLOT_COUNT> active{};

private:
    template <typename Assembly>
    friend class SubjectOf;

    static constexpr std::uint8_t ModeNew = 0;
    static constexpr std::uint8_t ModeReady = 1;
    /** Settled, and traced or recorded, so that no step takes the short way. */
    static constexpr std::uint8_t ModeWatched = 2;
    static constexpr std::uint8_t ModeBusy = 3;
    static constexpr std::uint8_t ModeStopped = 4;
    static constexpr int CauseStart = 0;
    static constexpr int CauseEvent = 1;
    static constexpr int CauseTimer = 2;
    static constexpr int CauseTick = 3;
    static constexpr int CauseResume = 4;
    static constexpr int CauseStop = 5;
    static constexpr int MaxRounds = 1000;
    /** The event that stands for every name that no chart knows. */
    static constexpr int Stranger = 1;
    static constexpr int MaxTimers = 255;
    static constexpr double TwoToThe32 = 4294967296.0;
    static constexpr int PageBytes = 16384;
    /** Begins a save that names its parts. */
    static constexpr int NamedSave = 1179011923;
    static constexpr int PartInstance = 0;
    static constexpr int PartState = 1;
    static constexpr int PartRecord = 2;
    static constexpr int PartMark = 3;
    static constexpr int PartVariable = 4;
    static constexpr int PartHiddenVariable = 5;
    static constexpr int PartEvent = 6;
    static constexpr int PartSubChart = 7;
    /** How many bytes stand before those that the checksum is of. */
    static constexpr int HeadBytes = 8;
    /** Busy, and there is scratch to give back. */
    static constexpr std::uint8_t ModeBorrowing = ModeStopped + 1;

    bool IsLaterAlike(int state) const {
        for (int earlier = 0; earlier < state && Tables::HAS_ALIKE_STATES; earlier++) {
            if (NextAlike(earlier) == state) {
                return true;
            }
        }
        return false;
    }

    /** Such an NPC needs its inputs written down, and may then take the short way too. */
    bool IsOnlyRecorded() {
        return IsRecorded() && mode == ModeWatched && !IsTraced();
    }

    std::uint8_t RestingMode() const {
        return IsTraced() || IsRecorded() ? ModeWatched : ModeReady;
    }

    void RunStep(int cause, int eventId, const Value& sentPayload, const Value& name) {
        if (cause == CauseStart) {
            StartCharts();
        } else if (cause == CauseTick) {
            Poll(0, Tables::INSTANCE_COUNT);
        } else if (cause == CauseTimer) {
            FireFirstTimer();
        } else if (cause == CauseResume) {
            Work().savedParts = sentPayload;
            ResumeCharts(eventId == 1);
        } else if (cause == CauseStop) {
            StopCharts();
            DropAllTimers();
            mode = ModeStopped;
        } else {
            Work().delivered.Fill(eventId, sentPayload, name);
            DeliverToAll();
        }
        if (HasWork()) {
            EmptyQueues(cause == CauseEvent || cause == CauseTimer ? 1 : 0);
        }
    }

    /** The AI's queue goes first. */
    SHEAF_APART void EmptyQueues(int deliveredSoFar) {
        auto& scratch = Work();
        for (int deliveries = deliveredSoFar; !HasStopped(); deliveries++) {
            if (!scratch.ai.PopInto(scratch.delivered) && !scratch.game.PopInto(scratch.delivered)) {
                return;
            }
            if (deliveries == Tables::MAX_DELIVERIES) {
                mode = ModeStopped;
            } else {
                DeliverToAll();
            }
        }
    }

    void DeliverToAll() {
        auto& message = Work().delivered;
        NoteEvent("delivered", message.eventId, message.payload, message.name);
        Show(message.eventId, message.payload, message.name);
        Deliver(message.eventId);
    }

    void EndStep() {
        if (!HasStopped()) {
            mode = RestingMode();
        }
        if (IsTraced()) {
            NoteStates();
        }
    }

    const Value& CurrentName() {
        return IsOnRaised() ? Work().current.name : ShownName();
    }

    bool ReceiveByName(std::string_view name, const Value& sentPayload) {
        int eventId = EventNamed(name);
        if (eventId >= 0) {
            return Receive(eventId, sentPayload, Null);
        }
        if (IsEndOfActivity(name, sentPayload)) {
            return Finish(NumberOf(sentPayload), UnitAt(name, 0) == 'd');
        }
        if (NearestEvent(name) == Stranger && !Tables::HEARS_STRANGERS) {
            LogLine(Tables::PROJECT, "The game sent an event that no chart knows", KeptText(name));
        }
        return Receive(NearestEvent(name), sentPayload, KeptText(name));
    }

    bool IsOnRaised() {
        return HasWork() && Work().isOnRaised;
    }

    void Compose(Envelope& message, int eventId, const Value& sentPayload) {
        auto& scratch = Work();
        message.Fill(eventId, sentPayload, scratch.computedName);
        scratch.computedName = Null;
    }

    Value NameOf(int eventId, const Value& name) {
        if (IsList(name)) {
            return NameOf(eventId, ItemOf(name, 0));
        }
        if (IsText(name) || eventId == 0) {
            return name;
        }
        return Of(Tables::EVENT_NAMES[eventId]);
    }

    /** A chart that hears "door" hears "door.open" too. */
    int NearestEvent(std::string_view name) {
        for (int end = LengthOf(name); end > 0; end--) {
            if (end == LengthOf(name) || UnitAt(name, end) == '.') {
                int eventId = EventNamed(PartOf(name, 0, end));
                if (eventId >= 0) {
                    return eventId;
                }
            }
        }
        return Stranger;
    }

    bool PassWatchedTime(double seconds) {
        std::int64_t passed = MicrosecondsIn(seconds);
        if (!IsOnlyRecorded() || NeedsTick() || (isTimerSet && untilFirstTimer <= passed)) {
            return PassTime(seconds);
        }
        if (isTimerSet) {
            untilFirstTimer -= passed;
        }
        OwnTape().age += passed;
        OwnTape().idle += passed;
        return true;
    }

    static std::int64_t MicrosecondsIn(double seconds) {
        return seconds > 0 ? static_cast<std::int64_t>(((seconds < 1000000000.0 ? seconds : 1000000000.0) * 1000000.0 + 0.5)) : 0;
    }

    SHEAF_APART bool PassTime(double seconds) {
        for (int activity = 0; activity < Tables::ACTIVITY_COUNT; activity++) {
            ReportEnd(activity);
        }
        if (!IsSettled()) {
            return false;
        }
        ForgetDestroyed();
        std::int64_t left = MicrosecondsIn(seconds);
        if (IsTraced()) {
            Tracer().AddWait(left);
        }
        int mark = IsRecorded() ? BeginRecordedTick(left) : -1;
        FireTimersAndTick(left);
        if (mark >= 0 && IsRecorded()) {
            EndRecordedTick(mark);
        }
        return !HasStopped();
    }

    void FireTimersAndTick(std::int64_t microseconds) {
        std::int64_t left = microseconds;
        int firedAtOnce = 0;
        while (isTimerSet && untilFirstTimer <= left) {
            RecordMove();
            firedAtOnce = untilFirstTimer > 0 ? 1 : firedAtOnce + 1;
            left -= untilFirstTimer;
            Grow(untilFirstTimer);
            untilFirstTimer = 0;
            if (firedAtOnce > MaxRounds) {
                mode = ModeStopped;
                EndStep();
            } else {
                NoteWhetherWaitGoesOn(true);
                Step(CauseTimer, 0, Null, Null);
            }
            if (HasStopped()) {
                return;
            }
        }
        if (isTimerSet) {
            untilFirstTimer -= left;
        }
        Grow(left);
        NoteWhetherWaitGoesOn(false);
        Step(CauseTick, 0, Null, Null);
    }

    void Grow(std::int64_t microseconds) {
        if (Tables::CLOCK_VARIABLE >= 0) {
            SetNumber(Tables::CLOCK_VARIABLE, TimeSince(Null) + static_cast<double>(microseconds));
        }
    }

    /** Only the instance that set it hears it. The others get their turn to try their guards again. */
    SHEAF_APART void FireFirstTimer() {
        CountDown();
        auto& timer = timers.At(0);
        int instance = timer.instance;
        auto& message = Work().delivered;
        message.Fill(timer.message.eventId, timer.message.payload, timer.message.name);
        RemoveTimer(0);
        WatchFirstTimer();
        NoteEvent("delivered", message.eventId, message.payload, message.name);
        Poll(0, instance);
        if (!HasStopped()) {
            Show(message.eventId, message.payload, message.name);
            DeliverTimer(instance);
        }
        if (!HasStopped()) {
            Show(0, Null, Null);
            Poll(instance + 1, Tables::INSTANCE_COUNT);
        }
    }

    /** The pool keeps the record, which must not keep the game's objects alive. */
    void RemoveTimer(int place) {
        timers.At(place).message.payload = Null;
        timers.At(place).message.name = Null;
        timers.At(place).id = Null;
        timers.RemoveAt(place);
        NoteChangeOfTimers();
    }

    /** The time that has passed and is not yet taken off the timers. */
    std::int64_t UncountedTime() const {
        return timers.IsEmpty() ? 0 : timers.At(0).left - untilFirstTimer;
    }

    void CountDown() {
        std::int64_t passed = UncountedTime();
        for (int place = 0; place < timers.Size(); place++) {
            timers.At(place).left -= passed;
        }
    }

    void WatchFirstTimer() {
        isTimerSet = !timers.IsEmpty();
        untilFirstTimer = timers.IsEmpty() ? 0 : timers.At(0).left;
    }

    static int AddressIn(const Value& name) {
        return IsList(name) ? static_cast<int>(NumberOf(ItemOf(name, 1))) : 0;
    }

    static bool IsLabel(const Value& name) {
        return CountOf(name) == 3 && IsWholeWithin(ItemOf(name, 1), 0.0, 65535.0);
    }

    bool IsRunning(int activity) {
        return Slot(Tables::ACTIVITIES[4 * activity + 1]) != 0;
    }

    /** An end that comes during a step waits for the next tick, by when the activity may have been cancelled. */
    void ReportEnd(int activity) {
        int variable = Tables::ACTIVITIES[4 * activity] + 1;
        if (IsNull(VariableAt(variable)) || !IsSettled()) {
            return;
        }
        int eventId = Tables::ACTIVITIES[4 * activity + (NumberOf(VariableAt(variable)) > 0 ? 2 : 3)];
        SetVariable(variable, Null);
        if (IsRunning(activity)) {
            Receive(eventId, Null, Null);
        }
    }

    /** A class's `finish` reaches the NPC as one of these events, with the ticket. */
    bool IsEndOfActivity(std::string_view name, const Value& sentPayload) {
        bool isReserved = IsSameText(name, "done.activity") || IsSameText(name, "error.activity");
        return Tables::ACTIVITY_COUNT > 0 && IsNumeric(sentPayload) && isReserved;
    }

    static std::int64_t LowBits(std::int64_t number) {
        return number % static_cast<std::int64_t>(TwoToThe32);
    }

    void NoteSeed() {
        if (Tables::SEED_VARIABLE >= 0 && IsTraced()) {
            Tracer().Line("seed", VariableAt(Tables::SEED_VARIABLE));
        }
    }

    void TraceHasChanged() {
        if (IsSettled()) {
            mode = RestingMode();
        }
        if (IsTraced()) {
            ForgetWritten();
            Tracer().Line("npc", Tables::PROJECT, Tables::MASK_FINGERPRINTS[mask], Tables::MASK_NAMES[mask]);
            Tracer().Line("version", OfCount(2));
            NoteParameters(false);
            NoteSeed();
            NoteSnapshot();
        }
    }

    /** After the slots, the trace keeps two flags: that the timers have changed, and that a timer's step is on. */
    void ForgetWritten() {
        Tracer().Begin(Tables::SLOT_COUNT + 2, Tables::VARIABLE_COUNT);
    }

    /** All that a replay needs in order to begin here. */
    SHEAF_APART void NoteSnapshot() {
        if (!IsTraced() || !IsSettled()) {
            return;
        }
        Note("snapshot");
        ForgetWritten();
        int owner = 0;
        for (int part = 0; part < Tables::PART_COUNT; part++) {
            if (PartKind(part) == PartInstance) {
                owner = PartPlace(part);
            } else if (PartKind(part) == PartRecord && IsHeld(part)) {
                std::string_view history = Tables::PART_NAMES[2 * part];
                Tracer().Line("remembers", Tables::INSTANCE_NAMES[owner], history, Tables::PART_NAMES[2 * part + 1]);
            }
        }
        if (Tables::CLOCK_VARIABLE >= 0) {
            Tracer().Line("clock", VariableAt(Tables::CLOCK_VARIABLE));
        }
        NoteChangeOfTimers();
        NoteStates();
    }

    void NoteChangeOfTimers() {
        if (IsTraced()) {
            Tracer().SetWritten(Tables::SLOT_COUNT, 1);
        }
    }

    /** A wait is not over until its tick, and only then is it known what the timers have left. */
    void NoteWhetherWaitGoesOn(bool goesOn) {
        if (IsTraced()) {
            Tracer().SetWritten(Tables::SLOT_COUNT + 1, goesOn ? 1 : 0);
        }
    }

    /** Time in which nothing has happened is written only when something does. */
    void NoteIdleTime() {
        if (IsTraced() && Tracer().IsWaiting()) {
            Note("settled");
        }
    }

    void NoteVariables() {
        int owner = 0;
        for (int part = 0; part < Tables::PART_COUNT; part++) {
            bool isVariable = PartKind(part) == PartVariable || PartKind(part) == PartHiddenVariable;
            if (PartKind(part) == PartInstance) {
                owner = PartPlace(part);
            } else if (isVariable && IsOn(owner) && Tracer().HasChanged(PartPlace(part), VariableAt(PartPlace(part)))) {
                std::string_view role = Tables::PART_NAMES[2 * part];
                std::string_view name = Tables::PART_NAMES[2 * part + 1];
                Tracer().Line("holds", Tables::INSTANCE_NAMES[owner], role, name, VariableAt(PartPlace(part)));
            }
        }
        if (Tables::SEED_VARIABLE >= 0 && Tracer().HasChanged(Tables::SEED_VARIABLE, VariableAt(Tables::SEED_VARIABLE))) {
            Tracer().Line("dice", VariableAt(Tables::SEED_VARIABLE));
        }
    }

    void NoteTimers() {
        Tracer().SetWritten(Tables::SLOT_COUNT, 0);
        Note("timers");
        for (int place = 0; place < timers.Size(); place++) {
            auto& timer = timers.At(place);
            std::string_view instance = Tables::INSTANCE_NAMES[timer.instance];
            Value name = NameOf(timer.message.eventId, timer.message.name);
            Tracer().Line("timer", instance, name, timer.left - UncountedTime(), timer.id, timer.message.payload);
            if (IsList(timer.message.name)) {
                Tracer().Line("label", ItemOf(timer.message.name, 1), ItemOf(timer.message.name, 2));
            }
        }
    }

    void NoteDestroyed(const Value& held) {
        if (IsTraced()) {
            Tracer().Line("gone", held);
        }
        RecordSetting(12 /* Destroyed */, held);
    }

    void Note(std::string_view word) {
        if (IsTraced()) {
            Tracer().Line(word);
        }
    }

    void NoteEvent(std::string_view word, int eventId, const Value& sentPayload, const Value& name) {
        if (IsTraced()) {
            Tracer().Line(word, NameOf(eventId, name), sentPayload);
        }
    }

    /** The states in which a slot has come to rest since the last time, and the data that has changed. */
    SHEAF_APART void NoteStates() {
        for (int state = 0; state < Tables::STATE_COUNT; state++) {
            int index = Tables::STATES[4 * state + 1];
            int number = Tables::STATES[4 * state + 2];
            if (Slot(index) == number && Tracer().Written(index) != number) {
                Tracer().Line("in", Tables::INSTANCE_NAMES[Tables::STATES[4 * state]], Tables::STATE_IDS[state]);
            }
        }
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            Tracer().SetWritten(index, Slot(index));
        }
        NoteVariables();
        if (Tracer().Written(Tables::SLOT_COUNT) == 1 && Tracer().Written(Tables::SLOT_COUNT + 1) == 0) {
            NoteTimers();
        }
        if (HasStopped() || !Tracer().IsWaiting()) {
            Note(HasStopped() ? "stopped" : "settled");
            Tracer().Flush();
        }
    }

    void RecordMember(int instance, std::string_view name, const Value& value) {
        OwnTape().PutEntry(4 /* Entry */, 10 /* Member */);
        OwnTape().page.AddCount(instance);
        OwnTape().page.AddText(name);
        RecordValue(value, 0);
    }

    void RecordEvent(int eventId, const Value& sentPayload, const Value& name) {
        if (!IsRecorded()) {
            return;
        }
        TurnFullPage();
        OwnTape().PutIdleTime();
        if (!IsNull(name)) {
            RecordNamed(8 /* NamedEvent */, name, sentPayload);
        } else if (IsNull(sentPayload)) {
            OwnTape().PutEntry(0 /* Event */, eventId);
        } else {
            OwnTape().PutEntry(1 /* EventWithPayload */, eventId);
            RecordValue(sentPayload, 0);
        }
    }

    /** An event that the game sends during a call from a chart. */
    void RecordSent(int eventId, const Value& sentPayload, const Value& name) {
        if (IsRecorded()) {
            RecordMove();
            RecordNamed(9 /* Sent */, NameOf(eventId, name), sentPayload);
        }
    }

    void RecordNamed(int entry, const Value& name, const Value& sentPayload) {
        OwnTape().PutEntry(4 /* Entry */, entry);
        OwnTape().page.AddText(TextOf(name));
        RecordValue(sentPayload, 0);
    }

    /** A seed, or an object that has been destroyed. */
    void RecordSetting(int entry, const Value& value) {
        if (IsRecorded() && !OwnTape().isBroken) {
            OwnTape().PutEntry(4 /* Entry */, entry);
            RecordValue(value, 0);
        }
    }

    /** Returns where the tick begins on the page. */
    int BeginRecordedTick(std::int64_t microseconds) {
        TurnFullPage();
        auto& own = OwnTape();
        int mark = own.page.Size();
        own.age += microseconds;
        own.idle += microseconds;
        own.hasMoved = false;
        own.PutEntry(4 /* Entry */, 5 /* Tick */);
        own.page.AddCount(own.idle);
        return mark;
    }

    /** A tick that has changed nothing leaves only its time behind, whatever its guards have asked. */
    void EndRecordedTick(int mark) {
        if (OwnTape().hasMoved || HasStopped()) {
            OwnTape().idle = 0;
        } else {
            OwnTape().Rewind(mark);
        }
    }

    /** Only an NPC's first start is replayed. After any other there is a snapshot. */
    void RecordStart() {
        if (IsRecorded() && OwnTape().fullAt == 0) {
            RecordHead(0 /* Start */);
        } else {
            RecordStop();
        }
    }

    void RecordStop() {
        if (IsRecorded() && !OwnTape().isBroken) {
            OwnTape().PutIdleTime();
            OwnTape().PutEntry(4 /* Entry */, 14 /* Stop */);
            OwnTape().isBroken = true;
        }
    }

    void RecordResumption() {
        if (IsRecorded() && OwnTape().isBroken && IsSettled()) {
            RecordHead(2 /* Resume */);
        }
    }

    void TurnFullPage() {
        if (OwnTape().page.Size() >= OwnTape().fullAt) {
            RecordHead(1 /* Turn */);
        }
    }

    /** All that a replay needs in order to begin here. */
    SHEAF_APART void RecordHead(int entry) {
        auto& own = OwnTape();
        own.PutIdleTime();
        bool isFull = own.page.Size() >= own.fullAt;
        if (isFull) {
            own.Turn();
        }
        own.ForgetAll();
        own.isBroken = false;
        own.PutEntry(4 /* Entry */, entry);
        own.page.AddCount(own.age);
        RecordChanges();
        if (isFull) {
            own.fullAt = own.page.Size() + PageBytes;
        }
    }

    /** What is not as at the last check. Each list ends with a 0. */
    void RecordChanges() {
        auto& own = OwnTape();
        RecordParameters();
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            if (index == own.knownSlots.Size()) {
                own.knownSlots.Add(0);
            }
            if (Slot(index) != own.knownSlots.At(index)) {
                own.knownSlots.Set(index, Slot(index));
                own.page.AddCount(index + 1);
                own.page.AddCount(Slot(index));
            }
        }
        own.page.Add(0);
        for (int index = 0; index < Tables::VARIABLE_COUNT; index++) {
            RecordIfChanged(own.knownVariables, index, VariableAt(index));
        }
        own.page.Add(0);
        RecordTimers();
        own.checkedSize = own.page.Size();
    }

    void RecordParameters() {
        OwnTape().nextParameter = 0;
        NoteParameters(true);
        OwnTape().page.Add(0);
    }

    void RecordIfChanged(Ints& known, int item, const Value& value) {
        int mark = OwnTape().page.Size();
        OwnTape().objectsDigest = 0;
        OwnTape().page.AddCount(item + 1);
        RecordValue(value, 0);
        OwnTape().RewindIfKnown(mark, known, item);
    }

    void RecordTimers() {
        auto& page = OwnTape().page;
        page.AddCount(timers.Size());
        for (int place = 0; place < timers.Size(); place++) {
            auto& timer = timers.At(place);
            page.AddCount(timer.instance);
            page.AddCount(timer.message.eventId);
            page.AddCount(timer.left - UncountedTime());
            RecordValue(timer.message.name, 0);
            RecordValue(timer.id, 0);
            RecordValue(timer.message.payload, 0);
        }
    }

    void RecordValue(const Value& value, int depth) {
        auto& page = OwnTape().page;
        int kind = KindOf(value);
        if (kind == KindBoolean) {
            page.Add(NumberOf(value) > 0 ? 2 /* True */ : 1 /* False */);
        } else if (kind == KindNumber) {
            RecordNumber(NumberOf(value));
        } else if (kind == KindText) {
            page.Add(5 /* Text */);
            page.AddText(TextOf(value));
        } else if (kind == KindObject) {
            RecordObject(value);
        } else if (kind == KindNull || depth > 16) {
            page.Add(0 /* Null */);
        } else if (kind == KindList || !RecordPoint(value)) {
            page.Add(kind == KindList ? 6 /* List */ : 7 /* Record */);
            page.AddCount(CountOf(value));
            for (int place = 0; place < CountOf(value); place++) {
                RecordValue(ItemOf(value, place), depth + 1);
            }
        }
    }

    /** No digit is lost, and a zero keeps its sign. */
    void RecordNumber(double number) {
        auto& page = OwnTape().page;
        bool isSmall = number >= 0 && number < 256 - 32 && MathFloor(number) == number;
        if (isSmall && (number > 0 || BitsOf(number) == 0)) {
            page.Add(32 + static_cast<int>(number));
        } else if (FitsSingle(number)) {
            page.Add(3 /* Single */);
            page.AddSingle(number);
        } else {
            page.Add(4 /* Double */);
            page.AddDouble(number);
        }
    }

    /** Writes nothing unless the record is just `x`, `y` and perhaps `z`, as an engine's vector gives them. */
    SHEAF_APART bool RecordPoint(const Value& value) {
        int count = CountOf(value);
        if (count != 4 && count != 6) {
            return false;
        }
        auto& page = OwnTape().page;
        int mark = page.Size();
        page.Add(count == 4 ? 8 /* FlatPoint */ : 9 /* Point */);
        for (int axis = 0; 2 * axis < count; axis++) {
            std::string_view name = TextOf(ItemOf(value, 2 * axis));
            bool isAxis = LengthOf(name) == 1 && UnitAt(name, 0) == 'x' + axis;
            bool isNumber = IsNumeric(ItemOf(value, 2 * axis + 1));
            double along = isNumber ? NumberOf(ItemOf(value, 2 * axis + 1)) : 0;
            if (!isAxis || !isNumber || !FitsSingle(along)) {
                page.Cut(mark);
                return false;
            }
            page.AddSingle(along);
        }
        return true;
    }

    void RecordObject(const Value& value) {
        auto& own = OwnTape();
        int identity = IdentityOf(value);
        own.objectsDigest = (own.objectsDigest * 31 + identity) % 2147483629;
        for (int place = 0; place < own.objects.Size(); place++) {
            if (own.objects.At(place) == identity) {
                own.page.Add(11 /* KnownObject */);
                own.page.Add(place);
                return;
            }
        }
        if (own.objects.Size() == 64) {
            own.objects.Clear();
        }
        own.page.Add(10 /* NewObject */);
        own.page.Add(own.objects.Size());
        own.page.AddCount(identity);
        own.page.AddText(LabelOf(value));
        own.objects.Add(identity);
        own.namedAt = own.page.Size();
    }

    /** In microseconds. The id keeps a crowd's checks from all falling into one frame. */
    int CheckInterval() {
        return 750000 + OwnTape().id % 50 * 10000;
    }

    int VariableCalled(std::string_view instance, std::string_view name) {
        int owner = 0;
        for (int part = 0; part < Tables::PART_COUNT; part++) {
            if (PartKind(part) == PartInstance) {
                owner = PartPlace(part);
            }
            bool isNamed = PartKind(part) == PartVariable && IsSameText(Tables::PART_NAMES[2 * part + 1], name);
            if (isNamed && IsOn(owner) && IsSameText(Tables::INSTANCE_NAMES[owner], instance)) {
                return PartPlace(part);
            }
        }
        return -1;
    }

    /** The variable's event tells the others of it. If it has none, waiting guards are tried again. */
    void AssignFromOutside(int variable, const Value& value, int published) {
        Note("restore");
        ForgetDestroyed();
        TurnFullPage();
        OwnTape().PutIdleTime();
        OwnTape().PutEntry(4 /* Entry */, 13 /* Assign */);
        OwnTape().page.AddCount(variable);
        RecordValue(value, 0);
        SetVariable(variable, value);
        Step(published >= 0 ? CauseEvent : CauseTick, published >= 0 ? published : 0, value, Null);
        NoteSnapshot();
    }

    /** False unless the NPC is settled, and the game's objects that it holds have numbers. */
    bool SaveCompactTo(Bits& bits, Numbering& objects) const {
        bits.Put(CompactMark(), 32);
        bits.Put(0, 32);
        int entry = 0;
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            int choices = Tables::LAYOUT[entry + 2];
            int choice = choices;
            while (choice > 0 && Tables::LAYOUT[entry + 2 + choice] != Slot(index)) {
                choice -= 1;
            }
            bits.Put(choice, WidthOf(choices));
            entry += 3 + choices;
        }
        for (int place = 0; place < timers.Size(); place++) {
            auto& timer = timers.At(place);
            bits.Put(1, 1);
            bits.Put(timer.left - UncountedTime(), 64);
            bits.Put(timer.instance, 16);
            bits.Put(timer.message.eventId, 16);
            PutValue(bits, objects, timer.message.payload);
            PutValue(bits, objects, timer.message.name);
            PutValue(bits, objects, timer.id);
        }
        bits.Put(0, 1);
        for (int index = 0; index < Tables::VARIABLE_COUNT; index++) {
            PutValue(bits, objects, VariableAt(index));
        }
        PutChecksum(bits);
        return IsFitToSave(bits);
    }

    /** Begins a compact save. One from the first release begins with the fingerprint itself, and has no checksum. */
    std::int64_t CompactMark() const {
        std::int64_t fingerprint = Tables::FINGERPRINT;
        return static_cast<std::int64_t>(TwoToThe32) - 1 - fingerprint;
    }

    /** From just after its head. */
    bool RestoreCompact(Bits& bits, Numbering& objects) {
        Ints numbers;
        TakeSlots(bits, numbers);
        Pool<Timer> pending;
        while (bits.Require(pending.Size() <= MaxTimers) && bits.Take(1) == 1) {
            TakeTimer(bits, objects, pending.Add());
        }
        Pool<Held> values;
        for (int index = 0; index < Tables::VARIABLE_COUNT; index++) {
            values.Add().value = TakeValue(bits, objects);
        }
        if (!bits.Require(bits.IsAtEnd())) {
            return false;
        }
        Adopt(numbers, values, pending);
        return true;
    }

    void Adopt(Ints& numbers, Pool<Held>& values, Pool<Timer>& pending) {
        Note("restore");
        RecordStop();
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            SetSlot(index, numbers.At(index));
        }
        for (int index = 0; index < Tables::VARIABLE_COUNT; index++) {
            SetVariable(index, values.At(index).value);
        }
        if (Tables::HAS_TIMERS) {
            timers.Swap(pending);
        }
        WatchFirstTimer();
        mode = RestingMode();
    }

    /** A region's slot must be in use just when its parallel state is active. */
    void TakeSlots(Bits& bits, Ints& numbers) {
        int entry = 0;
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            int owner = Tables::LAYOUT[entry];
            int choices = Tables::LAYOUT[entry + 2];
            int choice = static_cast<int>(bits.Take(WidthOf(choices)));
            bool isInUse = choice > 0;
            bool fitsOwner = owner == 0 || isInUse == (numbers.At(owner - 1) == Tables::LAYOUT[entry + 1]);
            bool isValid = bits.Require(choice <= choices && fitsOwner);
            numbers.Add(isValid && isInUse ? Tables::LAYOUT[entry + 2 + choice] : 0);
            entry += 3 + choices;
        }
    }

    void TakeTimer(Bits& bits, Numbering& objects, Timer& timer) {
        timer.left = bits.Take(64);
        timer.instance = static_cast<int>(bits.Take(16));
        timer.message.eventId = static_cast<int>(bits.Take(16));
        timer.message.payload = TakeValue(bits, objects);
        timer.message.name = TakeValue(bits, objects);
        timer.id = TakeValue(bits, objects);
        bits.Require(Tables::HAS_TIMERS && timer.left >= 0 && timer.instance < Tables::INSTANCE_COUNT);
        bits.Require(timer.message.eventId < Tables::EVENT_COUNT);
        bits.Require(!IsList(timer.message.name) || IsLabel(timer.message.name));
    }

    static void PutValue(Bits& bits, Numbering& objects, const Value& value) {
        int kind = KindOf(value);
        if (bits.isSound && kind == KindObject && !objects.IsGiven()) {
            Remark(bits, "A chart holds one of the game's objects, and nothing was given to number those.");
        } else if (bits.isSound && !IsWithinLimits(value)) {
            Remark(bits, "A chart holds a value that is past the limits on size.");
        }
        if (!bits.Require((kind != KindObject || objects.IsGiven()) && IsWithinLimits(value))) {
            return;
        }
        bits.Put(kind, 3);
        if (kind == KindBoolean) {
            bits.Put(NumberOf(value) > 0 ? 1 : 0, 1);
        } else if (kind == KindNumber) {
            bits.Put(BitsOf(NumberOf(value)), 64);
        } else if (kind == KindObject) {
            bits.Put(objects.IdOf(value), 64);
        } else if (kind == KindText) {
            Ints text;
            AddUtf8(text, TextOf(value));
            bits.Put(text.Size(), 32);
            for (int index = 0; index < text.Size(); index++) {
                bits.Put(text.At(index), 8);
            }
        } else if (IsCompound(value)) {
            bits.Put(CountOf(value), 16);
            for (int place = 0; place < CountOf(value); place++) {
                PutValue(bits, objects, ItemOf(value, place));
            }
        }
    }

    Value TakeValue(Bits& bits, Numbering& objects) {
        return TakeValueAt(bits, objects, 0);
    }

    Value TakeValueAt(Bits& bits, Numbering& objects, int depth) {
        int kind = static_cast<int>(bits.Take(3));
        if (bits.Require(kind <= KindRecord && depth <= 16) && kind >= KindList) {
            Value made = kind == KindList ? NewList() : NewRecord();
            int count = static_cast<int>(bits.Take(16));
            for (int place = 0; place < count && bits.isSound; place++) {
                AddItem(made, TakeValueAt(bits, objects, depth + 1));
                bits.Require(kind == KindList || (count % 2 == 0 && (place % 2 == 1 || IsText(ItemOf(made, place)))));
            }
            return bits.Require(IsWithinLimits(made)) ? made : Null;
        }
        if (kind == KindBoolean) {
            return Of(bits.Take(1) == 1);
        }
        if (kind == KindNumber) {
            return Of(NumberWithBits(bits.Take(64)));
        }
        if (kind == KindText) {
            std::int64_t length = bits.Take(32);
            Ints text;
            while (text.Size() < length && bits.isSound) {
                text.Add(static_cast<int>(bits.Take(8)));
            }
            return TextOfUtf8(text);
        }
        if (kind == KindObject) {
            std::int64_t id = bits.Take(64);
            if (bits.isSound && objects.IsGiven()) {
                return objects.WithId(id);
            }
        }
        return Null;
    }

    static int WidthOf(int largest) {
        return largest == 0 ? 0 : 1 + WidthOf(largest / 2);
    }

    /** All by name, so that it can be restored after a patch. */
    bool SaveNamed(Bits& bits, Numbering& objects) const {
        bits.Put(NamedSave, 32);
        bits.Put(0, 32);
        bits.Put(Tables::PARTS_DIGEST, 32);
        PutText(bits, Tables::SAVED_AS);
        PutShared(bits, objects, Tables::CLOCK_VARIABLE);
        PutShared(bits, objects, Tables::SEED_VARIABLE);
        for (int part = 0; part < Tables::PART_COUNT; part++) {
            if (PartKind(part) == PartInstance && HasActiveState(part)) {
                bits.Put(1, 1);
                PutInstance(bits, objects, part);
            }
        }
        bits.Put(0, 1);
        for (int place = 0; place < timers.Size(); place++) {
            bits.Put(1, 1);
            PutNamedTimer(bits, objects, place);
        }
        bits.Put(0, 1);
        PutChecksum(bits);
        return IsFitToSave(bits);
    }

    static void PutChecksum(Bits& bits) {
        std::int64_t sum = ChecksumOf(bits);
        for (int index = 0; index < 4; index++) {
            bits.bytes.Set(4 + index, static_cast<int>(((sum >> (8 * index)) & 255)));
        }
    }

    bool IsFitToSave(Bits& bits) const {
        if (mode == ModeNew) {
            Remark(bits, "The NPC has not started.");
        } else if (HasStopped()) {
            Remark(bits, "The NPC has stopped.");
        } else if (!IsSettled()) {
            Remark(bits, "The NPC is in the middle of a step. Save it between frames.");
        }
        return bits.Require(IsSettled());
    }

    void PutShared(Bits& bits, Numbering& objects, int variable) const {
        if (variable >= 0) {
            PutValue(bits, objects, VariableAt(variable));
        } else {
            PutValue(bits, objects, Null);
        }
    }

    bool HasActiveState(int owner) const {
        for (int part = owner + 1; IsPartOfSame(part); part++) {
            if (PartKind(part) == PartState && IsHeld(part)) {
                return true;
            }
        }
        return false;
    }

    void PutInstance(Bits& bits, Numbering& objects, int owner) const {
        PutText(bits, Tables::PART_KEYS[owner]);
        PutText(bits, Tables::INSTANCE_NAMES[PartPlace(owner)]);
        for (int part = owner + 1; IsPartOfSame(part); part++) {
            bool isVariable = PartKind(part) == PartVariable || PartKind(part) == PartHiddenVariable;
            if (isVariable || (PartKind(part) <= PartMark && IsHeld(part))) {
                bits.Put(1, 1);
                bits.Put(PartKind(part), 3);
                PutText(bits, Tables::PART_KEYS[part]);
            }
            if (isVariable && bits.isSound) {
                PutValue(bits, objects, VariableAt(PartPlace(part)));
                if (!bits.isSound) {
                    std::string_view instance = Tables::INSTANCE_NAMES[PartPlace(owner)];
                    RemarkOn(bits, instance, "the variable", Tables::PART_KEYS[part], "cannot be saved.");
                }
            }
        }
        bits.Put(0, 1);
    }

    void PutNamedTimer(Bits& bits, Numbering& objects, int place) const {
        auto& timer = timers.At(place);
        int owner = 0;
        while (PartKind(owner) != PartInstance || PartPlace(owner) != timer.instance) {
            owner += 1;
        }
        PutText(bits, Tables::PART_KEYS[owner]);
        PutKeyAt(bits, owner, PartEvent, timer.message.eventId);
        PutText(bits, Tables::EVENT_NAMES[timer.message.eventId]);
        int number = AddressIn(timer.message.name);
        PutKeyAt(bits, owner, PartSubChart, number == 0 ? 0 : number - (number - 1) % 4);
        bits.Put(timer.left - UncountedTime(), 64);
        bool wasSound = bits.isSound;
        PutValue(bits, objects, timer.message.payload);
        PutValue(bits, objects, timer.message.name);
        PutValue(bits, objects, timer.id);
        if (wasSound && !bits.isSound) {
            std::string_view instance = Tables::INSTANCE_NAMES[timer.instance];
            RemarkOn(bits, instance, "the timer", Tables::EVENT_NAMES[timer.message.eventId], "cannot be saved.");
        }
    }

    /** An empty text where the instance has no such part. */
    void PutKeyAt(Bits& bits, int owner, int kind, int place) const {
        for (int part = owner + 1; IsPartOfSame(part); part++) {
            if (PartKind(part) == kind && PartPlace(part) == place) {
                PutText(bits, Tables::PART_KEYS[part]);
                return;
            }
        }
        PutText(bits, "");
    }

    int PartKind(int part) const {
        return Tables::PARTS[4 * part];
    }

    /** A slot, a variable, an instance, an event or an address. */
    int PartPlace(int part) const {
        return Tables::PARTS[4 * part + 1];
    }

    bool IsPartOfSame(int part) const {
        return part < Tables::PART_COUNT && PartKind(part) != PartInstance;
    }

    bool IsHeld(int part) const {
        return Covers(part, Slot(PartPlace(part)));
    }

    /** Whether a slot with this number holds the part's state, or one inside it. */
    bool Covers(int part, int number) const {
        return number >= Tables::PARTS[4 * part + 2] && number <= Tables::PARTS[4 * part + 3];
    }

    static void PutText(Bits& bits, std::string_view text) {
        Ints units;
        AddUtf8(units, text);
        for (int index = 0; index < units.Size(); index++) {
            bits.Put(units.At(index), 8);
        }
        bits.Put(0, 8);
    }

    /** FNV-1a, which any change to one byte alters. */
    static std::int64_t ChecksumOf(Bits& bits) {
        std::int64_t sum = 1;
        for (int index = HeadBytes; index < bits.bytes.Size(); index++) {
            sum = LowBits((sum ^ bits.bytes.At(index)) * 16777619);
        }
        return sum;
    }

    static void Remark(Bits& bits, std::string_view sentence) {
        AddUtf8(bits.remarks, sentence);
        bits.remarks.Add(10);
    }

    /** "Guard: the state `top` is gone." */
    static void RemarkOn(Bits& bits, std::string_view instance, std::string_view noun, std::string_view name, std::string_view ending) {
        AddUtf8(bits.remarks, instance);
        AddUtf8(bits.remarks, ": ");
        AddUtf8(bits.remarks, noun);
        AddUtf8(bits.remarks, " `");
        AddUtf8(bits.remarks, name);
        AddUtf8(bits.remarks, "` ");
        Remark(bits, ending);
    }

    /** Nothing changes until all has been read. */
    bool RestoreAny(Bits& bits, Numbering& objects) {
        if (IsStepping()) {
            Remark(bits, "The NPC is in the middle of a step. Restore it between frames.");
            return false;
        }
        std::int64_t first = bits.Take(32);
        bool isRestored = false;
        if (first == NamedSave) {
            bits.Require(bits.Take(32) == ChecksumOf(bits));
            bool isPatched = bits.Take(32) != Tables::PARTS_DIGEST;
            Value project = TakeText(bits);
            if (bits.isSound && isPatched && !IsSameText(TextOf(project), Tables::SAVED_AS)) {
                AddUtf8(bits.remarks, "This is a save of another project: ");
                Remark(bits, TextOf(project));
                return false;
            }
            isRestored = bits.isSound && RestoreNamed(bits, objects, isPatched);
        } else if (first == CompactMark()) {
            isRestored = bits.Require(bits.Take(32) == ChecksumOf(bits)) && RestoreCompact(bits, objects);
        } else if (first == Tables::FINGERPRINT) {
            isRestored = RestoreCompact(bits, objects);
        } else {
            Remark(bits, "This is no save of an NPC, or a compact one of other charts.");
            return false;
        }
        if (!isRestored) {
            bits.remarks.Clear();
            Remark(bits, "The save is damaged.");
        } else {
            NoteSnapshot();
            RecordResumption();
        }
        return isRestored;
    }

    bool RestoreNamed(Bits& bits, Numbering& objects, bool isPatched) {
        Restored restored;
        MakeBlank(restored);
        TakeShared(bits, objects, restored, Tables::CLOCK_VARIABLE);
        TakeShared(bits, objects, restored, Tables::SEED_VARIABLE);
        while (bits.Take(1) == 1) {
            TakeInstance(bits, objects, restored, isPatched);
        }
        while (bits.Require(restored.pending.Size() <= MaxTimers) && bits.Take(1) == 1) {
            TakeNamedTimer(bits, objects, restored);
        }
        if (!bits.Require(bits.IsAtEnd())) {
            return false;
        }
        JoinRegions(restored.numbers);
        bool hasNew = RemarkOnWhatIsNew(bits, restored);
        Adopt(restored.numbers, restored.values, restored.pending);
        if (isPatched || hasNew || Tables::ACTIVITY_COUNT > 0) {
            Step(CauseResume, isPatched ? 1 : 0, TextOfUtf8(restored.found), Null);
        }
        return true;
    }

    void MakeBlank(Restored& restored) {
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            restored.numbers.Add(0);
        }
        for (int index = 0; index < Tables::VARIABLE_COUNT; index++) {
            restored.values.Add().value = Null;
        }
        for (int part = 0; part < Tables::PART_COUNT; part++) {
            restored.found.Add('0');
        }
    }

    void TakeShared(Bits& bits, Numbering& objects, Restored& restored, int variable) {
        Value value = TakeValue(bits, objects);
        if (variable >= 0 && IsNumeric(value)) {
            restored.values.At(variable).value = value;
        }
    }

    Value TakeText(Bits& bits) {
        Ints units;
        int unit = static_cast<int>(bits.Take(8));
        while (unit != 0 && bits.isSound) {
            units.Add(unit);
            unit = static_cast<int>(bits.Take(8));
        }
        return TextOfUtf8(units);
    }

    /** Less than 0 if it is gone or switched off. */
    int OwnerCalled(std::string_view id) {
        for (int part = 0; part < Tables::PART_COUNT; part++) {
            if (PartKind(part) == PartInstance && IsOn(PartPlace(part)) && IsSameText(Tables::PART_KEYS[part], id)) {
                return part;
            }
        }
        return -1;
    }

    int PartCalled(int owner, int kind, std::string_view key) {
        for (int part = owner + 1; owner >= 0 && IsPartOfSame(part); part++) {
            if (PartKind(part) == kind && IsSameText(Tables::PART_KEYS[part], key)) {
                return part;
            }
        }
        return -1;
    }

    void TakeInstance(Bits& bits, Numbering& objects, Restored& restored, bool isPatched) {
        Value id = TakeText(bits);
        Value name = TakeText(bits);
        int owner = OwnerCalled(TextOf(id));
        if (owner < 0) {
            AddUtf8(bits.remarks, TextOf(name));
            Remark(bits, " is gone, or switched off.");
        } else {
            restored.found.Set(owner, '1');
        }
        while (bits.Take(1) == 1) {
            int kind = static_cast<int>(bits.Take(3));
            Value key = TakeText(bits);
            int part = PartCalled(owner, kind, TextOf(key));
            bool isKept = part >= 0;
            if (kind == PartVariable || kind == PartHiddenVariable) {
                Value value = TakeValue(bits, objects);
                isKept = isKept && (!isPatched || FitsVariable(PartPlace(part), value));
                if (isKept) {
                    restored.values.At(PartPlace(part)).value = value;
                }
            } else if (isKept && kind <= PartRecord && !Covers(part, restored.numbers.At(PartPlace(part)))) {
                restored.numbers.Set(PartPlace(part), Tables::PARTS[4 * part + 2]);
            }
            if (isKept) {
                restored.found.Set(part, '1');
            } else if (owner >= 0 && part < 0 && (kind == PartState || kind == PartVariable)) {
                std::string_view noun = kind == PartState ? "the state" : "the variable";
                RemarkOn(bits, Tables::INSTANCE_NAMES[PartPlace(owner)], noun, TextOf(key), "is gone.");
            }
        }
    }

    void TakeNamedTimer(Bits& bits, Numbering& objects, Restored& restored) {
        Value id = TakeText(bits);
        Value eventKey = TakeText(bits);
        Value spelled = TakeText(bits);
        Value chartKey = TakeText(bits);
        auto& timer = restored.pending.Add();
        timer.left = bits.Take(64);
        timer.message.payload = TakeValue(bits, objects);
        timer.message.name = TakeValue(bits, objects);
        timer.id = TakeValue(bits, objects);
        bits.Require(timer.left >= 0 && (!IsList(timer.message.name) || IsLabel(timer.message.name)));
        int owner = OwnerCalled(TextOf(id));
        int eventPart = PartCalled(owner, PartEvent, TextOf(eventKey));
        int chartPart = PartCalled(owner, PartSubChart, TextOf(chartKey));
        bool isComputed = Tables::HAS_TIMERS && LengthOf(TextOf(eventKey)) == 0;
        int number = bits.isSound ? AddressIn(timer.message.name) : 0;
        if (owner < 0 || (eventPart < 0 && !isComputed) || (chartPart < 0 && number > 0)) {
            if (owner >= 0) {
                RemarkOn(bits, Tables::INSTANCE_NAMES[PartPlace(owner)], "the timer", TextOf(spelled), "is gone.");
            }
            restored.pending.RemoveAt(restored.pending.Size() - 1);
            return;
        }
        timer.instance = PartPlace(owner);
        timer.message.eventId = eventPart >= 0 ? PartPlace(eventPart) : NearestEvent(TextOf(spelled));
        if (number > 0) {
            Value label = NewList();
            AddItem(label, ItemOf(timer.message.name, 0));
            AddItem(label, OfCount(PartPlace(chartPart) + (number - 1) % 4));
            AddItem(label, ItemOf(timer.message.name, 2));
            timer.message.name = label;
        }
    }

    /** A state that now lies in a region makes its parallel state active, and a region of any other is left. */
    void JoinRegions(Ints& numbers) {
        Ints entries;
        int entry = 0;
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            entries.Add(entry);
            entry += 3 + Tables::LAYOUT[entry + 2];
        }
        for (int index = Tables::SLOT_COUNT - 1; index >= 0; index--) {
            int owner = Tables::LAYOUT[entries.At(index)];
            if (owner > 0 && numbers.At(index) != 0) {
                numbers.Set(owner - 1, Tables::LAYOUT[entries.At(index) + 1]);
            }
        }
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            int owner = Tables::LAYOUT[entries.At(index)];
            if (owner > 0 && numbers.At(owner - 1) != Tables::LAYOUT[entries.At(index) + 1]) {
                numbers.Set(index, 0);
            }
        }
    }

    /** Returns whether some instance is new. */
    bool RemarkOnWhatIsNew(Bits& bits, Restored& restored) {
        bool hasNew = false;
        int owner = 0;
        for (int part = 0; part < Tables::PART_COUNT; part++) {
            if (PartKind(part) == PartInstance) {
                owner = part;
            }
            std::string_view instance = Tables::INSTANCE_NAMES[PartPlace(owner)];
            bool isFound = restored.found.At(part) == '1';
            if (part == owner && !isFound && IsOn(PartPlace(part)) && IsPartOfSame(part + 1)) {
                AddUtf8(bits.remarks, instance);
                Remark(bits, " starts afresh.");
                hasNew = true;
            } else if (PartKind(part) == PartVariable && !isFound && restored.found.At(owner) == '1') {
                RemarkOn(bits, instance, "the variable", Tables::PART_KEYS[part], "starts afresh.");
            } else if (PartKind(part) == PartState && isFound && !Covers(part, restored.numbers.At(PartPlace(part)))) {
                RemarkOn(bits, instance, "the state", Tables::PART_KEYS[part], "is no longer active.");
            }
        }
        return hasNew;
    }

    bool IsTicket(int variable) {
        for (int activity = 0; activity < Tables::ACTIVITY_COUNT; activity++) {
            if (Tables::ACTIVITIES[4 * activity] == variable) {
                return true;
            }
        }
        return false;
    }

    void DropAllTimers() {
        while (!timers.IsEmpty()) {
            RemoveTimer(timers.Size() - 1);
        }
        WatchFirstTimer();
    }

    /** "Brain.fleeing, Legs.running": each active state that has no active one inside it. */
    void ListActiveStates(Ints& text) const {
        for (int state = 0; state < Tables::STATE_COUNT; state++) {
            int index = Tables::STATES[4 * state + 1];
            if (Slot(index) == Tables::STATES[4 * state + 2] && !HasRegions(index, Slot(index))) {
                AddUtf8(text, text.Size() > 0 ? ", " : "");
                AddUtf8(text, Tables::INSTANCE_NAMES[Tables::STATES[4 * state]]);
                AddUtf8(text, ".");
                AddUtf8(text, Tables::STATE_IDS[state]);
            }
        }
    }

    bool HasRegions(int holder, int number) const {
        int entry = 0;
        for (int index = 0; index < Tables::SLOT_COUNT; index++) {
            if (Tables::LAYOUT[entry] == holder + 1 && Tables::LAYOUT[entry + 1] == number) {
                return true;
            }
            entry += 3 + Tables::LAYOUT[entry + 2];
        }
        return false;
    }

    /** The record begins now, on the tape that the NPC has just been given. */
    void BeginRecord(int id, std::int64_t age) {
        OwnTape().id = id;
        OwnTape().age = age;
        if (IsSettled()) {
            mode = RestingMode();
        }
        RecordResumption();
    }

    /** Stands for all that the numbers in a record mean. */
    std::int64_t ChartsKey() {
        return Tables::LEGEND_KEY;
    }

    void PutCharts(Bytes& frames) {
        Bytes content;
        for (int piece = 0; piece < Tables::LEGEND_PIECES; piece++) {
            content.AddText(Tables::LEGEND[piece]);
        }
        frames.AddFrame(2 /* Charts */, Tables::LEGEND_KEY, content, 0);
    }

    /** Says which NPC the pages that follow are of, and whether they are older than the connection. */
    void PutName(Bytes& frames, std::string_view name, bool isPast) {
        Bytes content;
        content.AddCount(Tables::LEGEND_KEY);
        content.AddCount(mask);
        content.AddText(name);
        content.Add(isPast ? 1 : 0);
        frames.AddFrame(3 /* Npc */, OwnTape().id, content, 0);
    }

    /** What has happened since the last time. About once a second, and if it is `isLast`, that ends with a check. */
    void PutNews(Bytes& frames, bool isLast) {
        if (IsStepping()) {
            return;
        }
        auto& own = OwnTape();
        if (HasStopped()) {
            RecordStop();
        }
        bool isDue = own.age >= own.checkAt && own.page.Size() != own.checkedSize;
        if (!own.isBroken && (isDue || isLast)) {
            own.checkAt = own.age + CheckInterval();
            own.PutIdleTime();
            own.PutEntry(4 /* Entry */, 3 /* Check */);
            RecordChanges();
        }
        own.PutNews(frames);
    }

    void ForgetWhatWasSent() {
        OwnTape().sent = -1;
    }

    /** Both pages, for a bug report. That may be written in the middle of a step, as an exception passes. */
    void PutPast(Bytes& frames) {
        std::int64_t sent = OwnTape().sent;
        ForgetWhatWasSent();
        PutNews(frames, true);
        OwnTape().PutNews(frames);
        OwnTape().sent = sent;
    }

    /** Adds to the body of an `Idle` frame. */
    void PutIdle(Bytes& content) {
        if (OwnTape().idle > 0 && IsSettled()) {
            content.AddCount(OwnTape().id);
            content.AddCount(OwnTape().age);
        }
    }

    /** The game, or Sheaf, has changed a parameter. In a step, the next check finds that. */
    void NoteNewParameters() {
        if (IsTraced() && !IsStepping()) {
            NoteIdleTime();
            NoteParameters(false);
        }
        if (IsRecorded() && IsSettled()) {
            TurnFullPage();
            OwnTape().PutEntry(4 /* Entry */, 4 /* Parameters */);
            RecordParameters();
        }
    }

    /** An order's texts and values are packed as a save's are. One that makes no sense is passed over. */
    void Obey(int order, Bytes& content) {
        if (order == 73 /* Restart */ && mode != ModeNew) {
            Restart();
        }
        if (!IsSettled()) {
            return;
        }
        Bits bits;
        for (int index = 0; index < content.Size(); index++) {
            bits.bytes.Add(content.At(index));
        }
        Numbering objects;
        Value name = TakeText(bits);
        Value value = TakeValue(bits, objects);
        if (order == 70 /* Snapshot */) {
            RecordHead(2 /* Resume */);
        } else if (order == 68 /* Send */ && bits.isSound) {
            ReceiveByName(TextOf(name), value);
        } else if (order == 69 /* Assign */) {
            Value instance = TakeText(bits);
            Value published = TakeText(bits);
            int variable = VariableCalled(TextOf(instance), TextOf(name));
            if (bits.isSound && variable >= 0 && FitsVariable(variable, value)) {
                AssignFromOutside(variable, value, EventNamed(TextOf(published)));
            }
        }
    }

    void SetRecording(Recording* recording) { outlet_.SetRecording(recording); }

    Charts& Self() { return static_cast<Charts&>(*this); }
    int HeardNow() { return Self().HeardNow(); }
    bool NeedsTick() { return Self().NeedsTick(); }
    void StartCharts() { Self().StartCharts(); }
    void Deliver(int delivered) { Self().Deliver(delivered); }
    void DeliverTimer(int instance) { Self().DeliverTimer(instance); }
    void Poll(int first, int end) { Self().Poll(first, end); }
    void NoteParameters(bool isForTape) { Self().NoteParameters(isForTape); }
    void ResumeCharts(bool isPatched) { Self().ResumeCharts(isPatched); }
    void StopCharts() { Self().StopCharts(); }
    bool FitsVariable(int variable, const Value& value) { return Self().FitsVariable(variable, value); }

    static std::vector<std::uint8_t> BytesOf(const Bits& bits) {
        std::vector<std::uint8_t> bytes(bits.bytes.numbers.size());
        const auto narrowed = [](int byte) { return static_cast<std::uint8_t>(byte); };
        std::transform(bits.bytes.numbers.begin(), bits.bytes.numbers.end(), bytes.begin(), narrowed);
        return bytes;
    }

    static bool Reported(bool outcome, const Bits& bits, std::vector<std::string>* report) {
        std::string sentence;
        for (const int unit : bits.remarks.numbers) {
            if (unit != '\n') {
                sentence += static_cast<char>(unit);
            } else if (report) {
                report->push_back(std::exchange(sentence, {}));
            }
        }
        return outcome;
    }

    /** A pointer cannot say that its object has been destroyed. */
    static void ForgetDestroyed() {}

    Guard Begin(Frame& frame) {
        mode = ModeBusy;
        frame_ = &frame;
        return {*this};
    }

    void End() {
        if (frame_->scratch) {
            GiveBack();
        }
        frame_ = nullptr;
        EndStep();
    }

    void Step(int cause, int event, const Value& payload, const Value& name) {
        Frame frame;
        const Guard guard = Begin(frame);
        RunStep(cause, event, payload, name);
        End();
    }

    bool SendNumber(int event, const Value& payload) {
        if (IsOnlyRecorded()) {
            RecordEvent(event, payload, Null);
            const bool isUnheard = ((HeardNow() >> (event & 31)) & 1) == 0;
            return isUnheard || DeliverAtOnce(event, payload, ModeWatched);
        }
        if (Ignores(event)) {
            return true;
        }
        return mode == ModeReady ? DeliverAtOnce(event, payload, ModeReady) : Receive(event, payload, Null);
    }

    /** Most events queue nothing, and then cost little more than the charts' own `switch`. */
    bool DeliverAtOnce(int event, const Value& payload, std::uint8_t resting) {
        Frame frame{&payload, &Null, nullptr, event};
        const Guard guard = Begin(frame);
        Deliver(event);
        if (mode != ModeBusy) {
            return FinishSending();
        }
        mode = resting;
        frame_ = nullptr;
        return true;
    }

    SHEAF_APART bool FinishSending() {
        EmptyQueues(1);
        End();
        return !HasStopped();
    }

    void Show(int event, const Value& payload, const Value& name) {
        frame_->event = event;
        frame_->payload = &payload;
        frame_->name = &name;
    }

    int ShownEvent() const { return frame_->event; }
    const Value& ShownPayload() const { return *frame_->payload; }
    const Value& ShownName() const { return *frame_->name; }
    bool IsStepping() const { return frame_ != nullptr; }
    bool HasWork() const { return frame_->scratch != nullptr; }
    Scratch& Work() { return frame_->scratch ? *frame_->scratch : Borrow(); }

    SHEAF_APART Scratch& Borrow() {
        auto& spares = Spares();
        if (spares.empty()) {
            frame_->scratch = new Scratch;
        } else {
            frame_->scratch = spares.back().release();
            spares.pop_back();
        }
        if (!HasStopped()) {
            mode = ModeBorrowing;
        }
        return *frame_->scratch;
    }

    SHEAF_APART void GiveBack() {
        frame_->scratch->Clear();
        Spares().emplace_back(frame_->scratch);
    }

    static std::vector<std::unique_ptr<Scratch>>& Spares() {
        static thread_local std::vector<std::unique_ptr<Scratch>> spares;
        return spares;
    }

    Trace& Tracer() { return *outlet_.GetTrace(); }
    Tape& OwnTape() { return outlet_.GetRecording().tape; }
    static bool FitsSingle(double number) { return std::fabs(number) < 1e38 && static_cast<float>(number) == number; }

    static std::string_view LabelOf(const Value& object) {
        const auto found = ObjectNames().find(IdentityOf(object));
        return found == ObjectNames().end() ? std::string_view() : found->second;
    }

    int Slot(int index) const { return active[static_cast<std::size_t>(index)]; }
    void SetSlot(int index, int number) {
        active[static_cast<std::size_t>(index)] = static_cast<typename Tables::Slot>(number);
    }
    const Value& VariableAt(int index) const { return variables[static_cast<std::size_t>(index)]; }
    void SetVariable(int index, const Value& value) { variables[static_cast<std::size_t>(index)] = value; }
    void SetNumber(int index, double number) { SetVariable(index, number); }

    static int NextAlike(int state) {
        const auto index = static_cast<std::size_t>(state);
        return index < Tables::NEXT_ALIKE.size() ? Tables::NEXT_ALIKE[index] : 0;
    }

    static int EventNamed(std::string_view name) {
        const auto is_less = [](const auto event, std::string_view wanted) {
            return Tables::EVENT_NAMES[event] < wanted;
        };
        const auto* end = Tables::EVENTS_BY_NAME + Tables::EVENT_COUNT;
        const auto* found = std::lower_bound(Tables::EVENTS_BY_NAME, end, name, is_less);
        return !name.empty() && found != end && Tables::EVENT_NAMES[*found] == name ? *found : -1;
    }

    static void LogLine(const char* instance, std::string_view label, const Value& value) {
        if (Log::sink) {
            Log::sink(instance, label, value);
        }
    }

    static std::int64_t BitsOf(double number) {
        const double plain = std::isnan(number) ? std::nan("") : number;
        std::int64_t bits;
        std::memcpy(&bits, &plain, sizeof bits);
        return bits;
    }

    static double NumberWithBits(std::int64_t bits) {
        double number;
        std::memcpy(&number, &bits, sizeof number);
        return number;
    }

    static void AddUtf8(Ints& bytes, std::string_view text) {
        for (int index = 0; index < LengthOf(text); index++) {
            bytes.Add(UnitAt(text, index));
        }
    }

    static Value TextOfUtf8(const Ints& bytes) {
        std::string text;
        for (int index = 0; index < bytes.Size(); index++) {
            text += static_cast<char>(bytes.At(index));
        }
        return text;
    }

    typename Tables::MaskNumber mask;
    std::uint8_t mode = ModeNew;
    KeptIf<Tables::HAS_TIMERS, bool> isTimerSet{};
    /** In the order in which they fire. */
    KeptIf<Tables::HAS_TIMERS, Pool<Timer>> timers{};
    /** A tick counts this down alone, so that it need not fetch the timers from memory. */
    KeptIf<Tables::HAS_TIMERS, std::int64_t> untilFirstTimer{};

protected:
    using Variables = KeptIf<Tables::VARIABLE_COUNT != 0, std::vector<Value>>;

    /** Apart from the states, so that a crowd's states lie close together in memory. */
    Variables variables = Variables(Tables::VARIABLE_COUNT);

private:
    Frame* frame_ = nullptr;
    Outlet outlet_;
};

}  // namespace engine_parts

using engine_parts::Engine;

}  // namespace sheaf
