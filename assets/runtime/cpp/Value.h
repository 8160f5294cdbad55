#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "sheaf/Padding.h"
#include "sheaf/TypeTraits.h"

// One keeps a long function out of the short way through its caller. The other keeps a short one in, in a large program too.
#ifdef _MSC_VER
#define SHEAF_APART __declspec(noinline)
#define SHEAF_INLINE __forceinline
#else
#define SHEAF_APART __attribute__((noinline))
#define SHEAF_INLINE __attribute__((always_inline))
#endif

namespace sheaf {

/**
 * What a chart computes with: null, a boolean, a number, a text, one of the game's objects, a list or a record.
 * An object is a pointer, or a plain struct of at most 24 bytes, and is copied. A `shared_ptr` keeps its object alive, and
 * any other struct is copied to the heap. A list or a record never changes.
 */
class Value {
public:
    enum class Kind : unsigned char { Null, Boolean, Number, Text, Object, List, Record };

    template <typename T>
    static constexpr bool CAN_HOLD = IS_SMALL_AND_PLAIN<T>;

    Value() = default;
    Value(const Value& other) { copy(other); }
    ~Value() { release(); }

    Value& operator=(const Value& other) {
        if (isShared() || other.isShared()) {
            replaceShared(other);
        } else if (this != &other) {
            copyPlain(other);
        }
        return *this;
    }

    template <typename T, typename = std::enable_if_t<!std::is_same_v<T, Value>>>
    Value(const T& value) {  // cppcheck-suppress noExplicitConstructor
        if constexpr (std::is_same_v<T, bool>) {
            store(value);
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            store(static_cast<double>(value));
        } else if constexpr (std::is_null_pointer_v<T>) {
            type_ = TYPE<std::nullptr_t>;
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            if constexpr (std::is_pointer_v<T>) {
                if (!value) {
                    return;
                }
            }
            new (bytes_) Owned(std::make_shared<const std::string>(value));
            type_ = TYPE<Owned>;
        } else if constexpr (std::is_pointer_v<T>) {
            if (value) {
                store(const_cast<Plain<T>>(value));
            }
        } else if constexpr (IS_SHARED_POINTER<T>) {
            keep(value);
        } else if constexpr (IS_SMART_POINTER<T>) {
            *this = Value(PointerIn(value));
        } else if constexpr (CAN_HOLD<T>) {
            store(value);
        } else {
            keep(std::make_shared<T>(value));
        }
    }

    /** A text that outlives the value, and so is not copied. */
    static Value literal(const char* text) {
        Value value;
        value.store(text);
        return value;
    }

    /** `Value::list({1, 2, 3})`, or from a vector of values. */
    template <typename Items = std::initializer_list<Value>>
    static Value list(const Items& items) {
        Value made = empty(Kind::List);
        for (const Value& each : items) {
            made.add(each);
        }
        return made;
    }

    /** `Value::record({{"x", 1}, {"y", 2}})`. No name may come twice. */
    static Value record(std::initializer_list<std::pair<std::string_view, Value>> fields);

    /** A record of `x`, `y` and perhaps `z`. It takes the place of one that is no longer held, and then allocates nothing. */
    static Value vector(double x, double y) {
        Value made = empty(Kind::Record);
        made.add(literal("x")), made.add(x);
        made.add(literal("y")), made.add(y);
        return made;
    }

    static Value vector(double x, double y, double z) {
        Value made = vector(x, y);
        made.add(literal("z")), made.add(z);
        return made;
    }

    Kind kind() const { return type_->kind; }

    /** The number of a list's items or a record's fields, and 0 for any other value. */
    int size() const;

    /** A list's item or a record's value at a place below `size`. */
    const Value& item(int place) const { return part(kind() == Kind::Record ? 2 * place + 1 : place); }

    /** The name of a record's field at a place below `size`. */
    const char* name(int place) const { return part(2 * place).as<const char*>(); }

    /** Null unless it is a record that has it. */
    Value field(std::string_view wanted) const {
        for (int place = 0; kind() == Kind::Record && place < size(); place++) {
            if (wanted == name(place)) {
                return item(place);
            }
        }
        return {};
    }

