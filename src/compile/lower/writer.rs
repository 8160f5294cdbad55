//! What lowering keeps as it goes: the instance at hand, and the functions that are written so far.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::compile::interfaces::Interfaces;
use crate::compile::names::{Case, Namer, comment};
use crate::compile::optimise::optimised;
use crate::compile::slots::Slots;
use crate::compile::tree::{Access, Block, Expr, Function, FunctionName, Inlining, Local, Operator, Statement, Type};
use crate::engine::{EventId, Machine, OWN_CHART, StateId, TransitionId};
use crate::expr::{self, Dialect};
use crate::project::{InstanceId, Program};

pub struct Writer<'a> {
    pub(super) program: &'a Program,
    pub(super) machine: &'a Machine,
    pub(super) slots: &'a Slots<'a>,
    pub(super) interfaces: &'a Interfaces,
    /// The constant of each event.
    events: &'a [Expr],
    case: Case,
    /// The one whose chart is being written.
    pub(super) instance: InstanceId,
    /// Which of its charts that is.
    pub(super) chart: usize,
    /// By chart and event, in that instance.
    pub(super) hearers_by_event: HashMap<(usize, EventId), Hearers>,
    /// Some chart makes lists or records, which the runtime uses again unless the game has seen them.
    pub(super) lends: bool,
    /// The states that hold a history.
    pub(super) with_history: BTreeSet<StateId>,
    pub(super) temporaries: usize,
    namer: Namer,
    /// The name of each function that has been written, by its instance and its purpose.
    known: HashMap<(InstanceId, Purpose), String>,
    /// What stands for a piece of work on a state.
    pub(super) unrolled: HashMap<(StateWork, StateId), Block>,
    pub(super) functions: Vec<Function>,
}

/// Each state's transitions on one event.
pub(super) type Hearers = BTreeMap<StateId, Vec<TransitionId>>;

