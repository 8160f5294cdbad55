//! What the verifier offers on request: plain facts, races, and scenarios for what no saved one covers.

mod coverage;
mod guesses;
mod races;

pub use coverage::Coverage;

use super::Verifier;
use super::budget::Budget;
use super::judgement::{Judgement, Verdict};
use super::spec::Spec;
use super::verdict::Given;

/// A spec that nobody has written. If it is violated, it is a near miss.
#[derive(Clone)]
pub struct Suggestion {
    pub name: String,
    pub spec: Spec,
    pub judgement: Judgement,
}

impl Verifier {
    /// The true ones come first. Those that are saved already, say nothing or take too long are left out.
    pub fn suggestions(&self, specs: &[(String, Spec)], budget: &Budget) -> Vec<Suggestion> {
        let mut guesses = guesses::all(&self.model);
        guesses
            .retain(|(_, guess)| specs.iter().all(|(_, saved)| saved.claim != guess.claim || saved.mask != guess.mask));
        let budget = budget.renewed();
        budget.plan(guesses.len());
        let mut suggestions = Vec::new();
        for (done, (name, spec)) in guesses.iter().cloned().enumerate() {
            let share = budget.part((3.0 / (guesses.len() - done) as f64).min(1.0));
            let Ok(judgement) = self.judge(&spec, Given::specs(specs), &share) else { continue };
            if matches!(judgement.verdict, Verdict::Holds | Verdict::Violated) && judgement.warnings.is_empty() {
                suggestions.push(Suggestion { name, spec, judgement });
            }
        }
        suggestions.sort_by_key(|suggestion| suggestion.judgement.verdict != Verdict::Holds);
        suggestions
    }
}
