// Written by Sheaf from the project keep. Exporting again replaces it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../Guard.h"
#include "keep_ai/BellModule.h"
#include "keep_ai/MembersModule.h"
#include "keep_ai/Npc.h"
#include "keep_ai/KeepAiBody.h"
#include "sheaf/Argument.h"
#include "sheaf/BlackBox.h"
#include "sheaf/Task.h"


struct KeepGuardAdapterTarget {
    Guard* target = nullptr;
    ::keep_ai::Npc* npc_ = nullptr;
    bool CallIsBrave() { return target->isBrave(); }
    void CallWalk(const sheaf::Value& argument1) {
        const int fit1 = sheaf::Argument(argument1).Fit(sheaf::Value::Kind::Number);
        const int fit2 = sheaf::Argument(argument1).Fit(sheaf::Value::Kind::Text);
        if (fit1 >= fit2) {
            if (!sheaf::Argument(argument1).IsNumber<double>("Guard", "walk", "double")) { return; } return static_cast<void>(target->walk(static_cast<double>(sheaf::Argument(argument1).Number())));
        }
        return static_cast<void>(target->walk(static_cast<const char*>(sheaf::Argument(argument1).Text())));
    }
};

struct KeepGuardAdapter : ::keep_ai::GuardCalls, KeepGuardAdapterTarget {
    bool IsBrave() override { return KeepGuardAdapterTarget::CallIsBrave(); }
    void Walk(const sheaf::Value& argument1) override { return KeepGuardAdapterTarget::CallWalk(argument1); }
};


namespace keep_ai {

/** One NPC with its classes, their adapters, and the skeletons of the modules that have no class. */
class Assembly : private sheaf::Host {
public:
    /** `world` is what the classes sense and act through. The parameters must outlive the assembly. */
    explicit Assembly(const sheaf::Value& world = {}, const Parameters* parameters = &Npc::DEFAULTS, Mask mask = Mask::AllOn)
        : npc(&modules, parameters, mask), world_(world) {
        Enlist();
    }

    Assembly(const Assembly&) = delete;
    Assembly& operator=(const Assembly&) = delete;

    /** It answers all the modules that have no class, in place of their skeletons. It must outlive the assembly. */
    void UseBody(KeepAiBody& body) { bodyUse_ = std::make_unique<KeepAiBodyUse>(npc, modules, body); }

    /** Gives the classes their parameters and references. Call it once, before `npc.Start` or `npc.Restore`. */
    void Connect() {
        if (sheaf::Value(npc.GetParameters().guard.speed).kind() != sheaf::Value::Kind::Null) {
            classes.guard->speed = static_cast<double>(sheaf::Argument(sheaf::Value(npc.GetParameters().guard.speed)).Number());
        }
        adapters_.guard.target = classes.guard;
        adapters_.guard.npc_ = &npc;
    }

    /** Changes a parameter of this NPC alone, for its chart and its class: `SetParameter("Guard.reach", "4.5")`. */
    bool SetParameter(std::string_view name, std::string_view text) {
        if (!OwnParameters().Set(name, text)) {
            return false;
        }
        if (name == "Guard.speed" && classes.guard) {
            classes.guard->speed = static_cast<double>(sheaf::Argument(sheaf::Value(npc.GetParameters().guard.speed)).Number());
        }
        npc.ParametersHaveChanged();
        return true;
    }

    /** What Sheaf's list of the game's NPCs calls it. */
    void NameInSheaf(std::string name) {
        nameInSheaf_ = std::move(name);
        if (subject_) {
            subject_->isIntroduced = false;
        }
    }

    /** Has Sheaf show it. */
    void PickInSheaf() const {
        if (subject_) {
            sheaf::engine_parts::BlackBox::Get().pickedId = subject_->recording.tape.id;
        }
    }

    /** One frame: each class looks at the game, what it sends is delivered, and then time passes. */
    bool Update(double seconds) {
#if SHEAF_LIVE
        Enlist();
        if (subject_ && sheaf::engine_parts::BlackBox::Get().poll) {
            sheaf::engine_parts::BlackBox::Get().poll();
        }
#endif
        Flush();
        return TellAfter(npc.Tick(seconds));
    }

