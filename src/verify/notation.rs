//! Reads formulas.

use super::comparison::{Comparison, Operand, Subject};
use super::formula::{Binary, Formula, Name, Unary, Written};
use super::property::Statement;
use super::time::{Rule, RuleKind};
use crate::engine::Time;
use crate::expr::{Operator, Value};
use crate::text::{Blob, Diagnostic, Result, Source, Span, names, refuse};

const MAX_SYMBOLS: usize = 300;
const MAX_DEPTH: usize = 32;

/// From the loosest to the tightest. The first spelling of each is the one that is written.
pub const CONNECTIVES: [&[(Binary, &[&str])]; 4] = [
    &[(Binary::Implies, &["->", "=>", "→", "implies"])],
    &[(Binary::Or, &["||", "|", "∨", "or"])],
    &[(Binary::And, &["&&", "&", "∧", "and"])],
    &[(Binary::Until, &["U"]), (Binary::Release, &["R", "V"]), (Binary::Unless, &["W"])],
];

pub const PREFIXES: [(Unary, &[&str]); 4] = [
    (Unary::Not, &["!", "¬", "not"]),
    (Unary::Next, &["X"]),
    (Unary::Always, &["G", "[]", "□"]),
    (Unary::Eventually, &["F", "<>", "◇"]),
];

/// One that begins another comes after it.
const COMPARISONS: [(Operator, &[&str]); 6] = [
    (Operator::Unequal, &["!==", "!=", "≠"]),
    (Operator::AtMost, &["<=", "≤"]),
    (Operator::AtLeast, &[">=", "≥"]),
    (Operator::Equal, &["===", "==", "="]),
    (Operator::Less, &["<"]),
    (Operator::Greater, &[">"]),
];

pub const BARE_NAME: &str =
    "Write a state as `Instance.state` and an event as `event(name)`. A name with a space goes in quotes.";

const TIMED_WORDS: [&str; 3] = ["within", "at most once in", "stays"];

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

struct Parser<'a> {
    text: &'a str,
    at: usize,
    symbols: usize,
    depth: usize,
}

pub fn parse(text: &str) -> Result<Formula<Written>> {
    let mut parser = Parser { text, at: 0, symbols: 0, depth: 0 };
    let formula = parser.binary(0)?;
    parser.end()?;
    Ok(formula)
}

/// A formula, or one of `A -> B within 5s`, `A at most once in 2s` and `A stays at least 1s`.
pub fn parse_statement(text: &str) -> Result<Statement<Written>> {
    let mut parser = Parser { text, at: 0, symbols: 0, depth: 0 };
    let formula = parser.binary(0)?;
    let Some(words) = parser.timed_words() else { return parser.end().map(|()| Statement::Formula(formula)) };
    let (trigger, kind) = match (words, formula) {
        ("within", Formula::Binary(Binary::Implies, sides)) => {
            let [trigger, response] = *sides;
            (trigger, RuleKind::Within(response))
        }
        ("within", _) => return Err(parser.mistake("`within` needs a cause and a response: `A -> B within 5s`.")),
        ("stays", trigger) => (trigger, RuleKind::Stays),
        (_, trigger) => (trigger, RuleKind::AtMostOnce),
    };
    parser.at += words.len();
    let rest = parser.rest();
    let written = rest.strip_prefix("at least").unwrap_or(rest);
    let time = Time::typed(written).map_err(|error| error_in(text, parser.at..text.len(), error.message))?;
    let rule = Rule { kind, trigger, time };
    rule.require_conditions()?;
    Ok(Statement::Rule(rule))
}

pub fn error_in(text: &str, span: Span, message: String) -> Diagnostic {
    Source::new("formula", &Blob::new(text)).place(span).error(message)
}

fn is_in_word(character: char) -> bool {
    names::is_identifier_character(character) || matches!(character, '-' | ':' | '\u{300}'..='\u{36f}')
}

/// How long the bare name at the start of the text is.
pub fn word_length(text: &str, has_dots: bool) -> usize {
    for (at, character) in text.char_indices() {
        let is_in_name = is_in_word(character) || (has_dots && character == '.');
        if !is_in_name || text[at..].starts_with("->") {
            return at;
        }
    }
    text.len()
}

/// `word` is the bare name at the start of the text. A spelling in letters must be all of it.
fn begins_with(text: &str, word: &str, spelling: &str) -> bool {
    if !spelling.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return text.starts_with(spelling);
    }
    // `GF` is two operators.
    word == spelling || (word.starts_with(spelling) && word.chars().all(|letter| "GFX".contains(letter)))
}

