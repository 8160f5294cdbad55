//! The body that answers the modules with no class, the vectors that it is given, and the calls that it must answer.

use crate::sandbox::{Sandbox, chart};

const LEGS: &str = r#"<datamodel><data id="goal" expr="null"/></datamodel>
    <state id="still"><transition event="go" target="running"><assign location="goal" expr="_event.data"/></transition>
    <transition event="odd"><log expr="this.greet(_event.data)"/></transition></state>
    <state id="running"><onentry><log expr="this.runTo(goal)"/></onentry>
    <transition event="again" target="running"/><transition event="where"><log expr="goal.y"/></transition>
    <transition event="arrived blocked" target="still"/></state>"#;

const EYES: &str = r#"<state id="open">
    <transition event="seen" cond="this.rangeOf(_event.data) &lt; 9">
    <scai:aiEvent name="go" payload="this.positionOf(_event.data)"/></transition>
    <transition event="moved"><scai:aiEvent name="go" payload="_event.data"/></transition>
    <transition event="blink" cond="this.isTired()"/></state>"#;

const EARS: &str = r#"<state id="open">
    <transition event="heard"><scai:aiEvent name="go" payload="this.positionOf(_event.data)"/></transition></state>"#;

const CSHARP: [&str; 3] = [
    "M.cs",
    r#"using System; using PAi; public class Foe { }
    public struct Spot { public float X, Y, Z; public Spot(float x, float y, float z) { X = x; Y = y; Z = z; } }
    class M : PAiBody { bool isQuiet;
    public override double RangeOf(Foe foe) => 3; public override Spot PositionOf(Foe foe) => new Spot(1, 2.5f, -3);
    public override void RunTo(Spot goal) { if (!isQuiet) Console.WriteLine("to " + (goal.X + goal.Y + goal.Z)); }
    public override void Greet(Foe friend) => Console.WriteLine("hello");
    static Assembly Made(M body) { var ai = new Assembly(null); ai.UseBody(body); ai.Connect(); return ai; }
    static void Main() { var body = new M(); var ai = Made(body); ai.Npc.Start();
    ai.Tell.Blink(); ai.Tell.Blink(); ai.Tell.Odd(Sheaf.Value.Of(new Foe())); ai.Tell.Odd(7); ai.Npc.Send("go", "home");
    ai.Tell.Arrived(); ai.Tell.Seen(new Foe()); ai.Update(20); ai.Tell.Again(); ai.Update(20); ai.Tell.Blocked();
    ai.Update(40); Console.WriteLine("in time"); ai.Tell.Heard(new Foe()); ai.Update(31); ai.Update(31);
    var twin = Made(body); twin.Npc.Restore(ai.Npc.Save()); twin.Tell.Where();
    twin.Update(31); twin.Tell.Again();
    body.isQuiet = true; long before = 0; for (int lap = 0; lap < 2000; lap++) {
        if (lap == 1000) before = GC.GetAllocatedBytesForCurrentThread();
        ai.Tell.Arrived(); ai.Tell.Moved(new Spot(lap, 0.1f, 0)); ai.Update(1); }
    Console.WriteLine(GC.GetAllocatedBytesForCurrentThread() - before); } }"#,
    "mcs -warnaserror -d:DEBUG -out:m.exe M.cs -recurse:out/*.cs && mono m.exe",
];

