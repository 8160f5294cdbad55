#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "sheaf/Value.h"

// 1 where NPCs can be recorded and Sheaf can attach. Unreal defines NDEBUG in every build.
#ifndef SHEAF_LIVE
#if !defined(NDEBUG) || (defined(UE_BUILD_SHIPPING) && !UE_BUILD_SHIPPING)
#define SHEAF_LIVE 1
#else
#define SHEAF_LIVE 0
#endif
#endif

namespace sheaf::engine_parts {

/** A page of a record, or frames on their way to Sheaf. */
class Bytes {
public:
    int Size() const { return size_; }
    int At(int index) const { return static_cast<int>(units_[static_cast<std::size_t>(index)]); }
    const char* From(int index) const { return reinterpret_cast<const char*>(units_.get() + index); }
    void Cut(int size) { size_ = size; }

    void Swap(Bytes& other) {
        units_.swap(other.units_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    SHEAF_INLINE void Add(int unit) {
        if (size_ == capacity_) {
            Grow(1);
        }
        units_[static_cast<std::size_t>(size_++)] = static_cast<Unit>(unit);
    }

    SHEAF_INLINE void AddAll(const char* first, int count) {
        if (count > capacity_ - size_) {
            Grow(count);
        }
        if (count > 0) {
            std::memcpy(units_.get() + size_, first, static_cast<std::size_t>(count));
            size_ += count;
        }
    }

    /** Seven bits to a byte, the lowest first. */
    SHEAF_INLINE void AddCount(std::int64_t count) {
        if (count > 127) {
            AddLargeCount(count);
        } else {
            Add(static_cast<int>(count));
        }
    }

    void AddSingle(double number) { AddBitsOf(static_cast<float>(number)); }
    void AddDouble(double number) { AddBitsOf(number); }

    void AddText(std::string_view text) {
        AddCount(static_cast<std::int64_t>(text.size()));
        AddAll(text.data(), static_cast<int>(text.size()));
    }

    void AddFrame(int kind, std::int64_t about, const Bytes& content, int first) {
        Add(kind);
        AddCount(about);
        AddCount(content.Size() - first);
        AddAll(content.From(first), content.Size() - first);
    }

private:
    /** Not a character type, since a compiler must take it that writing one of those changes any other field too. */
    enum class Unit : std::uint8_t {};

    SHEAF_APART void AddLargeCount(std::int64_t count) {
        for (; count > 127; count >>= 7) {
            Add(static_cast<int>(count & 127) | 128);
        }
        Add(static_cast<int>(count));
    }

    /** The lowest byte comes first, as in the memory of every processor that games run on. */
    template <typename Number>
    void AddBitsOf(Number number) {
        AddAll(reinterpret_cast<const char*>(&number), static_cast<int>(sizeof number));
    }

    SHEAF_APART void Grow(int count) {
        capacity_ = (std::max)(size_ + count, capacity_ + capacity_ / 2 + 256);
        std::unique_ptr<Unit[]> larger(new Unit[static_cast<std::size_t>(capacity_)]);
        std::copy_n(units_.get(), size_, larger.get());
        units_ = std::move(larger);
    }

    std::unique_ptr<Unit[]> units_;
    int size_ = 0;
    int capacity_ = 0;
};

}  // namespace sheaf::engine_parts
