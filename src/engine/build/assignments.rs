//! Assignments, and changes to lists.

use super::builder::Builder;
use super::code::Use;
use crate::chart::Content;
use crate::chart::xml::{Attribute, Node};
use crate::engine::code::{Action, Block, Code, Destination, Fit};
use crate::engine::machine::{NameKind, Role};
use crate::expr::{self, Builtin, Change, Function, Syntax, Type};
use crate::text::{Place, names};

/// A variable, or a part of one.
pub(super) struct Target {
    variable: usize,
    /// From the variable inwards. Each may be worked out more than once.
    keys: Vec<Code>,
}

impl Target {
    /// What lies behind so many of its keys.
    fn part(&self, depth: usize) -> Code {
        let inside = |owner, key: &Code| Code::Call(Function::Index, vec![owner, key.clone()]);
        self.keys[..depth].iter().fold(Code::Variable(self.variable), inside)
    }

    pub fn value(&self) -> Code {
        self.part(self.keys.len())
    }

    /// The variable's value once the part has this one.
    fn whole_with(&self, mut value: Code) -> Code {
        for (depth, key) in self.keys.iter().enumerate().rev() {
            value = Code::Call(Function::With, vec![self.part(depth), key.clone(), value]);
        }
        value
    }
}

impl Builder<'_, '_> {
    pub(super) fn undeclared(name: &str) -> Code {
        Code::Fail(format!("the chart has no variable `{name}`"))
    }

    /// One of the game's objects does for a record, if it has the members.
    pub(super) fn fitted(mut value: Code, kind: Type, name: &str) -> Code {
        match &kind {
            Type::Any => return value,
            _ if matches!(value.unset(), Code::Constant(constant) if kind.admits(constant)) => return value,
            Type::Record(fields) if !fields.is_empty() && may_be_the_games(&value) => {
                value = Code::AsRecord(Box::new(value), fields.iter().map(|(field, _)| field.clone()).collect());
            }
            _ => {}
        }
        Code::Fit(Box::new(Fit { value, kind, name: name.to_owned() }))
    }

    /// Checks the value, stores it, and publishes it.
    pub(super) fn stored(&self, variable: usize, mut value: Code, place: &Place) -> Block {
        let declared = &self.machine.variables[variable];
        if let Some(kind) = &declared.kind {
            value = Self::fitted(value, kind.clone(), &declared.name);
        }
        let mut block = vec![Action::Assign { variable, value }.at(place)];
        if let Some(event) = declared.published {
            block.push(Action::send(Destination::AiQueue, event, Code::Variable(variable)).at(place));
        }
        block
    }

    /// The same, with the Commons dialect's event for a change.
    pub(super) fn assignment(&self, variable: usize, value: Code, place: &Place) -> Block {
        let mut block = self.stored(variable, value, place);
        let name = &self.machine.variables[variable].name;
        let own_name = name.strip_prefix(&self.full_name("")).unwrap_or(name);
        block.extend(self.notice(&format!("{own_name}.change"), place));
        block
    }

    /// Code that gives the same value each time, with no effect.
    pub(super) fn once(&mut self, code: Code, place: &Place, block: &mut Block) -> Code {
        if code.has_effect() { self.kept(code, place, block) } else { code }
    }

    fn kept(&mut self, value: Code, place: &Place, block: &mut Block) -> Code {
        let variable = self.new_hidden_variable(Role::Passing);
        block.push(Action::Assign { variable, value }.at(place));
        Code::Variable(variable)
    }

    /// Gives `None` where the location is nothing that a chart can assign to.
    pub(super) fn add_assign(
        &mut self,
        location: &Attribute,
        value: &Content,
        element: &Node,
        block: &mut Block,
    ) -> Option<()> {
        let place = element.place();
        let written = self.text(location);
        let is_plain = self.variable(&written).is_some() || names::is_identifier(&written);
        let syntax = if is_plain { Syntax::name(&written) } else { self.chart.language.read(&written, false)? };
        let name = syntax.root_name()?;
        if self.variable(name).is_none() {
            if name == "this" || self.may_be_global(name) {
                return None;
            }
            self.note_unknown_variable(name, NameKind::Assigned, &place);
            block.push(Action::Evaluate(Self::undeclared(name)).at(&place));
            return Some(());
        }
        let target = self.target(&syntax, &place, block)?;
        if !is_plain {
            block.push(self.now_run(element));
        }
        if let Content::Expression(code) = value
            && let Some(change) = self.chart.language.read(&self.text(code), false)
            && self.add_change(&change, Some(&target), &place, block).is_some()
        {
            return Some(());
        }
        let value = self.content(value);
        self.set(&target, value, &place, block);
        Some(())
    }

