// What lies between a struct's members is no part of its value, so it is cleared before bytes are compared.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace sheaf {

#if defined(_MSC_VER) && !defined(__clang__) && _MSC_VER >= 1928

template <typename T>
void ClearPadding(T& value) {
    __builtin_zero_non_value_bits(&value);
}

#elif defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11

template <typename T>
void ClearPadding(T& value) {
    __builtin_clear_padding(&value);
}

#else

// This compiler cannot be asked where the padding lies. It is what stays 0 when every member is filled with ones.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wmissing-braces"
#pragma clang diagnostic ignored "-Wmissing-field-initializers"
#endif

/** It becomes any member but an inner struct or an array, which braces then fill part by part. */
template <std::size_t>
struct AllOnes {
    template <typename T, typename = std::enable_if_t<std::is_trivially_copyable_v<T> &&
                                                      (!std::is_aggregate_v<T> || std::is_union_v<T>)>>
    operator T() const {
        if constexpr (std::is_same_v<T, bool>) {
            return true;
        } else {
            alignas(T) unsigned char ones[sizeof(T)];
            std::memset(ones, 0xFF, sizeof ones);
            return *std::launder(reinterpret_cast<T*>(ones));
        }
    }
};

template <typename T, typename Places, typename = void>
inline constexpr bool TAKES = false;
template <typename T, std::size_t... PLACES>
inline constexpr bool TAKES<T, std::index_sequence<PLACES...>, std::void_t<decltype(T{AllOnes<PLACES>()...})>> = true;

template <typename T, typename Places, typename = void>
inline constexpr bool HAS_MORE = false;
template <typename T, std::size_t... PLACES>
inline constexpr bool HAS_MORE<T, std::index_sequence<PLACES...>, std::void_t<decltype(T{AllOnes<PLACES>()..., {}})>> =
    true;

/** It tries ever more members. A struct with one that cannot be filled is left as it is. */
template <typename T, std::size_t... PLACES>
void KeepMembers([[maybe_unused]] T& value, std::index_sequence<PLACES...> /*filled*/) {
    using Filled = std::index_sequence<PLACES...>;
    using OneMore = std::make_index_sequence<sizeof...(PLACES) + 1>;
    if constexpr (TAKES<T, OneMore>) {
        KeepMembers(value, OneMore());
    } else if constexpr (TAKES<T, Filled> && !HAS_MORE<T, Filled>) {
        alignas(T) unsigned char members[sizeof(T)] = {};
        new (members) T{AllOnes<PLACES>()...};
        auto* bytes = reinterpret_cast<unsigned char*>(&value);
        for (std::size_t place = 0; place < sizeof(T); place++) {
            bytes[place] &= members[place];
        }
    }
}

template <typename T>
void ClearPadding([[maybe_unused]] T& value) {
    if constexpr (std::is_class_v<T> && std::is_aggregate_v<T> && !std::has_unique_object_representations_v<T>) {
        KeepMembers(value, std::index_sequence<>());
    }
}

#ifdef __clang__
#pragma clang diagnostic pop
#endif

#endif

}  // namespace sheaf
