//! Which states and variables of a chart have been renamed. Nothing records that, so states are known by their
//! transitions, and variables by their places.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::chart::events::state_in;
use crate::chart::{ACTIVITY_STATE, Chart, Invocation, Outline, Service, Variable};
use crate::module::Module;

/// With more pairs of a lost and a new state than this, it is another chart.
const MAX_PAIRS: usize = 250_000;

#[derive(Default)]
pub struct StateChanges {
    /// Each new id, by the old one.
    pub renamed: BTreeMap<String, String>,
    /// The ids that are gone, and have no successor.
    pub lost: Vec<String>,
    /// The new names of the sub-charts and activities that are named after a renamed state.
    pub sub_charts: BTreeMap<String, String>,
    /// The new ids of the states in those, which have changed only in what stands before them.
    pub carried: BTreeMap<String, String>,
    /// Each old name with the new.
    pub variables: Vec<(String, String)>,
}

/// Two versions of one chart, each with what stands before the names of its states and variables.
struct Versions<'a> {
    before: &'a Chart,
    after: &'a Chart,
    old_prefix: String,
    new_prefix: String,
}

impl Versions<'_> {
    fn in_full(&self, old: &str, new: &str) -> (String, String) {
        (format!("{}{old}", self.old_prefix), format!("{}{new}", self.new_prefix))
    }
}

/// A transition as one of its ends sees it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Tie<'a> {
    is_outgoing: bool,
    events: Vec<&'a str>,
    /// `None` for a state that only one version of the chart has.
    other_end: Option<&'a str>,
}

fn state_ids(chart: &Chart) -> BTreeSet<&str> {
    chart.model.states.iter().filter_map(|state| state.id.as_deref()).collect()
}

fn has_same_shape(before: &Chart, after: &Chart) -> bool {
    let old_parents = before.model.states.iter().map(|state| state.parent);
    let new_parents = after.model.states.iter().map(|state| state.parent);
    old_parents.eq(new_parents)
}

/// The one of the same name, or else the one in its place in the same state, if that state has been renamed.
fn successor<'a>(
    old: &Invocation,
    versions: &Versions<'a>,
    renamed: &BTreeMap<String, String>,
) -> Option<&'a Invocation> {
    let candidates = &versions.after.invocations;
    let namesake = candidates.iter().find(|new| new.name == old.name);
    let Some(holder) = renamed.get(&old.holder) else { return namesake };
    let siblings = versions.before.invocations.iter().filter(|sibling| sibling.holder == old.holder);
    let place = siblings.take_while(|sibling| sibling.name != old.name).count();
    namesake.or(candidates.iter().filter(|new| new.holder == *holder).nth(place))
}

/// Each old name with the new, also where it has stayed. A variable is renamed if a new one alone has its place and its
/// first value.
fn lasting_variables(before: &Chart, after: &Chart) -> Vec<(String, String)> {
    let old = Variable::all_of(before);
    let new = Variable::all_of(after);
    let new_names = BTreeSet::from_iter(new.iter().map(|variable| &variable.name));
    let kept = old.iter().filter(|variable| new_names.contains(&variable.name));
    let mut lasting = Vec::from_iter(kept.map(|variable| (variable.name.clone(), variable.name.clone())));
    let arrived = unmatched_by_place(&new, &old);
    for (place, gone) in unmatched_by_place(&old, &new) {
        if let ([was], Some([is])) = (&gone[..], arrived.get(&place).map(Vec::as_slice)) {
            lasting.push((was.to_string(), is.to_string()));
        }
    }
    lasting
}

