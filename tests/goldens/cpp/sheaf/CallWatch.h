#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "sheaf/Log.h"

namespace sheaf {

/** Reports in the log a call that the game has not answered in time. */
class CallWatch {
public:
    /** It ends with one of the events, or once none of the states is active. */
    struct Wait {
        const char* instance;
        const char* call;
        const char* answers;
        std::vector<int> events;
        std::vector<int> states;
        bool isOpen = false;
        double seconds = 0;
    };

    /** In seconds. An assembly that is made while it is 0 watches nothing. Unreal defines NDEBUG in every build. */
#if !defined(NDEBUG) || (defined(UE_BUILD_SHIPPING) && !UE_BUILD_SHIPPING)
    static inline double patience = 30;
#else
    static inline double patience = 0;
#endif

    void Add(Wait wait) { waits_.push_back(std::move(wait)); }

    void Begin(int number) {
        Wait& wait = waits_[static_cast<std::size_t>(number)];
        wait.isOpen = true;
        wait.seconds = 0;
    }

    void Hear(int delivered) {
        for (Wait& wait : waits_) {
            wait.isOpen = wait.isOpen && std::count(wait.events.begin(), wait.events.end(), delivered) == 0;
        }
    }

    template <typename Npc>
    void Update(const Npc& npc, double seconds) {
        const auto isActive = [&npc](int state) { return npc.Shows(state); };
        for (Wait& wait : waits_) {
            wait.isOpen = wait.isOpen && std::any_of(wait.states.begin(), wait.states.end(), isActive);
            wait.seconds += seconds;
            if (wait.isOpen && patience > 0 && wait.seconds > patience && Log::sink) {
                wait.isOpen = false;
                Log::sink(wait.instance, std::string(wait.call) + " has waited too long for", Value::literal(wait.answers));
            }
        }
    }

private:
    std::vector<Wait> waits_;
};

}  // namespace sheaf
