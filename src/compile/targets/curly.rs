//! What the languages with C's braces and operators have in common.

use super::Printer;
use crate::compile::names::{Case, cased, comment};
use crate::compile::tree::{
    Access, Block, Class, Expr, Field, Function, FunctionName, Local, Operator, Statement, Type,
};
use crate::expr::{Dialect, Value};

/// Where such a language differs from the others. Expressions arrive as text.
pub trait Curly: Sync {
    const METHOD_CASE: Case;
    /// Of the runtime's constants.
    const CONSTANT_CASE: Case;
    /// What follows a pointer.
    const ARROW: &'static str;
    /// For a parameter with no value.
    const NO_VALUE: &'static str;

    fn escaped(character: char) -> String;
    fn type_name(kind: Type) -> String;
    fn event(identifier: &str) -> String;
    fn table(name: &str) -> String;
    fn function_head(function: &Function, name: &str) -> String;
    fn constant(constant: &Field, name: &str, value: &str) -> String;
    fn field(field: &Field, value: Option<String>) -> String;
    /// The lines before and after the members.
    fn record(name: &str) -> [String; 2];

    fn about(text: &str) -> String {
        format!("/** {text} */")
    }

    fn slot(index: usize) -> String {
        format!("active[{index}]")
    }

    fn new_record(kind: Type) -> String {
        format!("new {}()", Self::type_name(kind))
    }

    fn cast(kind: Type, operand: &str) -> String {
        format!("({}){operand}", Self::type_name(kind))
    }

    fn declaration(local: &Local, _value: &Expr, value_text: &str) -> String {
        format!("{} {} = {value_text};", Self::type_name(local.kind), local.name)
    }

    fn store(place: &str, value: &str) -> String {
        format!("{place} = {value};")
    }

    fn copied(value: String) -> String {
        value
    }
}

impl<L: Curly> Printer for L {
    fn block(&self, block: &Block) -> String {
        lines::<L>(block).join("\n")
    }

    fn function(&self, function: &Function) -> String {
        let name = match &function.name {
            FunctionName::Runtime(name) => cased(L::METHOD_CASE, name),
            FunctionName::Chart(identifier) => identifier.clone(),
        };
        let text = braced(&L::function_head(function, &name), lines::<L>(&function.body)).join("\n");
        described::<L>(&function.about, text)
    }

    fn constant(&self, constant: &Field) -> String {
        let value = expression::<L>(constant.value.as_ref().expect("a constant has a value"));
        described::<L>(constant.about, L::constant(constant, &cased(L::CONSTANT_CASE, constant.name), &value))
    }

    fn field(&self, field: &Field) -> String {
        described::<L>(field.about, L::field(field, field.value.as_ref().map(expression::<L>)))
    }

    fn record(&self, record: &Class) -> String {
        let mut members = Vec::from_iter(record.fields.iter().map(|field| Printer::field(self, field)));
        for function in &record.functions {
            members.push(format!("\n{}", self.function(function)));
        }
        let [head, end] = L::record(record.name);
        let body = indented(members.join("\n").lines().map(str::to_owned).collect());
        described::<L>(record.about, format!("{head}\n{}\n{end}", body.join("\n")))
    }

    fn text(&self, text: &str) -> String {
        quoted::<L>(text)
    }

    fn parameter_value(&self, value: &Value) -> String {
        match value {
            Value::Boolean(value) => value.to_string(),
            Value::Number(number) => number_literal(*number),
            Value::Text(text) => quoted::<L>(text),
            _ => L::NO_VALUE.to_owned(),
        }
    }
}

/// The word that Java and C# put before a member. `open` is that for a record's.
pub fn access_word(access: Access, open: &'static str) -> &'static str {
    match access {
        Access::Public => "public ",
        Access::Protected => "protected ",
        Access::Private => "private ",
        Access::Open => open,
    }
}

/// For a language that passes every parameter as its type is.
pub fn plain_parameters<L: Curly>(function: &Function) -> String {
    let parameters = function.parameters.iter().map(|local| format!("{} {}", L::type_name(local.kind), local.name));
    Vec::from_iter(parameters).join(", ")
}

pub fn in_octal(character: char) -> String {
    character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
}

pub fn in_utf16(character: char) -> String {
    character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

fn quoted<L: Curly>(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        if matches!(character, '"' | '\\') {
            literal.extend(['\\', character]);
        } else {
            literal += &L::escaped(character);
        }
    }
    literal + "\""
}

fn number_literal(number: f64) -> String {
    if number == f64::INFINITY {
        "(1e308 * 10)".to_owned()
    } else if number == f64::NEG_INFINITY {
        "(-1e308 * 10)".to_owned()
    } else if number.is_nan() {
        "(1e308 * 10 * 0)".to_owned()
    } else if number.is_sign_negative() {
        format!("({number:?})")
    } else {
        format!("{number:?}")
    }
}

fn described<L: Curly>(about: &str, text: String) -> String {
    if about.is_empty() { text } else { format!("{}\n{text}", L::about(about)) }
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| if line.is_empty() { line } else { format!("    {line}") }).collect()
}

