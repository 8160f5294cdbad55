//! What an event may lead to, judged from the tables alone.

use super::code::{Action, Block, Code, Destination, EventName, Statement};
use super::events::{EventId, NO_EVENT};
use super::machine::{Machine, Transition};
use crate::project::InstanceId;

impl Code {
    /// The expressions directly inside this one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (Option<&Self>, &[Self]) = match self {
            Self::Member(only, _) | Self::Not(only) | Self::Negate(only) => (Some(only), &[]),
            Self::Broadcast(send) => (send.0.code(), std::slice::from_ref(&send.1)),
            Self::Field(only, _) | Self::AsRecord(only, _) | Self::Settable(_, only) => (Some(only), &[]),
            Self::Ask(_, all) | Self::List(all) | Self::Record(_, all) | Self::Math(_, all) | Self::Call(_, all) => {
                (None, all)
            }
            Self::Fit(fit) => (Some(&fit.value), &[]),
            Self::Draw(draw) => (None, &draw.terms),
            Self::Binary(_, operands) => (None, &operands[..]),
            Self::Choose(parts) => (None, &parts[..]),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }
}

impl Statement {
    /// Adds its own expressions, and not those of the statements inside it.
    pub fn add_code_to<'a>(&'a self, found: &mut Vec<&'a Code>) {
        match &self.action {
            Action::Send { to, event, payload, label } => {
                found.extend(label.as_ref().map(|label| &label.details));
                if let Some(name) = event.code() {
                    found.push(name);
                }
                found.push(payload);
                if let Destination::Timer { delay, id } = to {
                    found.extend([delay, id]);
                }
            }
            Action::Cancel { id } => found.push(id),
            Action::Assign { value, .. } | Action::Log { value, .. } => found.push(value),
            Action::ForEach(each) => found.push(&each.list),
            Action::Try(..) | Action::Abandon | Action::Start(_) | Action::Stop { .. } => {}
            Action::Evaluate(code) => found.push(code),
            Action::If(branches) => found.extend(branches.iter().map(|(condition, _)| condition)),
        }
    }
}

impl EventName {
    /// The events that it may name.
    pub fn candidates(&self) -> &[EventId] {
        match self {
            Self::Known(event) => std::slice::from_ref(event),
            Self::Computed(_, declared) => declared,
        }
    }

    fn code(&self) -> Option<&Code> {
        if let Self::Computed(code, _) = self { Some(code) } else { None }
    }
}

impl Machine {
    /// Every expression, and each part of one, in the guards and actions of the transitions on an event and the
    /// eventless ones after them.
    pub fn code_on(&self, event: EventId) -> impl Iterator<Item = &Code> {
        let mut guards = Vec::new();
        let mut statements = Vec::new();
        for instance in self.listeners[event].iter().map(|&instance| &self.instances[instance]) {
            if instance.followed.contains(&event) {
                statements.extend(&instance.on_event);
            }
        }
        for transition in self.transitions_set_off_by(event) {
            if let Some(guard) = &transition.guard {
                guards.push(&guard.code);
            }
            statements.extend(&transition.actions);
            for &target in &transition.targets {
                statements.extend(self.states[target].on_entry.iter().flatten());
            }
        }
        all_code(guards, with_nested(statements))
    }

    /// The transitions on an event, and the eventless ones of their targets.
    fn transitions_set_off_by(&self, event: EventId) -> Vec<&Transition> {
        let mut found = Vec::new();
        let states = self.listeners[event].iter().flat_map(|&instance| self.instances[instance].states.clone());
        for state in states {
            for index in self.transitions_on(state, event) {
                let transition = &self.transitions[index];
                for &target in &transition.targets {
                    found.extend(self.transitions_on(target, NO_EVENT).map(|next| &self.transitions[next]));
                }
                found.push(transition);
            }
        }
        found
    }

    /// Each of the instance's statements, and those inside them.
    pub fn statements_of(&self, instance: InstanceId) -> impl Iterator<Item = &Statement> {
        let instance = &self.instances[instance];
        let mut statements = Vec::new();
        for state in &self.states[instance.states.clone()] {
            statements.extend(state.on_entry.iter().flatten());
            statements.extend(state.on_exit.iter().flatten());
            if let Some(completion) = &state.completion {
                statements.extend(completion);
            }
            statements.extend(&state.initial_actions);
            statements.extend(&state.all_done);
        }
        statements.extend(instance.setup.iter().flatten());
        statements.extend(instance.on_event.iter().chain(&instance.retries));
        statements.extend(instance.sub_charts.iter().flat_map(|chart| chart.errands.iter().flatten()));
        for transition in &self.transitions[instance.transitions.clone()] {
            statements.extend(&transition.actions);
        }
        with_nested(statements)
    }

