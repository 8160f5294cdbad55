//! The languages that classes are written in. Each has one file here, and one line in the list.

mod cpp_macros;

use serde::{Deserialize, Serialize};

use super::seam::ClassLanguage;
use crate::text::paths;

macro_rules! languages {
    ($($name:ident in $file:ident,)*) => {
        $(mod $file;)*

        /// Workspaces store these names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Language {
            $($name,)*
        }

        impl Language {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }

        impl std::ops::Deref for Language {
            type Target = dyn ClassLanguage;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$name => &$file::$name,)*
                }
            }
        }
    };
}

languages! {
    Java in java,
    CSharp in csharp,
    Cpp in cpp,
    GDScript in gdscript,
    Lua in lua,
}

impl Language {
    /// All but the playground's.
    pub fn for_games() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|language| language.is_for_games())
    }

    /// Ends a sentence about a file that is none.
    pub const READABLE: &str = "a class that Sheaf reads: Java (.java), C# (.cs), C++ (.h, .cpp) or GDScript (.gd)";

    pub fn is_for_games(self) -> bool {
        self.reader().is_some()
    }

    pub fn of_file(path: &str) -> Option<Self> {
        let extension = paths::extension(path);
        Self::ALL.iter().copied().find(|language| language.extensions().contains(&extension.as_str()))
    }

    pub fn of_game_file(path: &str) -> Option<Self> {
        let extension = paths::extension(path);
        Self::for_games().find(|language| language.extensions().contains(&extension.as_str()))
    }
}

impl clap::ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        if self.is_for_games() { Some(self.name().into()) } else { None }
    }
}
