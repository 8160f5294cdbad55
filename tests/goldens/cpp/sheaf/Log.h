#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "sheaf/Operators.h"
#include "sheaf/Value.h"

namespace sheaf {

/** Where each `<log>` of each NPC goes. */
class Log : private Operators {
public:
    /** `Guard: label: value`, with a list or a record as JSON. */
    static std::string Line(const char* instance, std::string_view label, const Value& value) {
        std::string line = instance;
        if (!label.empty()) {
            line.append(": ").append(label);
        }
        if (!IsNull(value)) {
            Log speller;
            line.append(": ").append(TextOf(IsCompound(value) ? speller.AsJson(ECMA, value) : speller.AsText(ECMA, value)));
        }
        return line;
    }

    static void ToStandardError(const char* instance, std::string_view label, const Value& value) {
        std::fprintf(stderr, "%s\n", Line(instance, label, value).c_str());
    }

    /** For a body that lacks a method which a chart wants an answer from. */
    static bool Unanswered(const char* project, const char* method) {
        if (sink) {
            sink(project, "The body gives no answer to", Value::literal(method));
        }
        return true;
    }

    /** Put the game's own here, or null for no log. */
    static inline void (*sink)(const char* instance, std::string_view label, const Value& value) = ToStandardError;
};

}  // namespace sheaf
