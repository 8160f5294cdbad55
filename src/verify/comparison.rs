//! A spec's comparison of a variable or a payload.

use super::data::{Shape, declared_type};
use crate::engine::{Code, Datum, Estimator, Machine, Npc, Vague, range_of};
use crate::expr::{Dialect, Operator, Type, Value};
use crate::project::InstanceId;
use crate::simulate::{Renaming, Run};
use crate::text::{Result, names, refuse};

const ESTIMATOR: Estimator = Estimator { dialect: Dialect::EcmaScript, given: &|_| None };

/// As it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub subject: Subject,
    pub operator: Operator,
    pub other: Operand,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// An instance, and a name that may have a field after it.
    Variable(String, String),
    /// An event, and a field if it is not the whole payload.
    Payload(String, Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Literal(Value),
    /// An instance, and one of its variables or parameters.
    Named(String, String),
}

/// As it is meant in a machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub subject: Datum,
    pub field: Option<String>,
    pub operator: Operator,
    /// A variable of the subject's instance, or a parameter.
    pub other: Option<Datum>,
    /// What the subject is compared with, unless that is a variable.
    pub constant: Value,
    /// Where that is a parameter's value, the instance that has it.
    pub parameter_of: Option<InstanceId>,
}

impl Comparison {
    pub const OPERATORS: [Operator; 6] =
        [Operator::Equal, Operator::Unequal, Operator::Less, Operator::AtMost, Operator::Greater, Operator::AtLeast];

    pub fn resolve(&self, machine: &Machine) -> Result<Test> {
        let (subject, field) = match &self.subject {
            Subject::Variable(instance, name) => variable_and_field(machine, instance, name)?,
            Subject::Payload(event, field) => (Datum::Payload(machine.find_event(event)?), field.clone()),
        };
        if let Some(field) = &field {
            self.check_field(declared_type(machine, subject), field)?;
        }
        let operator = self.operator;
        let mut test = Test { subject, field, operator, other: None, constant: Value::Null, parameter_of: None };
        match &self.other {
            Operand::Literal(value) => {
                test.constant = value.clone();
                self.check_literal(machine, &test)?;
            }
            Operand::Named(instance, name) => {
                let other = variable_or_parameter(machine, instance, name)?;
                match (other, subject) {
                    (Datum::Parameter(index), _) => {
                        test.constant = machine.parameters[index].1.clone();
                        test.parameter_of = Some(machine.find_instance(instance)?);
                    }
                    (Datum::Variable(first), Datum::Variable(second))
                        if machine.variables[first].instance == machine.variables[second].instance => {}
                    _ => refuse!(
                        "`{instance}.{name}` is a variable, which only another of `{instance}`'s can be compared with. \
                         Compare each with a constant."
                    ),
                }
                test.other = Some(other);
            }
        }
        Ok(test)
    }

    fn check_field(&self, kind: Option<Type>, field: &str) -> Result<()> {
        let owner = match &self.subject {
            Subject::Variable(_, name) => format!("`{}`", name.rsplit_once('.').map_or(&**name, |(owner, _)| owner)),
            Subject::Payload(event, _) => format!("The payload of `{event}`"),
        };
        match kind {
            Some(kind @ (Type::Boolean | Type::Whole(_) | Type::Number)) => {
                refuse!("{owner} has the type `{kind}`, and so no field `{field}`. Compare the whole of it.")
            }
            Some(Type::Record(fields)) if !fields.is_empty() && fields.iter().all(|(other, _)| other != field) => {
                Err(names::unknown(&owner, "field", field, fields.iter().map(|(name, _)| name.as_str())))
            }
            _ => Ok(()),
        }
    }

    /// A constant that the variable can never be is most likely a slip.
    fn check_literal(&self, machine: &Machine, test: &Test) -> Result<()> {
        let is_order = !matches!(self.operator, Operator::Equal | Operator::Unequal);
        if is_order && !matches!(test.constant, Value::Number(_)) {
            refuse!("`{}` compares numbers, and {} is not one.", self.operator.symbol(), test.constant.quoted());
        }
        let Datum::Variable(variable) = test.subject else { return Ok(()) };
        let variable = &machine.variables[variable];
        let kind = match &test.field {
            Some(field) => variable.kind.as_ref().and_then(|kind| kind.field(field)),
            None => variable.kind.as_ref(),
        };
        match (kind, &test.constant) {
            (Some(Type::Choice(known)), Value::Text(text)) if !known.iter().any(|name| *name == **text) => {
                Err(names::unknown(&format!("`{}`", variable.name), "choice", text, known.iter().map(String::as_str)))
            }
            (Some(kind), Value::Number(_)) if range_of(kind).is_some() => Ok(()),
            (Some(kind), constant) if !kind.admits(constant) => {
                refuse!("`{}` has the type `{kind}`, so it is never {}.", variable.name, constant.quoted())
            }
            _ => Ok(()),
        }
    }

