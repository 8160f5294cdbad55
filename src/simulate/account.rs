//! A moment in words: who heard the event, and why each listener did or did not move.

use super::{Cause, Cue, Happening, Moment, Run};
use crate::engine::{Code, Errand, Machine, Message, QuestionKind, Queued, TransitionId};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::{Place, list, quoted_list};

#[derive(Debug)]
pub struct Account {
    pub instance: InstanceId,
    pub verdict: Verdict,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Moved,
    GuardFalse,
    WrongState,
}

#[derive(Debug)]
pub struct Line {
    pub text: String,
    pub mood: Mood,
    pub place: Option<Place>,
    /// For a false guard, the game's answers that it rests on.
    pub answers: Vec<(usize, Value)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Move,
    Detail,
    Refusal,
    Fault,
    Assumption,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Moved => "moved",
            Self::GuardFalse => "guard false",
            Self::WrongState => "wrong state",
        }
    }
}

impl Line {
    fn new(mood: Mood, text: String) -> Self {
        Self { text, mood, place: None, answers: Vec::new() }
    }
}

impl Run {
    /// `move`, or `move(3)` with a payload.
    pub fn spelled(&self, message: &Message) -> String {
        let name = self.machine.events.name_of(message);
        if message.payload == Value::Null { name.to_owned() } else { format!("{name}({})", message.payload.quoted()) }
    }

    pub fn sender(&self, queued: &Queued) -> &str {
        queued.sender.map_or("the game", |sender| &self.machine.instances[sender].name)
    }

    /// What the moment is, and where its event came from.
    pub fn heading(&self, index: usize) -> (String, String) {
        let moment = &self.moments[index];
        let step = &self.steps[moment.step];
        if index == step.moments.start
            && let Some(Cue::Assign(instance, name, value)) = step.cue.and_then(|cue| self.cues.get(cue))
            && step.cause != Cause::Start
        {
            return (format!("{name} = {}", value.quoted()), format!("set in {instance}"));
        }
        match (&moment.delivered, step.cause) {
            (None, Cause::Start) if matches!(step.cue.and_then(|cue| self.cues.get(cue)), Some(Cue::Resume(_))) => {
                ("Snapshot".to_owned(), "as the game had it".to_owned())
            }
            (None, Cause::Start) => ("Start".to_owned(), String::new()),
            (None, _) => ("Tick".to_owned(), format!("at {}", step.time.roughly())),
            (Some(queued), Cause::Timer) if index == step.moments.start => {
                (self.spelled(&queued.message), format!("timer of {} at {}", self.sender(queued), step.time.roughly()))
            }
            (Some(queued), _) => (self.spelled(&queued.message), format!("from {}", self.sender(queued))),
        }
    }

    /// One for each instance that had a turn, in project order.
    pub fn accounts(&self, index: usize) -> Vec<Account> {
        let moment = &self.moments[index];
        let before = self.moment_before(index);
        moment.turns.iter().map(|(instance, happenings)| self.account(before, moment, *instance, happenings)).collect()
    }

    fn account(
        &self,
        before: Option<&Moment>,
        moment: &Moment,
        instance: InstanceId,
        happenings: &[Happening],
    ) -> Account {
        let machine = &*self.machine;
        let wrong_state = before.and_then(|before| self.wrong_state(before, moment, instance));
        let verdict = if moment.movers().any(|mover| mover == instance) {
            Verdict::Moved
        } else if wrong_state.is_some() {
            Verdict::WrongState
        } else {
            Verdict::GuardFalse
        };

        let mut lines = Vec::new();
        if let Some(line) = wrong_state {
            lines.push(line);
        }
        let mut teller = Teller {
            run: self,
            instance,
            machine,
            variables: before.unwrap_or(moment).npc.variables().to_vec(),
            answers: Vec::new(),
            has_assumed: false,
        };
        for happening in happenings {
            if let Some(line) = teller.tell(happening) {
                lines.push(line);
            }
        }
        let arrivals = moment.arrivals(machine, instance);
        if !arrivals.is_empty() {
            lines.push(Line::new(Mood::Move, format!("Now in {}", quoted_list(arrivals))));
        }
        Account { instance, verdict, lines }
    }

