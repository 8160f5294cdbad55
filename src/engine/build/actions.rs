//! Actions.

use super::builder::Builder;
use super::code::Use;
use super::hearing::ERROR_EVENT;
use crate::chart::xml::{Attribute, Node};
use crate::chart::{self, ActionKind, Branch};
use crate::engine::code::{Action, Block, Code, Loop, Statement};
use crate::engine::effects::handles_events;
use crate::engine::machine::Role;
use crate::expr::{Operator, Value};
use crate::text::{Place, names};

impl Builder<'_, '_> {
    /// Raises one of the Commons dialect's own events, if the chart waits for it.
    pub(super) fn notice(&self, name: &str, cause: &Place) -> Option<Statement> {
        let notices = if self.invoked.is_some() { &self.chart.notices } else { &self.linked.notices };
        if !notices.contains(name) {
            return None;
        }
        Some(self.raising(self.machine.events.id(name)?, Code::NULL, "platform").at(cause))
    }

    pub(super) fn block(&mut self, actions: &[chart::Action]) -> Block {
        let mut block = Block::new();
        for written in actions {
            if self.add_action(written, &mut block).is_none() {
                block.push(self.not_run(&written.element));
            }
        }
        block
    }

    /// Gives `None` for one that is not run.
    fn add_action(&mut self, written: &chart::Action, block: &mut Block) -> Option<()> {
        let element = &written.element;
        let action = match &written.kind {
            ActionKind::Broadcast { queue, event, payload } => self.broadcast(*queue, event, payload.as_ref(), element),
            ActionKind::Raise(event) => self.raise(event, element),
            ActionKind::Send(send) => self.send(send, element, block)?,
            ActionKind::Cancel(id) => self.cancel(id, element, block),
            ActionKind::Assign { location, value } | ActionKind::Local { name: location, value } => {
                return self.add_assign(location.as_ref()?, value, element, block);
            }
            ActionKind::If(branches) => Action::If(branches.iter().map(|branch| self.branch(branch)).collect()),
            ActionKind::ForEach => self.for_each(written, block),
            ActionKind::Log(code) => self.log(code.as_ref(), element, block),
            ActionKind::Script(_) => return self.add_script(element, block),
            ActionKind::Note => return Some(()),
            ActionKind::Data { .. }
            | ActionKind::DoneData(_)
            | ActionKind::Invoke
            | ActionKind::NotRun
            | ActionKind::Foreign => return None,
        };
        block.push(action.at(&element.place()));
        Some(())
    }

    fn branch(&mut self, branch: &Branch) -> (Code, Block) {
        let condition = match &branch.condition {
            Some(condition) => self.condition(&self.text(condition), branch.element.place()),
            None => Code::Constant(Value::Boolean(branch.element.get().name() == "else")),
        };
        (condition, self.block(&branch.actions))
    }

    /// A `<log>` is also how a chart makes a call, and what the class answers then is not asked for or logged.
    fn log(&mut self, code: Option<&Attribute>, element: &Node, block: &mut Block) -> Action {
        let label = element.get().plain_text("label");
        let place = element.place();
        let mut value = Code::NULL;
        if let Some(code) = code {
            let text = self.text(code);
            let syntax = self.chart.language.read(&text, false);
            if syntax.is_none_or(|syntax| self.add_change(&syntax, None, &place, block).is_none()) {
                value = self.code(&text, code.value().place(), Use::Dropped);
            }
        }
        if label.is_empty() && (is_dropped(&value) || matches!(value.unset(), Code::Constant(Value::Null))) {
            return Action::Evaluate(value);
        }
        if is_dropped(&value) {
            block.push(Action::Evaluate(std::mem::replace(&mut value, Code::NULL)).at(&place));
        }
        Action::Log { label, value }
    }

    fn for_each(&mut self, written: &chart::Action, block: &mut Block) -> Action {
        let element = written.element.get();
        let place = element.place();
        block.push(self.now_run(&written.element));
        let list = element.keep_attribute("array").map_or(Code::NULL, |code| self.value(&code));
        let mut body = Block::new();
        let mut variables = Vec::new();
        for attribute in ["item", "index"] {
            let name = element.attribute(attribute).map(|name| name.text.trim().to_owned());
            match name {
                None if attribute == "index" => {}
                Some(name) if names::is_identifier(&name) => {
                    variables.push(self.loop_variable(&name, &place, &mut body))
                }
                _ => return Action::Evaluate(Code::Fail(format!("the loop's `{attribute}` is not a variable's name"))),
            }
        }
        let is_outermost = !std::mem::replace(&mut self.is_in_loop, true);
        body.extend(self.block(&written.inner));
        self.is_in_loop = !is_outermost;
        let hears_errors = self.heard_event(ERROR_EVENT).is_some() || self.instance_mut().error_event.is_some();
        let has_untried_laps = list.is_free() && handles_events(self.machine, &body, hears_errors);
        self.instance_mut().skips_actions |= has_untried_laps;
        Action::ForEach(Box::new(Loop {
            list,
            item: variables[0],
            index: variables.get(1).copied(),
            body,
            is_outermost,
        }))
    }

    /// One that is typed or published gets its value from another, as each lap begins.
    fn loop_variable(&mut self, name: &str, place: &Place, body: &mut Block) -> usize {
        let variable = self.variable(name).unwrap_or_else(|| self.declare(name));
        let declared = &self.machine.variables[variable];
        if declared.kind.is_none() && declared.published.is_none() {
            return variable;
        }
        let passing = self.new_hidden_variable(Role::Passing);
        body.extend(self.assignment(variable, Code::Variable(passing), place));
        passing
    }

    pub(super) fn not_run(&mut self, element: &Node) -> Statement {
        Action::Evaluate(self.left_to_host(element)).at(&element.place())
    }
}

/// Whether its value may be an answer of the class's that the chart has no use for.
fn is_dropped(code: &Code) -> bool {
    match code.unset() {
        Code::Ask(..) | Code::Broadcast(_) => true,
        Code::Binary(Operator::And | Operator::Or, sides) => sides.iter().any(is_dropped),
        Code::Choose(parts) => parts[1..].iter().any(is_dropped),
        _ => false,
    }
}
