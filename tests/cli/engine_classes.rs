//! Classes as they are written for Unity and Unreal, against stand-ins for the engines.

use std::process::Command;

use crate::sandbox::{Sandbox, all_printed, chart, in_repository};

/// A project `p` whose instance `Gun` has the first of the files as its class.
fn with_files(language: &str, states: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Gun.scxml", chart(states).replace("<scxml ", "<scxml datamodel='ecmascript' "));
    for (path, text) in files {
        sandbox.write(path, text);
    }
    sandbox.ok(&format!("game g --language {language}; import Gun.scxml --class {} --game g", files[0].0));
    sandbox.ok("new p --game g; add p Gun");
    sandbox
}

fn shell(sandbox: &Sandbox, script: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).env("STANDINS", in_repository("tests/standins")).current_dir(sandbox.path("."));
    all_printed(command.output().unwrap())
}

/// `body` has the class as `gun` and the assembly as `ai`. It runs in the editor's build, and then in the player's.
fn in_unity(sandbox: &Sandbox, body: &str) -> String {
    sandbox.ok("export p --profile csharp --out out");
    let main = format!(
        "class M {{ static void Main() {{ var gun = new Gun(); var ai = new PAi.Assembly(null); ai.Classes.gun = gun;
        Sheaf.ChartLog.Sink = (instance, label, value) =>
            System.Console.Write((label == \"\" ? \"\" : label + \": \") + value + \" \"); {body} }} }}"
    );
    sandbox.write("M.cs", main);
    let [in_editor, in_player] = ["UNITY_EDITOR", "PLAYER"].map(|symbol| {
        let build =
            format!("mcs -warnaserror -nowarn:649 -d:{symbol} -out:m.exe M.cs $STANDINS/Unity.cs -recurse:out/*.cs");
        shell(sandbox, &format!("{build} && mono m.exe"))
    });
    assert_eq!(in_editor, in_player);
    in_player
}

const GUN: &str = r#"using System;
using UnityEngine;
using static System.Math;
using Spots = System.Collections.Generic.List<int>;
#if UNITY_EDITOR
using UnityEditor;
#endif
public enum State { Calm, Wary }
public class Action { }
public class Value { }
public class Gun : Weapon<State> {
    [SerializeField] private float reach = 4.1f;
    [SerializeField] private int rounds;
    [field: SerializeField] public string Title { get; private set; } = "gun";
#if UNITY_EDITOR
    public bool showsRing = true;
#endif
    public void Tune() { rounds = 9; }
    public void Count(Spots spots) { }
    public string Told() => Title + " " + Round(reach, 1) + " " + rounds + " " + weight;
}"#;

const WEAPON: &str = "public class Weapon<T> : UnityEngine.MonoBehaviour {
    [UnityEngine.SerializeField] protected int weight = 1;
    public string Show(T mood) => mood.ToString();
}";

#[test]
fn private_fields_are_parameters_and_the_inspector_wins_where_it_is_set() {
    let states = r#"<state id="a"><onentry><log expr="'' + this.Told()"/><log expr="'' + this.Show('Wary')"/>
        <log expr="rounds + reach"/><log expr="this.Count(null)"/></onentry></state>"#;
    let sandbox = with_files("csharp", states, &[("Gun.cs", GUN), ("Weapon.cs", WEAPON)]);
    sandbox.ok("set p Gun reach 6; set p Gun rounds 2; set p Gun Title bow; set p Gun weight 5");
    sandbox.ok("set p Gun showsRing false");
    assert_eq!(in_unity(&sandbox, "ai.Connect(); ai.Npc.Start();"), "bow 6 2 5 Wary 8 ");
    assert_eq!(in_unity(&sandbox, "gun.Tune(); ai.Connect(); ai.Npc.Start();"), "bow 6 9 5 Wary 15 ");
}

#[test]
fn a_property_with_no_getter_is_a_parameter_that_the_chart_cannot_read() {
    let class = "public class Gun : UnityEngine.MonoBehaviour { int held; public int Held() => held;
        public int Rounds { set { held = value; } } public int Spare { private get; set; } }";
    let reading = |expression: &str| {
        let states = format!(r#"<state id="a"><onentry><log expr="{expression}"/></onentry></state>"#);
        with_files("csharp", &states, &[("Gun.cs", class)])
    };
    let sandbox = reading("'' + this.Held()");
    sandbox.ok("set p Gun Rounds 4");
    assert_eq!(in_unity(&sandbox, "ai.Connect(); ai.Npc.Start();"), "4 ");
    reading("this.Spare").refused("export p --profile csharp --out out", 1, "`Spare`, so it needs a public `get`");
}

#[test]
fn an_object_stays_itself_until_it_is_destroyed_and_its_trace_replays() {
    let class = "public class Gun : UnityEngine.MonoBehaviour { public string Aim(UnityEngine.Object at) => at.name; }";
    let states = r#"<datamodel><data id="prey"/></datamodel><state id="a">
        <transition event="seen"><assign location="prey" expr="_event.data"/></transition>
        <transition event="look" cond="prey != null"><log expr="'' + this.Aim(prey)"/></transition>
        <transition event="look" target="alone"/></state><state id="alone"/>"#;
    let sandbox = with_files("csharp", states, &[("Gun.cs", class)]);
    let body = r#"var file = System.IO.File.CreateText("run.trace");
        var deer = new UnityEngine.Object { name = "deer" };
        ai.Connect(); ai.Npc.SetTrace(new Sheaf.Trace(file)); ai.Npc.Start(); ai.Npc.Send("seen", Sheaf.Value.Of(deer));
        ai.Npc.Send("footstep"); ai.Npc.Send("look"); UnityEngine.Object.Destroy(deer); ai.Npc.Send("look");
        System.Console.Write(ai.Npc.ActiveStates() + " " + Sheaf.Value.Of(deer).Kind);"#;
    assert_eq!(in_unity(&sandbox, body), "The game sent an event that no chart knows: footstep deer Gun.alone Null");
    assert!(sandbox.ok("simulate p --scenario run.trace").contains("Gun  alone"));
}

#[test]
fn coroutines_and_tasks_are_activities_that_end_fail_are_cancelled_and_resume() {
    let class = r#"using System.Collections; using System.Threading; using System.Threading.Tasks;
    public class Gun : UnityEngine.MonoBehaviour {
        internal TaskCompletionSource<bool> Loading = new TaskCompletionSource<bool>();
        static void Say(string word) => System.Console.Write(word + " ");
        IEnumerator Step(int number) { Say("step" + number); yield return null; }
        public IEnumerator Walk(int steps) { for (int at = 0; at < steps; at++) { yield return Step(at); } }
        public Task Load(CancellationToken token) { token.Register(() => Say("cancelled")); return Loading.Task; }
    }"#;
    let states = r#"<state id="a"><invoke id="walk" type="activity" src="Walk"><param name="steps" expr="2"/></invoke>
        <transition event="done.invoke.walk halt" target="b"/></state>
        <state id="b"><invoke id="load" type="activity" src="Load"/><transition event="halt" target="c"/>
        <transition event="done.invoke.load" target="a"/><transition event="error.invoke.load" target="failed"/></state>
        <state id="c"/><state id="failed"/>"#;
    let sandbox = with_files("csharp", states, &[("Gun.cs", class)]);
    assert!(!sandbox.problems("p").iter().any(|problem| problem.contains("unknown-name")));
    let body = r#"System.Action frame = () => { gun.RunCoroutines(); ai.Update(1); };
        System.Action show = () => System.Console.Write(ai.Npc.ActiveStates() + " ");
        ai.Connect(); ai.Npc.Start(); byte[] walking = ai.Npc.Save(); frame(); frame(); show();
        gun.Loading.SetResult(true); frame(); gun.Loading = new System.Threading.Tasks.TaskCompletionSource<bool>();
        ai.Npc.Send("halt"); frame(); ai.Npc.Send("halt"); show();
        ai.Npc.Restore(walking); frame(); frame(); gun.Loading.SetCanceled(); frame(); show();"#;
    let expected = "step0 step1 Gun.b, Gun.load.running step0 cancelled Gun.c step0 step1 Gun.failed ";
    assert_eq!(in_unity(&sandbox, body), expected);
}

const COMPONENT: &str = r#"#pragma once
#include <array>
#include <memory>
#include <vector>
#include "Components/ActorComponent.h"
struct FDeer { int Weight = 70; };
struct FHandle { int Id; FDeer* Get() const { return nullptr; } };
using FPair = std::array<FDeer, 2>;
struct FSpot { char Floor; double Height; bool operator==(const FSpot& It) const { return Height == It.Height; } };
UCLASS()
class UGun : public UActorComponent {
    GENERATED_BODY()
public:
    UGun() { Rounds = 3; }
    void Tune() { Rounds = 9; }
    FString Told() const { return Title.ToString() + Post.ToString() + (bIsLoud ? TEXT("!") : TEXT("?")); }
    FName Echo(const FString& Word) const { return FName(*Word); }
    double Sum() const { return Reach + Rounds; }
    std::shared_ptr<FDeer> Prey() const { return std::make_shared<FDeer>(); }
    int Weigh(const std::shared_ptr<FDeer>& Shared, const FDeer* Plain) const { return Shared->Weight + Plain->Weight; }
    TObjectPtr<UObject> Self() { return this; }
    bool IsSelf(TObjectPtr<UObject> Other) const { return Other.Get() == this; }
    std::vector<int> Path() const { return {1, 2, 3}; }
    int Length(const std::vector<int>& Steps) const { return static_cast<int>(Steps.size()); }
    FHandle Handle() const { return {7}; }
    FPair Pair() const { return {}; }
    int IdOf(FHandle Held, const FPair& Both) const { return Held.Id + Both[1].Weight; }
    FSpot Spot(int Floor) const { return {static_cast<char>(Floor), 2.5}; }
protected:
    UPROPERTY(EditAnywhere) FText Title;
    UPROPERTY(EditAnywhere) int32 Rounds;
    UPROPERTY(EditAnywhere) uint8 bIsLoud : 1;
#if WITH_EDITORONLY_DATA
    UPROPERTY(EditAnywhere) bool bShowsRing = true;
#endif
private:
    UPROPERTY(EditAnywhere) FName Post;
    UPROPERTY(EditAnywhere) float Reach = 4.1f;
};"#;

#[test]
fn an_unreal_class_has_its_texts_pointers_and_protected_properties_in_each_standard_library() {
    let states = r#"<datamodel><data id="deer" expr="this.Prey()"/></datamodel><state id="a"><onentry>
        <log expr="'' + this.Told()"/><log expr="'' + this.Echo('é')"/><log expr="this.Sum() - Rounds - Reach"/>
        <log expr="Rounds"/><log expr="0 + this.Weigh(deer, deer)"/><log expr="!!this.IsSelf(this.Self())"/>
        <log expr="0 + this.Length(this.Path())"/><log expr="this.Spot(1) == this.Spot(2)"/><log expr="'1.5e1' * 2"/>
        <log expr="0 + this.IdOf(this.Handle(), this.Pair())"/></onentry></state>"#;
    let sandbox = with_files("cpp", states, &[("Gun.h", COMPONENT)]);
    sandbox
        .ok("set p Gun Title Éo; set p Gun Post gate; set p Gun bIsLoud true; set p Gun Reach 6; set p Gun Rounds 2");
    sandbox.ok("export p --profile cpp --out out");
    let main = r#"#include <iostream>
        #include "p_ai/Assembly.h"
        int main(int count, char**) { UGun gun{}; p_ai::Assembly ai; ai.classes.gun = &gun;
        if (count > 1) { gun.Tune(); } ai.Connect(); ai.npc.Start(); }"#;
    sandbox.write("m.cpp", main);
    let printed = |rounds| {
        let values = ["Éogate!", "é", "0", rounds, "140", "true", "3", "true", "30", "77"];
        String::from_iter(values.map(|value| format!("Gun: {value}\n")))
    };
    let flags = "-std=c++17 -Wall -Wextra -Werror -Iout -I$STANDINS/unreal m.cpp";
    for compiler in ["c++ -fsanitize=address -DWITH_EDITORONLY_DATA", "clang++ -stdlib=libc++"] {
        let both = shell(&sandbox, &format!("{compiler} {flags} && ./a.out && ./a.out tuned"));
        assert_eq!(both, printed("2") + &printed("9"), "{compiler}");
    }
    let for_windows = format!("x86_64-w64-mingw32-g++-posix -DUNICODE -include windows.h {flags}");
    assert_eq!(shell(&sandbox, &for_windows), "");
}

const SENTRY: &str = r#"<datamodel><data id="limit" expr="9"/></datamodel>
    <state id="calm">
    <transition event="hit" cond="_event.data > limit &amp;&amp; this.IsArmed()" target="angry"/></state>
    <state id="angry"><onentry><scai:aiEvent name="roar"/><send event="cool" delay="1s"/></onentry>
    <transition event="cool" target="calm"/></state>"#;

fn with_component(game: &str, profile: &str, file: &str, class: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Gun.scxml", chart(SENTRY));
    sandbox.write(file, class);
    sandbox.ok(&format!("import Gun.scxml --class {file} --game {game} --game-event hit"));
    sandbox.ok("module Gun --payload hit=int; module Gun --add-parameter limit=double; module Gun --default limit=9");
    sandbox.ok(&format!("new p --game {game}; add p Gun; export p --profile {profile} --out out"));
    sandbox
}

#[test]
fn the_unity_component_finds_its_classes_takes_the_inspectors_values_and_raises_events() {
    let class = "public class Gun : UnityEngine.MonoBehaviour { public bool IsArmed() => true; }";
    let sandbox = with_component("unity", "csharp", "Gun.cs", class);
    let main = r#"using System; class M { static void Main() {
        var npc = new UnityEngine.GameObject().AddComponent<PAi.PAiBehaviour>();
        npc.parameterFile = new UnityEngine.TextAsset("Gun.limit = 7"); npc.parameters.gun.limit.isSet = true;
        npc.parameters.gun.limit.value = 4; npc.stateEntered.AddListener(state => Console.Write(state + " "));
        npc.sent.Roar.AddListener(() => Console.Write("roar ")); npc.SendMessage("Awake"); npc.SendMessage("Start");
        npc.TellHit(4); npc.TellHit(5); npc.SendMessage("Update"); npc.SendMessage("Update"); } }"#;
    sandbox.write("M.cs", main);
    let build = "mcs -warnaserror -d:UNITY_5_3_OR_NEWER -out:m.exe M.cs $STANDINS/Unity.cs -recurse:out/*.cs";
    assert_eq!(shell(&sandbox, &format!("{build} && mono m.exe")), "Gun_Calm Gun_Angry roar Gun_Calm ");
}

