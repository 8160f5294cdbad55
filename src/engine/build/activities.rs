//! One of the class's long actions, as a sub-chart with one state that waits for the game's word.

use super::builder::Builder;
use super::invoked::Invoked;
use crate::chart::ACTIVITY_STATE;
use crate::chart::events::activity_events;
use crate::engine::address::Errand;
use crate::engine::code::{Action, Block, Code, Statement};
use crate::engine::events::filter_bit;
use crate::engine::ids::StateId;
use crate::engine::machine::{Kind, Role, Source, State, Transition, Trigger};
use crate::engine::sub_chart::Activity;
use crate::text::short_digest;

impl Builder<'_, '_> {
    /// The method gets the ticket, and then the parameters.
    pub(super) fn activity_start(&mut self, child: &Invoked, method: &str, parameters: Vec<Code>) -> Block {
        let place = child.invocation.element.place();
        let names = activity_events(&self.linked.name, &child.name);
        let [succeeded, failed] = names.each_ref().map(|name| self.machine.events.id(name).expect("each is listed"));
        let ticket = self.new_hidden_variable(Role::Ticket(child.number));
        self.new_hidden_variable(Role::Outcome(child.number));
        let activity = Activity { ticket, first_ticket: first_ticket(&names[0]), succeeded, failed };
        self.sub_chart_mut(child.number).activity = Some(activity);
        let arguments = [vec![Code::Variable(ticket)], parameters].concat();
        let call = self.effect_of_method(method, arguments, &place);
        self.sub_chart_mut(child.number).resumption = vec![Action::Evaluate(call.clone()).at(&place)];
        let starting = vec![Action::Start(child.number).at(&place), Action::Evaluate(call).at(&place)];
        // Where a parameter fails, the game never hears of it.
        let mut failing = vec![Action::Stop { chart: child.number, is_cancelled: false }.at(&place)];
        if let Some(event) = child.failed_event {
            let details = vec![("invokeid", Code::text(&child.invocation.id))];
            failing.push(self.letter(Errand::Up.of(child.number), event, Code::NULL, details).at(&place));
        }
        vec![Action::Try(starting, failing).at(&place)]
    }

    pub(super) fn activity_cancel(&mut self, child: &Invoked, method: &str) -> Statement {
        let place = child.invocation.element.place();
        let activity = self.sub_chart_mut(child.number).activity.expect("its start comes first");
        let call = self.effect_of_method(method, vec![Code::Variable(activity.ticket)], &place);
        Action::If(vec![(Code::Runs(child.number), vec![Action::Evaluate(call).at(&place)])]).at(&place)
    }

    pub(super) fn build_activity(&mut self, invoked: &Invoked) {
        let place = invoked.invocation.element.place();
        let activity = self.sub_chart_mut(invoked.number).activity.expect("its parent has been built");
        let running = self.root.next();
        let mut root = self.bare_state("(activity)", Kind::Compound, running);
        root.children = vec![running];
        root.initial = vec![running];
        let mut state = self.bare_state(ACTIVITY_STATE, Kind::Atomic, running);
        for (event, told) in [(activity.succeeded, invoked.done_event), (activity.failed, invoked.failed_event)] {
            let actions = self.stop_and_tell(told, Code::Payload, &place);
            let transition = Transition { source: running, targets: Vec::new(), domain: None, guard: None, actions };
            state
                .triggers
                .push(Trigger { events: event..event + 1, transition: self.machine.transitions.push(transition) });
            state.heard |= filter_bit(event);
            let letter = self.letter(Errand::Down.of(invoked.number), event, Code::Payload, Vec::new());
            let passing_on = Action::If(vec![(Code::EventIs(event), vec![letter.at(&place)])]);
            self.instance_mut().on_event.push(passing_on.at(&place));
            self.machine.sources.push(Source { event, instance: self.instance, is_class: false, payload_type: None });
        }
        self.machine.states.push(root);
        self.machine.states.push(state);
    }

    fn bare_state(&self, id: &str, kind: Kind, last: StateId) -> State {
        State::new(self.full_name(id), self.instance, self.number(), kind, self.root, last.next())
    }
}

/// Far from any other activity's, and the same under every mask. A double holds it exactly.
fn first_ticket(name: &str) -> f64 {
    const RUNS_APART: f64 = 1_048_576.0;
    f64::from(short_digest(name)) * RUNS_APART + 1.0
}
