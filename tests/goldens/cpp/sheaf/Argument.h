#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "sheaf/Log.h"
#include "sheaf/Operators.h"

namespace sheaf {

template <typename Enum>
using Names = std::initializer_list<std::pair<const char*, Enum>>;

/** A value with no name, such as two flags together, gives its number. */
template <typename Enum>
Value NameOf(Enum value, Names<Enum> names) {
    for (const auto& [name, named] : names) {
        if (named == value) {  // cppcheck-suppress useStlAlgorithm
            return Value::literal(name);
        }
    }
    return value;
}

/** Turns a chart's value into whatever type a class takes. What it gives lasts as long as it does. */
class Argument : private Operators {
public:
    explicit Argument(const Value& value) : value_(value) {}

    Argument(const Argument&) = delete;
    Argument& operator=(const Argument&) = delete;

    bool IsTrue() const { return Truth(ECMA, value_); }
    double Number() const { return value_.kind() == Kind::Boolean ? IsTrue() : value_.as<double>(); }

    /** If one of these three is false, the log says so, and the call is not made. */
    template <typename T = double>
    bool IsNumber(const char* instance, const char* method, [[maybe_unused]] const char* type = "") const {
        if (value_.kind() != Kind::Number && value_.kind() != Kind::Boolean) {
            return Refuse(instance, method, "a number");
        }
        if constexpr (std::is_integral_v<T>) {
            // The brackets keep a `min` macro out.
            const auto least = static_cast<double>((std::numeric_limits<T>::min)());
            const auto most = static_cast<double>((std::numeric_limits<T>::max)());
            return (Number() > least - 1 && Number() < most + 1) || Refuse(instance, method, type);
        } else {
            return true;
        }
    }

    template <typename T>
    bool Is(const char* instance, const char* method, const char* type) const {
        return Fit<T>() != UNFIT || Refuse(instance, method, type);
    }

    template <typename T>
    bool IsVector(int axes, const char* instance, const char* method, const char* type) const {
        return FitVector<T>(axes) != UNFIT || Refuse(instance, method, type);
    }

    /** From a record of `x`, `y` and perhaps `z`, or from the game's own. */
    template <typename T, typename Component, int AXES>
    T AsVector() {
        const auto along = [this](const char* axis) { return static_cast<Component>(value_.field(axis).as<double>()); };
        if (value_.kind() == Kind::Object) {
            return Get<T>();
        }
        if constexpr (AXES == 2) {
            return T{along("x"), along("y")};
        } else {
            return T{along("x"), along("y"), along("z")};
        }
    }

    const char* Text() {
        if (!IsText(value_)) {
            spelled_ = Spelled(JEXL, value_);
        }
        return IsText(value_) ? value_.as<const char*>() : spelled_.c_str();
    }

    template <typename Enum>
    Enum Among(Names<Enum> names) {
        const Enum* named = Find(names);
        return named ? *named : Get<Enum>();
    }

    /** A pointer serves for the object that it points to. A value that is no T stops the game, as it does in Java. */
    template <typename T>
    T& Get() {
        if constexpr (!std::is_pointer_v<T>) {
            if (T* object = value_.as<T*>()) {  // cppcheck-suppress constVariable
                return *object;
            }
        }
        if constexpr (IS_SMART_POINTER<T>) {
            using Pointer = decltype(PointerIn(std::declval<const T&>()));
            if (value_.kind() == Kind::Null || value_.is<Pointer>()) {
                if constexpr (IS_SHARED_POINTER<T>) {
                    return Made<T>(value_.as<T>());
                } else {
                    return Made<T>(value_.as<Pointer>());
                }
            }
        } else if constexpr (Value::CAN_HOLD<T>) {
            if (value_.kind() == Kind::Null || value_.is<T>()) {
                return *new (copy_) T(value_.as<T>());
            }
        }
        std::fprintf(stderr, "A chart gave `%s` to a class that takes another type.\n", Text());
        std::abort();
    }

    template <typename T>
    operator T&() {
        return Get<std::remove_const_t<T>>();
    }

    /** How well it suits an overload's parameter. The overload with the highest sum is called. */
    int Fit(Kind kind) const {
        return value_.kind() == kind ? EXACT : value_.kind() >= Kind::Object ? UNFIT : CONVERTED;
    }