const CPP: [&str; 3] = [
    "M.cpp",
    r#"#include <cstdlib>
    #include <iostream>
    struct Foe {}; struct Spot { float X, Y, Z; };
    #include "p_ai/Assembly.h"
    static int made = 0; void* operator new(std::size_t size) { made++; return std::malloc(size); }
    void operator delete(void* held) noexcept { std::free(held); }
    void operator delete(void* held, std::size_t) noexcept { std::free(held); }
    struct M : p_ai::PAiBody { bool isQuiet = false;
    double RangeOf(Foe*) override { return 3; } Spot PositionOf(Foe*) override { return {1, 2.5f, -3}; }
    void RunTo(const Spot& goal) override { if (!isQuiet) std::cout << "to " << goal.X + goal.Y + goal.Z << std::endl; }
    void Greet(Foe*) override { std::cout << "hello" << std::endl; } };
    int main() { M body; Foe foe; p_ai::Assembly ai, twin; ai.UseBody(body); twin.UseBody(body); ai.npc.Start();
    ai.tell.Blink(); ai.tell.Blink(); ai.tell.Odd(&foe); ai.tell.Odd(7); ai.npc.Send("go", "home");
    ai.tell.Arrived(); ai.tell.Seen(&foe); ai.Update(20); ai.tell.Again(); ai.Update(20); ai.tell.Blocked();
    ai.Update(40); std::cout << "in time" << std::endl; ai.tell.Heard(&foe); ai.Update(31); ai.Update(31);
    twin.npc.Restore(ai.npc.Save()); twin.tell.Where(); twin.Update(31); twin.tell.Again();
    body.isQuiet = true; for (int lap = 0; lap < 2000; lap++) { if (lap == 1000) made = 0;
        ai.tell.Arrived(); ai.tell.Moved({float(lap), 0.1f, 0}); ai.Update(1); }
    std::cout << made << std::endl; }"#,
    "c++ -std=c++17 -Wall -Wextra -Wshadow -Werror -Iout M.cpp && ./a.out",
];

const JAVA: [&str; 3] = [
    "my/M.java",
    r#"package my; import p_ai.*; public class M implements PAiBody { boolean isQuiet; public static class Foe { }
    public static class Spot { public float X, Y, Z; public Spot(float x, float y, float z) { X = x; Y = y; Z = z; } }
    public double rangeOf(Foe foe) { return 3; } public Spot positionOf(Foe foe) { return new Spot(1, 2.5f, -3); }
    public void runTo(Spot goal) { if (!isQuiet) System.out.println("to " + (goal.X + goal.Y + goal.Z)); }
    public void greet(Foe friend) { System.out.println("hello"); }
    static Assembly made(M body) { Assembly ai = new Assembly(null); ai.useBody(body); ai.connect(); return ai; }
    public static void main(String[] none) { M body = new M(); Assembly ai = made(body); ai.npc.start();
    ai.tell.blink(); ai.tell.blink(); ai.tell.odd(new Foe()); ai.tell.odd(7); ai.npc.send("go", "home");
    ai.tell.arrived(); ai.tell.seen(new Foe()); ai.update(20); ai.tell.again(); ai.update(20); ai.tell.blocked();
    ai.update(40); System.out.println("in time"); ai.tell.heard(new Foe()); ai.update(31); ai.update(31);
    Assembly twin = made(body); twin.npc.restore(ai.npc.save(null), null); twin.tell.where();
    twin.update(31); twin.tell.again();
    var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    ai.modules.legs = new LegsModule(ai.npc, null); Spot spot = new Spot(0, 0.1f, 0); long before = 0;
    for (int lap = 0; lap < 2000; lap++) { if (lap == 1000) before = threads.getCurrentThreadAllocatedBytes();
        spot.X = lap; ai.tell.arrived(); ai.tell.moved(spot); ai.update(1); }
    System.out.println((threads.getCurrentThreadAllocatedBytes() - before) / 1000); } }"#,
    "javac -Xlint:all -Werror -d c my/M.java $(find out -name '*.java') && java -ea -cp c my.M",
];

const PRINTED: &str = "p: The body gives no answer to: istired
hello
Legs: greet was not called, since it takes Foe and the chart gave: 7
Legs: runTo was not called, since it takes Spot and the chart gave: home
to 0.5
to 0.5
in time
to 0.5
Legs: runTo has waited too long for: arrived or blocked
Legs: 2.5
Legs: runTo has waited too long for: arrived or blocked
to 0.5
0
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let modules = [
        ("Legs", LEGS, "odd again where arrived blocked"),
        ("Eyes", EYES, "seen moved blink"),
        ("Ears", EARS, "heard"),
    ];
    sandbox.ok("game g --language csharp --profile csharp");
    for (name, states, events) in modules {
        sandbox.write(&format!("{name}.scxml"), chart(states));
        let events = String::from_iter(events.split(' ').map(|event| format!(" --game-event {event}")));
        sandbox.ok(&format!("import {name}.scxml{events}; module {name} --payload go=Position"));
    }
    sandbox.ok("module Eyes --payload seen=Entity; module Eyes --payload moved=Position");
    sandbox.ok("module Ears --payload heard=Entity; module Legs --signature 'greet(friend: Entity)'");
    sandbox.ok("module Legs --answers runTo=arrived,blocked; new p --game g; add p Legs; add p Eyes; add p Ears");
    sandbox
}

