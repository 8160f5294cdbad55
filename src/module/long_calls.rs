//! Coroutines and tasks. They know nothing of tickets, so the generated code runs them as activities.

use serde::Serialize;

use crate::chart::{Chart, Service};
use crate::class::{Class, Language, Signature, simple_type};

/// How a call of the class comes to its end.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pace {
    Instant,
    Coroutine,
    Awaited,
    /// The class has no such method, and needs none.
    Absent,
}

impl Pace {
    pub fn of(signature: &Signature, language: Language) -> Self {
        match simple_type(&signature.returns) {
            _ if signature.awaits => Self::Awaited,
            _ if language != Language::CSharp => Self::Instant,
            "IEnumerator" if !signature.returns.contains('<') => Self::Coroutine,
            "Task" | "ValueTask" | "UniTask" | "Awaitable" => Self::Awaited,
            _ => Self::Instant,
        }
    }
}

/// Of a chart's activities, those that the class answers with a coroutine or a task.
pub struct Activities<'a> {
    starts: Vec<&'a str>,
    cancels: Vec<&'a str>,
}

impl<'a> Activities<'a> {
    pub fn of(chart: Option<&'a Chart>, class: &Class) -> Self {
        let is_long = |name: &str| {
            let mut signatures = class.methods.iter().filter(|it| it.name == name).flat_map(|it| &it.signatures);
            signatures.any(|signature| Pace::of(signature, class.language) != Pace::Instant)
        };
        let mut activities = Self { starts: Vec::new(), cancels: Vec::new() };
        let mut charts = Vec::from_iter(chart);
        while let Some(chart) = charts.pop() {
            for invocation in &chart.invocations {
                match &invocation.service {
                    Service::Chart(inner) => charts.push(inner),
                    Service::Activity { start, cancel } if is_long(start) => {
                        activities.starts.push(start);
                        activities.cancels.push(cancel);
                    }
                    Service::Activity { .. } => {}
                }
            }
        }
        activities
    }

    pub fn is_long_call(&self, method: &str) -> bool {
        self.starts.contains(&method)
    }

    pub fn is_cancel_of_long_call(&self, method: &str) -> bool {
        self.cancels.contains(&method)
    }
}