    pub fn rename(&mut self, renaming: &Renaming) {
        match &mut self.subject {
            Subject::Variable(instance, name) => renaming.variable(instance, name),
            Subject::Payload(event, _) => renaming.event(event),
        }
        if let Operand::Named(instance, name) = &mut self.other {
            renaming.variable(instance, name);
        }
    }
}

fn variable_and_field(machine: &Machine, instance: &str, name: &str) -> Result<(Datum, Option<String>)> {
    let whole = machine.find_variable(instance, name);
    if whole.is_err() {
        if let Some((owner, field)) = name.rsplit_once('.')
            && let Ok(variable) = machine.find_variable(instance, owner)
        {
            return Ok((Datum::Variable(variable), Some(field.to_owned())));
        }
        if machine.find_state(instance, name).is_ok() {
            refuse!("`{name}` is a state, which is active or not. Only a variable has a value.");
        }
        if machine.instances[machine.find_instance(instance)?].parameter_names.iter().any(|other| other == name) {
            refuse!("`{name}` is a parameter, which never changes. Put a variable on the left, and it on the right.");
        }
    }
    Ok((Datum::Variable(whole?), None))
}

fn variable_or_parameter(machine: &Machine, instance: &str, name: &str) -> Result<Datum> {
    let found = machine.find_variable(instance, name).map(Datum::Variable);
    let index = machine.find_instance(instance)?;
    if found.is_ok() || machine.instances[index].parameter_names.iter().all(|other| other != name) {
        return found;
    }
    for code in machine.code_of(index) {
        if let Code::Parameter(parameter) = *code
            && machine.parameters[parameter].0 == name
        {
            return Ok(Datum::Parameter(parameter));
        }
    }
    refuse!("The chart of `{instance}` does not use the parameter `{name}`. Write its value instead.")
}

impl Test {
    /// The same test, where a game has given its parameter another value than the project's.
    pub fn as_tuned_in(&self, run: &Run) -> Option<Self> {
        let Some(Datum::Parameter(index)) = self.other else { return None };
        let (name, _) = &run.machine.parameters[index];
        let value = run.parameter_in_game(self.parameter_of?, name)?;
        if *value == self.constant { None } else { Some(Self { constant: value.clone(), ..self.clone() }) }
    }

    /// The part of a variable's value or of a payload that it compares.
    pub fn subject_in(&self, subject: &Value) -> Value {
        match &self.field {
            Some(_) if *subject == Value::Null => Value::Null,
            Some(field) if matches!(subject, Value::Object(_)) && !Vague::is_in(subject) => {
                Dialect::Jexl.member(subject, field).unwrap_or_default()
            }
            Some(field) => ESTIMATOR.member(subject, field),
            None => subject.clone(),
        }
    }

    fn outcome(&self, subject: &Value, other: &Value) -> Option<bool> {
        ESTIMATOR.truth(&ESTIMATOR.apply(self.operator, &self.subject_in(subject), other))
    }

    /// Absent where the values are too vague to say.
    pub fn on_variables(&self, npc: &Npc) -> Option<bool> {
        let Datum::Variable(subject) = self.subject else { return Some(false) };
        let other = match self.other {
            Some(Datum::Variable(other)) => &npc.variables()[other],
            _ => &self.constant,
        };
        self.outcome(&npc.variables()[subject], other)
    }

    /// Absent where the payload is too vague to say.
    pub fn on_payload(&self, payload: &Value) -> Option<bool> {
        self.outcome(payload, &self.constant)
    }

    /// What it asks of the data.
    pub fn shapes(&self) -> Vec<(Datum, Shape)> {
        let mut shape = Shape::default();
        let mut shapes = Vec::new();
        match self.other {
            Some(Datum::Variable(_)) => shape = Shape::opaque(),
            _ => shape.compare_with(&self.constant),
        }
        shapes.extend(self.other.iter().map(|&other| (other, Shape::opaque())));
        if let Some(field) = &self.field {
            shape = Shape::with_field(field, &shape);
        }
        shapes.push((self.subject, shape));
        shapes
    }
}
