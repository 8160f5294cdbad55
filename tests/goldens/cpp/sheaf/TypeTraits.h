// What a Value needs to know of the game's types.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace sheaf {

/** What a smart pointer points to: `get()` of the standard's, or `Get()` of Unreal's. A game's own handle has no such type. */
template <typename T>
auto PointerIn(const T& smart) -> decltype(static_cast<typename T::element_type*>(smart.get())) {
    return smart.get();
}

template <typename T>
auto PointerIn(const T& smart) -> decltype(static_cast<typename T::ElementType*>(smart.Get())) {
    return smart.Get();
}

template <typename T, typename = void>
inline constexpr bool IS_SMART_POINTER = false;
template <typename T>
inline constexpr bool IS_SMART_POINTER<T, std::void_t<decltype(PointerIn(std::declval<const T&>()))>> = true;

template <typename T>
inline constexpr bool IS_SHARED_POINTER = false;
template <typename T>
inline constexpr bool IS_SHARED_POINTER<std::shared_ptr<T>> = true;

/** False too for a type that is only declared. */
template <typename T, typename = void>
inline constexpr bool IS_SMALL_AND_PLAIN = false;
template <typename T>
inline constexpr bool IS_SMALL_AND_PLAIN<T, std::enable_if_t<sizeof(T) <= 24>> = std::is_trivially_copyable_v<T>;

template <typename T, typename = void>
inline constexpr bool HAS_EQUALS = false;
template <typename T>
inline constexpr bool HAS_EQUALS<T, std::void_t<decltype(bool(std::declval<const T&>() == std::declval<const T&>()))>> =
    true;

/** A container's `==` is declared even where its items have none. */
template <typename T, typename = void>
inline constexpr bool IS_COMPARABLE = HAS_EQUALS<T>;
template <typename T>
inline constexpr bool IS_COMPARABLE<T, std::void_t<typename T::value_type>> =
    HAS_EQUALS<T> && IS_COMPARABLE<typename T::value_type>;

}  // namespace sheaf
