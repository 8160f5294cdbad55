//! The types of parameters, and what a designer may type for each.

use crate::class::Language;
use crate::text::{Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Boolean,
    Integer { min: i128, max: i128 },
    Number { max: f64 },
    Character,
    Text,
}

impl ValueKind {
    /// The kind of a simple type, and `None` for any other.
    pub fn of(type_name: &str, language: Option<Language>) -> Option<Self> {
        let signed = |bits: u32| Self::Integer { min: -(1 << (bits - 1)), max: (1 << (bits - 1)) - 1 };
        let unsigned = |bits: u32| Self::Integer { min: 0, max: (1 << bits) - 1 };
        let name = type_name.trim_start_matches("java.lang.").trim_start_matches("System.").trim_start_matches("std::");
        Some(match name.trim_end_matches('?').trim_end_matches("_t") {
            "boolean" | "Boolean" | "bool" => Self::Boolean,
            "byte" | "Byte" if language.is_some_and(|language| language.has_unsigned_byte()) => unsigned(8),
            "byte" | "Byte" | "sbyte" | "int8" => signed(8),
            "short" | "Short" | "Int16" | "int16" => signed(16),
            "int" | "Integer" | "Int32" | "int32" => signed(32),
            "long" | "Long" | "Int64" | "int64" | "long long" | "long int" => signed(64),
            "uint8" | "unsigned char" => unsigned(8),
            "ushort" | "uint16" | "unsigned short" => unsigned(16),
            "uint" | "uint32" | "unsigned" | "unsigned int" => unsigned(32),
            "ulong" | "uint64" | "size" | "unsigned long" | "unsigned long long" => unsigned(64),
            "float" | "Float" | "Single" | "real" => Self::Number { max: 3.402_823_5e38 },
            "double" | "Double" | "decimal" | "long double" => Self::Number { max: f64::MAX },
            "char" | "Character" => Self::Character,
            "String" | "string" | "StringName" | "FString" | "FName" | "FText" => Self::Text,
            _ => return None,
        })
    }

    /// Any number, read as a parameter's is: with a decimal comma too.
    pub fn read_number(typed: &str) -> Result<f64> {
        let stored = Self::Number { max: f64::MAX }.parse(typed)?;
        Ok(stored.parse().expect("a number is stored as Rust writes it"))
    }

    /// The value as it is stored and exported, or why the text is none.
    pub fn parse(self, typed: &str) -> Result<String> {
        match self {
            Self::Boolean => parse_boolean(typed.trim()),
            Self::Integer { min, max } => parse_integer(typed.trim(), min, max),
            Self::Number { max } => parse_number(typed.trim(), max),
            Self::Character if typed.chars().count() != 1 => refuse!("`{typed}` is not a single character."),
            Self::Character | Self::Text => parse_text(typed),
        }
    }
}

fn parse_boolean(word: &str) -> Result<String> {
    let lower = word.to_lowercase();
    if lower != "true" && lower != "false" {
        refuse!("`{word}` is neither `true` nor `false`.");
    }
    Ok(lower)
}

fn parse_integer(word: &str, min: i128, max: i128) -> Result<String> {
    let number = with_decimal_point(word)?;
    let mut digits = number.as_str();
    if let Some((whole, fraction)) = number.split_once('.')
        && fraction.bytes().all(|digit| digit == b'0')
    {
        if fraction.len() == 3 {
            refuse!("`{word}` could have a thousands separator or a decimal point. Write the digits alone.");
        }
        digits = whole;
    }
    match digits.parse::<i128>() {
        Ok(value) if (min..=max).contains(&value) => Ok(value.to_string()),
        Ok(_) => refuse!("`{word}` is out of range: it must lie from {min} to {max}."),
        Err(_) => refuse!("`{word}` is not a whole number."),
    }
}

fn parse_number(word: &str, max: f64) -> Result<String> {
    let number = with_decimal_point(word)?;
    match number.parse::<f64>() {
        Ok(value) if value.abs() <= max => Ok(number),
        Ok(_) if number.contains(|c: char| c.is_ascii_digit()) => refuse!("`{word}` is too large for its type."),
        _ => refuse!("`{word}` is not a number. Write one such as `4.5`."),
    }
}

fn parse_text(typed: &str) -> Result<String> {
    for character in typed.chars() {
        let is_control = character < ' ' && !matches!(character, '\t' | '\n' | '\r');
        if is_control || matches!(character, '\u{fffe}' | '\u{ffff}') {
            refuse!("The text holds the control character U+{:04X}, which XML cannot carry.", u32::from(character));
        }
    }
    Ok(typed.to_owned())
}

/// Reads a decimal comma as a point, unless it could as well separate thousands.
fn with_decimal_point(number: &str) -> Result<String> {
    let number = number.replace('\u{2212}', "-");
    let Some((whole, fraction)) = number.split_once(',') else { return Ok(number) };
    if !number.chars().all(|c| c.is_ascii_digit() || "+-.,eE".contains(c)) {
        return Ok(number);
    }
    if whole.contains('.') || fraction.contains(['.', ',']) {
        refuse!("`{number}` has a thousands separator. Leave it out, and use a point or a comma only before decimals.");
    }
    let digits = whole.trim_start_matches(['-', '+']);
    if fraction.len() == 3 && (1..=3).contains(&digits.len()) && !digits.starts_with('0') {
        refuse!(
            "The comma in `{number}` could mean `{whole}.{fraction}` or `{whole}{fraction}`. \
             Write the one that you mean."
        );
    }
    Ok(format!("{whole}.{fraction}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(type_name: &str, typed: &str) -> Result<String, String> {
        ValueKind::of(type_name, None).unwrap().parse(typed).map_err(|error| error.message)
    }

    #[test]
    fn values_are_understood_as_people_type_them() {
        for (type_name, typed, stored) in [
            ("double", " 4,5 ", "4.5"),
            ("float", "0,125", "0.125"),
            ("double", "\u{2212}1e3", "-1e3"),
            ("int", "+07", "7"),
            ("int", "3,0", "3"),
            ("std::uint64_t", "18446744073709551615", "18446744073709551615"),
            ("bool", "TRUE", "true"),
            ("String", " a<b ", " a<b "),
        ] {
            assert_eq!(parse(type_name, typed).as_deref(), Ok(stored));
        }
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_explained() {
        for (type_name, typed, cause) in [
            ("double", "1,234", "`1.234` or `1234`"),
            ("double", "1.234,5", "thousands"),
            ("int", "2.000", "thousands"),
            ("double", "NaN", "not a number"),
            ("double", "inf", "not a number"),
            ("float", "1e39", "too large"),
            ("int", "2.5", "whole"),
            ("int", "2147483648", "out of range"),
            ("boolean", "maybe", "neither"),
            ("String", "a\u{1}", "U+0001"),
        ] {
            let message = parse(type_name, typed).unwrap_err();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
