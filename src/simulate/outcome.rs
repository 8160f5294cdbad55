//! Words a run's outcome as expectations.

use super::{Cue, Run, Step};
use crate::engine::QuestionKind;
use crate::project::InstanceId;

/// What a saved run is to expect after each of its events and waits.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    /// The states of each instance that was shown an event, whether it moved or not, and the variables that changed.
    pub states: bool,
    pub broadcasts: bool,
    pub calls: bool,
}

impl Run {
    /// The run's cues, with expectations added wherever an event or a wait has none.
    pub fn with_expectations(&self, expected: Expected) -> Vec<Cue> {
        let mut cues = self.missing_expectations(None, expected);
        for (index, cue) in self.cues.iter().enumerate() {
            cues.push(cue.clone());
            cues.extend(self.missing_expectations(Some(index), expected));
        }
        cues
    }

    /// `None` stands for a start that no cue asks for.
    fn missing_expectations(&self, cue: Option<usize>, expected: Expected) -> Vec<Cue> {
        let steps_so_far = self.steps.partition_point(|step| step.cue <= cue);
        let Some(last) = steps_so_far.checked_sub(1) else { return Vec::new() };
        if self.steps[last].cue != cue {
            return Vec::new();
        }
        if self.cues_until_stimulus(cue).iter().any(|cue| cue.is_expectation() && !matches!(cue, Cue::Matches(_))) {
            return Vec::new();
        }
        self.outcome(self.steps_until(last), expected)
    }

    fn outcome(&self, steps: &[Step], expected: Expected) -> Vec<Cue> {
        let machine = &*self.machine;
        let mut cues = Vec::new();
        if expected.broadcasts {
            cues.push(Cue::Broadcast(self.broadcast_in(steps).into_iter().map(str::to_owned).collect()));
        }
        if expected.calls {
            for index in self.questions_asked(steps) {
                let question = &machine.questions[index];
                if question.kind == QuestionKind::Call {
                    cues.push(Cue::Called(machine.instances[question.instance].name.clone(), question.name.clone()));
                }
            }
        }
        if expected.states {
            for instance in machine.instances.ids() {
                cues.extend(self.states_and_changes(steps, instance));
            }
        }
        cues
    }

    fn states_and_changes(&self, steps: &[Step], instance: InstanceId) -> Vec<Cue> {
        let machine = &*self.machine;
        let instance_name = &machine.instances[instance].name;
        let before = self.moment_before(steps[0].moments.start);
        let now = self.end_of(&steps[steps.len() - 1]);
        let mut cues = Vec::new();
        let had_turn = self.moments_in(steps).flat_map(|moment| &moment.turns).any(|(shown, _)| *shown == instance);
        if had_turn {
            for id in now.leaves(machine, instance) {
                cues.push(Cue::In(instance_name.clone(), id.to_owned()));
            }
        }
        for (name, value) in now.variables(machine, instance) {
            let is_unchanged =
                before.is_some_and(|before| before.variables(machine, instance).any(|old| old == (name, value)));
            if !is_unchanged {
                cues.push(Cue::Equals(instance_name.clone(), name.to_owned(), value.clone()));
            }
        }
        cues
    }
}
