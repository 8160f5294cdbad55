//! Watches a run for a violation of a formula: a generalised Büchi automaton of its negation, made as it is needed.

use super::formula::{Atom, Binary, Formula, Unary};
use crate::text::{Result, refuse};

/// A set of atoms or of the monitor's terms, one to a bit.
pub type Bits = u64;
const MAX_OPEN_ENDED: u32 = 20;

/// A part of the negated formula, with negation pushed down to the conditions.
#[derive(Clone, Debug, PartialEq)]
enum Term {
    Condition(Formula<usize>),
    And(usize, usize),
    Or(usize, usize),
    Next(usize),
    Until(usize, usize),
    Release(usize, usize),
}

/// What is left to do after one way of going on from a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Obligations {
    /// The terms that the rest of the run must make true. With none, the formula is violated whatever follows.
    pub owed: Bits,
    /// The untils that are put off. A violation may not put one off for ever.
    pub put_off: Bits,
}

#[derive(Clone, Debug)]
pub struct Monitor {
    pub atoms: Vec<Atom>,
    terms: Vec<Term>,
    /// What is owed before the first position.
    pub first: Bits,
}

pub fn members(bits: Bits) -> impl Iterator<Item = usize> {
    (0..Bits::BITS as usize).filter(move |&index| has_bit(bits, index))
}

pub fn has_bit(bits: Bits, index: usize) -> bool {
    bits >> index & 1 == 1
}

/// The set of the wanted items' indices.
pub fn bits_where<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> Bits {
    items.iter().enumerate().map(|(index, item)| Bits::from(is_wanted(item)) << index).sum()
}

impl Obligations {
    fn includes(self, other: Self) -> bool {
        other.owed & !self.owed == 0 && other.put_off & !self.put_off == 0
    }
}

impl Monitor {
    pub fn new(formula: &Formula<Atom>) -> Result<Self> {
        let mut monitor = Self { atoms: Vec::new(), terms: Vec::new(), first: 0 };
        let numbered = formula.map(&mut |atom| Ok(index_in(&mut monitor.atoms, atom.clone())))?;
        let root = monitor.add(&numbered, false);
        if monitor.atoms.len().max(monitor.terms.len()) > Bits::BITS as usize {
            refuse!(
                "A formula may have {} different atoms, and as many temporal parts. Split it into several specs.",
                Bits::BITS
            );
        }
        // Each may double the ways to go on from a position.
        let open_ended = monitor.terms_where(|term| matches!(term, Term::Until(..) | Term::Release(..)));
        if open_ended.count_ones() > MAX_OPEN_ENDED {
            refuse!(
                "A formula may have {MAX_OPEN_ENDED} of `G`, `F`, `U`, `R` and `W` at most. \
                 Split it into several specs, or ask for fairness."
            );
        }
        Ok(Self { first: 1 << root, ..monitor })
    }

    /// The term that says that the formula has this value.
    fn add(&mut self, formula: &Formula<usize>, value: bool) -> usize {
        let term = match formula {
            Formula::Unary(operator, operand) if formula.is_temporal() => {
                let inner = self.add(operand, value != (*operator == Unary::Not));
                match (operator, value) {
                    (Unary::Not, _) => return inner,
                    (Unary::Next, _) => Term::Next(inner),
                    (Unary::Always, true) | (Unary::Eventually, false) => {
                        Term::Release(self.add_constant(false), inner)
                    }
                    (Unary::Always, false) | (Unary::Eventually, true) => Term::Until(self.add_constant(true), inner),
                }
            }
            Formula::Binary(operator, sides) if formula.is_temporal() => {
                let left = self.add(&sides[0], value != (*operator == Binary::Implies));
                let right = self.add(&sides[1], value);
                match (operator, value) {
                    (Binary::And, true) | (Binary::Or | Binary::Implies, false) => Term::And(left, right),
                    (Binary::And, false) | (Binary::Or | Binary::Implies, true) => Term::Or(left, right),
                    (Binary::Until, true) | (Binary::Release, false) => Term::Until(left, right),
                    (Binary::Until, false) | (Binary::Release, true) => Term::Release(left, right),
                    (Binary::Unless, true) => Term::Release(right, index_in(&mut self.terms, Term::Or(left, right))),
                    (Binary::Unless, false) => Term::Until(right, index_in(&mut self.terms, Term::And(left, right))),
                }
            }
            _ if value => Term::Condition(formula.clone()),
            _ => Term::Condition(formula.clone().under(Unary::Not)),
        };
        index_in(&mut self.terms, term)
    }

