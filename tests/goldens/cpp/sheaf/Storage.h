#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <vector>

namespace sheaf::engine_parts {

template <typename T>
class Pool {
public:
    int Size() const { return static_cast<int>(items_.size()); }
    bool IsEmpty() const { return items_.empty(); }
    T& At(int index) { return items_[static_cast<std::size_t>(index)]; }
    const T& At(int index) const { return items_[static_cast<std::size_t>(index)]; }
    T& Add() { return items_.emplace_back(); }
    T& Insert(int index) { return *items_.emplace(items_.begin() + index); }
    void RemoveAt(int index) { items_.erase(items_.begin() + index); }
    void Clear() { items_.clear(); }
    void Swap(Pool& other) { items_.swap(other.items_); }

private:
    std::vector<T> items_;
};

struct Ints {
    std::vector<int> numbers;

    int Size() const { return static_cast<int>(numbers.size()); }
    int At(int index) const { return numbers[static_cast<std::size_t>(index)]; }
    void Set(int index, int number) { numbers[static_cast<std::size_t>(index)] = number; }
    void Add(int number) { numbers.push_back(number); }
    void Clear() { numbers.clear(); }
};

/** Takes the place of a field that the project has no use for. It is always zero, or empty. */
template <typename T>
struct Unused {
    operator T() const { return {}; }
    Unused& operator=(T /*ignored*/) { return *this; }
    Unused& operator-=(T /*ignored*/) { return *this; }
};

template <typename T>
struct Unused<Pool<T>> {
    static int Size() { return 0; }
    static bool IsEmpty() { return true; }
    static T& At(int /*index*/) { std::abort(); }
    static T& Insert(int /*index*/) { std::abort(); }
    static void RemoveAt(int /*index*/) {}
    static void Swap(const Pool<T>& /*other*/) {}
};

template <typename T>
struct Unused<std::vector<T>> {
    explicit Unused(std::size_t /*count*/) {}
    T& operator[](std::size_t /*index*/) const { std::abort(); }
};

template <bool IS_USED, typename T>
using KeptIf = std::conditional_t<IS_USED, T, Unused<T>>;

}  // namespace sheaf::engine_parts
