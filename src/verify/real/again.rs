//! Plays a finished trace on the simulator, also after an edit.

use std::sync::Arc;

use super::looks::has_happened;
use crate::engine::Machine;
use crate::simulate::{Cause, Happening, Run, Step};
use crate::verify::effect::Fact;
use crate::verify::trace::Trace;

/// For each of a trace's steps, those that the simulator took for it.
pub fn simulated_steps(run: &Run) -> Vec<&[Step]> {
    let mut all = Vec::new();
    let mut taken = 0;
    for cue in (0..run.cues.len()).filter(|&cue| run.cues[cue].is_stimulus()) {
        let first = taken;
        taken += run.steps[first..].partition_point(|simulated| simulated.cue <= Some(cue));
        all.push(&run.steps[first..taken]);
    }
    all
}

pub fn note_timers(trace: &mut Trace, run: &Run) {
    let machine = &*run.machine;
    for (step, simulated) in trace.steps.iter_mut().zip(simulated_steps(run)) {
        step.fired.clear();
        for timer in simulated.iter().filter(|it| it.cause == Cause::Timer).map(|it| &run.moments_of(it)[0]) {
            let owner = timer.delivered.as_ref().and_then(|queued| queued.sender).unwrap_or_default();
            let event = timer.event(machine).unwrap_or_default();
            step.fired.push((machine.instances[owner].name.clone(), event.to_owned()));
        }
    }
}

/// Absent unless the NPC goes through all of it, and the game does only what it may.
pub fn replayed(machine: &Arc<Machine>, mut trace: Trace) -> Option<(Trace, Run)> {
    let run = Run::new(machine.clone(), trace.cues());
    if run.has_stopped || run.has_failed_cue || run.steps.iter().any(|step| step.objection.is_some()) {
        return None;
    }
    note_timers(&mut trace, &run);
    Some((trace, run))
}

/// The simulator does not record which assignment failed, so any error of a misfit's instance counts.
pub fn shows(run: &Run, fact: Fact) -> bool {
    let mut moments = run.moments.iter();
    match fact {
        Fact::Took(transition) => moments
            .flat_map(|moment| moment.happenings())
            .any(|happening| matches!(happening, Happening::Took(taken) if *taken == transition)),
        Fact::Left(state) => moments.skip_while(|moment| !moment.enters(state)).any(|moment| !moment.npc.is_in(state)),
        Fact::Misfit(_) => {
            let mut own_turns = moments.flat_map(|moment| &moment.turns);
            let has_error = |happenings: &[Happening]| happenings.iter().any(|it| matches!(it, Happening::Failed(_)));
            own_turns.any(|(instance, happenings)| *instance == fact.instance(&run.machine) && has_error(happenings))
        }
        _ => moments.any(|moment| has_happened(moment, fact)),
    }
}
