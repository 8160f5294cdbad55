//! A project as tables. Everything is named by its id or its index in one of them.

use std::ops::Range;

use super::code::{Block, Code};
use super::events::{EventId, Events};
use super::ids::{StateId, TransitionId};
use super::question::Question;
use super::sub_chart::{OWN_CHART, SubChart};
use crate::expr::{Dialect, Type, Value};
use crate::project::InstanceId;
use crate::text::{Diagnostic, IdRange, IdVec, Place};

#[derive(Debug, Default)]
pub struct Machine {
    /// One for each of the program's.
    pub instances: IdVec<InstanceId, Instance>,
    /// Each instance's in document order, after one that stands for its chart. A state's descendants follow it.
    pub states: IdVec<StateId, State>,
    /// Each instance's, in the order of its outline.
    pub transitions: IdVec<TransitionId, Transition>,
    pub events: Events,
    /// For each event, the instances with a transition that hears it, in project order.
    pub listeners: Vec<Box<[InstanceId]>>,
    pub variables: Vec<Variable>,
    /// The variables that hold the state of the random numbers, and the NPC's age. Each is there only if it is used.
    pub seed: Option<usize>,
    pub clock: Option<usize>,
    /// Each with its name.
    pub parameters: Vec<(String, Value)>,
    pub questions: Vec<Question>,
    pub sources: Vec<Source>,
    /// What timers are set for.
    pub timer_events: Vec<EventId>,
    pub unknown_names: Vec<UnknownName>,
    pub mask: Option<String>,
    pub max_deliveries: usize,
    /// How many bits an NPC needs: one for each state, and those in which histories are recorded.
    pub(super) bit_count: usize,
}

#[derive(Debug)]
pub struct Instance {
    pub name: String,
    pub dialect: Dialect,
    /// Empty where the module has no chart.
    pub states: IdRange<StateId>,
    pub transitions: IdRange<TransitionId>,
    pub has_eventless: bool,
    pub has_history: bool,
    /// Actions that send, raise or cancel events stand in an element that is not run, or in a loop over data.
    pub skips_actions: bool,
    /// Some id by which it sets or cancels a timer is data.
    pub has_free_timer_ids: bool,
    /// Absent where no transition hears it.
    pub error_event: Option<EventId>,
    /// Also those that only its class reads.
    pub parameter_names: Vec<String>,
    /// Gives the variables their first values.
    pub setup: Vec<Block>,
    /// Runs before the transitions hear an event from outside: it updates variables, and hands the event on.
    pub on_event: Block,
    /// The events that update a variable.
    pub followed: Vec<EventId>,
    pub sub_charts: Vec<SubChart>,
    /// Runs in each turn, and has the sub-charts try their eventless transitions again.
    pub retries: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Atomic,
    Compound,
    Parallel,
    /// `record` is the first of its bits, of which there is one for each of its parent's descendants.
    History {
        is_deep: bool,
        record: usize,
    },
}

#[derive(Debug)]
pub struct State {
    pub id: String,
    pub instance: InstanceId,
    /// Which of the instance's charts it lies in.
    pub chart: usize,
    pub kind: Kind,
    /// A chart is its own.
    pub parent: StateId,
    /// The first state that is no descendant.
    pub end: StateId,
    /// All but the histories.
    pub children: Vec<StateId>,
    pub histories: Vec<StateId>,
    pub triggers: Vec<Trigger>,
    /// The designer has said that one of its eventless transitions is always taken.
    pub is_exhaustive: bool,
    /// The filter bits of all that its transitions hear.
    pub heard: u64,
    /// Where a compound state starts, or a history that has no record.
    pub initial: Vec<StateId>,
    pub initial_actions: Block,
    pub on_entry: Vec<Block>,
    pub on_exit: Vec<Block>,
    /// For a final state: raises its parent's done events.
    pub completion: Option<Block>,
    /// For a parallel state: raises its done events.
    pub all_done: Block,
}

/// One descriptor of a transition. No two of one transition overlap.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub events: Range<EventId>,
    pub transition: TransitionId,
}

#[derive(Debug)]
pub struct Transition {
    pub source: StateId,
    pub targets: Vec<StateId>,
    /// The state whose descendants it exits. Absent where it has no target.
    pub domain: Option<StateId>,
    pub guard: Option<Guard>,
    pub actions: Block,
}

#[derive(Debug)]
pub struct Guard {
    pub code: Code,
    pub text: String,
    pub place: Place,
}

#[derive(Debug)]
pub struct Variable {
    pub instance: InstanceId,
    /// Empty for one that the engine keeps for itself.
    pub name: String,
    /// Present where the chart declares one.
    pub kind: Option<Type>,
    /// The event that tells others of each new value.
    pub published: Option<EventId>,
    /// The event from which it takes each new value.
    pub follows: Option<EventId>,
    pub role: Role,
    /// Which of the instance's charts it belongs to.
    pub chart: usize,
    /// What gives it a value where a saved game has none for it.
    pub first: Vec<Block>,
}

/// What a variable is for. A saved game knows it by that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The designer's.
    Named,
    /// It means nothing between two steps.
    Passing,
    /// The NPC's clock, or its random numbers.
    Shared,
    Stopwatch(StateId),
    /// Whether the state's data has had its first values.
    Bound(StateId),
    /// Of the activity that is this sub-chart.
    Ticket(usize),
    Outcome(usize),
    /// It counts the ids that are stored in this variable.
    Counter(usize),
}

