//! What a game says to an NPC through typed methods, and what it is told back.

use crate::sandbox::{Sandbox, chart};

const STATES: &str = r#"<state id="calm"><transition event="hit" cond="_event.data > limit" target="angry"/></state>
    <state id="angry"><onentry><scai:aiEvent name="roar" payload="_event.data"/></onentry>
    <state id="loud"><transition event="seen"><log expr="this.greet(_event.data)"/></transition>
    <transition event="odd"><log expr="this.count('many')"/></transition></state></state>"#;

const SETTINGS: &str = r#""\t# tuned\r\nGun.limit = 4\r\nGun.limit = 4.5\nGun.limbs = 2\nGun.limit = 3e9""#;

const CSHARP: [&str; 3] = [
    "public class Foe { } public class Gun { public int limit = 9;
    public void greet(Foe foe) => System.Console.WriteLine(\"hello\"); public void count(int number) { } }",
    "using System; using PAi; class M { static void Main() { var values = new Parameters();
    values.Read(SETTINGS).ForEach(Console.WriteLine); var ai = new Assembly(null, values);
    ai.OnStateEntered(state => Console.WriteLine(\"in \" + (int)state));
    ai.OnStateLeft(state => Console.WriteLine(\"out \" + (int)state));
    ai.OnEventLeaving((sent, payload) => { Console.WriteLine((sent == Event.Roar ? \"roar \" : \"\") + payload); });
    ai.Connect(); ai.Npc.Start(); ai.Tell.Hit(4); ai.Tell.Hit(5); ai.Tell.Seen(new Foe()); ai.Tell.Odd();
    ai.Npc.Send(\"hitt\"); } }",
    "mcs -warnaserror -d:SHEAF_NO_TRACE -out:m.exe M.cs -recurse:out/*.cs && mono m.exe",
];

const CPP: [&str; 3] = [
    "#pragma once\n#include <iostream>\nstruct Foe {}; struct Gun { int limit = 9;
    void greet(Foe*) { std::cout << \"hello\" << std::endl; } void count(int) {} };",
    "#include \"p_ai/Assembly.h\"\nusing namespace p_ai; int main() { Parameters values; Foe foe;
    for (const auto& problem : values.Read(SETTINGS)) { std::cout << problem << std::endl; } Assembly ai({}, &values);
    ai.OnStateEntered([](State state) { std::cout << \"in \" << int(state) << std::endl; });
    ai.OnStateLeft([](State state) { std::cout << \"out \" << int(state) << std::endl; });
    ai.OnEventLeaving([](Event sent, const sheaf::Value& payload) {
        std::cout << (sent == Event::Roar ? \"roar \" : \"\") << payload.as<int>() << std::endl; });
    ai.Connect(); ai.npc.Start(); ai.tell.Hit(4); ai.tell.Hit(5); ai.tell.Seen(&foe); ai.tell.Odd();
    ai.npc.Send(\"hitt\"); }",
    "c++ -std=c++17 -Wall -Wextra -Werror -DSHEAF_NO_TRACE -Iout M.cpp && ./a.out",
];

const JAVA: [&str; 3] = [
    "package my; public class Gun { public static class Foe { } public int limit = 9;
    public void greet(Foe foe) { System.out.println(\"hello\"); } public void count(int number) { } }",
    "import p_ai.*; class M { public static void main(String[] x) { Parameters values = new Parameters();
    values.read(SETTINGS).forEach(System.out::println); Assembly ai = new Assembly(null, values, Mask.ALL_ON);
    ai.onStateEntered(state -> System.out.println(\"in \" + state));
    ai.onStateLeft(state -> System.out.println(\"out \" + state));
    ai.onEventLeaving((sent, payload) -> System.out.println((sent == Event.ROAR ? \"roar \" : \"\") + payload));
    ai.connect(); ai.npc.start(); ai.tell.hit(4); ai.tell.hit(5); ai.tell.seen(new my.Gun.Foe()); ai.tell.odd();
    ai.npc.send(\"hitt\", null); } }",
    "javac -Xlint:all -Werror -d c M.java $(find out -name '*.java') && java -cp c M",
];

const PRINTED: &str = "Line 3 names no parameter, or gives it a value of another type: Gun.limit = 4.5
Line 4 names no parameter, or gives it a value of another type: Gun.limbs = 2
Line 5 names no parameter, or gives it a value of another type: Gun.limit = 3e9
in 0
out 0
in 1
in 2
roar 5
hello
Gun: count was not called, since it takes a number and the chart gave: many
p: The game sent an event that no chart knows: hitt
";

#[test]
fn typed_methods_listeners_and_a_file_of_parameters_work_alike_and_slips_are_reported() {
    for (language, files, foe, [class, main, command]) in [
        ("csharp", ["Gun.cs", "M.cs"], "Foe", CSHARP),
        ("cpp", ["Gun.h", "M.cpp"], "Foe*", CPP),
        ("java", ["Gun.java", "M.java"], "my.Gun.Foe", JAVA),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("Gun.scxml", chart(STATES));
        sandbox.write(files[0], class);
        sandbox.ok(&format!("game g --language {language} --types Entity={foe}"));
        let events = "--game-event hit --game-event seen --game-event odd";
        sandbox.ok(&format!("import Gun.scxml --class {} --game g {events}", files[0]));
        sandbox.ok("module Gun --payload hit=int; module Gun --payload seen=Entity; new p --game g; add p Gun");
        sandbox.ok(&format!("export p --profile {language} --out out"));
        let printed = |main: &str| {
            sandbox.write(files[1], main.replace("SETTINGS", SETTINGS));
            sandbox.printed_by(command)
        };
        assert_eq!(printed(main), PRINTED, "{language}");
        assert!(printed(&main.replace("it(5)", "it(\"5\")")).contains("error"), "{language}");
    }
}

#[test]
fn a_games_type_may_hold_nothing_but_a_types_name() {
    Sandbox::new().refused("game g --types 'Entity=int) Run('", 2, "not a pair of types");
}