#[test]
fn one_typed_body_serves_all_modules_with_vectors_that_are_saved_and_slips_are_reported() {
    for (language, foe, spot, [file, main, command]) in
        [("csharp", "Foe", "Spot", CSHARP), ("cpp", "Foe*", "Spot", CPP), ("java", "my.M.Foe", "my.M.Spot", JAVA)]
    {
        let sandbox = project();
        sandbox.ok(&format!("game g --types 'Entity={foe},Position={spot}(float X Y Z)'"));
        sandbox.ok(&format!("export p --profile {language} --out out"));
        sandbox.write(file, main);
        let printed = sandbox.printed_by(command).replace("IsTired", "istired").replace("isTired", "istired");
        assert_eq!(printed, PRINTED, "{language}");
    }
}

#[test]
fn an_actuators_answers_are_guessed_until_the_designer_says_otherwise() {
    let sandbox = project();
    let body = |commands: &str| {
        sandbox.ok(&format!("{commands}; export p --out out"));
        sandbox.read("out/P/PAiBody.cs")
    };
    assert!(!body("module Legs --in p --answers runTo=").contains("Answer with"));
    let guessed = body("module Legs --in p --layer actuator; rename p Legs blocked stuck");
    assert!(guessed.contains("For Legs. Answer with again, arrived or stuck."), "{guessed}");
    assert!(guessed.contains("For Eyes and Ears.") && guessed.matches(" PositionOf(").count() == 2);
    assert!(!body("module Legs --in p --answers runTo=nothing").contains("Answer with"));
}

