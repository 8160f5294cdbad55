//! Small projects with counters, payloads and timers. Their delays are a few microseconds, so that a plain search can
//! try every moment at which the game might act.

use quick_xml::escape::escape;

use super::random::Dice;
use crate::check::testing::{Npc, Parts};
use crate::module::Choice;

const STATES: [&str; 3] = ["a", "b", "c"];
/// Each with the type of its payload.
pub const GAME_EVENTS: [(&str, &str); 3] = [("go", ""), ("pick", "0..2"), ("level", "number")];
/// A level is compared only with the two in the middle.
pub const LEVELS: [f64; 5] = [10.0, 20.0, 30.0, 50.0, 60.0];
pub const LONGEST_DELAY: u64 = 5;

const GUARDS: [&str; 9] =
    ["n > 0", "n < 2", "n == 1", "n >= limit", "flag", "!flag && n < 2", "mood == 'calm'", "this.sees()", "free > 1"];
const SCRIPTS: [&str; 9] = [
    "n++",
    "n--",
    "n = 0",
    "if (n < 2) n++",
    "flag = !flag",
    "mood = flag ? 'calm' : 'angry'",
    "mood = 'angry'",
    "free = (free + 1) % 3",
    "flag = n > 0",
];

struct Writer<'a> {
    dice: &'a mut Dice,
    /// It hears what the instance before it sends.
    layer: usize,
    has_time: bool,
}

pub fn project(seed: u64, has_time: bool) -> Npc {
    let dice = &mut Dice::new(seed);
    let mut project = Npc::new();
    for layer in 0..2 {
        let mut parts = Parts::states(&Writer { dice, layer, has_time }.chart());
        let interface = parts.clone().module().interface().clone();
        for (event, kind) in GAME_EVENTS.into_iter().filter(|(event, _)| interface.event(event).is_some()) {
            parts = parts.game_event(event).choose(Choice::Payload { event: event.into(), type_name: kind.into() });
        }
        project = project.with(&format!("M{layer}"), parts);
    }
    project
}

impl Writer<'_> {
    fn chart(&mut self) -> String {
        let sharing = match (self.layer, self.dice.percent(40)) {
            (0, _) => r#"scai:publish="count""#,
            (_, true) => r#"scai:follow="count""#,
            (_, false) => "",
        };
        let mut text = format!(
            r#"<datamodel><data id="n" scai:type="0..2" expr="{}" {sharing}/><data id="flag" scai:type="boolean"/>
            <data id="mood" scai:type="calm | angry"/><data id="free" expr="0"/>
            <data id="limit" expr="2"/></datamodel>"#,
            self.dice.below(3)
        );
        for id in STATES {
            text += &self.state(id);
        }
        text
    }

    fn state(&mut self, id: &str) -> String {
        let mut inside = String::new();
        if self.dice.percent(25) {
            inside += &format!("<onentry>{}</onentry>", self.action(""));
        }
        for timer in ["t", "u"] {
            if self.has_time && self.dice.percent(if timer == "t" { 55 } else { 20 }) {
                let delay = match 1 + self.dice.below(LONGEST_DELAY as usize + 1) {
                    6 => r#"delayexpr="randomInt(2, 4) / 1000""#.to_owned(),
                    microseconds => format!(r#"delay="0.00{microseconds}ms""#),
                };
                let event = format!("{timer}{id}{}", self.layer);
                inside += &format!(
                    r#"<onentry><cancel sendid="{event}"/><send id="{event}" event="{event}" {delay}/></onentry>"#
                );
                if self.dice.percent(85) {
                    inside += &format!(r#"<onexit><cancel sendid="{event}"/></onexit>"#);
                }
                inside += &self.transition(&event);
            }
        }
        if self.has_time && id == "b" && self.dice.percent(15) {
            inside += r#"<transition cond="timeIn() > 0.000002" target="c"/>"#;
        }
        for _ in 0..1 + self.dice.below(2) {
            let heard: &[&str] =
                if self.layer == 0 { &["go", "go", "pick", "level"] } else { &["go", "told", "told", "rang"] };
            let event = self.dice.pick(heard);
            inside += &self.transition(event);
        }
        format!(r#"<state id="{id}">{inside}</state>"#)
    }

    fn transition(&mut self, event: &str) -> String {
        let guard = match event {
            "pick" | "told" if self.dice.percent(50) => self.dice.pick(&["_event.data == 1", "_event.data > n"]),
            "level" => {
                self.dice.pick(&["_event.data > 50", "_event.data <= 20", "_event.data > 50 && _event.data < 20"])
            }
            _ if self.has_time && self.dice.percent(8) => {
                self.dice.pick(&["timeIn() >= 0.000003", "timeIn() < 0.000002"])
            }
            _ if self.dice.percent(45) => self.dice.pick(&GUARDS),
            _ => "true",
        };
        let target =
            if self.dice.percent(85) { format!(r#" target="{}""#, self.dice.pick(&STATES)) } else { String::new() };
        let actions = String::from_iter((0..self.dice.below(3)).map(|_| self.action(event)));
        format!(r#"<transition event="{event}" cond="{}"{target}>{actions}</transition>"#, escape(guard))
    }

    fn action(&mut self, event: &str) -> String {
        match self.dice.below(10) {
            0..3 if matches!(event, "pick" | "told") => r#"<assign location="n" expr="_event.data"/>"#.to_owned(),
            3 | 4 if self.layer == 0 => r#"<scai:aiEvent name="told" payload="n"/>"#.to_owned(),
            5 | 6 => format!(r#"<scai:aiEvent name="{}"/>"#, ["rang", "done"][self.layer]),
            _ => format!("<script>{}</script>", escape(self.dice.pick(&SCRIPTS))),
        }
    }
}
