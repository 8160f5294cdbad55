//! Carries out a rule's effects, as the same splices that the chart editor makes.

use std::sync::Arc;

use super::rules::{Effect, Rule, Site};
use crate::chart::{Edit, EditableAction, Outline, Owner, StateKind};
use crate::module::{Instance, Module};
use crate::project::Project;
use crate::text::{Result, names, refuse};

/// An edit moves indices about, so states go by their ids. The chart's is empty.
struct Draft {
    module: Arc<Module>,
    outline: Outline,
    state: String,
    transition: Option<usize>,
}

impl Rule {
    pub fn applied_at(&self, site: &Site, project: &Project) -> Result<Project> {
        let instance = &project.instances[site.position];
        let outline = Outline::new(instance.module.chart.as_ref().expect("a site lies in a chart"));
        let state = if site.state == 0 { String::new() } else { outline.states[site.state].id.clone() };
        let mut draft = Draft { module: instance.module.clone(), state, transition: site.transition, outline };
        for effect in &self.effect {
            draft.apply(effect, site, instance)?;
        }
        let mut result = project.clone();
        result.instances[site.position].module = draft.module;
        Ok(result)
    }
}

/// What the instance's chart calls the event that a text of the rule names.
fn chart_event(text: &str, site: &Site, instance: &Instance) -> Result<String> {
    let settings = &instance.settings;
    let name = site.event_in(instance, text);
    if settings.event_name(&name) != site.filled(text) {
        refuse!("{} has renamed its own `{name}`, so its chart cannot use the project's.", settings.name);
    }
    Ok(name)
}

impl Draft {
    fn index(&self, id: &str) -> usize {
        if id.is_empty() { 0 } else { self.outline.state_named(id).unwrap_or(0) }
    }

    fn id(&self, state: usize) -> String {
        if state == 0 { String::new() } else { self.outline.states[state].id.clone() }
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let mut files = self.module.files.clone();
        files.extend(edit.applied_to(&self.outline)?);
        self.module = Arc::new(self.module.with_files(files));
        let Some(chart) = &self.module.chart else { refuse!("The rule would leave a chart that cannot be read.") };
        self.outline = Outline::new(chart);
        Ok(())
    }

    fn apply(&mut self, effect: &Effect, site: &Site, instance: &Instance) -> Result<()> {
        let state = self.index(&self.state);
        let owner = match self.transition {
            Some(transition) => Owner::Transition(transition),
            None => Owner::Entry(state),
        };
        match effect {
            Effect::Loop(text) => self.add_transition(state, Some(state), chart_event(text, site, instance)?),
            Effect::Stay(text) => self.add_transition(state, None, chart_event(text, site, instance)?),
            Effect::Send(text) => {
                let argument = chart_event(text, site, instance)?;
                self.edit(&Edit::AddAction { owner, kind: EditableAction::Send, argument })
            }
            Effect::Call(text) => {
                self.edit(&Edit::AddAction { owner, kind: EditableAction::Call, argument: site.filled(text) })
            }
            Effect::Wrap(id) => {
                let parent = self.state.clone();
                self.state = self.wrap(&parent, &site.filled(id), StateKind::Plain)?;
                self.transition = None;
                Ok(())
            }
            Effect::OwnRegion => self.give_own_region(),
        }
    }

    fn add_transition(&mut self, source: usize, target: Option<usize>, events: String) -> Result<()> {
        self.edit(&Edit::AddTransition { source, target, events, guard: String::new() })?;
        self.transition = self.outline.transitions.iter().rposition(|transition| transition.source == source);
        Ok(())
    }

    fn add_state(&mut self, parent: &str, like: &str, kind: StateKind) -> Result<String> {
        let id = names::first_free(like, self.outline.states.iter().map(|state| state.id.as_str()));
        self.edit(&Edit::AddState { parent: self.index(parent), id: id.clone(), kind })?;
        Ok(id)
    }

    fn nest(&mut self, state: &str, parent: &str) -> Result<()> {
        self.edit(&Edit::NestState { state: self.index(state), parent: self.index(parent) })
    }

    /// Returns the id of the new state, which starts where the old one did.
    fn wrap(&mut self, parent: &str, like: &str, kind: StateKind) -> Result<String> {
        let index = self.index(parent);
        let children = Vec::from_iter(self.outline.states[index].children.iter().map(|&child| self.id(child)));
        let all_have_names = children.iter().all(|child| !child.is_empty());
        let first = match self.starting_child(index) {
            Some(first) if all_have_names => first,
            _ => {
                refuse!("Only a state that starts in one of its own children, all of which have names, can be wrapped.")
            }
        };
        let wrapper = self.add_state(parent, like, kind)?;
        for child in &children {
            self.nest(child, &wrapper)?;
        }
        self.edit(&Edit::MakeInitial { state: self.index(&wrapper) })?;
        if kind != StateKind::Parallel {
            self.edit(&Edit::MakeInitial { state: self.index(&first) })?;
        }
        Ok(wrapper)
    }

    /// `None` if the state names anything but that child as its start.
    fn starting_child(&self, state: usize) -> Option<String> {
        let child = self.id(self.outline.initial_child(state)?);
        let names_no_other = self.outline.named_initial(state).iter().all(|id| *id == child);
        if names_no_other { Some(child) } else { None }
    }

    /// The ways in start from a resting state in the new region, and the ways back end there.
    fn give_own_region(&mut self) -> Result<()> {
        let state = self.state.clone();
        let Some(parent) = self.outline.states[self.index(&state)].parent.map(|parent| self.id(parent)) else {
            refuse!("Only a state can get a region of its own.")
        };
        let rest = self.wrap(&parent, &format!("beside_{state}"), StateKind::Plain)?;
        let both = self.wrap(&parent, &format!("with_{state}"), StateKind::Parallel)?;
        let region = self.add_state(&both, &format!("{state}_region"), StateKind::Plain)?;
        let resting = self.add_state(&region, &format!("not_{state}"), StateKind::Plain)?;
        self.nest(&state, &region)?;
        while let Some(transition) = self.crossing(&region, &rest) {
            self.edit(&Edit::SetTarget { transition, target: Some(self.index(&resting)) })?;
        }
        while let Some(transition) = self.crossing(&rest, &region) {
            let old = &self.outline.transitions[transition];
            let is_active = format!("In('{}')", self.id(old.source));
            let old_guard = old.tag.attribute("cond").trim();
            let guard = if old_guard.is_empty() { is_active } else { format!("{is_active} && ({old_guard})") };
            self.edit(&Edit::SetGuard { transition, guard })?;
            self.edit(&Edit::MoveTransition { transition, source: self.index(&resting) })?;
        }
        self.transition = None;
        Ok(())
    }

    /// The first transition from inside the one state to inside the other.
    fn crossing(&self, from: &str, to: &str) -> Option<usize> {
        self.outline.transitions.iter().position(|transition| {
            self.lies_in(transition.source, from)
                && transition.targets.iter().any(|target| self.lies_in(self.index(target), to))
        })
    }

    fn lies_in(&self, state: usize, outer: &str) -> bool {
        let outer = self.index(outer);
        self.outline.ancestry(state).any(|above| above == outer)
    }
}
