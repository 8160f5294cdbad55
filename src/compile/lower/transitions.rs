//! Leaving and entering states, in the engine's order. What can be known beforehand is unrolled.

use super::writer::{Moment, Purpose, StateWork, Writer};
use crate::compile::tree::{Block, Case, Expr, Operator, Statement};
use crate::engine::{self, Kind, StateId, TransitionId};

/// What a transition does. Several that are taken together go through each phase together.
pub(super) struct Phases {
    pub exits: Block,
    pub actions: Block,
    pub entries: Block,
}

impl StateWork {
    fn words(self) -> &'static str {
        match self {
            Self::Exit => "exit",
            Self::ExitInside => "exit inside",
            Self::Enter => "enter",
            Self::Start => "start",
            Self::Resume => "resume",
        }
    }
}

impl Moment {
    fn words(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Entry => "on entry",
            Self::Exit => "on exit",
            Self::Done => "done",
            Self::AllDone => "all done",
            Self::Initial => "initial",
            Self::Default => "default",
        }
    }
}

pub(super) fn set_slot(slot: usize, value: Expr) -> Statement {
    Statement::Assign { place: Expr::Slot(slot), value }
}

impl Writer<'_> {
    fn blocks(&mut self, moment: Moment, state: StateId, blocks: &[Vec<engine::Statement>]) -> Block {
        let mut all = Block::new();
        for (index, block) in blocks.iter().enumerate() {
            let words = format!("{} {}", moment.words(), self.state_id(state));
            all.extend(self.block(Purpose::Actions { moment, state, index }, words, block));
        }
        all
    }

    /// More than a line or two, and used from several places, is better called.
    fn shared(&mut self, work: StateWork, state: StateId, write: impl FnOnce(&mut Self) -> Block) -> Block {
        if let Some(block) = self.unrolled.get(&(work, state)) {
            return block.clone();
        }
        let block = write(self);
        let words = format!("{} {}", work.words(), self.state_id(state));
        let block = self.inline_or_call(block, 2, Purpose::Work(work, state), words);
        self.unrolled.insert((work, state), block.clone());
        block
    }

    pub(super) fn start(&mut self) -> Block {
        let instance = &self.machine.instances[self.instance];
        let mut block = self.blocks(Moment::Setup, instance.states.start, &instance.setup);
        block.extend(self.enter_below(instance.states.start, &[]));
        block
    }

    pub(super) fn phases(&mut self, index: TransitionId) -> Phases {
        let transition = &self.machine.transitions[index];
        let words = format!("act in {}", self.state_id(transition.source));
        let actions = self.block(Purpose::Act(index), words, &transition.actions);
        let Some(domain) = transition.domain else {
            return Phases { exits: Block::new(), actions, entries: Block::new() };
        };
        let exits = self.exits(transition.source, domain);
        Phases { exits, actions, entries: self.enter_below(domain, &transition.targets) }
    }

    pub(super) fn take(&mut self, index: TransitionId) -> Block {
        let Phases { exits, actions, entries } = self.phases(index);
        let transition = &self.machine.transitions[index];
        let source = self.state_id(transition.source);
        let words = match transition.targets.first() {
            Some(&target) => format!("{source} to {}", self.state_id(target)),
            None => format!("stay {source}"),
        };
        self.inline_or_call([exits, actions, entries].concat(), 3, Purpose::Take(index), words)
    }

    fn exits(&mut self, source: StateId, domain: StateId) -> Block {
        let states = &self.machine.states;
        let mut block = Block::new();
        for &state in self.with_history.range(domain.next()..states[domain].end) {
            block.push(self.record(state));
        }
        // Below the outermost parallel state on the way, the order depends on what else is active.
        let path = Vec::from_iter(self.machine.ancestry(source).take_while(|&state| state != domain));
        let is_parallel = |&state: &StateId| states[state].kind == Kind::Parallel;
        let first = if is_parallel(&domain) { path.len() } else { path.iter().rposition(is_parallel).unwrap_or(0) };
        block.extend(self.exit_below(path.get(first).copied().unwrap_or(domain)));
        for &state in &path[first..] {
            block.extend(self.exit(state));
        }
        block
    }

    fn record(&self, state: StateId) -> Statement {
        let mut copies = Block::new();
        for history in &self.machine.states[state].histories {
            for (&live, &copy) in &self.slots.records[history] {
                copies.push(set_slot(copy, Expr::Slot(live)));
            }
        }
        Statement::when(self.is_in(state), copies)
    }

    fn exit(&mut self, state: StateId) -> Block {
        self.shared(StateWork::Exit, state, |writer| {
            let mut block = writer.blocks(Moment::Exit, state, &writer.machine.states[state].on_exit);
            block.push(set_slot(writer.slots.slot(state), Expr::int(writer.slots.number_above(state))));
            block
        })
    }

    pub(super) fn exit_below(&mut self, state: StateId) -> Block {
        self.shared(StateWork::ExitInside, state, |writer| match writer.machine.states[state].kind {
            Kind::Compound => writer.exit_active_child(state),
            _ => writer.exit_regions(state),
        })
    }

    fn exit_regions(&mut self, state: StateId) -> Block {
        let mut block = Block::new();
        for &region in self.machine.states[state].children.iter().rev() {
            block.extend(self.exit_below(region));
            block.extend(self.exit(region));
        }
        block
    }

    fn exit_active_child(&mut self, state: StateId) -> Block {
        let machine = self.machine;
        let slot = self.slots.slot(state);
        let mut cases = Vec::new();
        for resting in self.slots.resting(slot).filter(|&resting| machine.lies_in(resting, state)) {
            let mut body = self.exit_below(resting);
            for above in machine.ancestry(resting).take_while(|&above| above != state) {
                body.extend(self.exit(above));
            }
            cases.push(Case { labels: vec![self.state_label(resting)], body });
        }
        vec![Statement::Switch { subject: Expr::Slot(slot), cases, otherwise: Block::new() }]
    }

    /// The state alone, and nothing inside it.
    fn enter(&mut self, state: StateId) -> Block {
        self.shared(StateWork::Enter, state, |writer| {
            let mut block = vec![set_slot(writer.slots.slot(state), writer.state_label(state))];
            block.extend(writer.blocks(Moment::Entry, state, &writer.machine.states[state].on_entry));
            block.extend(writer.complete(state));
            block
        })
    }

    /// What follows the entry of a final state.
    pub(super) fn complete(&mut self, state: StateId) -> Block {
        let states = &self.machine.states;
        let Some(completion) = &states[state].completion else { return Block::new() };
        let mut block = self.blocks(Moment::Done, state, std::slice::from_ref(completion));
        let above = states[states[state].parent].parent;
        if states[above].kind == Kind::Parallel && !states[above].all_done.is_empty() {
            let all_done = self.blocks(Moment::AllDone, above, std::slice::from_ref(&states[above].all_done));
            block.push(Statement::when(self.is_done(above), all_done));
        }
        block
    }

    pub(super) fn is_done(&self, state: StateId) -> Expr {
        let states = &self.machine.states;
        let children = states[state].children.iter().copied();
        let test = if states[state].kind == Kind::Parallel {
            children.map(|region| self.is_done(region)).reduce(|all, next| all.with(Operator::And, next))
        } else {
            let finals = children.filter(|&child| states[child].completion.is_some());
            finals.map(|child| self.is_in(child)).reduce(|any, next| any.with(Operator::Or, next))
        };
        test.unwrap_or(Expr::Boolean(false))
    }

    pub(super) fn enter_each(&mut self, children: &[StateId], targets: &[StateId]) -> Block {
        let mut block = Block::new();
        for &child in children {
            block.extend(self.enter(child));
            block.extend(self.enter_below(child, targets));
        }
        block
    }

    pub(super) fn enter_below(&mut self, index: StateId, targets: &[StateId]) -> Block {
        let machine = self.machine;
        let state = &machine.states[index];
        let Some(&target) = targets.iter().find(|&&target| machine.lies_in(target, index)) else {
            return self.shared(StateWork::Start, index, |writer| writer.enter_by_default(index, targets));
        };
        let child = machine.ancestry(target).find(|&step| machine.states[step].parent == index);
        let child = child.expect("the target lies in the state");
        if state.histories.contains(&child) {
            self.shared(StateWork::Resume, child, |writer| writer.resume(child))
        } else if state.kind == Kind::Parallel {
            self.enter_each(&state.children, targets)
        } else {
            self.enter_each(&[child], targets)
        }
    }

    fn enter_by_default(&mut self, index: StateId, targets: &[StateId]) -> Block {
        let state = &self.machine.states[index];
        if state.kind == Kind::Parallel {
            return self.enter_each(&state.children, targets);
        }
        if state.initial.is_empty() {
            return Block::new();
        }
        let mut block = self.blocks(Moment::Initial, index, std::slice::from_ref(&state.initial_actions));
        block.extend(self.enter_below(index, &state.initial));
        block
    }

    fn resume(&mut self, history: StateId) -> Block {
        let state = &self.machine.states[history];
        let mut default = self.blocks(Moment::Default, history, std::slice::from_ref(&state.initial_actions));
        default.extend(self.enter_below(state.parent, &state.initial));
        let copy = self.slots.records[&history][&self.slots.slot(state.parent)];
        let has_no_record = Expr::Slot(copy).with(Operator::Equal, Expr::Int(0));
        vec![Statement::If(vec![(has_no_record, default)], self.enter_recorded(history, state.parent))]
    }

    fn enter_recorded(&mut self, history: StateId, index: StateId) -> Block {
        let state = &self.machine.states[index];
        let is_deep = matches!(self.machine.states[history].kind, Kind::History { is_deep: true, .. });
        let mut block = Block::new();
        for &child in &state.children {
            let inside = if is_deep { self.enter_recorded(history, child) } else { self.enter_below(child, &[]) };
            let entry = [self.enter(child), inside].concat();
            if state.kind == Kind::Parallel {
                block.extend(entry);
            } else {
                let copy = self.slots.records[&history][&self.slots.slot(child)];
                block.push(Statement::when(self.lies_in(copy, child), entry));
            }
        }
        block
    }
}
