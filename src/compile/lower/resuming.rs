//! What follows a restore: activities go on, and whatever a patch has added starts afresh.

use super::transitions::set_slot;
use super::writer::{Purpose, Writer};
use crate::compile::parts::{Begun, Parts};
use crate::compile::tree::{Block, Case, Expr, Operator, Statement};
use crate::engine::{Errand, Kind, OWN_CHART, Role, StateId};

fn was_saved(part: usize) -> Expr {
    Expr::Call("wasSaved", vec![Expr::int(part)])
}

fn is_empty(slot: usize) -> Expr {
    Expr::Slot(slot).with(Operator::Equal, Expr::Int(0))
}

impl Writer<'_> {
    /// The instance's turn. `settle` is what ends one.
    pub(super) fn resumption(&mut self, parts: &Parts, settle: &Block) -> Statement {
        let start = self.procedure(Purpose::Start, "start", Self::start);
        let before =
            self.part_of_restore("tidy", |writer| [writer.orphans(parts), writer.first_values(parts)].concat());
        let following = self.part_of_restore("follow", |writer| writer.followed_values(parts));
        let activities = self.part_of_restore("resume", Self::activities);
        let after = self.part_of_restore("mend", |writer| [writer.duties(parts), writer.gaps(parts)].concat());
        let is_new = was_saved(parts.of_instances[&self.instance]).negated();
        let patched = [before, following.clone(), activities.clone(), after, settle.clone()].concat();
        let mut unpatched = activities;
        if !unpatched.is_empty() {
            unpatched.push(Statement::when(Expr::Call("hasRaised", Vec::new()), settle.clone()));
        }
        let branches =
            vec![(is_new, [vec![start], following, settle.clone()].concat()), (Expr::name("isPatched"), patched)];
        Statement::when(Expr::Call("isOn", vec![Expr::id(self.instance)]), vec![Statement::If(branches, unpatched)])
    }

    /// The exit actions of all that is active.
    pub(super) fn stopping(&mut self) -> Block {
        self.part_of_restore("stop", |writer| writer.exit_below(writer.root()))
    }

    /// For each variable with a type, whether the `value` is of it.
    pub(super) fn type_tests(&mut self) -> Vec<Case> {
        let mut cases = Vec::new();
        let mut own = self.machine.variables.iter().filter(|variable| variable.instance == self.instance);
        let binds_late = own.any(|variable| matches!(variable.role, Role::Bound(_)));
        for (index, _) in self.machine.variables_of(self.instance) {
            let variable = &self.machine.variables[index];
            if let Some(kind) = &variable.kind {
                let mut fits = self.is_of(kind, Expr::name("value"));
                // It is null until its sub-chart runs, or its state is entered.
                if binds_late || variable.chart != OWN_CHART {
                    fits = Expr::Call("isNull", vec![Expr::name("value")]).with(Operator::Or, fits);
                }
                let body = vec![Statement::Return(Some(fits))];
                cases.push(Case { labels: vec![Expr::int(index)], body });
            }
        }
        cases
    }

    fn part_of_restore(&mut self, words: &'static str, write: impl FnOnce(&mut Self) -> Block) -> Block {
        let block = write(self);
        self.inline_or_call(block, 0, Purpose::Restore(words), words.to_owned())
    }

    /// A sub-chart ends without a word if the state that runs it is not active.
    fn orphans(&mut self, parts: &Parts) -> Block {
        let mut block = Block::new();
        for duty in parts.duties_of(self.instance) {
            let Begun::SubChart(chart) = duty.begins else { continue };
            let root = self.machine.instances[self.instance].root_of(chart);
            let mut slots = Vec::from_iter(self.machine.descendants(root).map(|state| self.slots.slot(state)));
            slots.sort_unstable();
            slots.dedup();
            let mut ending = Vec::from_iter(slots.into_iter().map(|slot| set_slot(slot, Expr::Int(0))));
            let [first, last] = [Errand::Prepare, Errand::Up].map(|errand| Expr::int(errand.of(chart).number()));
            ending.push(Statement::call("dropTimers", vec![Expr::id(self.instance), first, last]));
            block.push(Statement::when(self.is_in(duty.state).negated(), ending));
        }
        block
    }

    fn first_values(&mut self, parts: &Parts) -> Block {
        let mut block = Block::new();
        for (&index, &part) in &parts.of_variables {
            let variable = &self.machine.variables[index];
            if variable.instance != self.instance || variable.first.is_empty() {
                continue;
            }
            let mut setting = Block::new();
            for (number, actions) in variable.first.iter().enumerate() {
                let purpose = Purpose::FirstValue { variable: index, number };
                let words = format!("first value of {}", variable.name);
                setting.extend(self.in_chart(variable.chart, |writer| writer.block(purpose, words, actions)));
            }
            let mut is_due = was_saved(part).negated();
            if variable.chart != OWN_CHART {
                is_due = is_due.with(Operator::And, self.runs(variable.chart));
            }
            block.push(Statement::when(is_due, setting));
        }
        block
    }

    /// A new variable that follows another has missed its value being published.
    fn followed_values(&mut self, parts: &Parts) -> Block {
        let machine = self.machine;
        let mut block = Block::new();
        for (index, _) in machine.variables_of(self.instance) {
            let follower = &machine.variables[index];
            let mut publishers = machine.variables.iter().map(|it| it.published);
            let Some(event) = follower.follows else { continue };
            let Some(publisher) = publishers.position(|published| published == Some(event)) else { continue };
            let value = self.variable(publisher);
            let mut is_due = was_saved(parts.of_variables[&index]).negated();
            is_due = is_due.with(Operator::And, Expr::Call("isNull", vec![value.clone()]).negated());
            if let Some(kind) = &follower.kind {
                is_due = is_due.with(Operator::And, self.is_of(kind, value.clone()));
            }
            block.push(Statement::when(is_due, vec![Statement::Store { place: self.variable(index), value }]));
        }
        block
    }

    fn activities(&mut self) -> Block {
        let mut block = Block::new();
        let machine = self.machine;
        for (number, chart) in (1..).zip(&machine.instances[self.instance].sub_charts) {
            let Some(activity) = chart.activity else { continue };
            let words = format!("resume {}", chart.name);
            let call = self.in_chart(chart.parent, |it| it.block(Purpose::Resume(number), words, &chart.resumption));
            let has_no_outcome = Expr::Call("isNull", vec![self.variable(activity.ticket + 1)]);
            block.push(Statement::when(self.runs(number).with(Operator::And, has_no_outcome), call));
        }
        block
    }

    fn duties(&mut self, parts: &Parts) -> Block {
        let mut block = Block::new();
        for duty in parts.duties_of(self.instance) {
            let is_needless = match duty.begins {
                Begun::Timer(event) => Expr::Call("hasTimer", vec![Expr::id(self.instance), self.event(event)]),
                Begun::SubChart(chart) => self.runs(chart),
                Begun::Ending if duty.actions.is_empty() => Expr::Boolean(false),
                Begun::Ending => self.is_done(duty.state).negated(),
            };
            let is_new = was_saved(duty.part).negated().with(Operator::And, is_needless.negated());
            let state = &self.machine.states[duty.state];
            let words = format!("catch up in {}", state.id);
            let actions = self.in_chart(state.chart, |writer| match duty.begins {
                Begun::Ending if state.completion.is_some() => writer.complete(duty.state),
                _ => writer.block(Purpose::Duty(duty.part), words, &duty.actions),
            });
            block.push(Statement::when(self.is_in(duty.state).with(Operator::And, is_new), actions));
        }
        block
    }

    /// Completes the histories' records, and then enters what is missing below the states that were restored.
    fn gaps(&mut self, parts: &Parts) -> Block {
        let states = self.machine.instances[self.instance].states.clone();
        let mut block = Block::new();
        for (&history, copies) in self.slots.records.range(states.start..states.end) {
            for (&live, &copy) in copies {
                block.extend(self.gaps_in_record(history, live, copy));
            }
        }
        for id in states {
            let state = &self.machine.states[id];
            let slot = self.slots.slot(id);
            if state.parent == id {
                let was_running = parts.of_roots.get(&id).map_or(Expr::Boolean(true), |&part| was_saved(part));
                let mut invokers = parts.duties_of(self.instance).iter();
                let invoker = invokers.find(|duty| matches!(duty.begins, Begun::SubChart(it) if it == state.chart));
                let mut is_due = is_empty(slot);
                if let Some(duty) = invoker {
                    let was_invoked = was_saved(duty.part).with(Operator::And, self.is_in(duty.state));
                    is_due = is_due.with(Operator::And, was_running).with(Operator::And, was_invoked);
                }
                block.push(Statement::when(is_due, self.in_chart(state.chart, |it| it.enter_below(id, &[]))));
                continue;
            }
            if self.machine.states[state.parent].kind == Kind::Parallel && !matches!(state.kind, Kind::History { .. }) {
                let entering = self.in_chart(state.chart, |writer| writer.enter_each(&[id], &[]));
                block.push(Statement::when(self.is_in(state.parent).with(Operator::And, is_empty(slot)), entering));
            }
            if state.kind == Kind::Compound {
                let has_no_child = Expr::Slot(slot).with(Operator::Equal, self.state_label(id));
                block.push(Statement::when(has_no_child, self.in_chart(state.chart, |it| it.enter_below(id, &[]))));
            }
        }
        block
    }

    /// A record must name a state that its slot can rest on, and have one for each region.
    fn gaps_in_record(&self, history: StateId, live: usize, copy: usize) -> Block {
        let parent = self.machine.states[history].parent;
        let held = &self.slots.all[copy].states;
        let mut block = Block::new();
        if let Some((owner, number)) = self.slots.all[copy].owner {
            let is_wanted = Expr::Slot(owner).with(Operator::Equal, Expr::int(number));
            block.push(Statement::when(
                is_wanted.with(Operator::And, is_empty(copy)),
                vec![set_slot(copy, Expr::Int(1))],
            ));
        }
        let mut cases = Vec::new();
        for &state in held.iter().filter(|&&state| self.machine.lies_in(state, parent)) {
            if self.machine.states[state].kind == Kind::Compound {
                let body = vec![set_slot(copy, self.state_label(self.first_resting_in(state, live)))];
                cases.push(Case { labels: vec![self.state_label(state)], body });
            }
        }
        block.push(Statement::Switch { subject: Expr::Slot(copy), cases, otherwise: Block::new() });
        block
    }

    /// The state on which the slot rests once the compound state has been entered by default.
    fn first_resting_in(&self, mut state: StateId, slot: usize) -> StateId {
        let states = &self.machine.states;
        while states[state].kind == Kind::Compound {
            let mut target = states[state].initial[0];
            if matches!(states[target].kind, Kind::History { .. }) {
                target = states[target].initial.first().copied().unwrap_or(states[state].children[0]);
            }
            let is_in_slot = |&above: &StateId| self.slots.slot(above) == slot;
            let next = self.machine.ancestry(target).find(is_in_slot).unwrap_or(state);
            let is_deeper = next != state && !matches!(states[next].kind, Kind::History { .. });
            state = if is_deeper { next } else { states[state].children[0] };
        }
        state
    }
}
