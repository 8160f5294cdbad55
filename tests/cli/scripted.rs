//! Plays one script on the exports of several projects, in each language.
//!
//! A line is a project, a verb and a word. `send`, `tick`, `start`, `stop` and `restart` do just that.
//! `save` and `load` take a file, `show` prints the active states, and `damage` restores so many spoilt saves.

use std::process::Command;

use crate::sandbox::{GODOT, Sandbox, all_printed, in_repository};

pub const LANGUAGES: [&str; 4] = ["cpp", "csharp", "java", "gdscript"];

/// Exports and builds in a folder named after the version and the language.
pub fn build(sandbox: &Sandbox, version: &str, language: &str, projects: &[String]) {
    let folder = format!("{version}-{language}");
    let mut makers = String::new();
    let mut includes = String::new();
    for project in projects {
        sandbox.ok(&format!("export {project} --profile {language} --out {folder}"));
        includes += &format!("#include \"{project}_ai/Assembly.h\"\n");
        makers += &match language {
            "cpp" => format!("{{\"{project}\", MakerOf<{project}_ai::Assembly>()}},"),
            "csharp" => format!("{{\"{project}\", () => new {}Ai.Assembly(null).Npc}},", project.to_uppercase()),
            _ => format!(
                "makers.put(\"{project}\", () -> new {0}.Assembly(null, new {0}.Parameters(), {0}.Mask.ALL_ON).npc);",
                format_args!("{project}_ai")
            ),
        };
    }
    if language == "gdscript" {
        sandbox.write(&format!("{folder}/project.godot"), include_str!("../harness/project.godot"));
        sandbox.write(&format!("{folder}/script.gd"), include_str!("../harness/script/script.gd"));
        return;
    }
    let (file, command) = match language {
        "cpp" => ("Script.cpp", "c++ -std=c++17 -Wall -Wextra -Werror -fsanitize=address,undefined -I. Script.cpp"),
        "csharp" => ("Script.cs", "mcs -langversion:7 -warnaserror -out:a.exe -recurse:*.cs"),
        _ => ("Script.java", "javac -Xlint:all -Werror -d classes $(find . -name '*.java')"),
    };
    let source = std::fs::read_to_string(in_repository(&format!("tests/harness/script/{file}"))).unwrap();
    let source = source.replace("/* makers */", &makers).replace("/* includes */", &includes);
    sandbox.write(&format!("{folder}/{file}"), source);
    assert_eq!(shell(sandbox, &folder, command), "", "{language}");
}

/// What it prints. The files that the script names lie in the sandbox's own folder.
pub fn play(sandbox: &Sandbox, version: &str, language: &str, script: &str) -> String {
    let folder = format!("{version}-{language}");
    sandbox.write("script", script);
    let program = match language {
        "cpp" => format!("{folder}/a.out"),
        "csharp" => format!("mono {folder}/a.exe"),
        "gdscript" => format!("{GODOT} --path {folder} -s script.gd"),
        _ => format!("java -cp {folder}/classes Script"),
    };
    shell(sandbox, ".", &format!("{program} <script 2>&1"))
}

fn shell(sandbox: &Sandbox, folder: &str, line: &str) -> String {
    all_printed(Command::new("sh").args(["-ec", line]).current_dir(sandbox.path(folder)).output().unwrap())
}
