// Written by Sheaf from the project keep. Exporting again replaces it.
// Include it after the headers of the game's types.
#pragma once

#include <string>
#include <string_view>

#include "keep_ai/Npc.h"
#include "sheaf/Argument.h"

namespace keep_ai {

/**
 * All that the modules with no class ask of the game. Override what the game has, and give it to `Assembly::UseBody`.
 * The log names each question that is asked and not overridden.
 */
class KeepAiBody {
public:
    virtual ~KeepAiBody() = default;

    /** A chart reads the member distance of one of the game's objects. */
    virtual sheaf::Value DistanceOf([[maybe_unused]] const sheaf::Value& owner) {
        [[maybe_unused]] static const bool isReported_ = sheaf::Log::Unanswered("keep", "DistanceOf");
        return {};
    }

    /** For Bell. */
    virtual void Ring([[maybe_unused]] std::string_view text) {}

    /** For Bell. */
    virtual bool Volume() {
        [[maybe_unused]] static const bool isReported_ = sheaf::Log::Unanswered("keep", "Volume");
        return {};
    }
};

class KeepAiBodyUse {
public:
    KeepAiBodyUse([[maybe_unused]] Npc& npc, [[maybe_unused]] Modules& modules, [[maybe_unused]] KeepAiBody& body) {
        for1_.npc_ = &npc;
        for1_.body_ = &body;
        modules.bell = &for1_;
        for2_.npc_ = &npc;
        for2_.body_ = &body;
        modules.members = &for2_;
    }

private:
    struct : BellCalls {
        ::keep_ai::Npc* npc_ = nullptr;
        KeepAiBody* body_ = nullptr;

        void Ring(const sheaf::Value& argument1) override {
            body_->Ring(static_cast<std::string_view>(sheaf::Argument(argument1).Text()));
        }

        bool Volume() override {
            return body_->Volume();
        }
    } for1_;

    struct : MembersCalls {
        ::keep_ai::Npc* npc_ = nullptr;
        KeepAiBody* body_ = nullptr;

        sheaf::Value DistanceOf(const sheaf::Value& argument1) override {
            return body_->DistanceOf(argument1);
        }
    } for2_;
};

}  // namespace keep_ai
