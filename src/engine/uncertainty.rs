//! What a chart does that depends on the game's data.

use super::assumption::Assumption;
use super::code::{Action, Code, Draw};
use super::events::EventId;
use super::machine::Machine;
use crate::project::InstanceId;

/// Of a loop over data.
pub(super) const LAPS_TRIED: usize = 2;

#[derive(Clone, Copy)]
pub enum Uncertainty<'a> {
    IsTrue(&'a Code),
    Fails(&'a Code),
    /// A call sends the event, or a computed name is the event's.
    Sends(&'a Code, EventId),
    /// Of the events that a call has yet to send, this one comes next.
    SendsNext(&'a Code, EventId),
    /// A `<cancel>` means a pending timer for the event.
    Cancels(EventId),
    /// A weighted choice falls on this option.
    Picks(&'a Draw, usize),
    /// A list that a loop goes through has more items than this.
    HasMoreThan(&'a Code, usize),
}

/// Tells the uncertainties of one machine apart, more quickly than their names do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// As [`Code::address`] gives it.
    pub address: usize,
    kind: u8,
    number: u32,
}

impl Uncertainty<'_> {
    pub fn site(self) -> Site {
        let (address, kind, number) = match self {
            Self::IsTrue(code) => (code.address(), 0, 0),
            Self::Fails(code) => (code.address(), 1, 0),
            Self::Sends(code, event) => (code.address(), 2, event),
            Self::SendsNext(code, event) => (code.address(), 3, event),
            Self::Cancels(event) => (0, 4, event),
            Self::Picks(draw, option) => (draw.terms[0].address(), 5, option),
            Self::HasMoreThan(code, count) => (code.address(), 6, count),
        };
        Site { address, kind, number: number as u32 }
    }

    /// Whether the game or chance decides it, whatever the NPC's data.
    pub fn is_the_games(self) -> bool {
        match self {
            Self::Fails(Code::Fit(_)) | Self::Cancels(_) => false,
            Self::Picks(..) | Self::SendsNext(..) | Self::Sends(Code::Settable(..), _) => true,
            Self::IsTrue(code) | Self::Fails(code) | Self::Sends(code, _) | Self::HasMoreThan(code, _) => {
                !code.rests_on_data()
            }
        }
    }

    /// The same by names, as a scenario stores it.
    pub fn named(self, machine: &Machine) -> Assumption {
        let name_of = |event: EventId| machine.events.name(event).to_owned();
        match self {
            Self::IsTrue(code) => Assumption::IsTrue { code: machine.spell(code) },
            Self::Fails(code) => Assumption::Fails { code: machine.spell(code) },
            Self::Sends(code, event) => Assumption::Sends { code: machine.spell(code), event: name_of(event) },
            Self::SendsNext(code, event) => Assumption::SendsNext { code: machine.spell(code), event: name_of(event) },
            Self::Cancels(event) => Assumption::Cancels { event: name_of(event) },
            Self::Picks(draw, option) => {
                let choice = &machine.questions[draw.question].name;
                Assumption::IsTrue { code: format!("{choice} picks {}", draw.names[option]) }
            }
            Self::HasMoreThan(list, count) => {
                Assumption::IsTrue { code: format!("{} has item {}", machine.spell(list), count + 1) }
            }
        }
    }
}

impl Machine {
    pub fn can_assume(&self, instance: InstanceId, assumption: &Assumption) -> bool {
        let event = assumption.event().and_then(|name| self.events.id(name));
        let is_meant = |uncertainty: Uncertainty| uncertainty.named(self).is_stored_like(assumption);
        for code in self.code_of(instance) {
            if is_meant(Uncertainty::IsTrue(code)) || is_meant(Uncertainty::Fails(code)) {
                return true;
            }
            let is_picked = |draw: &Draw| (0..draw.names.len()).any(|it| is_meant(Uncertainty::Picks(draw, it)));
            if matches!(code, Code::Draw(draw) if is_picked(draw)) {
                return true;
            }
            if let Some(event) = event
                && (is_meant(Uncertainty::Sends(code, event)) || is_meant(Uncertainty::SendsNext(code, event)))
            {
                return true;
            }
        }
        for statement in self.statements_of(instance) {
            if let Action::ForEach(each) = &statement.action
                && (0..LAPS_TRIED).any(|count| is_meant(Uncertainty::HasMoreThan(&each.list, count)))
            {
                return true;
            }
        }
        event.is_some_and(|event| is_meant(Uncertainty::Cancels(event)))
    }
}

impl Code {
    /// The same for as long as the machine lives.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn contains(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        is_wanted(self) || self.parts().any(|part| part.contains(is_wanted))
    }

    /// Whether its value depends on the game, a parameter, data, chance or time.
    pub fn is_free(&self) -> bool {
        use Code::*;
        self.contains(&|code| {
            matches!(code, Variable(_) | Parameter(_) | Payload | EventDetails | Ask(..) | Random | Clock(_))
        })
    }

    /// The arguments of a call do not count, since the game may answer anything.
    fn rests_on_data(&self) -> bool {
        use Code::*;
        match self {
            Variable(_) | Parameter(_) | Payload | EventDetails | Clock(_) => true,
            Ask(..) => false,
            _ => self.parts().any(Self::rests_on_data),
        }
    }

    /// Whether working it out a second time could do something, or give another value.
    pub fn has_effect(&self) -> bool {
        self.contains(&|code| matches!(code, Self::Ask(..) | Self::Broadcast(_) | Self::Random))
    }
}
