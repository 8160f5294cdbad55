//! The code that is generated, in no language yet. Charts and the runtime both become this, and each target prints it.

use serde::Serialize;

use crate::expr::Dialect;
use crate::text::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Void,
    Boolean,
    /// A 64-bit float.
    Number,
    /// Any of a chart's values.
    Value,
    Byte,
    Int,
    Long,
    /// A text that is looked at, and not kept.
    Text,
    /// One of the runtime's records. It is passed by reference.
    Record(&'static str),
    /// A list of such records.
    Pool(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Boolean(bool),
    Int(i64),
    Character(char),
    /// The bits of a float, so that two trees can be compared.
    Number(u64),
    Text(String),
    /// One of the runtime's, in `UPPER_SNAKE` case.
    Constant(&'static str),
    Dialect(Dialect),
    /// A local variable, a parameter, or a field of the object at hand.
    Name(String),
    Field(Box<Expr>, &'static str),
    /// One of the tables that a project's NPCs share.
    Table(&'static str),
    Index(Box<Expr>, Box<Expr>),
    /// A function of the runtime, in `camelCase`.
    Call(&'static str, Vec<Expr>),
    Method(Box<Expr>, &'static str, Vec<Expr>),
    /// An empty record or pool.
    New(Type),
    Cast(Type, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Choose(Box<[Expr; 3]>),

    /// What one of the NPC's slots holds.
    Slot(usize),
    /// One of the charts' variables, with its name.
    Variable(usize, String),
    /// The number of an event, by its constant's identifier.
    Event(String),
    Parameter {
        instance: String,
        name: String,
    },
    /// A function that was written for a chart, by its identifier.
    ChartCall(String, Vec<Expr>),
    ModuleCall {
        module: String,
        method: String,
        arguments: Vec<Expr>,
    },
    /// A value that crosses to or from the game's code, which must not change the original.
    Copied(Box<Expr>),
    /// With a word for the reader.
    Labelled(Box<Expr>, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Do(Expr),
    Declare(Local, Expr),
    Assign {
        place: Expr,
        value: Expr,
    },
    /// Copies a chart's value into a place that keeps it.
    Store {
        place: Expr,
        value: Expr,
    },
    /// The first branch whose condition holds runs, or else the last block.
    If(Vec<(Expr, Block)>, Block),
    Switch {
        subject: Expr,
        cases: Vec<Case>,
        otherwise: Block,
    },
    While(Expr, Block),
    /// Counts by one.
    For {
        counter: String,
        first: Expr,
        condition: Expr,
        counts_down: bool,
        body: Block,
    },
    /// Leaves the innermost loop. It never stands inside a `Switch`.
    Break,
    Continue,
    Return(Option<Expr>),
}

/// No case falls through to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub labels: Vec<Expr>,
    pub body: Block,
}

/// A local variable or a parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    pub name: String,
    pub kind: Type,
    pub may_be_unused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Public,
    Protected,
    Private,
    /// A member of a record, which all of the runtime may use.
    Open,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: FunctionName,
    pub about: String,
    pub access: Access,
    pub is_static: bool,
    /// It changes nothing in its object.
    pub only_reads: bool,
    /// What it returns outlives the call, and need not be copied.
    pub lends: bool,
    pub inlining: Inlining,
    pub parameters: Vec<Local>,
    pub returns: Type,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inlining {
    /// The language's compiler decides.
    Free,
    /// It is long, and would slow the short way through its caller.
    Never,
    /// Its short way costs less than a call.
    Always,
}

#[derive(Clone, Debug)]
pub enum FunctionName {
    Runtime(&'static str),
    Chart(String),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub about: &'static str,
    pub access: Access,
    pub kind: Type,
    /// A project with no timers can do without it.
    pub is_for_timers: bool,
    /// Without one it starts as zero, false, null or empty.
    pub value: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: &'static str,
    pub about: &'static str,
    pub constants: Vec<Field>,
    pub fields: Vec<Field>,
    pub functions: Vec<Function>,
    pub records: Vec<Class>,
}

impl Expr {
    pub const NULL: Self = Self::Constant("NULL");

    pub fn id(id: impl Id) -> Self {
        Self::int(id.index())
    }

    pub fn int(number: usize) -> Self {
        Self::Int(number as i64)
    }

    pub fn number(number: f64) -> Self {
        Self::Number(number.to_bits())
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub fn with(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub fn labelled(self, label: &str) -> Self {
        Self::Labelled(Box::new(self), label.to_owned())
    }
}

impl Statement {
    pub fn call(name: &'static str, arguments: Vec<Expr>) -> Self {
        Self::Do(Expr::Call(name, arguments))
    }

    pub fn when(condition: Expr, body: Block) -> Self {
        Self::If(vec![(condition, body)], Block::new())
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::If(branches, otherwise) => branches.iter_mut().map(|(_, body)| body).chain([otherwise]).collect(),
            Self::Switch { cases, otherwise, .. } => {
                cases.iter_mut().map(|case| &mut case.body).chain([otherwise]).collect()
            }
            Self::While(_, body) | Self::For { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn holds_blocks(&self) -> bool {
        matches!(self, Self::If(..) | Self::Switch { .. } | Self::While(..) | Self::For { .. })
    }
}

impl Local {
    pub fn new(name: &str, kind: Type) -> Self {
        Self { name: name.to_owned(), kind, may_be_unused: false }
    }
}

impl Operator {
    const SYMBOLS: [(Self, &str); 18] = [
        (Self::Or, "||"),
        (Self::And, "&&"),
        (Self::BitOr, "|"),
        (Self::BitXor, "^"),
        (Self::BitAnd, "&"),
        (Self::Equal, "=="),
        (Self::Unequal, "!="),
        (Self::Less, "<"),
        (Self::AtMost, "<="),
        (Self::Greater, ">"),
        (Self::AtLeast, ">="),
        (Self::ShiftLeft, "<<"),
        (Self::ShiftRight, ">>"),
        (Self::Add, "+"),
        (Self::Subtract, "-"),
        (Self::Multiply, "*"),
        (Self::Divide, "/"),
        (Self::Remainder, "%"),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS.iter().find(|(operator, _)| *operator == self).expect("each has a symbol").1
    }

    pub fn with_symbol(symbol: &str) -> Option<Self> {
        Self::SYMBOLS.iter().find(|(_, other)| *other == symbol).map(|(operator, _)| *operator)
    }
}
