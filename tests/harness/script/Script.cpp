// Follows a script of `tests/cli/scripted.rs`.
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <vector>
/* includes */

using Bytes = std::vector<std::uint8_t>;
using Player = std::function<void(const std::string&, const std::string&)>;

template <typename Npc>
void Damage(Npc& npc, int rounds) {
    const Bytes named = npc.Save();
    const Bytes compact = npc.SaveCompact();
    unsigned seed = 1;
    const auto roll = [&seed](std::size_t count) { return ((seed = seed * 1103515245 + 12345) >> 8) % count; };
    for (int round = 0; round < rounds; round++) {
        for (const Bytes* whole : {&named, &compact}) {
            Bytes spoilt(whole->begin(), whole->end() - static_cast<long>(round % 4 == 0 ? roll(whole->size()) : 0));
            for (int hit = 0; hit <= round % 3; hit++) {
                spoilt[roll(spoilt.size())] = static_cast<std::uint8_t>(roll(256));
            }
            if (spoilt != *whole && (npc.Restore(spoilt) || npc.Save() != named)) {
                std::cout << "damage was done\n";
            }
            npc.Restore(compact);
        }
    }
}

template <typename Assembly>
Player MakerOf() {
    return [ai = std::make_shared<Assembly>()](const std::string& verb, const std::string& word) mutable {
        std::vector<std::string> report;
        if (verb == "start") {
            ai->npc.Start();
        } else if (verb == "stop") {
            ai->npc.Stop();
        } else if (verb == "restart") {
            ai->npc.Restart();
        } else if (verb == "send") {
            ai->npc.Send(word);
        } else if (verb == "tick") {
            ai->npc.Tick(std::stod(word));
        } else if (verb == "save") {
            const Bytes bytes = ai->npc.Save(nullptr, &report);
            std::ofstream(word, std::ios::binary) << std::string(bytes.begin(), bytes.end());
        } else if (verb == "load") {
            std::ifstream file(word, std::ios::binary);
            ai = std::make_shared<Assembly>();
            ai->npc.Restore({std::istreambuf_iterator<char>(file), {}}, nullptr, &report);
        } else if (verb == "damage") {
            Damage(ai->npc, std::stoi(word));
        } else {
            ai->npc.Restore(ai->npc.SaveCompact());
            report.push_back(word + ": " + ai->npc.ActiveStates());
        }
        for (const std::string& sentence : report) {
            std::cout << sentence << std::endl;
        }
    };
}

int main() {
    std::map<std::string, Player> players{/* makers */};
    for (std::string project, verb, word; std::cin >> project >> verb >> word;) {
        players[project](verb, word);
    }
}