    /// Each of the instance's expressions, and each part of one.
    pub fn code_of(&self, instance: InstanceId) -> impl Iterator<Item = &Code> {
        let transitions = &self.transitions[self.instances[instance].transitions.clone()];
        let guards = transitions.iter().filter_map(|transition| transition.guard.as_ref());
        all_code(guards.map(|guard| &guard.code).collect(), self.statements_of(instance))
    }

    /// Whether a parameter is read, and only by entry actions and first values, so that a new value may never show.
    pub fn reads_only_on_entry(&self, instance: &str, parameter: &str) -> bool {
        let Ok(instance) = self.find_instance(instance) else { return false };
        let own = &self.instances[instance];
        let is_read = |code: &&Code| matches!(code, Code::Parameter(index) if self.parameters[*index].0 == parameter);
        let blocks = self.states[own.states.clone()].iter().flat_map(|state| &state.on_entry).chain(&own.setup);
        let on_entry = all_code(Vec::new(), with_nested(blocks.flatten().collect())).filter(is_read).count();
        on_entry > 0 && on_entry == self.code_of(instance).filter(is_read).count()
    }

    /// Whether a chart may make a list or a record. A label is one too.
    pub fn makes_compounds(&self) -> bool {
        let makes_one = |code: &Code| match code {
            Code::Constant(value) => value.is_compound(),
            Code::Call(function, _) => {
                use crate::expr::Function::*;
                matches!(function, With | Keys | Concat | Slice | Splice | Split)
            }
            _ => matches!(code, Code::List(_) | Code::Record(..) | Code::AsRecord(..)),
        };
        self.charted().any(|instance| {
            let is_labelled = |action: &Action| matches!(action, Action::Send { label: Some(_), .. });
            self.code_of(instance).any(makes_one) || self.statements_of(instance).any(|it| is_labelled(&it.action))
        })
    }

    pub fn reads_event_name(&self, instance: InstanceId) -> bool {
        self.code_of(instance).any(|code| matches!(code, Code::EventName))
    }
}

/// Whether some of the actions send, raise or cancel events, call a method that may, or go on after an error.
pub(super) fn handles_events(machine: &Machine, block: &Block, hears_errors: bool) -> bool {
    let all = || with_nested(block.iter().collect());
    if hears_errors && all().any(|statement| matches!(statement.action, Action::If(_) | Action::Try(..))) {
        return true;
    }
    let may_send = |code: &Code| match code {
        Code::Ask(question, _) | Code::Settable(question, _) => !machine.questions[*question].sends.is_empty(),
        _ => matches!(code, Code::Broadcast(_)),
    };
    all().any(|statement| matches!(statement.action, Action::Send { .. } | Action::Cancel { .. }))
        || all_code(Vec::new(), all()).any(may_send)
}

pub(super) fn assigned_in(block: &Block) -> impl Iterator<Item = usize> {
    with_nested(block.iter().collect())
        .flat_map(|statement| match &statement.action {
            Action::Assign { variable, .. } => [Some(*variable), None],
            Action::ForEach(each) => [Some(each.item), each.index],
            _ => [None, None],
        })
        .flatten()
}

/// Each expression of the statements and of those inside them, and each part of one.
pub fn code_in<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> impl Iterator<Item = &'a Code> {
    all_code(Vec::new(), with_nested(statements.into_iter().collect()))
}

pub fn with_nested(mut statements: Vec<&Statement>) -> impl Iterator<Item = &Statement> {
    std::iter::from_fn(move || {
        let statement = statements.pop()?;
        match &statement.action {
            Action::If(branches) => statements.extend(branches.iter().flat_map(|(_, block)| block)),
            Action::ForEach(each) => statements.extend(&each.body),
            Action::Try(first, otherwise) => statements.extend(first.iter().chain(otherwise)),
            _ => {}
        }
        Some(statement)
    })
}

/// The `pending` expressions and those of the statements, with all their parts.
fn all_code<'a>(
    mut pending: Vec<&'a Code>,
    statements: impl Iterator<Item = &'a Statement>,
) -> impl Iterator<Item = &'a Code> {
    for statement in statements {
        statement.add_code_to(&mut pending);
    }
    std::iter::from_fn(move || {
        let code = pending.pop()?;
        pending.extend(code.parts());
        Some(code)
    })
}