/// What a function is for. An instance has one function for each.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Start,
    Settle,
    Select {
        hearers: Hearers,
        is_eventless: bool,
    },
    Take(TransitionId),
    Act(TransitionId),
    Work(StateWork, StateId),
    /// One of a state's blocks of actions.
    Actions {
        moment: Moment,
        state: StateId,
        index: usize,
    },
    Ask {
        question: usize,
        arguments: usize,
    },
    Member(String, Dialect),
    AsRecord(Vec<String>, Dialect),
    Fits(expr::Type),
    /// What is done on opening a letter, by the number of its address. That of an event from outside is 0.
    Errand(usize),
    Retries,
    /// One stage of restoring or stopping.
    Restore(&'static str),
    /// One of the blocks that give a variable its first value.
    FirstValue {
        variable: usize,
        number: usize,
    },
    /// Calls the game again for the activity that is this sub-chart.
    Resume(usize),
    /// By its part.
    Duty(usize),
    /// Whatever has this body.
    Body(Block),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StateWork {
    Exit,
    ExitInside,
    Enter,
    Start,
    Resume,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Moment {
    Setup,
    Entry,
    Exit,
    Done,
    AllDone,
    Initial,
    Default,
}

/// A function's name, in words that are not yet an identifier, and its signature.
pub(super) struct Head {
    pub words: String,
    pub returns: Type,
    pub parameters: Vec<Local>,
}

impl Head {
    pub fn new(words: impl Into<String>, returns: Type) -> Self {
        Self { words: words.into(), returns, parameters: Vec::new() }
    }
}

impl<'a> Writer<'a> {
    pub fn new(
        program: &'a Program,
        machine: &'a Machine,
        slots: &'a Slots,
        interfaces: &'a Interfaces,
        events: &'a [Expr],
        case: Case,
    ) -> Self {
        Self {
            program,
            machine,
            slots,
            interfaces,
            events,
            case,
            instance: InstanceId::default(),
            chart: OWN_CHART,
            hearers_by_event: HashMap::new(),
            lends: machine.makes_compounds(),
            with_history: machine.states.ids().filter(|&state| !machine.states[state].histories.is_empty()).collect(),
            temporaries: 0,
            namer: Namer::default(),
            known: HashMap::new(),
            unrolled: HashMap::new(),
            functions: Vec::new(),
        }
    }

    /// Writes something of another of the instance's charts.
    pub(super) fn in_chart<T>(&mut self, chart: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.chart, chart);
        let written = write(self);
        self.chart = outer;
        written
    }

    pub(super) fn root(&self) -> StateId {
        self.machine.instances[self.instance].root_of(self.chart)
    }

    pub(super) fn event(&self, event: EventId) -> Expr {
        self.events[event].clone()
    }

    pub(super) fn state_id(&self, state: StateId) -> &'a str {
        &self.machine.states[state].id
    }

    pub(super) fn is_in(&self, state: StateId) -> Expr {
        self.lies_in(self.slots.slot(state), state)
    }

    /// Whether a slot, which may be a history's copy, holds the state or one inside it.
    pub(super) fn lies_in(&self, slot: usize, state: StateId) -> Expr {
        let (first, last) = self.slots.range(state).into_inner();
        let compared = |operator, number| Expr::Slot(slot).with(operator, Expr::int(number));
        let test = if first == last {
            compared(Operator::Equal, first)
        } else {
            compared(Operator::AtLeast, first).with(Operator::And, compared(Operator::AtMost, last))
        };
        test.labelled(self.state_id(state))
    }

    pub(super) fn state_label(&self, state: StateId) -> Expr {
        Expr::int(self.slots.number(state)).labelled(self.state_id(state))
    }

    /// The identifier of the instance's function for this purpose. It is written the first time that it is asked for.
    pub(super) fn function(&mut self, purpose: Purpose, head: Head, write: impl FnOnce(&mut Self) -> Block) -> String {
        let key = (self.instance, purpose);
        if let Some(identifier) = self.known.get(&key) {
            return identifier.clone();
        }
        let identifier = self.namer.name(self.case, &[&self.machine.instances[self.instance].name, &head.words]);
        let about = self.origin_of(&key.1);
        self.known.insert(key, identifier.clone());
        let outer = std::mem::take(&mut self.temporaries);
        let body = optimised(write(self));
        self.temporaries = outer;
        self.functions.push(Function {
            name: FunctionName::Chart(identifier.clone()),
            about,
            access: Access::Private,
            is_static: false,
            only_reads: false,
            lends: false,
            inlining: Inlining::Free,
            parameters: head.parameters,
            returns: head.returns,
            body,
        });
        identifier
    }

    /// "Guard.scxml, line 12", or the file alone for what is about no one place.
    fn origin_of(&self, purpose: &Purpose) -> String {
        let machine = self.machine;
        let Some(chart) = self.program.instances[self.instance].module.chart.as_deref() else { return String::new() };
        let of_state = |state: StateId| chart.model.states[machine.state_in_chart(state)].element.get().tag().place();
        let of_transition = |transition: TransitionId| match machine.transition_in_chart(transition) {
            Some(number) => chart.model.transitions[number].element.get().tag().place(),
            None => of_state(machine.transitions[transition].source),
        };
        let place = match purpose {
            Purpose::Take(transition) | Purpose::Act(transition) => Some(of_transition(*transition)),
            Purpose::Work(_, state) | Purpose::Actions { state, .. } => Some(of_state(*state)),
            Purpose::Select { hearers, .. } => hearers.values().flatten().next().copied().map(of_transition),
            Purpose::Ask { question, .. } => Some(machine.questions[*question].place.clone()),
            _ => None,
        };
        let words = match place {
            Some(place) => format!("{}, line {}", place.source.path, place.line_and_column().0),
            None => chart.source.path.clone(),
        };
        // C# reads these comments as XML.
        comment(&words).replace(['<', '&'], "_")
    }

    /// A call of a function that takes and gives nothing.
    pub(super) fn procedure(
        &mut self,
        purpose: Purpose,
        words: impl Into<String>,
        write: impl FnOnce(&mut Self) -> Block,
    ) -> Statement {
        let identifier = self.function(purpose, Head::new(words, Type::Void), write);
        Statement::Do(Expr::ChartCall(identifier, Vec::new()))
    }

    /// The block itself if it is at most so many simple statements, and otherwise a call of it.
    pub(super) fn inline_or_call(&mut self, block: Block, most: usize, purpose: Purpose, words: String) -> Block {
        let block = optimised(block);
        if block.len() <= most && !block.iter().any(Statement::holds_blocks) {
            return block;
        }
        vec![self.procedure(purpose, words, |_| block)]
    }
}