/// The names that the others lack, by how many lasting variables stand before each, and by its first value.
fn unmatched_by_place<'a>(own: &'a [Variable], others: &[Variable]) -> BTreeMap<(usize, &'a str), Vec<&'a str>> {
    let other_names = BTreeSet::from_iter(others.iter().map(|variable| &variable.name));
    let mut unmatched: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut lasting = 0;
    for variable in own {
        if other_names.contains(&variable.name) {
            lasting += 1;
        } else {
            unmatched.entry((lasting, variable.first_value.as_str())).or_default().push(variable.name.as_str());
        }
    }
    unmatched
}

impl StateChanges {
    pub fn between(before: &Module, after: &Module) -> Self {
        let mut all = Self::default();
        let mut pending = Vec::new();
        if let (Some(before), Some(after)) = (&before.chart, &after.chart)
            && !Arc::ptr_eq(before, after)
        {
            pending.push(Versions { before, after, old_prefix: String::new(), new_prefix: String::new() });
        }
        while let Some(versions) = pending.pop() {
            let own = Self::in_one_chart(versions.before, versions.after);
            all.take_in(&own, &versions);
            for old in &versions.before.invocations {
                let Some(new) = successor(old, &versions, &own.renamed) else { continue };
                let (old_name, new_name) = versions.in_full(&old.name, &new.name);
                let old_prefix = format!("{old_name}.");
                let new_prefix = format!("{new_name}.");
                if let (Service::Chart(before), Service::Chart(after)) = (&old.service, &new.service) {
                    pending.push(Versions { before, after, old_prefix, new_prefix });
                } else if old_name != new_name {
                    all.carried.insert(old_prefix + ACTIVITY_STATE, new_prefix + ACTIVITY_STATE);
                }
                if old_name != new_name {
                    all.sub_charts.insert(old_name, new_name);
                }
            }
        }
        all
    }

    fn take_in(&mut self, own: &Self, versions: &Versions) {
        self.renamed.extend(own.renamed.iter().map(|(old, new)| versions.in_full(old, new)));
        self.lost.extend(own.lost.iter().map(|id| format!("{}{id}", versions.old_prefix)));
        if versions.old_prefix != versions.new_prefix {
            let kept = &state_ids(versions.before) & &state_ids(versions.after);
            self.carried.extend(kept.into_iter().map(|id| versions.in_full(id, id)));
        }
        for (old, new) in lasting_variables(versions.before, versions.after) {
            let (old, new) = versions.in_full(&old, &new);
            if old != new {
                self.variables.push((old, new));
            }
        }
    }

    fn in_one_chart(before: &Chart, after: &Chart) -> Self {
        let mut changes = Self::default();
        let old_ids = state_ids(before);
        let new_ids = state_ids(after);
        let gone = &old_ids - &new_ids;
        let arrived = &new_ids - &old_ids;
        if !gone.is_empty() && !arrived.is_empty() && gone.len() * arrived.len() <= MAX_PAIRS {
            let old = Outline::new(before);
            let new = Outline::new(after);
            if has_same_shape(before, after) {
                changes.pair_by_place(&old, &new, &gone, &arrived);
            }
            changes.pair_by_ties(&ties_of(&old, &gone), &ties_of(&new, &arrived));
        }
        changes.lost = gone.into_iter().filter(|id| !changes.renamed.contains_key(*id)).map(str::to_owned).collect();
        changes
    }

    /// In a tree of the same shape, a state is renamed if it stands where it stood, and its transitions stay.
    fn pair_by_place(&mut self, before: &Outline, after: &Outline, gone: &BTreeSet<&str>, arrived: &BTreeSet<&str>) {
        for (index, (old, new)) in before.states.iter().zip(&after.states).enumerate() {
            let has_new_id = gone.contains(old.id.as_str()) && arrived.contains(new.id.as_str());
            if has_new_id && before.ties_of(index) == after.ties_of(index) {
                self.renamed.insert(old.id.clone(), new.id.clone());
            }
        }
    }

    /// Elsewhere, if just one new state has all its transitions, and has no other lost state's.
    fn pair_by_ties(&mut self, gone: &BTreeMap<&str, BTreeSet<Tie>>, arrived: &BTreeMap<&str, BTreeSet<Tie>>) {
        let taken: BTreeSet<_> = self.renamed.values().cloned().collect();
        let mut claims: BTreeMap<&str, Vec<(&str, usize)>> = BTreeMap::new();
        for (&old_id, old_ties) in gone.iter().filter(|(id, _)| !self.renamed.contains_key(**id)) {
            let heirs = arrived.iter().filter(|(id, ties)| !taken.contains(**id) && old_ties.is_subset(ties));
            let heirs: Vec<_> = heirs.map(|(id, _)| *id).collect();
            for heir in &heirs {
                claims.entry(heir).or_default().push((old_id, heirs.len()));
            }
        }
        for (new_id, claimants) in claims {
            if let [(old_id, 1)] = claimants[..] {
                self.renamed.insert(old_id.to_owned(), new_id.to_owned());
            }
        }
    }
}

/// Of those among these states that have any.
fn ties_of<'a>(outline: &'a Outline, ids: &BTreeSet<&str>) -> BTreeMap<&'a str, BTreeSet<Tie<'a>>> {
    let mut ties: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let if_lasting = |id: &'a str| if ids.contains(id) { None } else { Some(id) };
    for transition in &outline.transitions {
        let source = outline.states[transition.source].id.as_str();
        let events = transition.tag.attribute("event").split_whitespace();
        let events: Vec<_> = events.filter(|event| state_in(event).is_none()).collect();
        for target in &transition.targets {
            for (id, other, is_outgoing) in [(source, target.as_str(), true), (target.as_str(), source, false)] {
                if ids.contains(id) {
                    let tie = Tie { is_outgoing, events: events.clone(), other_end: if_lasting(other) };
                    ties.entry(id).or_default().insert(tie);
                }
            }
        }
    }
    ties
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::tests::Parts;

    fn changes(after: &str) -> (Vec<(String, String)>, Vec<String>) {
        let before = "<state id='a'><transition event='go' target='b'/></state>
            <state id='b'><transition event='stop' target='a'/></state>";
        let changes = StateChanges::between(&Parts::states(before).module(), &Parts::states(after).module());
        (changes.renamed.into_iter().collect(), changes.lost)
    }

    #[test]
    fn a_rename_is_found_beside_other_changes_unless_it_is_in_doubt() {
        let start = "<state id='a'><transition event='go' target='c'/></state>";
        let renamed = "<state id='c'><transition event='stop' target='a'/><transition event='on' target='d'/></state>";
        assert_eq!(changes(&format!("<state id='d'/>{start}{renamed}")), (vec![("b".into(), "c".into())], vec![]));
        assert_eq!(changes(&format!("{start}<state id='c'/><state id='d'/>")), (vec![], vec!["b".into()]));
        let twins = "<state id='a'><transition event='go' target='c'/><transition event='go' target='d'/></state>
            <state id='c'><transition event='stop' target='a'/></state>
            <state id='d'><transition event='stop' target='a'/></state>";
        assert_eq!(changes(twins), (vec![], vec!["b".into()]));
    }
}