    pub(super) fn target(&mut self, syntax: &Syntax, place: &Place, block: &mut Block) -> Option<Target> {
        let (owner, key) = match syntax {
            Syntax::Name(name) => return Some(Target { variable: self.variable(name)?, keys: Vec::new() }),
            Syntax::Member(owner, name) => (&**owner, Syntax::Literal(expr::Value::text(name))),
            Syntax::Index(sides) => (&sides[0], sides[1].clone()),
            _ => return None,
        };
        let mut target = self.target(owner, place, block)?;
        let key = self.part_of_statement(&key, place, Use::Read);
        target.keys.push(self.once(key, place, block));
        Some(target)
    }

    pub(super) fn set(&mut self, target: &Target, value: Code, place: &Place, block: &mut Block) {
        block.extend(self.assignment(target.variable, target.whole_with(value), place));
    }

    /// It then means the same part, whatever happens to the variables.
    fn with_keys_kept(&mut self, target: &Target, place: &Place, block: &mut Block) -> Target {
        let mut keys = Vec::new();
        for key in &target.keys {
            keys.push(if key.is_free() { self.kept(key.clone(), place, block) } else { key.clone() });
        }
        Target { variable: target.variable, keys }
    }

    /// For `list.push(…)` and the like, whose result may go to a target. Gives `None` for any other expression.
    pub(super) fn add_change(
        &mut self,
        call: &Syntax,
        result: Option<&Target>,
        place: &Place,
        block: &mut Block,
    ) -> Option<()> {
        let (entry, operands) = expr::builtin(call)?;
        let Builtin::Change(change) = entry.builtin else { return None };
        let list = self.target(operands[0], place, block)?;
        let result = result.map(|target| self.with_keys_kept(target, place, block));
        let mut given = Vec::new();
        for operand in &operands[1..] {
            let code = self.part_of_statement(operand, place, Use::Read);
            given.push(if change == Change::Splice && given.len() < 2 { self.once(code, place, block) } else { code });
        }
        let all = Code::number(f64::INFINITY);
        let [first, count] = match change {
            Change::Push => [all, Code::number(0.0)],
            Change::Unshift => [Code::number(0.0), Code::number(0.0)],
            Change::Pop => [Code::number(-1.0), Code::number(1.0)],
            Change::Shift => [Code::number(0.0), Code::number(1.0)],
            Change::Splice if given.len() == 1 => [given.remove(0), all],
            Change::Splice => [given.remove(0), given.remove(0)],
        };
        let mut outcome = Code::Call(Function::Size, vec![list.value()]);
        if result.is_some() && !matches!(change, Change::Push | Change::Unshift) {
            let rest = Code::Call(Function::Slice, vec![list.value(), first.clone(), Code::NULL]);
            let taken = match change {
                Change::Splice => {
                    let count = Code::Math(expr::Math::Max, vec![count.clone(), Code::number(0.0)]);
                    Code::Call(Function::Slice, vec![rest, Code::number(0.0), count])
                }
                _ => Code::Call(Function::Index, vec![rest, Code::number(0.0)]),
            };
            outcome = self.kept(taken, place, block);
        }
        let changed = Code::Call(Function::Splice, vec![list.value(), first, count, Code::List(given)]);
        self.set(&list, changed, place, block);
        if let Some(target) = result {
            self.set(&target, outcome, place, block);
        }
        Some(())
    }
}

pub(super) fn may_be_the_games(code: &Code) -> bool {
    !matches!(code.unset(), Code::Constant(_) | Code::Record(..) | Code::List(_) | Code::Call(Function::With, _))
}