    /** Whether it was made from a T. */
    template <typename T>
    bool isExactly() const {
        if constexpr (std::is_pointer_v<T>) {
            return type_->copyAs == &copyPointer<std::remove_pointer_t<Plain<T>>>;
        } else {
            return type_ == TYPE<T>;
        }
    }

    /** Whether `as` gives it as a T. A pointer is also one to each class up the chain that `Super` names. */
    template <typename T>
    bool is() const {
        if constexpr (std::is_pointer_v<T>) {
            return as<T>() != nullptr;
        } else {
            return isExactly<T>() || (kind() == Kind::Number && (std::is_arithmetic_v<T> || std::is_enum_v<T>));
        }
    }

    /** The value as a T. One of another type gives T's default, such as 0 or a null pointer. */
    template <typename T>
    T as() const {
        if constexpr (std::is_same_v<T, Value>) {
            return *this;
        } else if constexpr (std::is_same_v<T, bool>) {
            return load<T>();
        } else if constexpr (std::is_same_v<T, const char*>) {
            return isOwned() ? owned()->c_str() : load<T>();
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            return static_cast<T>(load<double>());
        } else if constexpr (std::is_same_v<T, std::string>) {
            return kind() == Kind::Text ? as<const char*>() : "";
        } else if constexpr (IS_SHARED_POINTER<T>) {
            return T(isKept() ? keeper() : Keeper(), as<typename T::element_type*>());
        } else if constexpr (std::is_pointer_v<T>) {
            Plain<T> pointer = nullptr;
            if (type_->copyAs) {
                type_->copyAs(TYPE<Plain<T>>, bytes_, &pointer);
            }
            return pointer;
        } else {
            return load<T>();
        }
    }

    /** For two objects: whether they have one type, and are equal by its `==` or else have the same bytes. */
    bool isSameObject(const Value& other) const {
        if (type_->copyAs) {
            return type_->copyAs == other.type_->copyAs && identity() == other.identity();
        }
        return type_ == other.type_ && (type_->isEqual ? type_->isEqual(bytes_, other.bytes_) : identity() == other.identity());
    }

    /** For an object: a number that is the same for the same bytes. */
    std::size_t objectHash() const { return std::hash<std::string_view>()(identity()); }

private:
    friend class Operators;

    /** What a list or a record holds. Each thread keeps some that are free, so that making one need not allocate. */
    struct Parts;

    /** In the bytes of a list or a record. */
    template <Kind>
    struct Holder {
        Parts* parts;
    };

    template <typename T>
    using Plain = std::conditional_t<std::is_pointer_v<T>, std::remove_cv_t<std::remove_pointer_t<T>>*, T>;

    using Owned = std::shared_ptr<const std::string>;

    using Keeper = std::shared_ptr<const void>;

    /** Its bytes are a pointer to a T, and then a `Keeper`. */
    template <typename T>
    struct Kept {
        using Object = T;
    };

    template <typename T>
    static constexpr std::true_type isKeptType(const Kept<T>*);
    static constexpr std::false_type isKeptType(const void*);

    template <typename T>
    static constexpr bool IS_KEPT = decltype(isKeptType(std::declval<T*>()))::value;

    struct alignas(32) Type {
        Kind kind;
        /** For a pointer: writes it as the wanted type, if that is its own or one up the chain of `Super`. */
        void (*copyAs)(const Type* wanted, const void* from, void* to);
        /** For a struct that has `==`. */
        bool (*isEqual)(const void* left, const void* right) = nullptr;
    };

    template <typename T>
    static bool areEqual(const void* left, const void* right) {
        alignas(T) unsigned char copies[2][sizeof(T)];
        std::memcpy(copies[0], left, sizeof(T));
        std::memcpy(copies[1], right, sizeof(T));
        return *std::launder(reinterpret_cast<const T*>(copies[0])) == *std::launder(reinterpret_cast<const T*>(copies[1]));
    }