impl<'a> Parser<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn mistake(&mut self, message: &str) -> Diagnostic {
        let rest = self.rest();
        let first_character = rest.chars().next().map_or(0, char::len_utf8);
        let length = word_length(rest, true).max(first_character);
        error_in(self.text, self.at..self.at + length, message.to_owned())
    }

    fn timed_words(&mut self) -> Option<&'static str> {
        let rest = self.rest();
        TIMED_WORDS.into_iter().find(|words| rest.starts_with(words))
    }

    fn end(&mut self) -> Result<()> {
        match self.rest() {
            "" => Ok(()),
            rest if rest.starts_with(')') => Err(self.mistake("This bracket was never opened.")),
            rest if rest.starts_with("at most") => Err(self.mistake("Write this as `A at most once in 2s`.")),
            _ => Err(self.unexpected("An operator is missing here: `&&`, `||`, `->`, `U`, `R` or `W`.")),
        }
    }

    /// Where an operator should stand. `otherwise` is said of what is no known slip.
    fn unexpected(&mut self, otherwise: &str) -> Diagnostic {
        let rest = self.rest();
        let message = if self.timed_words().is_some() {
            "A time stands at the end of the whole formula, with no `G` or brackets around it: `A -> B within 5s`."
        } else if rest.starts_with("<->") || rest.starts_with("<=>") {
            "There is no “just when”. Write `(A -> B) && (B -> A)`."
        } else if rest.starts_with(['+', '-', '*', '/', '%']) {
            "A formula does no arithmetic. Compare a variable with a constant, a parameter or another variable."
        } else if rest.starts_with(['<', '>', '=']) || rest.starts_with("!=") {
            "Only a variable or a `payload(…)` can be compared, and with one thing. Join two comparisons with `&&`."
        } else if rest.starts_with("until") {
            "Write “until” as `U`."
        } else {
            otherwise
        };
        self.mistake(message)
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        let rest = self.rest();
        let word = &rest[..word_length(rest, true)];
        let Some(spelling) = spellings.iter().find(|spelling| begins_with(rest, word, spelling)) else { return false };
        self.at += spelling.len();
        true
    }

    fn take_operator<T: Copy>(&mut self, operators: &[(T, &[&str])]) -> Option<T> {
        for (operator, spellings) in operators {
            if self.take(spellings) {
                return Some(*operator);
            }
        }
        None
    }

    fn binary(&mut self, level: usize) -> Result<Formula<Written>> {
        let Some(connectives) = CONNECTIVES.get(level) else { return self.unary() };
        let left = self.binary(level + 1)?;
        match self.take_operator(connectives) {
            Some(operator) => Ok(left.with(operator, self.binary(level)?)),
            None => Ok(left),
        }
    }

    fn unary(&mut self) -> Result<Formula<Written>> {
        self.symbols += 1;
        if self.symbols > MAX_SYMBOLS {
            refuse!(
                "A formula may have {MAX_SYMBOLS} atoms, brackets and prefixes at most. Split it into several specs."
            );
        }
        if let Some(operator) = self.take_operator(&PREFIXES) {
            return Ok(self.unary()?.under(operator));
        }
        if self.take(&["("]) {
            self.depth += 1;
            if self.depth > MAX_DEPTH {
                refuse!("Brackets may nest {MAX_DEPTH} deep at most.");
            }
            let inner = self.binary(0)?;
            self.depth -= 1;
            self.close()?;
            return Ok(inner);
        }
        if self.take(&["false"]) {
            return Ok(Formula::Constant(false));
        }
        if self.take(&["true"]) {
            return Ok(Formula::Constant(true));
        }
        let start = self.at;
        let name = self.atom()?;
        Ok(Formula::Atom((name, start..self.at)))
    }

    fn close(&mut self) -> Result<()> {
        if self.take(&[")"]) {
            Ok(())
        } else {
            Err(self.unexpected("An operator or a closing bracket is missing here."))
        }
    }

    fn atom(&mut self) -> Result<Name> {
        let rest = self.rest();
        if rest[..word_length(rest, true)].parse::<f64>().is_ok_and(f64::is_finite) {
            return self.comparison_from_the_right();
        }
        if self.take(&["settled"]) {
            return Ok(Name::Settled);
        }
        if self.take(&["event"]) {
            self.open_argument("event")?;
            let event = self.part(true)?;
            self.close()?;
            return Ok(Name::Event(event));
        }
        if self.take(&["entered"]) {
            self.open_argument("entered")?;
            let (instance, state) = self.state()?;
            self.close()?;
            return Ok(Name::Entered(instance, state));
        }
        let subject = self.subject()?;
        match (self.comparison(subject.clone())?, subject) {
            (Some(comparison), _) => Ok(comparison),
            (None, Subject::Variable(instance, name)) => Ok(Name::Active(instance, name)),
            (None, _) => Err(self.mistake("A payload must be compared with something, as in `payload(hit) > 5`.")),
        }
    }

    fn subject(&mut self) -> Result<Subject> {
        if !self.take(&["payload"]) {
            return self.state().map(|(instance, name)| Subject::Variable(instance, name));
        }
        self.open_argument("payload")?;
        let event = self.part(true)?;
        self.close()?;
        let field = if self.take(&["."]) { Some(self.part(false)?) } else { None };
        Ok(Subject::Payload(event, field))
    }

    /// `0 < Bow.arrows` is `Bow.arrows > 0`.
    fn comparison_from_the_right(&mut self) -> Result<Name> {
        let other = self.operand()?;
        let operator = match self.take_operator(&COMPARISONS) {
            Some(Operator::Less) => Operator::Greater,
            Some(Operator::AtMost) => Operator::AtLeast,
            Some(Operator::Greater) => Operator::Less,
            Some(Operator::AtLeast) => Operator::AtMost,
            Some(symmetric) => symmetric,
            None => return Err(self.mistake("A number must be compared with something, as in `0 < Bow.arrows`.")),
        };
        Ok(Name::Compare(Box::new(Comparison { subject: self.subject()?, operator, other })))
    }

    /// It takes nothing unless one follows.
    fn comparison(&mut self, subject: Subject) -> Result<Option<Name>> {
        let end_of_subject = self.at;
        let is_connective = ["=>", "<->", "<=>"].iter().any(|arrow| self.rest().starts_with(arrow));
        let operator = if is_connective { None } else { self.take_operator(&COMPARISONS) };
        let Some(operator) = operator else {
            self.at = end_of_subject;
            return Ok(None);
        };
        Ok(Some(Name::Compare(Box::new(Comparison { subject, operator, other: self.operand()? }))))
    }

    /// A bare word is a text, as one of a choice's names is.
    fn operand(&mut self) -> Result<Operand> {
        let rest = self.rest();
        let word = &rest[..word_length(rest, true)];
        if word.starts_with(|first: char| first.is_ascii_digit() || first == '-' || first == '.') {
            if rest[word.len()..].starts_with(',') {
                return Err(self.mistake("Write a number with a point for its decimals, and no commas."));
            }
            let Ok(number) = word.parse() else { return Err(self.mistake("This is not a number.")) };
            self.at += word.len();
            return Ok(Operand::Literal(Value::Number(number)));
        }
        let Some((text, length)) = leading_name(rest, false) else {
            return Err(self.mistake("This quote is never closed."));
        };
        if length == 0 {
            return Err(self.mistake("A value is missing here."));
        }
        if rest[length..].starts_with('.') {
            return self.state().map(|(instance, name)| Operand::Named(instance, name));
        }
        self.at += length;
        Ok(Operand::Literal(match &rest[..length] {
            "true" => Value::Boolean(true),
            "false" => Value::Boolean(false),
            "null" => Value::Null,
            _ => Value::text(text),
        }))
    }

    fn open_argument(&mut self, function: &str) -> Result<()> {
        if self.take(&["("]) {
            return Ok(());
        }
        Err(self.mistake(&format!("`{function}` needs brackets around its name.")))
    }

    fn state(&mut self) -> Result<(String, String)> {
        let start = self.at;
        let instance = self.part(false)?;
        if !self.text[self.at..].starts_with('.') {
            self.at = start;
            return Err(self.mistake(match instance.to_lowercase().as_str() {
                "g" | "always" => "Write “always” as a capital `G`.",
                "f" | "eventually" => "Write “eventually” as a capital `F`.",
                "x" | "next" => "Write “next” as a capital `X`.",
                "never" => "Write “never” as `G !`.",
                "in" => "Write a state as `Instance.state`, with no `In`.",
                _ => BARE_NAME,
            }));
        }
        self.at += 1;
        Ok((instance, self.part(true)?))
    }

    /// A bare name, or any text in quotes.
    fn part(&mut self, has_dots: bool) -> Result<String> {
        let rest = self.rest();
        let Some((name, length)) = leading_name(rest, has_dots) else {
            return Err(self.mistake("This quote is never closed."));
        };
        if name.is_empty() {
            return Err(self.mistake("A name is missing here."));
        }
        self.at += length;
        Ok(names::tidy(name))
    }
}

