//! New modules: a blank one, and the thesis's five statechart patterns.

use std::collections::{BTreeMap, HashSet};

use super::pattern_charts::{self, Answers};
use super::{Choice, ClassChoices, Definition, Draft, EventSource, Layer, Module};
use crate::chart::events::require_event_name;
use crate::class::{Language, NewMember};
use crate::text::{Blob, Files, Result, names, refuse};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Pattern {
    Blank,
    DiscretizingSensor,
    EventMappingSensor,
    BinaryAnalyzer,
    PriorityDecider,
    FeedbackActuator,
}

/// One question of a pattern's form. Its answer is an event's name, or for a list several.
pub struct Slot {
    pub key: &'static str,
    pub label: &'static str,
    pub default: &'static str,
}

const fn slot(key: &'static str, label: &'static str, default: &'static str) -> Slot {
    Slot { key, label, default }
}

impl Pattern {
    pub const ALL: [Self; 6] = [
        Self::Blank,
        Self::DiscretizingSensor,
        Self::EventMappingSensor,
        Self::BinaryAnalyzer,
        Self::PriorityDecider,
        Self::FeedbackActuator,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Blank => "Blank chart",
            Self::DiscretizingSensor => "Discretizing sensor",
            Self::EventMappingSensor => "Event-mapping sensor",
            Self::BinaryAnalyzer => "Binary analyzer",
            Self::PriorityDecider => "Priority decider",
            Self::FeedbackActuator => "Feedback actuator",
        }
    }

    pub fn layer(self) -> Layer {
        match self {
            Self::Blank => Layer::Executor,
            Self::DiscretizingSensor | Self::EventMappingSensor => Layer::Sensor,
            Self::BinaryAnalyzer => Layer::Analyzer,
            Self::PriorityDecider => Layer::Decider,
            Self::FeedbackActuator => Layer::Actuator,
        }
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Blank => "One state, to draw the rest around.",
            Self::DiscretizingSensor => "Watches a number, and announces each level that it moves into.",
            Self::EventMappingSensor => "Passes the game's events on under the AI's own names.",
            Self::BinaryAnalyzer => "Counts things, and announces the first to come and the last to go.",
            Self::PriorityDecider => "Follows a usual tactic, and a better one whenever that is possible.",
            Self::FeedbackActuator => "Acts in the game, and reports whether it worked.",
        }
    }

    pub fn slots(self) -> Vec<Slot> {
        match self {
            Self::Blank => Vec::new(),
            Self::DiscretizingSensor => {
                vec![slot("levels", "Levels, from low to high", "low_health, fair_health, full_health")]
            }
            Self::EventMappingSensor => vec![
                slot("heard", "The game's events", "on_hit, on_noise"),
                slot("sent", "What each becomes", "hurt, noise_heard"),
            ],
            Self::BinaryAnalyzer => vec![
                slot("added", "One comes", "i_see_enemy"),
                slot("removed", "One goes", "i_dont_see_enemy"),
                slot("some", "Send for the first", "enemy_near"),
                slot("none", "Send after the last", "no_enemy_near"),
            ],
            Self::PriorityDecider => vec![
                slot("start", "Starts on", "start_goal"),
                slot("stop", "Stops on", "stop_goal"),
                slot("begin_usual", "Begin the usual tactic", "start_wander"),
                slot("end_usual", "End the usual tactic", "stop_wander"),
                slot("possible", "The better one is possible on", "key_item_visible"),
                slot("impossible", "It becomes impossible on", "no_key_item_visible"),
                slot("begin_better", "Begin the better tactic", "pick_up_item_request"),
                slot("end_better", "End the better tactic", "stop_pick_up"),
                slot("failed", "Try it again on", "pick_up_failed"),
            ],
            Self::FeedbackActuator => vec![
                slot("order", "Acts on", "open_door"),
                slot("worked", "The game's word for success", "door_opened"),
                slot("refused", "The game's word for failure", "door_stuck"),
                slot("succeeded", "Send on success", "open_successful"),
                slot("failed", "Send on failure", "open_failed"),
            ],
        }
    }

    /// `typed` holds the answers that differ from the slots' defaults, by key.
    pub fn draft(self, name: &str, language: Language, typed: &BTreeMap<String, String>) -> Result<Draft> {
        let name = names::tidy(name);
        names::require_file_name(&name)?;
        let answers = self.answers(typed)?;
        let chart_file = format!("{name}.scxml");
        let chart = pattern_charts::document(&self.states(&answers)?);
        let class_name = names::class_name(&name);
        let class_file = format!("{class_name}.{}", language.extensions()[0]);
        let class = language.skeleton(&class_name, &self.members(&answers));
        let files = Files::from([(chart_file.clone(), Blob::new(chart)), (class_file.clone(), Blob::new(class))]);
        let mut definition = Definition {
            chart: Some(chart_file),
            classes: vec![ClassChoices { files: vec![class_file], ..ClassChoices::default() }],
            ..Definition::default()
        };
        if self != Self::Blank {
            definition.description = Some(self.purpose().to_owned());
            definition.layer = Some(self.layer());
        }
        let mut draft = Draft::new(name, Module::new(definition, files, Vec::new()));
        for key in self.slots_from_game() {
            for event in &answers[key] {
                draft.choose(&Choice::Source { event: event.clone(), source: EventSource::Game })?;
            }
        }
        Ok(draft)
    }

    fn answers(self, typed: &BTreeMap<String, String>) -> Result<Answers> {
        let slots = self.slots();
        if let Some(key) = typed.keys().find(|key| slots.iter().all(|slot| slot.key != *key)) {
            return Err(names::unknown("The pattern", "slot", key, slots.iter().map(|slot| slot.key)));
        }
        let mut seen = HashSet::new();
        let mut answers = Answers::new();
        for slot in &slots {
            let text = typed.get(slot.key).map_or(slot.default, String::as_str);
            let events: Vec<_> = text.split([',', ' ']).map(names::tidy).filter(|event| !event.is_empty()).collect();
            let takes_list = slot.default.contains(',');
            if events.is_empty() || (events.len() > 1 && !takes_list) {
                refuse!("“{}” needs one event's name.", slot.label);
            }
            for event in &events {
                require_event_name(event)?;
                if !seen.insert(event.clone()) {
                    refuse!("`{event}` is given twice.");
                }
            }
            answers.insert(slot.key, events);
        }
        Ok(answers)
    }

    fn states(self, answers: &Answers) -> Result<String> {
        match self {
            Self::Blank => Ok("    <state id=\"idle\"/>\n".to_owned()),
            Self::DiscretizingSensor => pattern_charts::levels(&answers["levels"]),
            Self::EventMappingSensor => pattern_charts::mapping(&answers["heard"], &answers["sent"]),
            Self::BinaryAnalyzer => Ok(pattern_charts::from_template("binary-analyzer.xml", answers)),
            Self::PriorityDecider => Ok(pattern_charts::from_template("priority-decider.xml", answers)),
            Self::FeedbackActuator => Ok(pattern_charts::from_template("feedback-actuator.xml", answers)),
        }
    }

    fn members(self, answers: &Answers) -> Vec<NewMember> {
        match self {
            Self::Blank | Self::EventMappingSensor | Self::PriorityDecider => Vec::new(),
            Self::DiscretizingSensor => {
                let levels = answers["levels"].len();
                let mut members = Vec::new();
                for level in 1..levels {
                    members.push(NewMember::Threshold { level, value: (100 * level / levels) as u32 });
                }
                members.push(NewMember::Measure);
                members
            }
            Self::BinaryAnalyzer => vec![NewMember::Counter],
            Self::FeedbackActuator => vec![NewMember::Act],
        }
    }

    /// The keys of the slots whose events come from the game.
    fn slots_from_game(self) -> &'static [&'static str] {
        match self {
            Self::Blank | Self::DiscretizingSensor | Self::BinaryAnalyzer | Self::PriorityDecider => &[],
            Self::EventMappingSensor => &["heard"],
            Self::FeedbackActuator => &["worked", "refused"],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_gives_a_sound_module_in_every_language() {
        for pattern in Pattern::ALL {
            for language in Language::for_games() {
                let module = pattern.draft("my módule", language, &BTreeMap::new()).unwrap().module;
                let interface = module.interface();
                let chart = module.chart.as_ref().unwrap();
                assert_eq!(module.mistakes().count(), 0, "{pattern:?} {language:?}");
                let asked_for: usize = pattern.slots().iter().map(|slot| slot.default.split(',').count()).sum();
                assert_eq!(interface.events.len(), asked_for);
                for call in &chart.calls {
                    assert!(interface.offers.iter().any(|offer| offer.method == *call), "{pattern:?} {language:?}");
                }
                assert!(interface.game.is_none() && interface.offers.iter().all(|offer| !offer.is_offered));
            }
        }
    }

    #[test]
    fn an_answer_that_is_no_event_is_refused() {
        for answer in ["a\"/>", "", "stop_goal"] {
            let typed = BTreeMap::from([("start".to_owned(), answer.to_owned())]);
            assert!(Pattern::PriorityDecider.draft("A", Language::Java, &typed).is_err());
        }
    }
}