    fn add_constant(&mut self, value: bool) -> usize {
        index_in(&mut self.terms, Term::Condition(Formula::Constant(value)))
    }

    fn terms_where(&self, is_wanted: impl Fn(&Term) -> bool) -> Bits {
        bits_where(&self.terms, is_wanted)
    }

    pub fn untils(&self) -> Bits {
        self.terms_where(|term| matches!(term, Term::Until(..)))
    }

    /// Whether every violation shows in a finite run.
    pub fn is_safety(&self) -> bool {
        self.terms_where(|term| matches!(term, Term::Release(..))) == 0
    }

    /// Each condition that is not a constant, by the index of its term, over the indices of the atoms.
    pub fn conditions(&self) -> impl Iterator<Item = (usize, &Formula<usize>)> {
        self.terms.iter().enumerate().filter_map(|(index, term)| match term {
            Term::Condition(condition) if !matches!(condition, Formula::Constant(_)) => Some((index, condition)),
            _ => None,
        })
    }

    /// The conditions that hold where these atoms do.
    pub fn met_by(&self, atoms: Bits) -> Bits {
        self.terms_where(|term| match term {
            Term::Condition(condition) => condition.is_true(&|&atom| has_bit(atoms, atom)),
            _ => false,
        })
    }

    /// The ways on from a position at which the conditions `met` hold.
    pub fn continuations(&self, owed: Bits, met: Bits) -> Vec<Obligations> {
        // A term comes after those that it is made of.
        let term_count = (Bits::BITS - owed.leading_zeros()) as usize;
        let mut by_term = Vec::new();
        for term in 0..term_count {
            by_term.push(self.continuations_of(term, met, &by_term));
        }
        let mut continuations = vec![Obligations::default()];
        for term in members(owed) {
            continuations = both(&continuations, &by_term[term]);
        }
        continuations
    }

    /// `earlier` has those of each term before this one.
    fn continuations_of(&self, term: usize, met: Bits, earlier: &[Vec<Obligations>]) -> Vec<Obligations> {
        let bit = 1 << term;
        match self.terms[term] {
            Term::Condition(Formula::Constant(true)) => vec![Obligations::default()],
            Term::Condition(Formula::Constant(false)) => Vec::new(),
            Term::Condition(_) if has_bit(met, term) => vec![Obligations::default()],
            Term::Condition(_) => Vec::new(),
            Term::And(left, right) => both(&earlier[left], &earlier[right]),
            Term::Or(left, right) => least([&earlier[left][..], &earlier[right]].concat()),
            Term::Next(inner) => vec![Obligations { owed: 1 << inner, put_off: 0 }],
            Term::Until(left, right) => {
                let waiting = both(&earlier[left], &[Obligations { owed: bit, put_off: bit }]);
                least([&earlier[right][..], &waiting].concat())
            }
            Term::Release(left, right) => {
                let released_or_owed = [&earlier[left][..], &[Obligations { owed: bit, put_off: 0 }]].concat();
                both(&earlier[right], &released_or_owed)
            }
        }
    }
}

/// Adds the item if it is not there.
pub fn index_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    if let Some(index) = items.iter().position(|other| *other == item) {
        return index;
    }
    items.push(item);
    items.len() - 1
}

fn both(lefts: &[Obligations], rights: &[Obligations]) -> Vec<Obligations> {
    let mut joined = Vec::new();
    for left in lefts {
        for right in rights {
            joined.push(Obligations { owed: left.owed | right.owed, put_off: left.put_off | right.put_off });
        }
    }
    least(joined)
}

/// Leaves out each that asks for all that another does.
fn least(mut all: Vec<Obligations>) -> Vec<Obligations> {
    all.sort_unstable();
    let mut kept = Vec::new();
    for obligations in all {
        if !kept.iter().any(|&other| obligations.includes(other)) {
            kept.push(obligations);
        }
    }
    kept
}
