#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sheaf/BlackBox.h"
#if SHEAF_LIVE
#include "sheaf/Link.h"
#endif

namespace sheaf {

/**
 * Lets Sheaf watch, rewind and tune the game's NPCs. While it is on, make, update and destroy them all on one thread.
 * In a release build it does nothing.
 */
class Live {
public:
#if SHEAF_LIVE
    /** From now on each assembly's NPC remembers its recent past. */
    static void Record() { engine_parts::BlackBox::Get().isOn = true; }

    /** What they all remember, as a file that Sheaf opens. */
    static std::vector<std::uint8_t> Report() {
        engine_parts::Bytes frames;
        engine_parts::BlackBox::Get().Report(frames);
        return {frames.From(0), frames.From(frames.Size())};
    }

    /** Records, and connects whenever Sheaf listens. `host` is an IPv4 address. */
    static void Connect(int port, const std::string& host = "127.0.0.1", const std::string& token = "") {
        engine_parts::Link::Get().Begin(port, host, token);
    }

    /** Once, if SHEAF_LIVE in the environment is `PORT`, or `HOST:PORT` with SHEAF_LIVE_TOKEN. */
    static void ConnectIfAsked() {
        static bool has_looked = false;
        const std::string place = std::exchange(has_looked, true) ? "" : FromEnvironment("SHEAF_LIVE");
        const std::size_t colon = place.find(':');
        const std::string host = colon == place.npos ? "127.0.0.1" : place.substr(0, colon);
        const long port = std::strtol(place.c_str() + (colon + 1), nullptr, 10);
        if (port > 0 && port < 65536) {
            Connect(static_cast<int>(port), host, FromEnvironment("SHEAF_LIVE_TOKEN"));
        }
    }

    static void Disconnect() { engine_parts::Link::Get().End(); }
    static bool IsConnected() { return engine_parts::Link::Get().IsConnected(); }

    /** It gets true at a breakpoint, and false when the game is to go on. */
    static void OnPause(std::function<void(bool)> listener) { engine_parts::Link::Get().onPause = std::move(listener); }

    /** An assembly's `Update` does this. Call it in each frame in which the game updates none, as when it is paused. */
    static void Poll() { engine_parts::Link::Get().Poll(); }

    /** What Sheaf is to call one of the game's objects. */
    static void NameObject(const Value& object, const std::string& name) {
        engine_parts::ObjectNames()[engine_parts::IdentityOf(object)] = name;
    }

private:
    static std::string FromEnvironment(const char* name) {
#ifdef _MSC_VER
#pragma warning(suppress : 4996)
#endif
        const char* text = std::getenv(name);
        return text ? text : "";
    }
#else
    static void Record() {}
    static std::vector<std::uint8_t> Report() { return {}; }
    static void Connect(int /*port*/, const std::string& /*host*/ = "", const std::string& /*token*/ = "") {}
    static void ConnectIfAsked() {}
    static void Disconnect() {}
    static bool IsConnected() { return false; }
    static void OnPause(const std::function<void(bool)>& /*listener*/) {}
    static void Poll() {}
    static void NameObject(const Value& /*object*/, const std::string& /*name*/) {}
#endif
};

}  // namespace sheaf
