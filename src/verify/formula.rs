//! Formulas of linear temporal logic.

pub use super::atom::{Atom, Name, Sight, Written};
use crate::text::Result;

#[derive(Clone, Debug, PartialEq)]
pub enum Formula<A> {
    Constant(bool),
    Atom(A),
    Unary(Unary, Box<Formula<A>>),
    Binary(Binary, Box<[Formula<A>; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Not,
    Next,
    Always,
    Eventually,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    And,
    Or,
    Implies,
    Until,
    Release,
    /// Weak until.
    Unless,
}

impl<A> Formula<A> {
    pub fn under(self, operator: Unary) -> Self {
        Self::Unary(operator, Box::new(self))
    }

    pub fn with(self, operator: Binary, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    /// The formula and all that is in it, from left to right.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut open = vec![self];
        std::iter::from_fn(move || {
            let part = open.pop()?;
            match part {
                Self::Unary(_, operand) => open.push(operand),
                Self::Binary(_, operands) => open.extend(operands.iter().rev()),
                Self::Constant(_) | Self::Atom(_) => {}
            }
            Some(part)
        })
    }

    pub fn atoms(&self) -> impl Iterator<Item = &A> {
        self.parts().filter_map(|part| match part {
            Self::Atom(atom) => Some(atom),
            _ => None,
        })
    }

    pub fn has_next(&self) -> bool {
        self.parts().any(|part| matches!(part, Self::Unary(Unary::Next, _)))
    }

    pub fn is_temporal(&self) -> bool {
        self.parts().any(|part| match part {
            Self::Unary(operator, _) => *operator != Unary::Not,
            Self::Binary(operator, _) => !matches!(operator, Binary::And | Binary::Or | Binary::Implies),
            Self::Constant(_) | Self::Atom(_) => false,
        })
    }

    /// The left side of each implication.
    pub fn premises(&self) -> impl Iterator<Item = &Self> {
        self.parts().filter_map(|part| match part {
            Self::Binary(Binary::Implies, sides) => Some(&sides[0]),
            _ => None,
        })
    }

    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> Result<B>) -> Result<Formula<B>> {
        Ok(match self {
            Self::Constant(value) => Formula::Constant(*value),
            Self::Atom(atom) => Formula::Atom(change(atom)?),
            Self::Unary(operator, operand) => operand.map(change)?.under(*operator),
            Self::Binary(operator, sides) => sides[0].map(change)?.with(*operator, sides[1].map(change)?),
        })
    }

    /// The value of a formula that is not temporal.
    pub fn is_true(&self, value: &impl Fn(&A) -> bool) -> bool {
        match self {
            Self::Constant(constant) => *constant,
            Self::Atom(atom) => value(atom),
            Self::Unary(_, operand) => !operand.is_true(value),
            Self::Binary(Binary::And, sides) => sides[0].is_true(value) && sides[1].is_true(value),
            Self::Binary(Binary::Or, sides) => sides[0].is_true(value) || sides[1].is_true(value),
            Self::Binary(_, sides) => !sides[0].is_true(value) || sides[1].is_true(value),
        }
    }
}