/// The name at the start of the text, and its length with any quotes. `None` if its quote is never closed.
fn leading_name(text: &str, has_dots: bool) -> Option<(&str, usize)> {
    for (open, close) in QUOTES {
        if let Some(inside) = text.strip_prefix(open) {
            let (name, after) = inside.split_once(close)?;
            return Some((name, text.len() - after.len()));
        }
    }
    let length = word_length(text, has_dots);
    Some((&text[..length], length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(text: &str) -> String {
        parse(text).unwrap().map(&mut |(name, _)| Ok(name.clone())).unwrap().to_string()
    }

    #[test]
    fn every_spelling_reads_as_the_same_formula() {
        let plain = "G(settled && A.b -> F(G.x-y.z || !event(door.open)))";
        for typed in [
            plain,
            "[](settled&&A.b-><>(G.x-y.z||!event(door.open)))",
            " G ( settled and \"A\".'b' => F (G.x-y.z or not event( “door.open” )) )\n",
        ] {
            assert_eq!(rewritten(typed), plain);
        }
        assert_eq!(rewritten("GF \"Town guard\".up U A.b && true"), "(G F \"Town guard\".up U A.b) && true");
        assert_eq!(rewritten("A.a -> A.b -> A.c"), "A.a -> (A.b -> A.c)");
        assert_eq!(rewritten("(A.a || A.b) && X entered(E\u{301}.c)"), "(A.a || A.b) && X entered(É.c)");
    }

    #[test]
    fn comparisons_and_times_are_written_as_they_are_meant() {
        for (typed, plain) in [
            ("A.n=-1.5=>A.mood≠calm", r#"A.n == -1.5 -> A.mood != "calm""#),
            ("!payload(hit).force>=A.limit", "!(payload(hit).force >= A.limit)"),
            ("event(e) -> A.a || A.ok==true within 1,5 s", "event(e) -> A.a || A.ok == true within 1.5s"),
            ("0<=A.n && -1.5>payload(hit) && 2==A.n", "A.n >= 0 && payload(hit) < -1.5 && A.n == 2"),
            ("event(e) at most once in 2s", "event(e) at most once in 2s"),
            ("A.a stays 500ms", "A.a stays at least 500ms"),
        ] {
            for text in [typed, plain] {
                let statement = parse_statement(text).unwrap().map(&mut |(name, _)| Ok(name.clone())).unwrap();
                assert_eq!(statement.to_string(), plain);
            }
        }
        for (typed, words) in [("A.a within 5s", "cause"), ("A.a stays 5", "length of time"), ("F A.a stays 1s", "`F`")]
        {
            assert!(parse_statement(typed).unwrap_err().message.contains(words), "{typed}");
        }
    }

    #[test]
    fn a_mistake_is_named_and_pointed_at() {
        for (typed, words, part) in [
            ("G(fleeing)", "Instance.state", "fleeing"),
            ("G(A.b A.c)", "closing bracket", "A.c"),
            ("A.b)", "never opened", ")"),
            ("A.b &&", "name is missing", ""),
            ("event flee", "needs brackets", "flee"),
            ("'A.b", "never closed", "'"),
            ("always A.b", "capital `G`", "always"),
            ("G(A.n + 1 > 2)", "no arithmetic", "+"),
            ("0 && A.b", "must be compared", "&"),
            ("0 < A.n < 3", "with one thing", "<"),
            ("A.n > 1 > 0", "with one thing", ">"),
            ("A.n >", "value is missing", ""),
            ("A.n > 1,5", "point", "1"),
            ("payload(hit)", "must be compared", ""),
            ("A.a <-> A.b", "just when", "<"),
            ("G(A.a -> A.b within 5s)", "no `G` or brackets", "within"),
        ] {
            let error = parse(typed).unwrap_err();
            assert!(error.message.contains(words), "{typed}: {}", error.message);
            assert_eq!(error.place.unwrap().text(), part);
        }
        for part in ["(", "!", "A.a U "] {
            assert!(parse(&part.repeat(100_000)).unwrap_err().message.contains("at most"));
        }
    }
}
