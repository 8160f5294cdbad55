//! An instance with sub-charts: the letters between its charts, and their starting and stopping.

use std::collections::BTreeSet;

use super::dispatch::{after_eventless_move, until_at_rest};
use super::transitions::set_slot;
use super::writer::{Purpose, Writer};
use crate::compile::tree::{Block, Case, Expr, Local, Operator, Statement, Type};
use crate::engine::{Errand, NO_EVENT};

impl Writer<'_> {
    pub(super) fn runs(&self, chart: usize) -> Expr {
        let root = self.machine.instances[self.instance].root_of(chart);
        Expr::Slot(self.slots.slot(root)).with(Operator::Unequal, Expr::Int(0))
    }

    /// A timer that has an address becomes a letter, and any other is heard.
    pub(super) fn unless_addressed(&self, hearing: Block) -> Block {
        if self.machine.instances[self.instance].sub_charts.is_empty() {
            return hearing;
        }
        vec![Statement::when(Expr::Call("becomesLetter", Vec::new()).negated(), hearing)]
    }

    /// One chart has the turn until it comes to rest, and then the one that the next letter is for.
    pub(super) fn rounds_of_all_charts(&mut self) -> Block {
        let instance = &self.machine.instances[self.instance];
        let focus = Expr::name("chart");
        let mut body = Block::new();
        let mut hearing = Vec::new();
        for chart in instance.charts() {
            let has_turn = focus.clone().with(Operator::Equal, Expr::int(chart));
            if let Some(has_moved) = self.in_chart(chart, |writer| writer.selection(NO_EVENT)) {
                body.push(Statement::when(has_turn.with(Operator::And, has_moved), after_eventless_move()));
            }
            let heard = self.hearers_by_event.keys().filter(|&&(hearer, event)| hearer == chart && event != NO_EVENT);
            let events = BTreeSet::from_iter(heard.map(|(_, event)| *event));
            let on_current = self.in_chart(chart, |writer| writer.on_current(&events));
            hearing.push(Case { labels: vec![Expr::int(chart)], body: vec![on_current] });
        }
        let is_empty = Expr::Call("nextLetter", Vec::new()).negated();
        let opening = vec![Statement::when(is_empty, vec![Statement::Break]), self.open_letter(&focus)];
        body.push(Statement::when(Expr::Call("nextRaised", Vec::new()).negated(), opening));
        body.push(Statement::Switch { subject: focus, cases: hearing, otherwise: Block::new() });

        let mut block = self.block(Purpose::Retries, "retry".to_owned(), &instance.retries);
        block.push(Statement::Declare(Local::new("chart", Type::Int), Expr::Int(0)));
        block.extend(until_at_rest(body));
        block
    }

    fn open_letter(&mut self, focus: &Expr) -> Statement {
        let instance = &self.machine.instances[self.instance];
        let mut cases = Vec::new();
        for chart in instance.charts().skip(1) {
            for address in Errand::ALL.map(|errand| errand.of(chart)) {
                let sub_chart = instance.sub_chart(chart);
                let reader = sub_chart.reader(address);
                let words = format!("{:?} {chart}", address.errand);
                let actions = &sub_chart.errands[address.errand as usize];
                let mut body = vec![Statement::Assign { place: focus.clone(), value: Expr::int(reader) }];
                body.extend(self.in_chart(reader, |it| it.block(Purpose::Errand(address.number()), words, actions)));
                cases.push(Case { labels: vec![Expr::int(address.number())], body });
            }
        }
        Statement::Switch { subject: Expr::Call("address", Vec::new()), cases, otherwise: Block::new() }
    }

    pub(super) fn start_sub_chart(&mut self, chart: usize) -> Block {
        let sub_chart = self.machine.instances[self.instance].sub_chart(chart);
        let mut block = Block::new();
        if let Some(activity) = sub_chart.activity {
            let arguments = vec![Expr::int(activity.ticket), Expr::number(activity.first_ticket)];
            block.push(Statement::call("nextTicket", arguments));
        }
        block.extend(self.in_chart(chart, |writer| writer.enter_below(sub_chart.root, &[])));
        block
    }

    /// What its exit actions raise is dropped.
    pub(super) fn stop_sub_chart(&mut self, chart: usize, is_cancelled: bool) -> Statement {
        let root = self.machine.instances[self.instance].root_of(chart);
        let raised = Local::new("raisedBefore", Type::Int);
        let mut block = vec![Statement::Declare(raised, Expr::Call("raisedCount", Vec::new()))];
        block.extend(self.in_chart(chart, |writer| writer.exit_below(root)));
        block.push(Statement::call("dropRaised", vec![Expr::name("raisedBefore")]));
        for (_, copies) in self.slots.records.range(root..self.machine.states[root].end) {
            block.extend(copies.values().map(|&copy| set_slot(copy, Expr::Int(0))));
        }
        let [first, down, up] = [Errand::Prepare, Errand::Down, Errand::Up].map(|it| Expr::int(it.of(chart).number()));
        block.push(Statement::call("dropLetters", vec![first.clone(), if is_cancelled { up.clone() } else { down }]));
        block.push(Statement::call("dropTimers", vec![Expr::id(self.instance), first, up]));
        let words = format!("{} {chart}", if is_cancelled { "cancel" } else { "finish" });
        self.procedure(Purpose::Body(block.clone()), words, |_| block)
    }
}