    /** These three are called after each `Update` and each method of `tell`, for what has changed since. */
    void OnStateEntered(std::function<void(State)> listener) {
        OwnListeners().entered.emplace_back([listener](int state) { listener(static_cast<State>(state)); });
    }

    void OnStateLeft(std::function<void(State)> listener) {
        OwnListeners().left.emplace_back([listener](int state) { listener(static_cast<State>(state)); });
    }

    /** For each event that a chart sends and none hears. */
    void OnEventLeaving(std::function<void(Event, const sheaf::Value&)> listener) {
        modules.Outbox = &OwnListeners();
        listeners_->leaving.emplace_back([listener](int sent, const sheaf::Value& payload) { listener(static_cast<Event>(sent), payload); });
    }

    Npc npc;

    /** A typed method for each event that the game sends. */
    struct GameEvents {
        ::keep_ai::Assembly& ai;

        bool Recovered(const sheaf::Value& payload = {}) {
            return ai.TellAfter(ai.npc.Send(::keep_ai::Event::Recovered, payload));
        }

        bool Seen(const sheaf::Value& payload = {}) {
            return ai.TellAfter(ai.npc.Send(::keep_ai::Event::Seen, payload));
        }

        bool Stunned(const sheaf::Value& payload = {}) {
            return ai.TellAfter(ai.npc.Send(::keep_ai::Event::Stunned, payload));
        }
    } tell{*this};

private:
    void post(const char* event, const sheaf::Value& payload) override {
        if (npc.IsSettled() || !(npc.Send(event, payload) || npc.HasStopped())) {
            posted_.emplace_back(event, payload);
        }
    }

    void Enlist() {
#if SHEAF_LIVE
        if (!subject_ && sheaf::engine_parts::BlackBox::Get().isOn) {
            subject_ = std::make_unique<sheaf::engine_parts::SubjectOf<Assembly>>(*this, nameInSheaf_);
        }
#endif
    }

    sheaf::Listeners& OwnListeners() {
        if (!listeners_) {
            listeners_ = std::make_unique<sheaf::Listeners>();
        }
        return *listeners_;
    }

    bool TellAfter(bool outcome) {
        if (listeners_) {
            listeners_->Tell(npc, Tables::STATE_COUNT);
        }
        return outcome;
    }

    Parameters& OwnParameters() {
        if (!ownParameters_) {
            ownParameters_ = std::make_unique<Parameters>(npc.GetParameters());
            npc.UseParameters(ownParameters_.get());
        }
        return *ownParameters_;
    }

    void Flush() {
        for (std::size_t index = 0; index < posted_.size(); index++) {
            const auto [event, payload] = posted_[index];
            npc.Send(event, payload);
        }
        posted_.clear();
    }

    sheaf::Value world_;
    std::unique_ptr<sheaf::Listeners> listeners_;
    std::unique_ptr<KeepAiBodyUse> bodyUse_;
    /** Made when the inspector or the game has set one. */
    std::unique_ptr<Parameters> ownParameters_;
    std::vector<std::pair<const char*, sheaf::Value>> posted_;

    struct {
        ::Guard guard;
    } own_ [[maybe_unused]];

    struct {
        ::KeepGuardAdapter guard;
    } adapters_ [[maybe_unused]];

public:
    /** One that is null here extends a class of the game's or needs arguments. Make it and put it here before `Connect`. */
    struct {
        ::Guard* guard;
    } classes{
        &own_.guard,
    };

    struct {
        BellModule bell;
        MembersModule members;
    } skeletons{
        {npc, world_},
        {npc, world_},
    };

    Modules modules{
        &adapters_.guard,
        &skeletons.bell,
        &skeletons.members,
    };

private:
    std::string nameInSheaf_;
    /** The last, since it looks at the NPC once more as it goes. */
    std::unique_ptr<sheaf::engine_parts::Subject> subject_;
};

}  // namespace keep_ai