    template <typename T, typename = void>
    struct Base {
        using Class = T;
    };

    template <typename T>
    struct Base<T, std::enable_if_t<std::is_convertible_v<T*, typename T::Super*>>> {
        using Class = typename T::Super;
    };

    template <typename T>
    static void copyPointer(const Type* wanted, const void* from, void* to) {
        T* pointer = nullptr;
        std::memcpy(&pointer, from, sizeof pointer);
        if (wanted == TYPE<T*>) {
            std::memcpy(to, &pointer, sizeof pointer);
        } else if constexpr (!std::is_same_v<typename Base<T>::Class, T>) {
            typename Base<T>::Class* base = pointer;
            copyPointer<typename Base<T>::Class>(wanted, &base, to);
        }
    }

    template <typename T>
    static constexpr Type describe() {
        if constexpr (std::is_same_v<T, const char*> || std::is_same_v<T, Owned>) {
            return {Kind::Text, nullptr};
        } else if constexpr (std::is_same_v<T, Holder<Kind::List>>) {
            return {Kind::List, nullptr};
        } else if constexpr (std::is_same_v<T, Holder<Kind::Record>>) {
            return {Kind::Record, nullptr};
        } else if constexpr (std::is_pointer_v<T>) {
            return {Kind::Object, &copyPointer<std::remove_pointer_t<T>>};
        } else if constexpr (IS_KEPT<T>) {
            return {Kind::Object, &copyPointer<typename T::Object>};
        } else if constexpr (std::is_class_v<T> && IS_COMPARABLE<T>) {
            return {Kind::Object, nullptr, &areEqual<T>};
        } else if constexpr (std::is_arithmetic_v<T>) {
            return {std::is_same<T, bool>::value ? Kind::Boolean : Kind::Number, nullptr};
        } else {
            return {std::is_null_pointer<T>::value ? Kind::Null : Kind::Object, nullptr};
        }
    }

    // Its address tells types apart without RTTI. It is not const, so that no linker folds two into one.
    template <typename T>
    alignas(2 * sizeof(Type)) static inline Type twins[2] = {describe<T>(), describe<T>()};

    template <typename T>
    static constexpr bool IS_SHARED = IS_KEPT<T> ||
        std::is_same_v<T, Owned> || std::is_same_v<T, Holder<Kind::List>> || std::is_same_v<T, Holder<Kind::Record>>;

    /** A shared value's is the second twin. One bit of the address then shows it, and plain values pay for no more. */
    template <typename T>
    static constexpr const Type* TYPE = std::data(twins<T>) + static_cast<int>(IS_SHARED<T>);

    bool isOwned() const { return type_ == TYPE<Owned>; }
    const Owned& owned() const { return *std::launder(reinterpret_cast<const Owned*>(bytes_)); }

    bool isShared() const { return (reinterpret_cast<std::uintptr_t>(type_) & sizeof(Type)) != 0; }

    bool isKept() const { return isShared() && kind() == Kind::Object; }
    const Keeper& keeper() const { return *std::launder(reinterpret_cast<const Keeper*>(bytes_ + sizeof(void*))); }

    template <typename T>
    void keep(const std::shared_ptr<T>& object) {
        if (const void* pointer = object.get()) {
            std::memcpy(bytes_, &pointer, sizeof pointer);
            new (bytes_ + sizeof pointer) Keeper(object);
            type_ = TYPE<Kept<std::remove_cv_t<T>>>;
        }
    }

    std::string_view identity() const {
        return {reinterpret_cast<const char*>(bytes_), type_->copyAs ? sizeof(void*) : sizeof bytes_};
    }

    void copyPlain(const Value& other) {
        type_ = other.type_;
        std::memcpy(bytes_, other.bytes_, sizeof bytes_);
    }

    void copy(const Value& other) { other.isShared() ? copyShared(other) : copyPlain(other); }

    void release() {
        if (isShared()) {
            releaseShared();
        }
    }

