//! The sentences that a spec can be. Their spellings are a promise.

use serde::{Deserialize, Serialize};

use crate::text::one_line;

/// Each text is a formula, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Claim {
    Never(String),
    AlwaysWhenSettled(String),
    /// Always when settled, if the first then the second.
    IfSettled(String, String),
    /// Whenever the first, then the second before the NPC settles.
    BeforeSettling(String, String),
    /// Whenever the first, eventually the second.
    Eventually(String, String),
    /// From the start. The second must come.
    Until(String, String),
    CanReach(String),
    Formula(String),
    /// Whenever the first, then the second within the time.
    Within(String, String, String),
    /// At most once in the time.
    AtMostOnce(String, String),
    /// For the time at least.
    Stays(String, String),
    /// Once the first stops happening, eventually the second.
    OnceStopped(String, String),
    /// Asks how long it can take from the first to the second.
    LongestTime(String, String),
    /// Asks for the most that a variable reaches.
    Most(String),
    /// After the first, the game sends the event within the time. It is taken on trust, and other specs rest on it.
    Assume(String, String, String),
}

/// What fills a gap in a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    Condition,
    Formula,
    Time,
    /// As `Instance.name`.
    Variable,
    GameEvent,
}

pub type Parts = [String; 3];

/// One kind of claim.
pub struct Sentence {
    pub title: &'static str,
    pub make: fn(Parts) -> Claim,
    /// Each gap, with the words before it.
    pub gaps: &'static [(&'static str, Gap)],
    pub ending: &'static str,
}

const fn sentence(title: &'static str, make: fn(Parts) -> Claim, gaps: &'static [(&'static str, Gap)]) -> Sentence {
    Sentence { title, make, gaps, ending: "" }
}

impl Default for Claim {
    fn default() -> Self {
        Self::Never(String::new())
    }
}

impl Claim {
    /// One of each kind.
    pub const SENTENCES: [Sentence; 15] = {
        use Gap::*;
        [
            sentence("Never A", |[a, ..]| Self::Never(a), &[("Never", Condition)]),
            sentence(
                "Always when settled, A",
                |[a, ..]| Self::AlwaysWhenSettled(a),
                &[("Always when settled,", Condition)],
            ),
            sentence(
                "Always when settled, if A then B",
                |[a, b, _]| Self::IfSettled(a, b),
                &[("Always when settled, if", Condition), ("then", Condition)],
            ),
            Sentence {
                title: "Whenever A, then B before the NPC settles",
                make: |[a, b, _]| Self::BeforeSettling(a, b),
                gaps: &[("Whenever", Condition), ("then", Condition)],
                ending: "before the NPC settles",
            },
            sentence(
                "Whenever A, then B within a time",
                |[a, b, time]| Self::Within(a, b, time),
                &[("Whenever", Condition), ("then", Condition), ("within", Time)],
            ),
            sentence(
                "Whenever A, eventually B",
                |[a, b, _]| Self::Eventually(a, b),
                &[("Whenever", Condition), ("eventually", Condition)],
            ),
            sentence(
                "Once A stops happening, eventually B",
                |[a, b, _]| Self::OnceStopped(a, b),
                &[("Once", Condition), ("stops happening, eventually", Condition)],
            ),
            sentence(
                "A at most once in a time",
                |[a, time, _]| Self::AtMostOnce(a, time),
                &[("", Condition), ("happens at most once in", Time)],
            ),
            sentence(
                "A stays at least a time",
                |[a, time, _]| Self::Stays(a, time),
                &[("Once true,", Condition), ("stays true for at least", Time)],
            ),
            sentence(
                "A until B",
                |[a, b, _]| Self::Until(a, b),
                &[("From the start,", Condition), ("until", Condition)],
            ),
            sentence("Can reach A", |[a, ..]| Self::CanReach(a), &[("The NPC can reach", Condition)]),
            sentence(
                "Ask: the longest time from A to B",
                |[a, b, _]| Self::LongestTime(a, b),
                &[("The longest time from", Condition), ("to", Condition)],
            ),
            sentence(
                "Ask: the most that a variable reaches",
                |[a, ..]| Self::Most(a),
                &[("The greatest value of", Variable)],
            ),
            sentence(
                "Assume: after A, the game answers within a time",
                |[a, event, time]| Self::Assume(a, event, time),
                &[("Assume that after", Condition), ("the game sends", GameEvent), ("within", Time)],
            ),
            sentence("A logic formula (LTL)", |[a, ..]| Self::Formula(a), &[("", Formula)]),
        ]
    };

    /// Its index among the sentences, and its parts.
    pub fn split(&self) -> (usize, Parts) {
        let none = String::new;
        let parts = match self.clone() {
            Self::Never(a) | Self::AlwaysWhenSettled(a) | Self::CanReach(a) | Self::Formula(a) | Self::Most(a) => {
                [a, none(), none()]
            }
            Self::IfSettled(a, b)
            | Self::BeforeSettling(a, b)
            | Self::Eventually(a, b)
            | Self::Until(a, b)
            | Self::AtMostOnce(a, b)
            | Self::Stays(a, b)
            | Self::OnceStopped(a, b)
            | Self::LongestTime(a, b) => [a, b, none()],
            Self::Within(a, b, c) | Self::Assume(a, b, c) => [a, b, c],
        };
        let kind = Self::SENTENCES.iter().position(|sentence| (sentence.make)(parts.clone()) == *self);
        (kind.expect("each kind is listed"), parts)
    }

    pub fn words(&self) -> String {
        let (kind, parts) = self.split();
        let sentence = &Self::SENTENCES[kind];
        let mut text = String::new();
        for ((lead, gap), part) in sentence.gaps.iter().zip(&parts) {
            let quote = if *gap == Gap::Time || part.is_empty() { "" } else { "`" };
            text += &format!("{lead} {quote}{}{quote} ", part.trim());
        }
        one_line(&(text + sentence.ending))
    }

    pub fn is_assumption(&self) -> bool {
        matches!(self, Self::Assume(..))
    }

    /// It asks for a number.
    pub fn is_question(&self) -> bool {
        matches!(self, Self::LongestTime(..) | Self::Most(_))
    }

    /// Whether fairness can change its verdict.
    pub fn heeds_fairness(&self) -> bool {
        !(self.is_assumption()
            || self.is_question()
            || matches!(self, Self::Within(..) | Self::AtMostOnce(..) | Self::Stays(..)))
    }
}
