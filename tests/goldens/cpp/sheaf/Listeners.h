#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "sheaf/Value.h"

namespace sheaf {

/** Tells a game what has changed in an NPC. It waits until the NPC is settled, so a listener may send to it. */
class Listeners {
public:
    std::vector<std::function<void(int)>> entered;
    std::vector<std::function<void(int)>> left;
    std::vector<std::function<void(int, const Value&)>> leaving;

    void Keep(int sent, const Value& payload) { kept_.emplace_back(sent, payload); }

    template <typename Npc>
    void Tell(const Npc& npc, int stateCount) {
        if (!npc.IsSettled() && !npc.HasStopped()) {
            return;
        }
        if (!entered.empty() || !left.empty()) {
            wasActive_.resize(static_cast<std::size_t>(stateCount));
            // Those that were left come first, from the inside out.
            for (int state = stateCount - 1; state >= 0; state--) {
                TellIfNow(npc, state, false);
            }
            for (int state = 0; state < stateCount; state++) {
                TellIfNow(npc, state, true);
            }
        }
        while (!kept_.empty()) {
            const auto [sent, payload] = kept_.front();
            kept_.erase(kept_.begin());
            for (const auto& listener : leaving) {
                listener(sent, payload);
            }
        }
    }

private:
    template <typename Npc>
    void TellIfNow(const Npc& npc, int state, bool isActive) {
        const auto index = static_cast<std::size_t>(state);
        if (wasActive_[index] != isActive && npc.Shows(state) == isActive) {
            wasActive_[index] = isActive;
            for (const auto& listener : isActive ? entered : left) {
                listener(state);
            }
        }
    }

    std::vector<bool> wasActive_;
    std::vector<std::pair<int, Value>> kept_;
};

}  // namespace sheaf
