//! Variables: their numbers, which saved games depend on, and their first values.

use super::builder::Builder;
use crate::chart::xml::Element;
use crate::chart::{self, ActionKind, Content, Model, Part, own_attribute};
use crate::engine::code::{Action, Block, Code};
use crate::engine::events::EventId;
use crate::engine::machine::{Role, Variable};
use crate::expr::Value;
use crate::text::names;

impl Builder<'_, '_> {
    pub(super) fn new_variable(&mut self, name: String) -> usize {
        self.machine.variables.push(Variable {
            instance: self.instance,
            name,
            kind: None,
            published: None,
            follows: None,
            role: Role::Named,
            chart: self.number(),
            first: Vec::new(),
        });
        self.machine.variables.len() - 1
    }

    /// One that Sheaf adds, and that no designer sees.
    pub(super) fn new_hidden_variable(&mut self, role: Role) -> usize {
        let variable = self.new_variable(String::new());
        self.machine.variables[variable].role = role;
        variable
    }

    /// One of the whole chart's.
    pub(super) fn declare(&mut self, name: &str) -> usize {
        if let Some(&known) = self.variables.get(name) {
            return known;
        }
        let variable = self.new_variable(self.full_name(name));
        self.machine.variables[variable].kind = self.chart.typings.declared.get(name).cloned();
        self.variables.insert(name.to_owned(), variable);
        variable
    }

    /// Those that only a loop or a script names come last.
    pub(super) fn declare_variables(&mut self) {
        self.declare_within(Model::CHART);
        for action in self.model.all_actions() {
            match action.kind {
                ActionKind::ForEach => {
                    let named = ["item", "index"].iter().filter_map(|name| action.element.get().attribute(name));
                    for name in named.filter(|name| names::is_identifier(name.text.trim())) {
                        self.declare(name.text.trim());
                    }
                }
                ActionKind::Script(_) => self.declare_for_script(&action.element),
                _ => {}
            }
        }
    }

    /// Those of the state and of all inside it, in document order.
    fn declare_within(&mut self, state: usize) {
        let model = self.model;
        for part in &model.states[state].parts {
            match part {
                Part::State(child) => self.declare_within(*child),
                Part::Data(datamodel) => self.declare_data(datamodel),
                Part::Transition(transition) => self.declare_locals(&model.transitions[*transition].actions, state),
                Part::Initial(_, transitions) => {
                    for &transition in transitions {
                        self.declare_locals(&model.initial_transitions[transition].actions, state);
                    }
                }
                Part::Entry(block) | Part::Exit(block) => self.declare_locals(&block.actions, state),
                Part::Other(action) => self.declare_locals(std::slice::from_ref(action), state),
            }
        }
    }

    fn declare_data(&mut self, datamodel: &chart::Block) {
        for data in &datamodel.actions {
            let ActionKind::Data { name: Some(name), .. } = &data.kind else { continue };
            let variable = self.declare(&self.text(name));
            if let Some(event) = self.shared_as(data.element.get(), "publish") {
                self.machine.variables[variable].published = Some(event);
            }
        }
    }

    fn shared_as(&self, data: Element, attribute: &str) -> Option<EventId> {
        self.machine.events.id(&self.text(&own_attribute(data, attribute)?))
    }

    fn declare_locals(&mut self, actions: &[chart::Action], state: usize) {
        for action in actions {
            match &action.kind {
                ActionKind::Local { name: Some(name), .. } => {
                    let key = (self.state_at(state), self.text(name));
                    if !self.locals.contains_key(&key) {
                        let variable = self.new_variable(self.full_name(&key.1));
                        self.locals.insert(key, variable);
                    }
                }
                ActionKind::If(branches) => {
                    for branch in branches {
                        self.declare_locals(&branch.actions, state);
                    }
                }
                ActionKind::ForEach => self.declare_locals(&action.inner, state),
                _ => {}
            }
        }
    }

    /// The nearest `<var>` of this name, or else the chart's `<data>`.
    pub(super) fn variable(&self, name: &str) -> Option<usize> {
        if !self.locals.is_empty() {
            for state in self.machine.ancestry(self.state) {
                if let Some(&local) = self.locals.get(&(state, name.to_owned())) {
                    return Some(local);
                }
            }
        }
        self.variables.get(name).copied()
    }

    /// A block for each `<data>`.
    pub(super) fn data(&mut self, datamodel: &chart::Block) -> Vec<Block> {
        let mut blocks = Vec::new();
        for data in &datamodel.actions {
            let ActionKind::Data { name: Some(name), value } = &data.kind else { continue };
            let name = self.text(name);
            let variable = self.variables[&name];
            let place = data.element.place();
            let value = self.first_value(&name, value);
            let first_block = blocks.len();
            if let Some(kind) = &self.machine.variables[variable].kind
                && !matches!(value.unset(), Code::Constant(constant) if kind.admits(constant))
            {
                // What it keeps if its first value does not fit.
                blocks.push(vec![Action::Assign { variable, value: Code::Constant(kind.first_value()) }.at(&place)]);
            }
            blocks.push(self.stored(variable, value, &place));
            self.machine.variables[variable].first = blocks[first_block..].to_vec();
            if let Some(event) = self.shared_as(data.element.get(), "follow") {
                self.machine.variables[variable].follows = Some(event);
                let update = vec![Action::Try(self.stored(variable, Code::Payload, &place), Block::new()).at(&place)];
                self.on_event.insert(0, Action::If(vec![(Code::EventIs(event), update)]).at(&place));
                if self.machine.hears_outside(self.root) {
                    self.instance_mut().followed.push(event);
                }
            }
        }
        blocks
    }

    /// A parameter of its name that has a value overrules the chart's. In a sub-chart that is one of the `<invoke>`'s.
    fn first_value(&mut self, name: &str, written: &Content) -> Code {
        match &self.invoked {
            Some(invoked) if invoked.given.iter().any(|given| given == name) => return Code::Payload.field(name),
            Some(_) => {}
            None => match self.parameter(name) {
                Some(parameter) if self.machine.parameters[parameter].1 != Value::Null => {
                    return Code::Parameter(parameter);
                }
                _ => {}
            },
        }
        match (written, self.chart.typings.declared.get(name)) {
            (Content::Literal(Value::Null), Some(kind)) => Code::Constant(kind.first_value()),
            _ => self.content(written),
        }
    }

    /// A sub-chart's parameters come only as it begins.
    pub(super) fn binds_late(&self, datamodel: &chart::Block) -> bool {
        let given = self.invoked.as_ref().map_or(&[][..], |invoked| &invoked.given);
        let is_given = |data: &chart::Action| given.contains(&data.element.get().plain_text("id"));
        self.chart.root().has_value("binding", "late") && !datamodel.actions.iter().any(is_given)
    }

    /// A block for each `<data>`, for a state's first entry alone.
    pub(super) fn late_data(&mut self, datamodel: &chart::Block) -> Vec<Block> {
        let is_bound = self.new_hidden_variable(Role::Bound(self.state));
        let mut actions = Vec::new();
        for block in self.data(datamodel) {
            actions.push(Action::If(vec![(Code::Not(Box::new(Code::Variable(is_bound))), block)]));
        }
        actions.push(Action::Assign { variable: is_bound, value: Code::Constant(Value::Boolean(true)) });
        actions.into_iter().map(|action| vec![action.at(&datamodel.element.place())]).collect()
    }
}