#[test]
fn the_unreal_component_finds_its_classes_takes_the_editors_values_and_broadcasts() {
    let class = "#pragma once\n#include \"Components/ActorComponent.h\"
        UCLASS() class UGun : public UActorComponent { GENERATED_BODY() public: bool IsArmed() { return true; } };";
    let sandbox = with_component("unreal", "cpp", "Gun.h", class);
    let main = r#"#include "p_ai/PAiComponent.h"
        int main() { AActor actor; UGun gun; UPAiComponent npc; npc.Owner = &actor; npc.BeginPlay(); npc.TellHit(5);
        actor.Component = &gun; npc.Parameters = TEXT("Gun.limit = 4");
        const auto say = [](FName name) { std::printf("%s ", TCHAR_TO_UTF8(*name.ToString())); };
        npc.OnStateEntered.Broadcast = say; npc.OnEventLeaving.Broadcast = say; npc.BeginPlay();
        npc.TellHit(4); npc.TellHit(5); npc.TickComponent(1, LEVELTICK_All, nullptr); }"#;
    sandbox.write("m.cpp", main);
    sandbox.write("PAiComponent.generated.h", "");
    let printed = shell(&sandbox, "c++ -std=c++20 -Wall -Wextra -Werror -I. -Iout -I$STANDINS/unreal m.cpp && ./a.out");
    let refusal = "The actor neither is nor has a UGun, so the NPC does not start.";
    assert_eq!(printed, format!("{refusal}\nGun.calm Gun.angry roar Gun.calm "));
}

