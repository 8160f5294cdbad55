//! The generated C++: beside `qscxmlc`'s and a programmer's own, and in a crowd. The programs print their own rows.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::events::script_of;
use crate::inputs::{PlainChart, plain_charts};

const DOOR: &str = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="null">
<state id="closed"><transition event="open" target="opened"/><transition event="lock" target="locked"/></state>
<state id="opened"><transition event="close" target="closed"/></state>
<state id="locked"><transition event="unlock" target="closed"/></state></scxml>"#;

const CROWD_SCRIPT: &str = r#"
("$SHEAF" init crowd; "$SHEAF" -w crowd export shooter --profile cpp --out crowd/out) >/dev/null 2>&1
c++ -std=c++17 -O2 -DNDEBUG -Icrowd/out "$PEERS/crowd.cpp" -o crowd/run
crowd/run
bytes=$(size -A crowd/run | awk '$1 == ".text" { print $2 }')
echo "The shooter's machine code, with the benchmark's own: $bytes bytes."
"#;

pub fn shell(folder: &Path, script: &str) {
    let status = Command::new("sh")
        .args(["-ec", script])
        .current_dir(folder)
        .env("SHEAF", env!("CARGO_BIN_EXE_sheaf"))
        .env("PEERS", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed"))
        .status();
    assert!(status.unwrap().success());
}

pub fn beside_peers(folder: &Path) {
    let mut charts = Vec::from(plain_charts());
    charts.push(PlainChart { name: "a door of three states", text: DOOR.to_owned(), events: "open close lock unlock" });
    for (index, chart) in charts.iter().enumerate() {
        time_chart(&folder.join(format!("compiled{index}")), chart);
    }
    shell(folder, CROWD_SCRIPT);
}

/// `guard/run` says how to name the peers.
pub fn guard(folder: &Path) {
    shell(folder, r#"mkdir guard && cd guard && "$PEERS/guard/run""#);
}

fn time_chart(folder: &Path, chart: &PlainChart) {
    fs::create_dir(folder).unwrap();
    let unnamed = chart.text.replace(r#"name="SquirrelBrain""#, "");
    fs::write(folder.join("Chart.scxml"), unnamed.replacen("<scxml ", r#"<scxml name="QtChart" "#, 1)).unwrap();
    let name = chart.name;
    let events = script_of(chart.events, "").join(" ");
    let flag = if chart.text == DOOR { "-DDOOR" } else { "" };
    let script = format!(
        r#"("$SHEAF" init . --empty; "$SHEAF" import Chart.scxml; "$SHEAF" new chart; "$SHEAF" add chart Chart
        "$SHEAF" export chart --profile cpp --out .) >/dev/null 2>&1
        "$(pkg-config --variable=libexecdir Qt6Core)/qscxmlc" Chart.scxml -o QtChart
        c++ -std=c++17 -O2 -DNDEBUG -fPIC {flag} -I. "$PEERS/compiled_peer.cpp" QtChart.cpp -o peer \
            $(pkg-config --cflags --libs Qt6Scxml)
        ./peer "{name}" {events}"#
    );
    shell(folder, &script);
}