fn braced(head: &str, body: Vec<String>) -> Vec<String> {
    let mut lines = vec![format!("{head} {{")];
    lines.extend(indented(body));
    lines.push("}".to_owned());
    lines
}

fn lines<L: Curly>(block: &Block) -> Vec<String> {
    block.iter().flat_map(statement::<L>).collect()
}

fn statement<L: Curly>(statement: &Statement) -> Vec<String> {
    let text = expression::<L>;
    let line = match statement {
        Statement::Do(call) => format!("{};", text(call)),
        Statement::Declare(local, value) => L::declaration(local, value, &text(value)),
        Statement::Assign { place, value } => assignment::<L>(place, value),
        Statement::Store { place, value } => L::store(&text(place), &text(value)),
        Statement::Break => "break;".to_owned(),
        Statement::Continue => "continue;".to_owned(),
        Statement::Return(None) => "return;".to_owned(),
        Statement::Return(Some(value)) => format!("return {};", text(value)),
        Statement::If(branches, otherwise) => return branching::<L>(branches, otherwise),
        Statement::Switch { subject, cases, otherwise } => {
            let mut body = Vec::new();
            for case in cases {
                body.extend(case.labels.iter().map(|label| format!("case {}:", text(label))));
                body.extend(case_body::<L>(&case.body));
            }
            body.push("default:".to_owned());
            body.extend(case_body::<L>(otherwise));
            return braced(&format!("switch ({})", text(subject)), body);
        }
        Statement::While(condition, body) => return braced(&format!("while ({})", text(condition)), lines::<L>(body)),
        Statement::For { counter, first, condition, counts_down, body } => {
            let step = if *counts_down { "--" } else { "++" };
            let head = format!("for (int {counter} = {}; {}; {counter}{step})", text(first), text(condition));
            return braced(&head, lines::<L>(body));
        }
    };
    vec![line]
}

fn assignment<L: Curly>(place: &Expr, value: &Expr) -> String {
    let place_text = expression::<L>(place);
    if let Expr::Binary(operator @ (Operator::Add | Operator::Subtract), sides) = value
        && sides[0] == *place
    {
        return format!("{place_text} {}= {};", operator.symbol(), expression::<L>(&sides[1]));
    }
    format!("{place_text} = {};", expression::<L>(value))
}

fn branching<L: Curly>(branches: &[(Expr, Block)], otherwise: &Block) -> Vec<String> {
    let mut all = Vec::new();
    for (condition, body) in branches {
        let before = if all.is_empty() { "" } else { "} else " };
        all.push(format!("{before}if ({}) {{", expression::<L>(condition)));
        all.extend(indented(lines::<L>(body)));
    }
    if !otherwise.is_empty() {
        all.push("} else {".to_owned());
        all.extend(indented(lines::<L>(otherwise)));
    }
    all.push("}".to_owned());
    all
}

fn case_body<L: Curly>(body: &Block) -> Vec<String> {
    let mut all = lines::<L>(body);
    if !matches!(body.last(), Some(Statement::Return(_))) {
        all.push("break;".to_owned());
    }
    indented(all)
}