#[test]
fn a_sentry_hears_chases_and_loses_the_player_on_unitys_standard_body() {
    let script = "mcs -target:library -out:Engine.dll $STANDINS/Unity.cs $STANDINS/UnityScene.cs
        mcs -warnaserror -langversion:7 -d:DEBUG -d:UNITY_5_3_OR_NEWER -r:Engine.dll -out:m.exe M.cs -recurse:out/*.cs
        mono m.exe";
    for types in ["Noise=int", "Position=UnityEngine.Vector3,Character=UnityEngine.GameObject"] {
        let sandbox = Sandbox::examples();
        sandbox.ok(&format!("game unity --types {types}"));
        for project in ["sentry", "companion", "villager", "warlord"] {
            sandbox.ok(&format!("project {project} --game unity; export {project} --profile csharp --out out"));
        }
        sandbox.write("M.cs", include_str!("../harness/levels/Intruder.cs"));
        let printed = sandbox.printed_by(script);
        let of_yard = Vec::from_iter(printed.lines().filter_map(|line| line.strip_prefix("Yard: ")));
        let expected = ["Patrolling", "Investigating", "Fighting", "Searching", "Returning", "Patrolling"];
        assert_eq!(Vec::from_iter(of_yard.into_iter().filter(|state| state.ends_with("ing"))), expected, "{printed}");
        assert!(printed.contains("Hall: Searching") && printed.contains("The player is hurt: True"), "{printed}");
    }
}