    SHEAF_APART void copyShared(const Value& other) {
        copyPlain(other);
        if (isOwned()) {
            new (bytes_) Owned(other.owned());
        } else if (isKept()) {
            new (bytes_ + sizeof(void*)) Keeper(other.keeper());
        } else {
            share();
        }
    }

    SHEAF_APART void releaseShared() {
        if (isOwned()) {
            owned().~Owned();
        } else if (isKept()) {
            keeper().~Keeper();
        } else {
            drop(parts());
        }
    }

    /** The other may lie inside this one. */
    SHEAF_APART void replaceShared(const Value& other) {
        const Value kept = other;
        release();
        copy(kept);
    }

    bool isCompound() const { return type_ == TYPE<Holder<Kind::List>> || type_ == TYPE<Holder<Kind::Record>>; }

    Parts* parts() const {
        Parts* held = nullptr;
        std::memcpy(&held, bytes_, sizeof(Parts*));
        return held;
    }

    static Value empty(Kind wanted);
    static void drop(Parts* held);
    void share() const;
    /** Only while it is being made. */
    void add(const Value& added) const;
    SHEAF_INLINE int partCount() const;
    const Value& part(int place) const;

    template <typename T>
    void store(const T& value) {
        static_assert(CAN_HOLD<T>, "Pass a pointer to this type.");
        type_ = TYPE<T>;
        T copied = value;
        ClearPadding(copied);
        std::memcpy(bytes_, &copied, sizeof copied);
    }

    template <typename T>
    T load() const {
        static_assert(CAN_HOLD<T>, "Take a pointer to this type.");
        T value{};
        if (type_ == TYPE<T>) {
            std::memcpy(&value, bytes_, sizeof value);
        }
        return value;
    }

    // Half a cache line in all, since an NPC's variables are most of what a large crowd reads from memory.
    alignas(Owned) unsigned char bytes_[24] = {};
    const Type* type_ = TYPE<std::nullptr_t>;
};

struct Value::Parts {
    static constexpr int MOST_SPARES = 256;

    /** It has no destructor, so values that outlive the thread's others can still look at it. */
    struct Spares {
        Parts* first;
        int count;
    };

    struct Sweeper {
        ~Sweeper() {
            while (spares.first) {
                delete std::exchange(spares.first, spares.first->nextSpare);
            }
            spares.count = MOST_SPARES;
        }
    };

    static inline thread_local Spares spares{};

    std::atomic<int> holders{0};
    std::vector<Value> values;
    Parts* nextSpare = nullptr;
};

inline Value Value::record(std::initializer_list<std::pair<std::string_view, Value>> fields) {
    Value made = empty(Kind::Record);
    for (const auto& [fieldName, value] : fields) {
        made.add(fieldName), made.add(value);
    }
    return made;
}

inline int Value::size() const { return kind() == Kind::Record ? partCount() / 2 : partCount(); }
inline int Value::partCount() const { return isCompound() ? static_cast<int>(parts()->values.size()) : 0; }
inline const Value& Value::part(int place) const { return parts()->values[static_cast<std::size_t>(place)]; }
inline void Value::add(const Value& added) const { parts()->values.push_back(added); }
inline void Value::share() const { parts()->holders++; }

inline Value Value::empty(Kind wanted) {
    Parts* taken = Parts::spares.first;
    if (taken) {
        Parts::spares = {taken->nextSpare, Parts::spares.count - 1};
    } else {
        taken = new Parts;
    }
    taken->holders = 1;
    Value made;
    wanted == Kind::List ? made.store(Holder<Kind::List>{taken}) : made.store(Holder<Kind::Record>{taken});
    return made;
}

inline void Value::drop(Parts* held) {
    if (--held->holders > 0) {
        return;
    }
    constexpr std::size_t largestSpare = 64;
    held->values.clear();
    if (Parts::spares.count == Parts::MOST_SPARES || held->values.capacity() > largestSpare) {
        delete held;
        return;
    }
    static thread_local Parts::Sweeper sweeper;
    held->nextSpare = Parts::spares.first;
    Parts::spares = {held, Parts::spares.count + 1};
}

}  // namespace sheaf
