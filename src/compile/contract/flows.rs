//! Follows values through one instance's chart, to learn the types of its calls' arguments and answers.
//!
//! Whatever a value passes between has one type. Payloads, typed variables, parameters and literals say which.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::compile::code_type::Plain;
use crate::engine::{Action, Code, EventId, Machine, NO_EVENT, Role, Statement, TransitionId, code_in, with_nested};
use crate::expr::{Operator, Type, Value};
use crate::project::{InstanceId, Linked};

const UNKNOWN: &str = "any";

/// What a value may pass through. A call goes by its name and by how many arguments it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Holder<'a> {
    Variable(usize),
    Argument { call: (&'a str, usize), place: usize },
    Answer { call: (&'a str, usize) },
}

#[derive(Clone)]
enum Fact<'a> {
    Holder(Holder<'a>),
    /// As the module writes it.
    Type(String),
    Null,
}

#[derive(Default)]
pub struct Findings {
    pub types: BTreeSet<String>,
    pub may_be_null: bool,
}

pub struct Flows<'a> {
    machine: &'a Machine,
    linked: &'a Linked,
    facts: HashMap<Holder<'a>, Vec<Fact<'a>>>,
    findings: HashMap<Holder<'a>, Rc<Findings>>,
    /// What the chart first calls each argument.
    names: HashMap<Holder<'a>, &'a str>,
    /// The types of the events during which the code in hand may run.
    payloads: BTreeSet<&'a str>,
}

impl<'a> Flows<'a> {
    pub fn of(machine: &'a Machine, instance: InstanceId, linked: &'a Linked) -> Self {
        let (facts, findings, names, payloads) = Default::default();
        let mut flows = Self { machine, linked, facts, findings, names, payloads };
        for (number, variable) in machine.variables.iter().enumerate() {
            if let Some(kind) = &variable.kind
                && variable.instance == instance
                && !matches!(kind, Type::Any | Type::Object)
            {
                flows.equate(vec![Fact::Holder(Holder::Variable(number)), Fact::Type(kind.to_string())]);
            }
        }
        let own = &machine.instances[instance];
        for chart in &own.sub_charts {
            if let Some(activity) = chart.activity {
                flows.equate(vec![Fact::Holder(Holder::Variable(activity.ticket)), number()]);
            }
        }
        flows.follow_transitions(instance);
        flows.payloads = BTreeSet::from([UNKNOWN]);
        for state in &machine.states[own.states.clone()] {
            flows.follow(state.on_exit.iter().flatten().chain(&state.initial_actions));
        }
        flows.follow(own.sub_charts.iter().flat_map(|chart| chart.errands.iter().flatten()));
        // A variable that starts as null is given a value before it is used.
        flows.follow(own.setup.iter().flatten().filter(|statement| !assigns_null(statement)));
        flows.payloads = own.followed.iter().map(|&event| flows.payload_of(event).unwrap_or(UNKNOWN)).collect();
        flows.follow(&own.on_event);
        for holder in Vec::from_iter(flows.facts.keys().copied()) {
            if !flows.findings.contains_key(&holder) {
                flows.gather(holder);
            }
        }
        flows
    }

    /// All that is known of a holder, and of those that it shares values with.
    pub fn about(&self, holder: Holder<'a>) -> Rc<Findings> {
        self.findings.get(&holder).cloned().unwrap_or_default()
    }

    fn gather(&mut self, start: Holder<'a>) {
        let mut findings = Findings::default();
        let mut seen = BTreeSet::from([start]);
        let mut pending = vec![start];
        while let Some(holder) = pending.pop() {
            for fact in self.facts.get(&holder).into_iter().flatten() {
                match fact {
                    Fact::Holder(other) if seen.insert(*other) => pending.push(*other),
                    Fact::Holder(_) => {}
                    Fact::Type(written) => findings.types.extend([written.clone()]),
                    Fact::Null => findings.may_be_null = true,
                }
            }
        }
        let findings = Rc::new(findings);
        self.findings.extend(seen.into_iter().map(|holder| (holder, findings.clone())));
    }

    pub fn name_of(&self, argument: Holder<'a>) -> Option<&'a str> {
        self.names.get(&argument).copied()
    }

    /// Each transition's own code, and the entry actions that it runs.
    fn follow_transitions(&mut self, instance: InstanceId) {
        let machine = self.machine;
        let mut on_entry: HashMap<_, BTreeSet<&str>> = HashMap::new();
        for index in machine.instances[instance].transitions.clone() {
            let transition = &machine.transitions[index];
            self.payloads = self.payloads_heard_by(index);
            self.follow(&transition.actions);
            if let Some(guard) = &transition.guard {
                self.facts_of(&guard.code);
            }
            for &target in &transition.targets {
                let above = machine.ancestry(target).take_while(|&state| Some(state) != transition.domain);
                for state in above.chain(machine.descendants(target)) {
                    if !machine.states[state].on_entry.is_empty() {
                        on_entry.entry(state).or_default().extend(&self.payloads);
                    }
                }
            }
        }
        for state in machine.instances[instance].states.clone() {
            self.payloads = on_entry.remove(&state).unwrap_or_default();
            self.follow(machine.states[state].on_entry.iter().flatten());
        }
    }

    fn payloads_heard_by(&self, transition: TransitionId) -> BTreeSet<&'a str> {
        let source = &self.machine.states[self.machine.transitions[transition].source];
        let own = source.triggers.iter().filter(|trigger| trigger.transition == transition);
        own.map(|trigger| self.payload_of(trigger.events.start).unwrap_or(UNKNOWN)).collect()
    }

    fn payload_of(&self, event: EventId) -> Option<&'a str> {
        if event == NO_EVENT {
            return None;
        }
        let name = self.machine.events.name(event);
        let (declared, _) = self.linked.events().find(|(_, port)| port.name == name)?;
        declared.payload.as_deref()
    }

    fn follow(&mut self, statements: impl IntoIterator<Item = &'a Statement>) {
        for statement in with_nested(statements.into_iter().collect()) {
            let mut code = Vec::new();
            statement.add_code_to(&mut code);
            for expression in code {
                self.facts_of(expression);
            }
            match &statement.action {
                Action::Assign { variable, value } => self.pass(value, Fact::Holder(Holder::Variable(*variable))),
                Action::Send { event, payload, .. } => self.send(event.candidates(), payload),
                Action::ForEach(each) => self.equate(vec![Fact::Holder(Holder::Variable(each.item)), unknown()]),
                _ => {}
            }
        }
    }

    fn send(&mut self, events: &[EventId], payload: &'a Code) {
        for &event in events {
            if let Some(written) = self.payload_of(event) {
                self.pass(payload, Fact::Type(written.to_owned()));
            }
        }
    }

    fn pass(&mut self, value: &'a Code, taker: Fact<'a>) {
        let mut facts = self.own_facts(value);
        facts.push(taker);
        self.equate(facts);
    }

    fn equate(&mut self, facts: Vec<Fact<'a>>) {
        for fact in &facts {
            if let Fact::Holder(holder) = fact {
                self.facts.entry(*holder).or_default().extend(facts.iter().cloned());
            }
        }
    }

    /// Notes what each part of an expression asks of its own parts.
    fn facts_of(&mut self, whole: &'a Code) {
        let mut pending = vec![whole];
        while let Some(code) = pending.pop() {
            pending.extend(code.parts());
            match code {
                Code::Ask(question, arguments) => self.give_arguments(*question, arguments),
                Code::Broadcast(send) => self.send(send.0.candidates(), &send.1),
                Code::Binary(Operator::Add | Operator::And | Operator::Or, _) => {}
                Code::Binary(operator, sides) if !is_arithmetic(*operator) => {
                    let facts = sides.iter().flat_map(|side| self.own_facts(side));
                    self.equate(facts.collect());
                }
                Code::Binary(..) | Code::Negate(_) | Code::Math(..) => {
                    for operand in code.parts() {
                        self.pass(operand, number());
                    }
                }
                _ => {}
            }
        }
    }

    fn give_arguments(&mut self, question: usize, arguments: &'a [Code]) {
        for (place, argument) in arguments.iter().enumerate() {
            let holder = Holder::Argument { call: (self.call_name(question), arguments.len()), place };
            self.pass(argument, Fact::Holder(holder));
            if let Some(name) = self.name_in_chart(argument) {
                self.names.entry(holder).or_insert(name);
            }
        }
    }

    fn call_name(&self, question: usize) -> &'a str {
        let question = &self.machine.questions[question];
        question.method().unwrap_or(&question.name)
    }

    fn name_in_chart(&self, code: &'a Code) -> Option<&'a str> {
        let name = match code.unset() {
            Code::Variable(number) if matches!(self.machine.variables[*number].role, Role::Ticket(_)) => "ticket",
            Code::Variable(number) => &self.machine.variables[*number].name,
            Code::Parameter(number) => &self.machine.parameters[*number].0,
            Code::Member(_, name) | Code::Field(_, name) => name,
            _ => return None,
        };
        if name.is_empty() { None } else { name.rsplit('.').next() }
    }

    /// Where the value of an expression comes from.
    fn own_facts(&self, code: &'a Code) -> Vec<Fact<'a>> {
        let fact = match code.unset() {
            Code::Constant(value) => literal(value),
            Code::Parameter(number) => literal(&self.machine.parameters[*number].1),
            Code::Variable(number) => Fact::Holder(Holder::Variable(*number)),
            Code::Payload => return self.payloads.iter().map(|&written| Fact::Type(written.to_owned())).collect(),
            Code::Ask(question, _) if self.machine.questions[*question].default != Value::Null => {
                literal(&self.machine.questions[*question].default)
            }
            Code::Ask(question, given) => {
                Fact::Holder(Holder::Answer { call: (self.call_name(*question), given.len()) })
            }
            Code::Member(owner, name) | Code::Field(owner, name) => self.field_of(owner, name).unwrap_or_else(unknown),
            Code::Fit(fit) => return self.own_facts(&fit.value),
            Code::Choose(parts) => return parts[1..].iter().flat_map(|part| self.own_facts(part)).collect(),
            Code::Binary(Operator::Add, sides) => return sum_of(sides.iter().flat_map(|side| self.own_facts(side))),
            // In ECMAScript it gives one of its sides.
            Code::Binary(Operator::And | Operator::Or, sides) => {
                let is_boolean = |fact: Fact| matches!(fact, Fact::Type(name) if name == Type::Boolean.to_string());
                let are_booleans = sides.iter().flat_map(|side| self.own_facts(side)).all(is_boolean);
                if are_booleans { Fact::Type(Type::Boolean.to_string()) } else { unknown() }
            }
            Code::Binary(operator, _) if is_arithmetic(*operator) => number(),
            Code::Negate(_) | Code::Math(..) | Code::Random | Code::Clock(_) => number(),
            Code::Binary(..) | Code::Not(_) | Code::In(_) => Fact::Type(Type::Boolean.to_string()),
            Code::EventName => Fact::Type(Type::Text.to_string()),
            _ => unknown(),
        };
        vec![fact]
    }

    /// Of a typed variable, or of a payload that has just one type.
    fn field_of(&self, owner: &Code, name: &str) -> Option<Fact<'a>> {
        let kind = match owner {
            Code::Variable(number) => self.machine.variables[*number].kind.clone()?,
            Code::Payload if self.payloads.len() == 1 => Type::parse(self.payloads.first()?).ok()?,
            _ => return None,
        };
        Some(Fact::Type(kind.field(name)?.to_string()))
    }
}

/// The names of the methods that the statements call, in no order.
pub fn calls_in<'a>(machine: &'a Machine, statements: impl IntoIterator<Item = &'a Statement>) -> Vec<&'a str> {
    let mut methods = Vec::new();
    for code in code_in(statements) {
        if let Code::Ask(question, _) = code
            && let Some(method) = machine.questions[*question].method()
        {
            methods.push(method);
        }
    }
    methods
}

/// Anything may be joined to a text, so a sum says nothing of an answer that is in it.
fn sum_of<'a>(operands: impl Iterator<Item = Fact<'a>>) -> Vec<Fact<'a>> {
    let mut facts = Vec::new();
    for fact in operands {
        match fact {
            Fact::Type(name) if Plain::of(&name) == Plain::Text => return vec![Fact::Type(Type::Text.to_string())],
            Fact::Holder(Holder::Answer { .. }) => facts.push(unknown()),
            _ => facts.push(fact),
        }
    }
    facts
}

fn assigns_null(statement: &Statement) -> bool {
    matches!(statement.action, Action::Assign { value: Code::Constant(Value::Null), .. })
}

fn is_arithmetic(operator: Operator) -> bool {
    matches!(operator, Operator::Subtract | Operator::Multiply | Operator::Divide | Operator::Remainder)
}

fn literal<'a>(value: &Value) -> Fact<'a> {
    if *value == Value::Null { Fact::Null } else { Fact::Type(Type::of(value).to_string()) }
}

fn number<'a>() -> Fact<'a> {
    Fact::Type(Type::Number.to_string())
}

fn unknown<'a>() -> Fact<'a> {
    Fact::Type(UNKNOWN.to_owned())
}
