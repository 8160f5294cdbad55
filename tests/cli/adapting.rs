//! Classes as programmers write them, reached from compiled charts with no edit.

use crate::sandbox::{Sandbox, all_printed, chart};

/// A workspace whose project `p` has the instance `Gun`, with a chart that computes each expression as it starts.
fn with_class(language: &str, class: &str, expressions: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let file = match language {
        "csharp" => "Gun.cs",
        "cpp" => "Gun.h",
        _ => "Gun.java",
    };
    let logs: String = expressions.iter().map(|expression| format!(r#"<log expr="{expression}"/>"#)).collect();
    sandbox.write("Gun.scxml", chart(&format!(r#"<state id="a"><onentry>{logs}</onentry></state>"#)));
    sandbox.write(file, class);
    sandbox.ok(&format!("game g --language {language}; import Gun.scxml --class {file} --game g"));
    sandbox.ok("new p --game g; add p Gun");
    sandbox
}

/// What the compiler and the started NPC print.
fn printed(sandbox: &Sandbox, language: &str) -> String {
    let script = match language {
        "csharp" => {
            r#"echo 'class M { static void Main() {
                var a = new PAi.Assembly(null); a.Connect(); a.Npc.Start(); } }' >M.cs
            mcs -warnaserror -out:m.exe M.cs $(find out -name '*.cs') && mono m.exe"#
        }
        "cpp" => {
            r#"echo 'int main() { p_ai::Assembly a; a.Connect(); a.npc.Start(); }' >m.cpp
            c++ -std=c++17 -fno-rtti -Wall -Wextra -Werror -fsanitize=address,undefined \
                -Iout -include p_ai/Assembly.h m.cpp
            ./a.out"#
        }
        _ => {
            r#"echo 'import p_ai.*; class M { public static void main(String[] x) {
                Assembly a = new Assembly(null, new Parameters(), Mask.ALL_ON); a.connect(); a.npc.start(); } }' >M.java
            javac -Xlint:all -Werror -d c M.java $(find out -name '*.java') && java -cp c M"#
        }
    };
    sandbox.ok(&format!("export p --profile {language} --out out"));
    let output = sandbox.shell(script).output().unwrap();
    all_printed(output)
}

#[test]
fn values_are_converted_and_parameters_set() {
    for (language, class) in [
        (
            "csharp",
            r#"class Gun : System.IDisposable { public enum Mode { A, B } public Mode mode = Mode.A;
            public void Dispose() {} public static float twice(float x) => 2 * x;
            public void say(string a, int b, bool c, int d = 7) => System.Console.Write($"{a} {b} {(int)mode}"); }"#,
        ),
        (
            "cpp",
            "#include <iostream>\nstruct Gun { enum class Mode { A, B }; Mode mode = Mode::A;
            static float twice(float x) { return 2 * x; }
            void say(std::string_view a, int b, bool, int = 7) { std::cout << a << ' ' << b << ' ' << int(mode); } };",
        ),
        (
            "java",
            r#"package my; public class Gun implements Cloneable { enum Mode { A, B } private Mode mode = Mode.A;
            public static float twice(float x) { return 2 * x; }
            public void say(String a, int b, boolean c) throws Exception {
                System.out.print(a + " " + b + " " + mode.ordinal()); } }"#,
        ),
    ] {
        let sandbox = with_class(language, class, &["this.say(2, this.twice(2.5), true)"]);
        sandbox.ok("instance p Gun --remove; module Gun --parameter mode=true; add p Gun; set p Gun mode B");
        assert_eq!(printed(&sandbox, language), "2 5 1", "{language}");
    }
}

const OVERLOADS_IN_CSHARP: &str = r#"namespace My { public class Foe {} public class Boss : Foe {} public class Gun {
    public struct Spot { public int x; } public enum Mode { Single, Burst }
    static void Say(string a) => System.Console.Write(a + " ");
    public void aim(int a) => Say("int"); public void aim(double a) => Say(a == 2.5 ? "2.5" : "number");
    public static void aim(string a) => Say(a); public void aim(bool a) => Say("bool");
    public void aim(out long a) { a = 0; }
    public void aim(Foe a) => Say("foe"); public void aim(Boss a) => Say("boss");
    public void aim(Spot a) => Say("spot" + a.x);
    public void hit(Spot a) => Say("spot"); public void hit(Foe a) => Say("hit");
    public void pick(Foe a) => Say("foe"); public void pick(Mode a) => Say("mode" + (int)a);
    public Boss boss() => new Boss(); public Foe foe() => new Foe(); public Spot spot() => new Spot { x = 4 };
    public Mode last() => Mode.Burst; public bool last(int a) => true; } }"#;