    template <typename Enum>
    int Fit(Names<Enum> names) const {
        return Find(names) ? RELATED : Fit<Enum>();
    }

    template <typename T>
    int Fit() const {
        if constexpr (std::is_same_v<T, Value>) {
            return ANYTHING;
        } else if constexpr (IS_SMART_POINTER<T>) {
            return Fit<decltype(PointerIn(std::declval<const T&>()))>();
        } else if (value_.isExactly<T>() || value_.isExactly<T*>()) {
            return EXACT;
        } else {
            return value_.is<T>() || value_.is<T*>() || (std::is_pointer_v<T> && value_.kind() == Kind::Null) ? RELATED
                                                                                                              : UNFIT;
        }
    }

    template <typename T>
    int FitVector(int axes) const {
        const auto has = [this](const char* axis) { return value_.field(axis).kind() == Kind::Number; };
        if (has("x") && has("y") && (axes == 2 || has("z"))) {
            return value_.size() == axes ? EXACT : RELATED;
        }
        return Fit<T>();
    }

private:
    enum : int { UNFIT = -1000, CONVERTED = 0, ANYTHING, RELATED, EXACT };

    bool Refuse(const char* instance, const char* method, const char* wanted) const {
        if (Log::sink) {
            const std::string label = std::string(method) + " was not called, since it takes " + wanted + " and the chart gave";
            Log::sink(instance, label, IsCompound(value_) ? value_ : Value(Spelled(ECMA, value_)));
        }
        return false;
    }

    template <typename T, typename From>
    T& Made(const From& from) {
        auto made = std::make_shared<T>(from);
        made_ = made;
        return *made;
    }

    /** The name may have its enum's before it. */
    template <typename Enum>
    const Enum* Find(Names<Enum> names) const {
        const std::string_view text = IsText(value_) ? TextOf(value_) : "";
        for (const auto& [name, named] : names) {
            if (text.substr(text.find_last_of(":.") + 1) == name) {  // cppcheck-suppress useStlAlgorithm
                return &named;
            }
        }
        return nullptr;
    }

    Value value_;
    std::string spelled_;
    std::shared_ptr<void> made_;
    alignas(std::max_align_t) unsigned char copy_[sizeof(Value)] = {};
};

template <typename Field, typename Target>
void Refer(Field& field, Target* target) {
    field = target;
}

/** It shares no ownership, since the assembly outlives its classes' use of one another. */
template <typename Field, typename Target>
void Refer(std::shared_ptr<Field>& field, Target* target) {
    field = std::shared_ptr<Field>(std::shared_ptr<Field>(), target);
}

/** An explicit instantiation may name a member that is not public. `MemberOf(Tag())` then gives the pointer to it. */
template <typename Tag, auto MEMBER>
struct Reach {
    friend constexpr auto MemberOf(Tag) { return MEMBER; }
};

template <typename Class, typename Owner, typename Field>
Field& FieldOf(Class* object, Field Owner::*member) {
    return object->*member;
}

template <typename Class, typename Field>
Field& FieldOf(Class* /*object*/, Field* staticMember) {  // cppcheck-suppress constParameter
    return *staticMember;
}

/** Unreal keeps an object of each class as its constructor left it. Null for any other class. */
template <typename Class>
auto DefaultObjectOf(Class* /*object*/, int /*preferred*/)
    -> decltype(static_cast<Class*>(Class::StaticClass()->GetDefaultObject())) {
    return static_cast<Class*>(Class::StaticClass()->GetDefaultObject());
}

template <typename Class>
Class* DefaultObjectOf(Class* /*object*/, long /*otherwise*/) {
    return nullptr;
}

/**
 * Whether a field's value wins over the one that Sheaf would give it. It does if Sheaf has none, or if it is no longer the
 * class's initial value. Null stands for an initial value that is not known.
 */
inline bool IsSetInInspector(const Value& held, const Value& given, const Value& initial) {
    if (given.kind() == Value::Kind::Null || initial.kind() == Value::Kind::Null) {
        return given.kind() == Value::Kind::Null;
    }
    if (held.kind() == Value::Kind::Text) {
        return held.as<std::string>() != initial.as<std::string>();
    }
    return static_cast<float>(Argument(held).Number()) != static_cast<float>(Argument(initial).Number());
}

}  // namespace sheaf
