//! The names and types that a designer gives to a call of the game's, as in `pointNear(anchor: Position): Position`.

use crate::text::{Result, names, refuse};

#[derive(Debug, PartialEq)]
pub struct MethodSignature<'a> {
    pub name: &'a str,
    /// Each with its type, unless that is left to be guessed.
    pub arguments: Vec<(&'a str, Option<&'a str>)>,
    pub returns: Option<&'a str>,
}

impl<'a> MethodSignature<'a> {
    pub fn parse(written: &'a str) -> Result<Self> {
        let Some(signature) = Self::read(written.trim().trim_start_matches("this.")) else {
            refuse!(
                "`{}` is not a call's signature. \
                Write one such as `pointNear(anchor: Position, radius: number): Position`.",
                written.trim()
            );
        };
        Ok(signature)
    }

    fn read(written: &'a str) -> Option<Self> {
        let (name, rest) = written.split_once('(')?;
        let (inside, after) = rest.split_once(')')?;
        let (between, returns) = with_type(after)?;
        let mut arguments = Vec::new();
        if !inside.trim().is_empty() {
            for argument in split_outside_braces(inside) {
                arguments.push(with_type(argument)?);
            }
        }
        let are_named = arguments.iter().all(|(name, _)| names::is_identifier(name));
        if !between.is_empty() || !are_named || !names::is_identifier(name.trim()) {
            return None;
        }
        Some(Self { name: name.trim(), arguments, returns })
    }
}

/// Absent where a colon has nothing after it.
fn with_type(written: &str) -> Option<(&str, Option<&str>)> {
    match written.split_once(':') {
        Some((_, type_name)) if type_name.trim().is_empty() => None,
        Some((name, type_name)) => Some((name.trim(), Some(type_name.trim()))),
        None => Some((written.trim(), None)),
    }
}

/// A record's type has commas of its own.
fn split_outside_braces(written: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    written.split(move |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_may_be_left_out_or_be_records_and_other_languages_ways_are_refused() {
        let read = MethodSignature::parse(" this.hit( foe , blow : {force: number, side: text} ) : boolean").unwrap();
        let arguments = vec![("foe", None), ("blow", Some("{force: number, side: text}"))];
        assert_eq!(read, MethodSignature { name: "hit", arguments, returns: Some("boolean") });
        for written in ["hit", "hit(int force)", "void hit()", "hit(a,)", "hit(a:)", "hit() boolean"] {
            assert!(MethodSignature::parse(written).is_err(), "{written}");
        }
    }
}