    fn wrong_state(&self, before: &Moment, moment: &Moment, instance: InstanceId) -> Option<Line> {
        let machine = &*self.machine;
        let delivered = moment.delivered.as_ref()?;
        let event = delivered.message.event;
        let is_timer = self.steps[moment.step].cause == Cause::Timer && before.step != moment.step;
        if delivered.message.address().is_some() {
            return None;
        }
        let is_for_instance =
            if is_timer { delivered.sender == Some(instance) } else { machine.listeners[event].contains(&instance) };
        if !is_for_instance || before.npc.awaits(machine, instance, event) {
            return None;
        }
        let states = machine.instances[instance].states.clone();
        let hearing = states.filter(|&state| machine.transitions_on(state, event).next().is_some());
        let hearing = quoted_list(hearing.map(|state| &machine.states[state].id));
        let hears = if hearing.is_empty() {
            "has no transition on this".to_owned()
        } else {
            format!("hears this only in {hearing}")
        };
        Some(Line::new(Mood::Refusal, format!("Is in {}, and {hears}", quoted_list(before.leaves(machine, instance)))))
    }
}

fn logged(label: &str, value: &Value) -> String {
    match value {
        Value::Null => format!("Logs {label}"),
        _ if label.is_empty() => format!("Logs {}", value.quoted()),
        _ => format!("Logs {label}: {}", value.quoted()),
    }
}

/// Words one instance's turn, and keeps track of what its guards saw.
struct Teller<'a> {
    run: &'a Run,
    instance: InstanceId,
    machine: &'a Machine,
    variables: Vec<Value>,
    answers: Vec<(usize, Value)>,
    /// The data and the answers then say nothing of why a guard is false.
    has_assumed: bool,
}

/// What a false guard rests on.
#[derive(Default)]
struct Grounds {
    /// Each value that it read, in words.
    facts: Vec<String>,
    answers: Vec<(usize, Value)>,
}

impl Grounds {
    fn add_fact(&mut self, name: &str, value: &Value) {
        let fact = format!("`{name}` is {}", value.quoted());
        if !self.facts.contains(&fact) {
            self.facts.push(fact);
        }
    }
}

