//! The details that commands carry.

use std::sync::Arc;

use crate::module::{Direction, EventSource, Layer};
use crate::populate::Recipe;
use crate::text::Result;

/// Events go by their present names.
#[derive(Clone, Debug)]
pub enum InstanceEdit {
    Rename(String),
    Duplicate {
        name: Option<String>,
    },
    Move {
        position: usize,
    },
    /// Puts its card's corner here, or with `None` back in its column.
    Place(Option<[u32; 2]>),
    Remove,
    /// Each pair is a present name and a new one. They apply at once, so that names can swap.
    RenameEvents(Vec<(String, String)>),
    /// Changes what is given of how an event is used.
    UseEvent {
        event: String,
        direction: Option<Direction>,
        source: Option<EventSource>,
        is_ignored: Option<bool>,
    },
    /// `None` goes back to the module's default.
    Set {
        parameter: String,
        value: Option<String>,
    },
    /// `None` goes back to the project's value.
    SetInMask {
        mask: String,
        parameter: String,
        value: Option<String>,
    },
    /// Drops the settings for events and parameters that the module no longer has.
    ForgetLost,
    /// Makes the copy the same as its library module again. The edited copy goes to the trash.
    Revert,
    /// Names the instance that answers the calls to a type. `None` leaves it to be found.
    Call {
        type_name: String,
        provider: Option<String>,
    },
}

impl InstanceEdit {
    /// Of a mask's value or, with no mask, of the project's.
    pub fn setting(mask: Option<String>, parameter: String, value: Option<String>) -> Self {
        match mask {
            Some(mask) => Self::SetInMask { mask, parameter, value },
            None => Self::Set { parameter, value },
        }
    }
}

/// What to do with lines that both the library and the project have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contested {
    Refuse,
    KeepCopy,
    TakeLibrary,
}

#[derive(Clone, Debug, Default)]
pub struct Grouping {
    pub name: String,
    pub description: String,
    /// With none, that of the middle member.
    pub layer: Option<Layer>,
    pub members: Vec<String>,
    pub private_events: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum MaskEdit {
    /// Changes what is given. With `may_create`, a mask that is not there is made.
    Define {
        description: Option<String>,
        off: Vec<String>,
        on: Vec<String>,
        may_create: bool,
    },
    Rename(String),
    Delete,
}

impl MaskEdit {
    #[cfg(any(test, feature = "gui"))]
    pub fn switch(instances: Vec<String>, is_off: bool) -> Self {
        if is_off {
            Self::Define { description: None, off: instances, on: Vec::new(), may_create: false }
        } else {
            Self::Define { description: None, off: Vec::new(), on: instances, may_create: false }
        }
    }
}

type Reviser<T> = dyn Fn(&mut T) -> Result<()> + Send + Sync;

/// An edit of a recipe or a level, or of a part of one.
#[derive(Clone)]
pub struct Revision<T = Recipe>(pub Arc<Reviser<T>>);

impl<T> std::fmt::Debug for Revision<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Revision")
    }
}