/// A name that a chart uses and nothing declares, where it first stands.
#[derive(Debug)]
pub struct UnknownName {
    pub instance: InstanceId,
    pub name: String,
    pub kind: NameKind,
    pub nearest: Option<String>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameKind {
    Read,
    Assigned,
    Method,
    Field,
}

/// One way in which an event comes from outside the charts.
#[derive(Debug)]
pub struct Source {
    pub event: EventId,
    pub instance: InstanceId,
    /// The instance's class sends it, at any time. Otherwise the game does, while the instance waits for it.
    pub is_class: bool,
    pub payload_type: Option<String>,
}

impl Machine {
    /// The instances that have a chart.
    pub fn charted(&self) -> impl Iterator<Item = InstanceId> {
        self.instances.ids().filter(|&instance| !self.instances[instance].states.is_empty())
    }

    pub fn lies_in(&self, state: StateId, ancestor: StateId) -> bool {
        ancestor < state && state < self.states[ancestor].end
    }

    #[inline]
    pub fn descendants(&self, state: StateId) -> IdRange<StateId> {
        IdRange::new(state.next(), self.states[state].end)
    }

    /// The state, then each that it lies in, up to the chart itself.
    pub fn ancestry(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| {
            let parent = self.states[state].parent;
            if parent == state { None } else { Some(parent) }
        })
    }

    pub fn state_named(&self, instance: InstanceId, id: &str) -> Option<StateId> {
        self.instances[instance].inner_states().find(|&state| self.states[state].id == id)
    }

    /// The state's number in the model and the outline of the instance's chart. A sub-chart's has its holder's.
    pub fn state_in_chart(&self, state: StateId) -> usize {
        let State { instance, chart, .. } = self.states[state];
        let instance = &self.instances[instance];
        let drawn = if chart == OWN_CHART { state } else { instance.sub_chart(chart).holder };
        drawn.index() - instance.states.start.index()
    }

    /// Whether the events that come to its instance reach the state.
    pub fn hears_outside(&self, state: StateId) -> bool {
        let State { instance, chart, .. } = self.states[state];
        chart == OWN_CHART || self.instances[instance].sub_chart(chart).hears_outside
    }

    /// The state that has this number in the instance's chart.
    pub fn state_from_chart(&self, instance: InstanceId, number: usize) -> StateId {
        StateId::new(self.instances[instance].states.start.index() + number)
    }

    /// The transition that has this number in the instance's chart.
    pub fn transition_from_chart(&self, instance: InstanceId, number: usize) -> TransitionId {
        TransitionId::new(self.instances[instance].transitions.start.index() + number)
    }

    /// The transition's number in the model and the outline of the instance's chart. Absent for a sub-chart's.
    pub fn transition_in_chart(&self, transition: TransitionId) -> Option<usize> {
        let source = &self.states[self.transitions[transition].source];
        let number = transition.index() - self.instances[source.instance].transitions.start.index();
        if source.chart == OWN_CHART { Some(number) } else { None }
    }

    /// The state's own transitions that hear the event, in document order.
    pub fn transitions_on(&self, state: StateId, event: EventId) -> impl Iterator<Item = TransitionId> {
        let triggers = self.states[state].triggers.iter();
        triggers.filter(move |trigger| trigger.events.contains(&event)).map(|trigger| trigger.transition)
    }

    /// What the engine will not run, each with its instance.
    pub fn omissions(&self) -> impl Iterator<Item = (InstanceId, Diagnostic)> {
        self.questions.iter().filter_map(|question| Some((question.instance, question.omission()?)))
    }
}

impl State {
    /// With nothing in it.
    pub(super) fn new(
        id: String,
        instance: InstanceId,
        chart: usize,
        kind: Kind,
        parent: StateId,
        end: StateId,
    ) -> Self {
        Self {
            id,
            instance,
            chart,
            kind,
            parent,
            end,
            children: Vec::new(),
            histories: Vec::new(),
            triggers: Vec::new(),
            is_exhaustive: false,
            heard: 0,
            initial: Vec::new(),
            initial_actions: Vec::new(),
            on_entry: Vec::new(),
            on_exit: Vec::new(),
            completion: None,
            all_done: Vec::new(),
        }
    }
}

impl Instance {
    pub fn sub_chart(&self, chart: usize) -> &SubChart {
        &self.sub_charts[chart - 1]
    }

    /// The numbers of its own chart and its sub-charts.
    pub fn charts(&self) -> Range<usize> {
        OWN_CHART..self.sub_charts.len() + 1
    }

    #[inline]
    pub fn root_of(&self, chart: usize) -> StateId {
        if chart == OWN_CHART { self.states.start } else { self.sub_chart(chart).root }
    }

    #[inline]
    pub fn dialect_of(&self, chart: usize) -> Dialect {
        if chart == OWN_CHART { self.dialect } else { self.sub_chart(chart).dialect }
    }

    /// All but the one that stands for its own chart.
    #[inline]
    pub fn inner_states(&self) -> IdRange<StateId> {
        IdRange::new(self.states.start.next(), self.states.end)
    }
}
