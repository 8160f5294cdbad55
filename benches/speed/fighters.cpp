// Shooters that fight without a break. With no argument it times their recording. `PORT COUNT SECONDS` plays them for
// Sheaf in real time, and with `fast` after that as quickly as Sheaf follows.

#include <cmath>
#include <deque>
#include <random>
#include <sstream>
#include <thread>

#include "sheaf/Live.h"
#include "shooter_ai/Assembly.h"
#include "timing.h"

using shooter_ai::Event;

/** It runs in every frame, and is told of the fight about three times a second. */
struct Fighter final : shooter_ai::ShooterAiBody {
    shooter_ai::Assembly ai;
    std::minstd_rand random;
    float x = 0;
    float y = 0;
    int enemy = 0;

    explicit Fighter(unsigned seed) : random(seed) {
        ai.UseBody(*this);
        ai.Connect();
        ai.npc.Start();
        ai.tell.OnGunEquipped();
    }

    double DistanceTo(const sheaf::Value& place) override {
        return std::hypot(place.field("x").as<float>() - x, place.field("y").as<float>() - y);
    }

    void Hear() {
        x += 0.013f * static_cast<float>(random() % 5);
        y -= 0.011f * static_cast<float>(random() % 5);
        ai.npc.Send(Event::OnMoved, sheaf::Value::vector(x, y));
        switch (random() % 160) {
            case 0: ai.tell.OnCharacterSeen(&enemy); break;
            case 1: ai.tell.OnCharacterMoved(&enemy); break;
            case 2: ai.tell.OnCharacterHidden(&enemy); break;
            case 3: ai.tell.OnBurstFinished(); break;
            case 4: ai.tell.OnHit(&enemy); break;
            case 5: ai.tell.OnRunArrived(); break;
            case 6: ai.tell.OnHealthChanged(static_cast<double>(20 + random() % 80)); break;
            case 7: ai.tell.OnAmmoChanged(static_cast<std::int64_t>(random() % 30)); break;
            default: break;
        }
    }
};

struct Army {
    std::deque<Fighter> fighters;

    explicit Army(unsigned count) {
        for (unsigned seed = 1; seed <= count; seed++) {
            fighters.emplace_back(seed);
        }
    }

    void Play(int frames) {
        for (int frame = 0; frame < frames; frame++) {
            for (Fighter& fighter : fighters) {
                fighter.Hear();
                if (!fighter.ai.npc.Tick(1.0 / 60)) {
                    std::abort();
                }
            }
        }
    }
};

void TimeRecording() {
    Army plain(100);
    Army traced(1);
    sheaf::Live::Record();
    Army recorded(100);
    Compare("A minute of 100 recorded shooters in C++", "not recorded", [&] { recorded.Play(3600); },
            [&] { plain.Play(3600); });
    std::ostringstream lines;
    sheaf::Trace trace(lines);
    traced.fighters[0].ai.npc.SetTrace(&trace);
    traced.Play(3600);
    std::printf("With `SetTrace`, such a shooter writes %zu KB a minute.\n", lines.str().size() / 1000);
}

int main(int count, char** words) {
    sheaf::Log::sink = nullptr;
    if (count < 4) {
        TimeRecording();
        return 0;
    }
    sheaf::Live::Connect(std::atoi(words[1]));
    Army army(static_cast<unsigned>(std::atoi(words[2])));
    const int seconds = std::atoi(words[3]);
    auto& box = sheaf::engine_parts::BlackBox::Get();
    for (int second = 0; count > 4 && second < seconds; second++) {
        army.Play(60);
        box.Gather(false);
        while (second % 8 == 0 && box.news.Size() > 0) {
            sheaf::Live::Poll();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; count == 4 && frame < 60 * seconds; frame++) {
        army.Play(1);
        sheaf::Live::Poll();
        std::this_thread::sleep_until(start + std::chrono::microseconds(frame * 16667LL));
    }
}
