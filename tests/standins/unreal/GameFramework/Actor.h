// A stand-in for Unreal, written from its API reference.
#pragma once

#include "Components/ActorComponent.h"

class AActor : public UObject {
public:
    template <typename T>
    T* FindComponentByClass() const {
        return Cast<T>(Component);
    }

    static FString GetName() { return TEXT("Actor_0"); }

    /** A real actor has any number. */
    UActorComponent* Component = nullptr;
};