impl Teller<'_> {
    fn tell(&mut self, happening: &Happening) -> Option<Line> {
        let detail = |text| Line::new(Mood::Detail, text);
        Some(match happening {
            Happening::Entered(_) => return None,
            Happening::Assumed(condition, outcome) => {
                self.has_assumed = true;
                Line::new(Mood::Assumption, format!("Assumed: `{condition}` is {outcome}"))
            }
            Happening::Raised(message) => detail(format!("Hears its own `{}`", self.run.spelled(message))),
            Happening::Opened(message) => {
                detail(format!("{} `{}`", self.reader_of(message), self.run.spelled(message)))
            }
            Happening::Logged { label, value } => detail(logged(label, value)),
            Happening::Took(transition) if self.machine.transitions[*transition].targets.is_empty() => {
                Line::new(Mood::Move, format!("Acts, and stays {}", self.route(*transition)))
            }
            Happening::Took(transition) => Line::new(Mood::Move, format!("Goes {}", self.route(*transition))),
            Happening::Preempted(transition) => Line::new(
                Mood::Refusal,
                format!("The transition {} gives way to one that leaves the same states", self.route(*transition)),
            ),
            Happening::GuardFalse(transition) => self.false_guard(*transition)?,
            Happening::Answered { question, arguments, value } => {
                self.answers.push((*question, value.clone()));
                self.answer(*question, arguments, value)?
            }
            Happening::Assigned { variable, value } => {
                self.variables[*variable] = value.clone();
                let name = &self.machine.variables[*variable].name;
                if name.is_empty() {
                    return None;
                }
                detail(format!("Sets `{name}` to {}", value.quoted()))
            }
            Happening::Sent { message, through_game } => {
                let queue = if *through_game { " through the game queue" } else { "" };
                detail(format!("Sends `{}`{queue}", self.run.spelled(message)))
            }
            Happening::TimerSet { message, delay } => {
                detail(format!("Sets a timer for `{}` in {delay}", self.run.spelled(message)))
            }
            Happening::TimerCancelled(message) => {
                detail(format!("Cancels the timer for `{}`", self.run.spelled(message)))
            }
            Happening::Failed(error) => Line {
                place: error.place.clone(),
                ..Line::new(Mood::Fault, format!("Raises `error.execution`: {}", error.message))
            },
        })
    }

    fn reader_of(&self, letter: &Message) -> String {
        let Some(address) = letter.address() else { return "Hears".to_owned() };
        let name = &self.machine.instances[self.instance].sub_chart(address.chart).name;
        if address.errand == Errand::Up { format!("Hears from `{name}`:") } else { format!("`{name}` hears") }
    }

    fn route(&self, transition: TransitionId) -> String {
        let states = &self.machine.states;
        let transition = &self.machine.transitions[transition];
        let source = &states[transition.source];
        if transition.targets.is_empty() {
            return format!("in `{}`", source.id);
        }
        let inside = if source.children.is_empty() { "" } else { "inside " };
        let targets = quoted_list(transition.targets.iter().map(|&target| &states[target].id));
        format!("from {inside}`{}` to {targets}", source.id)
    }

    fn answer(&self, question: usize, arguments: &[Value], value: &Value) -> Option<Line> {
        let question = &self.machine.questions[question];
        let name = &question.name;
        let shows_value = (question.is_tested || question.is_read) && !self.run.is_assuming();
        match question.kind {
            QuestionKind::Field | QuestionKind::WorkedOut => None,
            QuestionKind::Chance if self.run.is_assuming() => None,
            QuestionKind::Chance => Some(Line::new(Mood::Detail, format!("Draws {} for `{name}`", value.quoted()))),
            QuestionKind::Call => {
                let arguments = Vec::from_iter(arguments.iter().map(Value::quoted)).join(", ");
                let mut text = format!("Calls `{}({arguments})`", question.method().unwrap_or(name));
                if shows_value {
                    text += &format!(", which gives {}", value.quoted());
                }
                Some(Line::new(Mood::Detail, text))
            }
            QuestionKind::Opaque | QuestionKind::NotRun => {
                let mut text = format!("Reaches `{name}`, which Sheaf does not run");
                if shows_value {
                    text += &format!(", and takes it for {}", value.quoted());
                }
                Some(Line { place: Some(question.place.clone()), ..Line::new(Mood::Refusal, text) })
            }
        }
    }

    fn false_guard(&self, index: TransitionId) -> Option<Line> {
        let transition = &self.machine.transitions[index];
        let guard = transition.guard.as_ref()?;
        let mut grounds = Grounds::default();
        if !self.has_assumed {
            self.gather_grounds(&guard.code, &mut grounds);
        }
        let verb = if transition.targets.is_empty() { "act" } else { "go" };
        let mut text = format!("Does not {verb} {}: `{}` is false", self.route(index), guard.text);
        if !grounds.facts.is_empty() {
            text += &format!(", where {}", list(grounds.facts));
        }
        Some(Line { answers: grounds.answers, ..Line::new(Mood::Refusal, text) })
    }

    /// In the order of the guard's text.
    fn gather_grounds(&self, guard: &Code, grounds: &mut Grounds) {
        let mut unvisited = vec![guard];
        while let Some(code) = unvisited.pop() {
            let parts = Vec::from_iter(code.parts());
            unvisited.extend(parts.into_iter().rev());
            match code {
                Code::Settable(question, _) => {
                    let asked = &self.machine.questions[*question];
                    let is_telling = asked.kind == QuestionKind::Chance || asked.name.starts_with("timeIn(");
                    if let Some((_, value)) = self.answers.iter().rfind(|(other, _)| other == question)
                        && is_telling
                        && matches!(value, Value::Number(_))
                    {
                        grounds.add_fact(&asked.name, value);
                    }
                }
                Code::Variable(variable) if !self.machine.variables[*variable].name.is_empty() => {
                    grounds.add_fact(&self.machine.variables[*variable].name, &self.variables[*variable]);
                }
                Code::Parameter(parameter) => {
                    let (name, value) = &self.machine.parameters[*parameter];
                    grounds.add_fact(name, value);
                }
                Code::Ask(question, _) => {
                    let Some(answer) = self.answers.iter().rfind(|(asked, _)| asked == question) else { continue };
                    if !grounds.answers.contains(answer) {
                        grounds.answers.push(answer.clone());
                    }
                    let question = &self.machine.questions[*question];
                    if question.kind == QuestionKind::Field {
                        grounds.add_fact(&question.name, &answer.1);
                    }
                }
                _ => {}
            }
        }
    }
}
