#pragma once

#include <cstdint>
#include <cstdio>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sheaf/Operators.h"
#include "sheaf/Value.h"

namespace sheaf {

/** Writes all that one NPC is told and does, as lines of JSON that Sheaf replays. */
class Trace {
public:
    explicit Trace(std::ostream& out) : out_(out) {}

    template <typename... Parts>
    void Line(std::string_view kind, const Parts&... parts) {
        if (waited_ >= 0) {
            Line("wait", std::exchange(waited_, -1));
        }
        out_ << "[\"" << kind << '"';
        ((out_ << ',', Write(parts)), ...);
        out_ << "]\n";
    }

    void Flush() { out_.flush(); }

    /** It is written only before the next line, together with the waits that follow it at once. */
    void AddWait(std::int64_t microseconds) { waited_ = (waited_ < 0 ? 0 : waited_) + microseconds; }
    bool IsWaiting() const { return waited_ >= 0; }

    void Begin(int slot_count, int variable_count) {
        written_.assign(static_cast<std::size_t>(slot_count), 0);
        values_.assign(static_cast<std::size_t>(variable_count), "");
    }

    /** Since this was last asked of the variable. */
    bool HasChanged(int variable, const Value& value) {
        std::ostringstream spelled;
        Trace(spelled).Write(value);
        return std::exchange(values_[static_cast<std::size_t>(variable)], spelled.str()) != spelled.str();
    }

    int Written(int slot) const { return written_[static_cast<std::size_t>(slot)]; }
    void SetWritten(int slot, int number) { written_[static_cast<std::size_t>(slot)] = number; }

private:
    void Write(const Value& value) {
        const double number = value.as<double>();
        switch (value.kind()) {
            case Value::Kind::Null: out_ << "null"; break;
            case Value::Kind::Boolean: out_ << (value.as<bool>() ? "true" : "false"); break;
            case Value::Kind::Number:
                out_ << "{\"number\":\"" << (std::signbit(number) && number >= 0 ? "-" : "")
                     << Operators::Digits(number) << "\"}";
                break;
            case Value::Kind::Text: Quote(value.as<const char*>()); break;
            case Value::Kind::List:
            case Value::Kind::Record: WriteParts(value); break;
            default: out_ << "{\"object\":\"" << std::to_string(value.objectHash()) << "\"}";
        }
    }

    /** A record's are its names and values in turn. */
    void WriteParts(const Value& whole) {
        const bool is_record = whole.kind() == Value::Kind::Record;
        out_ << (is_record ? "{\"record\":[" : "[");
        for (int place = 0; place < whole.size(); place++) {
            out_ << (place > 0 ? "," : "");
            if (is_record) {
                Quote(whole.name(place)), out_ << ',';
            }
            Write(whole.item(place));
        }
        out_ << (is_record ? "]}" : "]");
    }

    void Quote(std::string_view text) {
        out_ << '"';
        for (const char character : text) {
            if (character == '"' || character == '\\' || (character & 0xe0) == 0) {
                out_ << "\\u00"
                     << "0123456789abcdef"[character >> 4] << "0123456789abcdef"[character & 15];
            } else {
                out_ << character;
            }
        }
        out_ << '"';
    }

    std::ostream& out_;
    /** The slots as they were last written. */
    std::vector<int> written_;
    std::vector<std::string> values_;
    /** Less than 0 for no wait. */
    std::int64_t waited_ = -1;
};

}  // namespace sheaf