#[test]
fn joining_and_testing_give_an_answer_no_type_and_a_written_one_wins() {
    let sandbox = Sandbox::new();
    let talk = r#"<state id="a"><transition event="go" cond="this.health() > this.limit() and this.foe()">
        <log expr="this.say('hp ' + this.health())"/><log expr="this.aim(this.ammo() > 0 and this.mark())"/>
        </transition></state>"#;
    sandbox.write("Talk.scxml", chart(talk));
    sandbox.write("Hunt.scxml", chart(r#"<datamodel><data id="prey" expr="this.foe()"/></datamodel><state id="a"/>"#));
    sandbox.ok("import Talk.scxml; import Hunt.scxml; module Hunt --signature 'foe(): Squad'");
    sandbox.ok("game g --types 'Squad=std::map<int, const Foe*>'; new p --game g; add p Talk; add p Hunt");
    sandbox.ok("export p --profile cpp --out out");
    let body = sandbox.read("out/p_ai/PAiBody.h");
    for head in
        ["sheaf::Value Health()", "double Ammo()", "std::string_view text)", "std::map<int, const ::Foe*> Foe()"]
    {
        assert!(body.contains(head), "{head}");
    }
}

#[test]
fn a_signature_an_answer_or_a_vector_that_cannot_be_right_is_refused() {
    let sandbox = project();
    sandbox.refused("module Legs --signature 'runTo(Position goal)'", 2, "is not a call's signature");
    sandbox.refused("module Legs --signature 'runto(goal)'", 2, "`runTo`");
    sandbox.refused("module Legs --answers runTo=arived", 2, "`arrived`");
    sandbox.refused("game g --types 'Position=Spot(X Y)'", 2, "describes no vector");
    sandbox.refused("game g --types 'Position=Spot(float X, float Y)'", 2, "Point(float X Y)");
    sandbox.ok("module Legs --in p --signature 'runTo(goal, speed: number)'");
    sandbox.refused("export p --out out", 1, "The chart gives `runTo` 1 argument, and its signature has 2.");
    sandbox.ok("module Legs --in p --signature runTo; export p --out out");
}

#[test]
fn a_class_gives_and_takes_the_games_vectors_as_records() {
    let states = r#"<datamodel><data id="home" expr="this.here()"/></datamodel><state id="a"><onentry>
        <log expr="home.y"/><log expr="0 + this.sum({x: home.x, y: 10})"/>
        <log expr="0 + this.sum(3)"/></onentry></state>"#;
    let csharp = "public struct Spot { public double x, y; public Spot(double a, double b) { x = a; y = b; } }
        public class Gun { public Spot here() => new Spot(0.1, 2); public double sum(Spot at) => at.x + at.y; }
        class M { static void Main() { var ai = new PAi.Assembly(null); ai.Connect(); ai.Npc.Start(); } }";
    let cpp = "#pragma once\nstruct Spot { double x, y; };
        struct Gun { Spot here() { return {0.1, 2}; } double sum(const Spot& at) { return at.x + at.y; } };";
    let java = "package my; public class Gun { public Spot here() { return new Spot(0.1, 2); }
        public static class Spot { public double x, y; public Spot(double a, double b) { x = a; y = b; } }
        public double sum(Spot at) { return at.x + at.y; }
        public static void main(String[] none) { var ai = new p_ai.Assembly(null); ai.connect(); ai.npc.start(); } }";
    let cpp_main = "#include \"p_ai/Assembly.h\"\nint main() { p_ai::Assembly ai; ai.Connect(); ai.npc.Start(); }";
    for (language, file, class, command) in [
        ("csharp", "Gun.cs", csharp, "mcs -out:m.exe -recurse:out/*.cs && mono m.exe"),
        ("cpp", "Gun.h", cpp, "c++ -std=c++17 -Wall -Werror -Iout M.cpp && ./a.out"),
        ("java", "Gun.java", java, "javac -d c $(find out -name '*.java') && java -cp c my.Gun"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("Gun.scxml", chart(states));
        sandbox.write(file, class);
        sandbox.write("M.cpp", cpp_main);
        sandbox.ok(&format!("game g --language {language} --profile {language} --types 'Position=Spot(double x y)'"));
        sandbox.ok(&format!("import Gun.scxml --class {file}; new p --game g; add p Gun; export p --out out"));
        let refusal = "Gun: sum was not called, since it takes Spot and the chart gave: 3";
        assert_eq!(sandbox.printed_by(command), format!("Gun: 2\nGun: 10.1\n{refusal}\nGun: 0\n"), "{language}");
    }
}

#[test]
fn a_number_that_its_type_cannot_hold_is_reported_and_fails_the_activity() {
    let states = r#"<state id="a"><onentry><log expr="this.load(-32768)"/><log expr="this.load(32768)"/></onentry>
        <invoke type="scai:activity" src="carry"><param name="weight" expr="1e6"/></invoke>
        <transition event="error.invoke" target="b"/></state>
        <state id="b"><onentry><log label="failed"/></onentry></state>"#;
    let csharp = "class M : PAi.PAiBody { public override void Load(short count) => System.Console.WriteLine(count);
        static void Main() { var ai = new PAi.Assembly(null); ai.UseBody(new M()); ai.Npc.Start(); ai.Update(1); } }";
    let cpp = "#include <iostream>\n#include \"p_ai/Assembly.h\"
        struct M : p_ai::PAiBody { void Load(short count) override { std::cout << count << std::endl; } };
        int main() { M body; p_ai::Assembly ai; ai.UseBody(body); ai.npc.Start(); ai.Update(1); }";
    let java = "class M implements p_ai.PAiBody { public void load(short count) { System.out.println(count); }
        public static void main(String[] none) { var ai = new p_ai.Assembly(null); ai.useBody(new M());
        ai.npc.start(); ai.update(1); } }";
    for (language, file, main, command) in [
        ("csharp", "M.cs", csharp, "mcs -warnaserror -out:m.exe M.cs -recurse:out/*.cs && mono m.exe"),
        ("cpp", "M.cpp", cpp, "c++ -std=c++17 -Wall -Wextra -Werror -Iout M.cpp && ./a.out"),
        ("java", "M.java", java, "javac -d c M.java $(find out -name '*.java') && java -cp c M"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("Back.scxml", chart(states));
        sandbox.write(file, main);
        sandbox
            .ok(&format!("game g --language {language} --profile {language} --types Count=short; import Back.scxml"));
        sandbox
            .ok("module Back --signature 'load(count: Count)'; module Back --signature 'carry(ticket, weight: Count)'");
        sandbox.ok("new p --game g; add p Back; export p --out out");
        let refusal = "was not called, since it takes short and the chart gave";
        let expected = format!("-32768\nBack: load {refusal}: 32768\nBack: carry {refusal}: 1000000\nBack: failed\n");
        assert_eq!(sandbox.printed_by(command), expected, "{language}");
    }
}

#[test]
fn cpp_structs_are_equal_whatever_their_padding_holds() {
    let main = r#"#include "sheaf/Value.h"
        struct Inner { bool flag; short small; }; struct Empty {};
        struct Spot { char floor; double height; Inner inner; unsigned few : 3; };
        struct Mixed { char tag; union { char letter; double number; }; };
        struct Derived : Empty { char floor; int last; };
        template <typename T, typename Fill> sheaf::Value over(int junk, Fill fill) {
            T made; std::memset(static_cast<void*>(&made), junk, sizeof made); fill(made); return made; }
        template <typename T, typename Fill> bool ignoresJunk(Fill fill) {
            return over<T>(0, fill).isSameObject(over<T>(0xA4, fill)); }
        int main() {
            const auto spot = [](Spot& it) {
                it.floor = 1; it.height = -2.5; it.inner.flag = true; it.inner.small = -3; it.few = 5; };
            const auto mixed = [](Mixed& it) { it.tag = 1; it.number = 2.5; };
            const Spot back = over<Spot>(0xA4, spot).as<Spot>();
            const bool isWhole = back.height == -2.5 && back.inner.flag && back.inner.small == -3 && back.few == 5 &&
                over<Mixed>(7, mixed).as<Mixed>().number == 2.5 &&
                sheaf::Value(Derived{{}, 1, 9}).as<Derived>().last == 9;
            return ignoresJunk<Spot>(spot) && ignoresJunk<Mixed>(mixed) && isWhole ? 0 : 1; }"#;
    let sandbox = project();
    sandbox.ok("export p --profile cpp --out out");
    sandbox.write("M.cpp", main);
    for compiler in ["c++", "clang++", "clang++ -O2"] {
        let script = format!("{compiler} -std=c++17 -Wall -Wextra -Werror -Iout M.cpp && ./a.out && echo equal");
        assert_eq!(sandbox.printed_by(&script), "equal\n", "{compiler}");
    }
}

#[test]
fn unitys_package_has_a_component_that_finds_the_body_and_a_manifest_that_is_the_studios() {
    let sandbox = project();
    sandbox.ok("export p --profile unity-package --out out");
    for file in ["out/package.json", "out/Sheaf.Npcs.asmdef"] {
        let read: serde_json::Value = serde_json::from_str(&sandbox.read(file)).unwrap();
        assert!(read["name"].is_string());
    }
    sandbox.write("out/package.json", "mine");
    sandbox.ok("export p --profile unity-package --out out");
    assert_eq!(sandbox.read("out/package.json"), "mine");

    let main = r#"using Sheaf; class M : UnityEngine.MonoBehaviour, PAi.IPAiBody {
        public void Greet(Value friend) { } public bool IsTired() => false; public double RangeOf(Value foe) => 1;
        public Value PositionOf(Value foe) => "gate"; public void RunTo(Value goal) => System.Console.Write(goal);
        public Value YOf(Value owner) => 0;
        static void Main() { var guard = new UnityEngine.GameObject(); guard.AddComponent<M>();
        var npc = guard.AddComponent<PAi.PAiBehaviour>(); npc.SendMessage("Awake"); npc.SendMessage("Start");
        npc.TellHeard(); } }"#;
    sandbox.write("M.cs", main);
    let script = "mcs -target:library -out:Engine.dll $STANDINS/Unity.cs
        mcs -warnaserror -target:library -d:UNITY_5_3_OR_NEWER -r:Engine.dll -out:Npcs.dll -recurse:out/*.cs
        mcs -r:Engine.dll -r:Npcs.dll -out:m.exe M.cs && mono m.exe";
    assert_eq!(sandbox.printed_by(script), "gate");
}
