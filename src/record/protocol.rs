//! The numbers of the live protocol, which `docs/protocol.md` describes. Compiled NPCs are given theirs from here.
//! Recordings hold them, so none may change its meaning.

pub const VERSION: u8 = 1;
/// What a connection and a recording begin with, before the version.
pub const GREETING: &str = "SHEAF";
/// Of a frame's body, and of a page.
pub const MAX_FRAME_BYTES: usize = 2 << 20;
/// A value's mark is this much more than a small whole number.
pub const FIRST_SMALL_NUMBER: u8 = 32;
/// How many of the game's objects a page knows by their places at one time.
pub const OBJECT_PLACES: usize = 64;
/// An entry begins with its number times this, plus its `Sort`.
pub const SORTS: u64 = 8;

macro_rules! codes {
    ($($(#[$about:meta])* $family:ident { $($(#[$doc:meta])* $name:ident = $code:literal,)* })*) => {
        $(
            $(#[$about])*
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub enum $family {
                $($(#[$doc])* $name = $code,)*
            }

            impl TryFrom<u64> for $family {
                type Error = ();

                fn try_from(code: u64) -> Result<Self, ()> {
                    match code {
                        $($code => Ok(Self::$name),)*
                        _ => Err(()),
                    }
                }
            }
        )*

        /// Each with the name of its family, and its own.
        pub const CODES: &[(&str, &str, u8)] = &[$($((stringify!($family), stringify!($name), $code),)*)*];
    };
}

codes! {
    /// What a game sends.
    News {
        Token = 1,
        Charts = 2,
        Npc = 3,
        Page = 4,
        PageAfterGap = 5,
        MoreOfPage = 6,
        Gone = 7,
        /// An NPC's past, which was recorded before the connection was made, has all come.
        CaughtUp = 8,
        Idle = 9,
        Picked = 10,
        Remark = 11,
    }

    /// What Sheaf sends.
    Order {
        Refusal = 64,
        Pause = 65,
        Resume = 66,
        TellIdle = 67,
        Send = 68,
        Assign = 69,
        Snapshot = 70,
        Parameter = 71,
        Reload = 72,
        Restart = 73,
        NewDefault = 74,
    }

    /// What an entry's number is.
    Sort {
        Event = 0,
        EventWithPayload = 1,
        Call = 2,
        Answer = 3,
        Entry = 4,
    }

    Entry {
        /// A head with all that an NPC holds before its start, which follows.
        Start = 0,
        /// A head at the turn of a page.
        Turn = 1,
        /// A head after which the NPC need not be as it was.
        Resume = 2,
        Check = 3,
        Parameters = 4,
        Tick = 5,
        Idle = 6,
        IdleAgain = 7,
        NamedEvent = 8,
        Sent = 9,
        Member = 10,
        Seed = 11,
        Destroyed = 12,
        Assign = 13,
        Stop = 14,
    }

    /// What a value begins with.
    Mark {
        Null = 0,
        False = 1,
        True = 2,
        Single = 3,
        Double = 4,
        Text = 5,
        List = 6,
        Record = 7,
        FlatPoint = 8,
        Point = 9,
        NewObject = 10,
        KnownObject = 11,
    }
}
