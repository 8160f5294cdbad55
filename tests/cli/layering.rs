use crate::sandbox::{files_in, in_repository};

/// Each folder of `src/` may use only those before it.
const LAYERS: [&str; 25] = [
    "text",
    "expr",
    "chart",
    "class",
    "module",
    "project",
    "check",
    "mammoth",
    "engine",
    "simulate",
    "record",
    "verify",
    "playground",
    "populate",
    "compile",
    "export",
    "review",
    "layout",
    "workspace",
    "editor",
    "analysis",
    "live",
    "difference",
    "cli",
    "ui",
];

#[test]
fn each_folder_uses_only_those_above_it() {
    for (path, bytes) in files_in(&in_repository("src")) {
        let Some((folder, _)) = path.split_once('/') else { continue };
        if folder == "testing" {
            continue;
        }
        let level = LAYERS
            .iter()
            .position(|layer| *layer == folder)
            .unwrap_or_else(|| panic!("{folder} has no place among the layers"));
        let text = String::from_utf8(bytes).unwrap();
        assert!(!text.contains("use crate::{"), "{path} hides what it uses from this test");
        let mut below = LAYERS[level + 1..].to_vec();
        if folder == "ui" {
            below.push("cli");
        }
        for layer in below {
            assert!(!text.contains(&format!("crate::{layer}")), "{path} uses {layer}");
        }
        assert!(folder == "ui" || !text.contains("egui::"), "{path} uses egui");
        assert!(folder == "workspace" || path.contains("tests") || !text.contains("std::fs"), "{path} touches files");
    }
}