const OVERLOADS_IN_CPP: &str = r#"#include <iostream>
    namespace my { struct Named { std::string name = "foe"; }; struct Foe { std::string deed = "hit"; };
    struct Boss : Named, Foe { using Super = Foe; };
    enum class Mode { Single, /* a, b } */ Burst };
    class Gun { Boss theBoss; Foe theFoe; static void say(const std::string& a) { std::cout << a << ' '; }
    public: struct Spot { int x; };
    void aim(int) { say("int"); } void aim(double a) { say(a == 2.5 ? "2.5" : "number"); }
    static void aim(const std::string& a) { say(a); } void aim(bool) { say("bool"); }
    void aim(const Foe*) { say("foe"); } void aim(Boss&) { say("boss"); }
    void aim(const Spot& a) { say("spot" + std::to_string(a.x)); }
    void hit(Foe& a) { say(a.deed); }
    void pick(Foe*) { say("foe"); } void pick(Mode a) { say("mode" + std::to_string(int(a))); }
    Boss* boss() { return &theBoss; } Foe* foe() { return &theFoe; } Spot spot() { return {4}; }
    Mode last() { return Mode::Burst; } bool last(int) { return true; } }; }"#;

const OVERLOADS_IN_JAVA: &str = r#"package my; import java.util.List; public class Gun {
    public static class Foe {} public static class Boss extends Foe {} public enum Mode { Single, Burst }
    static void say(String a) { System.out.print(a + " "); }
    public void aim(int a) { say("int"); } public void aim(double a) { say(a == 2.5 ? "2.5" : "number"); }
    public static void aim(String a) throws Exception { say(a); } public void aim(boolean a) { say("bool"); }
    public void aim(Foe a) { say("foe"); } public void aim(Boss a) { say("boss"); }
    public void aim(List<Integer> a) { say("spot" + a.get(0)); }
    public void hit(List<Integer> a) { say("spot"); } public void hit(Foe a) { say("hit"); }
    public void pick(Foe a) { say("foe"); } public void pick(Mode a) { say("mode" + a.ordinal()); }
    public Boss boss() { return new Boss(); } public Foe foe() { return new Foe(); }
    public List<Integer> spot() { return List.of(4); }
    public Mode last() { return Mode.Burst; } public boolean last(int a) { return true; } }"#;

#[test]
fn each_language_picks_the_same_overload_and_knows_an_enum_by_its_name() {
    let expressions = [
        "this.aim(2.5)",
        "this.aim('left')",
        "this.aim(true)",
        "this.aim(this.boss())",
        "this.aim(this.foe())",
        "this.aim(this.spot())",
        "this.hit(this.boss())",
        "this.pick('Burst')",
        "this.pick(this.foe())",
        "this.aim(this.last())",
        "this.aim(this.last(1))",
    ];
    for (language, class) in [("csharp", OVERLOADS_IN_CSHARP), ("cpp", OVERLOADS_IN_CPP), ("java", OVERLOADS_IN_JAVA)] {
        let output = printed(&with_class(language, class, &expressions), language);
        assert_eq!(output, "2.5 left bool boss foe spot4 hit mode1 foe Burst bool ", "{language}");
    }
}

#[test]
fn any_number_of_arguments_and_a_static_class_are_reached() {
    for (language, class) in [
        (
            "csharp",
            r#"public static class Gun { public static int shots = 1;
            public static void say(string a, params object[] b) =>
                System.Console.Write(a + shots + string.Join("+", b) + " "); }"#,
        ),
        (
            "java",
            r#"package my; public class Gun { public static int shots = 1;
            public void say(String a, final Object... b) {
                System.out.print(a + shots + (b.length == 0 ? "" : b[0] + "+" + b[1]) + " "); } }"#,
        ),
    ] {
        let sandbox = with_class(language, class, &["this.say('a')", "this.say('b', 'c', 'd')"]);
        sandbox.ok("instance p Gun --remove; module Gun --parameter shots=true; add p Gun; set p Gun shots 3");
        assert_eq!(printed(&sandbox, language), "a3 b3c+d ", "{language}");
    }
}

#[test]
fn a_copy_of_a_class_is_given_its_own_types() {
    for (language, class) in [
        (
            "csharp",
            r#"public enum Mode { A, B } public class Gun : Sheaf.Task {
            public void say(Mode a) => System.Console.Write((int)a); void Fire() => CreateEvent("shot"); }"#,
        ),
        (
            "cpp",
            r#"#pragma once
            #include <iostream>
            #include "sheaf/Task.h"
            enum class Mode { A, B };
            struct Gun : sheaf::Task { void say(Mode a) { std::cout << int(a); }
            void fire() { createEvent("shot"); } };"#,
        ),
    ] {
        let sandbox = with_class(language, class, &["this.say('B')"]);
        sandbox.ok("add p Gun --as Other; rename p Other shot bang");
        assert_eq!(printed(&sandbox, language), "11", "{language}");
    }
}

#[test]
fn an_object_of_another_type_stops_a_cpp_game_and_is_not_taken_for_null() {
    let class = "struct Gun { struct Foe {}; Gun* own() { return this; } void hit(Foe*) {} };";
    let output = printed(&with_class("cpp", class, &["this.hit(null)", "this.hit(this.own())"]), "cpp");
    assert_eq!(output.matches("to a class that takes another type").count(), 1, "{output}");
}
