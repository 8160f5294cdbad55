//! The real values that are tried for a payload, a stored answer of the game's, or a random number.

use std::cell::OnceCell;

use crate::engine::{Code, Datum, Estimator, EventId, Interval, Npc, QuestionKind, Time};
use crate::expr::Value;
use crate::verify::data::example_of;
use crate::verify::model::Model;
use crate::verify::plan::Planned;

const MOST_NUMBERS: usize = 48;
/// Beyond any limit that a chart is likely to have.
const FAR: f64 = 1e6;

/// For one step.
pub struct Candidates<'a> {
    model: &'a Model,
    before: &'a Npc,
    planned: Option<&'a Planned>,
    numbers: OnceCell<Vec<f64>>,
}

impl<'a> Candidates<'a> {
    pub fn new(model: &'a Model, before: &'a Npc, planned: Option<&'a Planned>) -> Self {
        Self { model, before, planned, numbers: OnceCell::new() }
    }

    /// Those that would take a variable to where the plan has it, or just past one of its limits.
    fn numbers(&self) -> &[f64] {
        self.numbers.get_or_init(|| {
            let mut numbers = Vec::new();
            for played in self.planned.iter().flat_map(|planned| &planned.played) {
                let instance = played.turn.instance;
                let after = &self.model.automata[instance].states[played.made.to as usize];
                for datum in &self.model.flow.used_by[instance] {
                    let Datum::Variable(variable) = *datum else { continue };
                    let shape = &self.model.flow.shapes[datum];
                    let wanted = [example_of(&after.variables()[variable])]
                        .into_iter()
                        .chain(shape.examples(&[]).into_iter().take(8));
                    for value in wanted {
                        let Value::Number(number) = value else { continue };
                        numbers.push(number);
                        if let Value::Number(now) = self.before.variables()[variable] {
                            numbers.extend([now - number, number - now]);
                        }
                    }
                }
            }
            let mut distinct = Vec::new();
            for number in numbers.into_iter().filter(|number| number.is_finite()) {
                if distinct.len() < MOST_NUMBERS && !distinct.contains(&number) {
                    distinct.push(number + 0.0);
                }
            }
            distinct.extend([1.0, 0.0, 2.0, -1.0, 100.0, FAR, -FAR]);
            distinct
        })
    }

    /// `planned` is the class that the model gives it. There is at least one.
    pub fn payloads(&self, event: EventId, planned: Option<&Value>) -> Vec<Value> {
        let machine = &self.model.machine;
        let Some(shape) = self.model.flow.shapes.get(&Datum::Payload(event)) else { return vec![Value::Null] };
        let mut payloads = Vec::from_iter(planned.map(|class| shape.example_in(class)));
        let is_read = shape.declared.is_some() || machine.code_on(event).any(|code| matches!(code, Code::Payload));
        if !is_read && planned.is_none() {
            payloads.push(Value::Null);
        }
        payloads.extend(shape.examples(self.numbers()));
        if payloads.is_empty() { vec![Value::Null] } else { payloads }
    }

    /// Empty for a question whose answer is not kept.
    pub fn answers(&self, question: usize) -> Vec<Value> {
        let Some(shape) = self.model.flow.answers.get(&question) else { return Vec::new() };
        let asked = &self.model.machine.questions[question];
        let mut answers = shape.examples(self.numbers());
        if asked.default != Value::Null {
            answers.insert(0, asked.default.clone());
        }
        if let Some(range) = self.range_of_chance(question) {
            answers.splice(0..0, [example_of(&range.value()), Value::Number(range.least), Value::Number(range.most)]);
            if range.is_whole {
                answers.extend((1..16).map(|offset| Value::Number(range.least + f64::from(offset))));
            }
            answers.retain(|answer| Interval::of(answer).is_some_and(|it| it.within(range).is_some()));
        }
        answers
    }

    fn range_of_chance(&self, question: usize) -> Option<Interval> {
        let machine = &self.model.machine;
        if machine.questions[question].kind != QuestionKind::Chance {
            return None;
        }
        let mut codes = machine.code_of(machine.questions[question].instance);
        let draw = codes.find(|code| matches!(code, Code::Settable(other, _) if *other == question))?;
        Interval::of(&self.estimate(draw, question, None))
    }

    /// With the data as it is before the step, and perhaps an answer to the question.
    fn estimate(&self, code: &Code, question: usize, answer: Option<f64>) -> Value {
        let machine = &self.model.machine;
        let given = |part: &Code| match *part {
            Code::Variable(variable) => Some(self.before.variables()[variable].clone()),
            Code::Ask(other, _) | Code::Settable(other, _) if other == question => answer.map(Value::Number),
            _ => machine.parameter_in(part),
        };
        Estimator { dialect: machine.instances[machine.questions[question].instance].dialect, given: &given }
            .value(code)
    }

    /// The question in a delay, and the answer that gives it this length.
    pub fn answer_for_delay(&self, delay: &Code, wanted: Time) -> Option<(usize, Value)> {
        let (number, unit) = delay.number_and_unit();
        let question = self.first_question(number)?;
        let milliseconds_at = |answer| Some(Interval::of(&self.estimate(number, question, Some(answer)))?.least * unit);
        let offset = milliseconds_at(0.0)?;
        let mut answer = (wanted.milliseconds() - offset) / (milliseconds_at(1.0)? - offset);
        if let Some(range) = self.range_of_chance(question) {
            answer = if range.is_whole { answer.ceil() } else { answer }.max(range.least).min(range.most);
        }
        if answer.is_finite() { Some((question, Value::Number(answer))) } else { None }
    }

    fn first_question(&self, code: &Code) -> Option<usize> {
        match *code {
            Code::Ask(question, _) | Code::Settable(question, _) if self.model.flow.answers.contains_key(&question) => {
                Some(question)
            }
            _ => code.parts().find_map(|part| self.first_question(part)),
        }
    }
}
