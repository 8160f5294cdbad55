// A stand-in for Unreal, written from its API reference.
#pragma once

#include "CoreMinimal.h"

class AActor;
enum ELevelTick { LEVELTICK_All };

struct FActorComponentTickFunction {
    bool bCanEverTick = false;
};

class UActorComponent : public UObject {
public:
    virtual void BeginPlay() {}
    virtual void TickComponent(float, ELevelTick, FActorComponentTickFunction*) {}
    AActor* GetOwner() const { return Owner; }

    FActorComponentTickFunction PrimaryComponentTick;
    /** The engine sets its own, which is private. */
    AActor* Owner = nullptr;
};
