//! What each profile writes for one small project. `UPDATE_SNAPSHOTS=1` accepts a change.

use std::collections::BTreeSet;
use std::fs;

use crate::sandbox::{Sandbox, files_in, in_repository};

fn keep() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, content) in files_in(&in_repository("tests/goldens/source")) {
        sandbox.write(&name, content);
    }
    let classes = "--class Guard.java --class Guard.cs --class Guard.h";
    let from_game = "--game-event seen --game-event stunned --game-event recovered";
    sandbox.ok(&format!("import Guard.scxml {classes} {from_game}; import Bell.scxml"));
    sandbox.ok("new keep; add keep Guard; add keep Bell; set keep Guard speed 2; mask keep silent --off Bell");
    sandbox
}

#[test]
fn each_profile_writes_its_golden_files() {
    let sandbox = keep();
    for profile in ["mammoth", "scxml", "csharp", "cpp", "java", "gdscript", "promela"] {
        sandbox.ok(&format!("export keep --profile {profile} --out {profile}"));
        let mut written = files_in(&sandbox.path(profile));
        written.remove(".sheaf-export.ron");
        let folder = in_repository(&format!("tests/goldens/{profile}"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            let _ = fs::remove_dir_all(&folder);
            for (path, content) in &written {
                fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
                fs::write(folder.join(path), content).unwrap();
            }
        }
        let golden = files_in(&folder);
        assert_eq!(BTreeSet::from_iter(written.keys()), BTreeSet::from_iter(golden.keys()), "{profile}");
        for (path, content) in &written {
            let old = String::from_utf8_lossy(&golden[path]);
            let new = String::from_utf8_lossy(content);
            assert!(old == new, "{profile}/{path} has changed:\n{}", diffy::create_patch(&old, &new));
        }
    }
}