fn expression<L: Curly>(expr: &Expr) -> String {
    let list = |arguments: &[Expr]| Vec::from_iter(arguments.iter().map(expression::<L>)).join(", ");
    let arrow = L::ARROW;
    match expr {
        Expr::Boolean(value) => value.to_string(),
        Expr::Int(number) => number.to_string(),
        Expr::Character('\u{c}') => "'\\f'".to_owned(),
        Expr::Character(character) => format!("{character:?}"),
        Expr::Number(bits) => number_literal(f64::from_bits(*bits)),
        Expr::Text(text) => quoted::<L>(text),
        Expr::Constant(name) => cased(L::CONSTANT_CASE, name),
        Expr::Dialect(Dialect::Jexl) => "JEXL".to_owned(),
        Expr::Dialect(Dialect::EcmaScript) => "ECMA".to_owned(),
        Expr::Name(name) => name.clone(),
        Expr::Field(owner, name) => format!("{}.{name}", tight::<L>(owner)),
        Expr::Table(name) => L::table(name),
        Expr::Index(array, index) => format!("{}[{}]", tight::<L>(array), expression::<L>(index)),
        Expr::Call(name, arguments) => format!("{}({})", cased(L::METHOD_CASE, name), list(arguments)),
        Expr::Method(owner, name, arguments) => {
            format!("{}.{}({})", tight::<L>(owner), cased(L::METHOD_CASE, name), list(arguments))
        }
        Expr::New(kind) => L::new_record(*kind),
        Expr::Cast(kind, operand) => L::cast(*kind, &tight::<L>(operand)),
        Expr::Not(operand) => format!("!{}", tight::<L>(operand)),
        Expr::Negate(operand) => format!("-{}", tight::<L>(operand)),
        Expr::Binary(operator, sides) => {
            let left = side::<L>(&sides[0], *operator, true);
            let right = side::<L>(&sides[1], *operator, false);
            format!("{left} {} {right}", operator.symbol())
        }
        Expr::Choose(parts) => {
            let [condition, then, otherwise] = parts.each_ref().map(choice_part::<L>);
            format!("{condition} ? {then} : {otherwise}")
        }
        Expr::Slot(slot) => L::slot(*slot),
        Expr::Variable(index, name) => format!("variables[{index} /* {} */]", comment(name)),
        Expr::Event(identifier) => L::event(identifier),
        Expr::Parameter { instance, name } => format!("parameters{arrow}{instance}.{name}"),
        Expr::ChartCall(identifier, arguments) => format!("{identifier}({})", list(arguments)),
        Expr::ModuleCall { module, method, arguments } => {
            format!("modules{arrow}{module}{arrow}{method}({})", list(arguments))
        }
        Expr::Copied(value) => L::copied(expression::<L>(value)),
        Expr::Labelled(inner, label) => format!("{} /* {} */", expression::<L>(inner), comment(label)),
    }
}

fn unlabelled(expr: &Expr) -> &Expr {
    if let Expr::Labelled(inner, _) = expr { inner } else { expr }
}

fn in_brackets_if<L: Curly>(is_needed: bool, expr: &Expr) -> String {
    let text = expression::<L>(expr);
    if is_needed { format!("({text})") } else { text }
}

/// After a sign, or before a dot.
fn tight<L: Curly>(expr: &Expr) -> String {
    let is_loose = matches!(unlabelled(expr), Expr::Binary(..) | Expr::Choose(_) | Expr::Cast(..) | Expr::Negate(_));
    in_brackets_if::<L>(is_loose, expr)
}

fn choice_part<L: Curly>(expr: &Expr) -> String {
    in_brackets_if::<L>(matches!(expr, Expr::Choose(_)), expr)
}

/// Brackets also stand where compilers warn of their absence, as around `&&` inside `||`.
fn side<L: Curly>(expr: &Expr, outer: Operator, is_left: bool) -> String {
    let is_needed = match unlabelled(expr) {
        Expr::Choose(_) => true,
        Expr::Binary(inner, _) => match (Level::of(*inner), Level::of(outer)) {
            (Level::Logic, Level::Logic) => *inner != outer,
            (Level::Bits, _) | (_, Level::Bits) | (Level::Comparison, Level::Comparison) => true,
            (inner, outer) => inner < outer || (inner == outer && !is_left),
        },
        _ => false,
    };
    in_brackets_if::<L>(is_needed, expr)
}

/// From loose to tight.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Logic,
    Bits,
    Comparison,
    Sum,
    Product,
}

impl Level {
    fn of(operator: Operator) -> Self {
        use Operator::*;
        match operator {
            Or | And => Self::Logic,
            BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight => Self::Bits,
            Equal | Unequal | Less | AtMost | Greater | AtLeast => Self::Comparison,
            Add | Subtract => Self::Sum,
            Multiply | Divide | Remainder => Self::Product,
        }
    }
}
