//! A verdict, with all that goes with it.

use super::spec::Spec;
use super::trace::Trace;
use crate::simulate::{Cue, Scenario};
use crate::text::{list, quoted_list};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Also for a question that is answered.
    Holds,
    Violated,
    Unknown(String),
    /// An assumption is not proved.
    Assumed,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    /// Empty for a question.
    pub formula: String,
    pub verdict: Verdict,
    /// A counterexample, or the run that shows "can reach" or a question's answer.
    pub trace: Option<Trace>,
    pub is_vacuous: bool,
    pub warnings: Vec<String>,
    pub answer: Option<Answer>,
    pub parameters: Parameters,
    /// The names of the assumptions that it rests on.
    pub assumptions: Vec<String>,
    /// It is the one from before an edit, which cannot have changed it.
    pub is_reused: bool,
    /// The formula and the fairness that a counterexample violates.
    pub(super) demand: Option<(String, Vec<String>)>,
    /// A digest of all that it rests on. Absent if any edit may change it.
    pub(super) footing: Option<u64>,
}

/// To a question.
#[derive(Clone, Debug)]
pub struct Answer {
    /// A time is in seconds. It is absent where there is no limit.
    pub number: Option<f64>,
    pub words: String,
}

/// For which values of the parameters a verdict stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Parameters {
    Any,
    /// While these have their values, each written as `Instance.name = value`.
    While(Vec<String>),
    /// A run has all the project's values.
    These,
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Violated => "violated",
            Self::Unknown(_) => "unknown",
            Self::Assumed => "assumed",
        }
    }
}

impl Judgement {
    pub(super) fn of(verdict: Verdict) -> Self {
        Self {
            formula: String::new(),
            verdict,
            trace: None,
            is_vacuous: false,
            warnings: Vec::new(),
            answer: None,
            parameters: Parameters::These,
            assumptions: Vec::new(),
            is_reused: false,
            demand: None,
            footing: None,
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// What a proof rests on, as a sentence.
    pub fn conditions(&self) -> Option<String> {
        let mut text = match &self.parameters {
            _ if self.verdict != Verdict::Holds => return None,
            Parameters::These if self.assumptions.is_empty() => return None,
            Parameters::These => "For these parameters".to_owned(),
            Parameters::Any => "For any parameters".to_owned(),
            Parameters::While(values) => format!("For {}", list(values.iter().map(|value| format!("`{value}`")))),
        };
        if !self.assumptions.is_empty() {
            text += &format!(", if the game keeps {}", quoted_list(&self.assumptions));
        }
        Some(text + ".")
    }

    /// A counterexample expects what the spec demands, and so fails until the fault is mended.
    pub fn scenario(&self, spec: &Spec) -> Option<Scenario> {
        let kind = if self.demand.is_some() { "A counterexample to" } else { "An example for" };
        let mut scenario = self.trace.as_ref()?.scenario(format!("{kind}: {}", spec.words()), spec.mask.clone());
        scenario.steps.extend(self.demand.clone().map(|(formula, fair)| Cue::Meets(formula, fair)));
        Some(scenario)
    }
}
