//! The calls by which a project is known to want the standard body. Only those of modules with no class count.

/// With how many arguments each takes. Any one is enough.
pub const STANDARD_MARKS: [(&str, usize); 3] = [("goTo", 2), ("watch", 2), ("listen", 1)];

/// A project that makes both is taken to use the shooter's modules.
pub const SOLDIER_MARKS: [&str; 2] = ["runTo", "positionOf"];
