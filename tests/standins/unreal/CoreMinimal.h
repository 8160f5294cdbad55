// A stand-in for Unreal, written from its API reference. It has only what the tests use.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <type_traits>

using int32 = std::int32_t;
using uint8 = std::uint8_t;
using TCHAR = wchar_t;

#define UCLASS(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define UE_LOG(category, level, format, text) std::puts(TCHAR_TO_UTF8(text))
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(Delegate, Type, Name) \
    struct Delegate {                                                     \
        std::function<void(Type)> Broadcast = [](Type) {};                \
    }
#undef TEXT
#define TEXT(text) L##text
#define UTF8_TO_TCHAR(text) Widened(text).c_str()
#define TCHAR_TO_UTF8(text) Narrowed(text).c_str()
// The header tool would write `StaticClass` and `Super` for each class. The tests' module is always a `UGun`.
#define GENERATED_BODY() \
public:                  \
    using Super = UActorComponent; \
    static auto* StaticClass() { return TClassOf<UGun>::Get(); }

/** The tests' texts have no character past U+07FF. */
inline std::wstring Widened(const char* text) {
    std::wstring wide;
    for (; *text; text++) {
        const bool is_pair = (*text & 0x80) != 0;
        wide += static_cast<wchar_t>(is_pair ? (text[0] & 0x1f) << 6 | (text[1] & 0x3f) : *text);
        text += is_pair ? 1 : 0;
    }
    return wide;
}

inline std::string Narrowed(const TCHAR* text) {
    std::string narrow;
    for (; *text; text++) {
        if (*text >= 0x80) {
            narrow += static_cast<char>(0xc0 | *text >> 6);
        }
        narrow += static_cast<char>(*text >= 0x80 ? 0x80 | (*text & 0x3f) : *text);
    }
    return narrow;
}

class FString {
public:
    FString(const TCHAR* text = L"") : units(text) {}  // cppcheck-suppress noExplicitConstructor
    const TCHAR* operator*() const { return units.c_str(); }
    FString operator+(const FString& other) const {
        FString joined = *this;
        joined.units += other.units;
        return joined;
    }

private:
    std::wstring units;
};

class FName {
public:
    explicit FName(const TCHAR* text = L"") : spelling(text) {}
    FString ToString() const { return spelling; }

private:
    FString spelling;
};

class FText {
public:
    static FText FromString(const FString& text) {
        FText made;
        made.shown = text;
        return made;
    }

    const FString& ToString() const { return shown; }

private:
    FString shown;
};

template <typename T>
class TObjectPtr {
public:
    using ElementType = T;

    TObjectPtr(T* pointer = nullptr) : object(pointer) {}  // cppcheck-suppress noExplicitConstructor
    T* Get() const { return object; }

private:
    T* object;
};

class UObject {
public:
    virtual ~UObject() = default;
    std::uint32_t GetUniqueID() const { return id; }

private:
    std::uint32_t id = 1;
};

class UActorComponent;

template <typename T>
T* Cast(UObject* object) {
    return dynamic_cast<T*>(object);
}

/** Stands for a `UClass`, which keeps one object as the constructor left it. */
template <typename T>
struct TClassOf {
    static TClassOf* Get() {
        static TClassOf only;
        return &only;
    }

    UObject* GetDefaultObject() {
        static T pristine;
        return &pristine;
    }
};
