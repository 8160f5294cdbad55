#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "sheaf/Operators.h"

namespace sheaf {

/** Reads lines such as `Guard.reach = 4.5`. One that begins with # is a comment. */
class ParameterFile : private Operators {
public:
    template <typename Parameters>
    static std::vector<std::string> Read(std::string_view text, Parameters& parameters) {
        std::vector<std::string> problems;
        text.remove_prefix(text.substr(0, 3) == "\357\273\277" ? 3 : 0);
        for (int number = 1; !text.empty(); number++) {
            const std::string_view line = Bare(text.substr(0, text.find('\n')));
            text.remove_prefix((std::min)(text.find('\n'), text.size() - 1) + 1);
            const std::size_t sign = line.find('=');
            const bool is_setting = !line.empty() && line[0] != '#';
            if (is_setting && (sign == line.npos || !parameters.Set(Bare(line.substr(0, sign)), Bare(line.substr(sign + 1))))) {
                problems.push_back("Line " + std::to_string(number) + " names no parameter, or gives it a value of another type: ");
                problems.back() += line;
            }
        }
        return problems;
    }

    template <typename Field>
    static bool TakeBoolean(std::string_view text, Field& field) {
        return (text == "true" || text == "false") && Take(text == "true", field);
    }

    template <typename Field>
    static bool TakeNumber(std::string_view text, Field& field, double least, double greatest, bool isWhole) {
        const double number = NumberIn(text);
        return number >= least && number <= greatest && (!isWhole || std::floor(number) == number) && Take(number, field);
    }

    static bool TakeText(std::string_view text, Value& field) { return Take(text, field); }

private:
    template <typename Given, typename Field>
    static bool Take(const Given& given, Field& field) {
        field = given;
        return true;
    }

    static std::string_view Bare(std::string_view text) {
        text.remove_prefix((std::min)(text.find_first_not_of(" \t\r"), text.size()));
        return text.substr(0, text.find_last_not_of(" \t\r") + 1);
    }
};

}  // namespace sheaf
