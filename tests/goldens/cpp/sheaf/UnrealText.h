// Include it after a header of Unreal's.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>

#include "sheaf/Value.h"

namespace sheaf {

/** From an FString, an FName or an FText. A chart's texts are UTF-8. */
template <typename Text>
Value FromUnreal([[maybe_unused]] const Text& text) {
#ifdef TCHAR_TO_UTF8
    if constexpr (std::is_same_v<Text, FString>) {
        return std::string(TCHAR_TO_UTF8(*text));
    } else {
        return FromUnreal(text.ToString());
    }
#else
    std::fputs("Sheaf cannot read one of Unreal's texts without the macro TCHAR_TO_UTF8.\n", stderr);
    std::abort();
#endif
}

/** To an FString or an FName. An FText is made from the first. */
template <typename Text>
Text ToUnreal(const char* text) {
#ifdef UTF8_TO_TCHAR
    return Text(UTF8_TO_TCHAR(text));
#else
    return Text(text);
#endif
}

}  // namespace sheaf
