//! A project's scenarios, with the place of each cue.

use std::path::Path;
use std::sync::Arc;

use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::Deserialize;

use super::{Changes, DocumentKind, Workspace, disk, format, recordings};
use crate::engine::Machine;
use crate::module::Game;
use crate::project::{Program, Project, link_masked};
use crate::record::{Cast, NpcRecord};
use crate::simulate::{Cue, GameTrace, Renaming, Scenario, is_game_trace};
use crate::text::{Blob, Diagnostic, Place, Result, Source, Splice, apply_splices, list, refuse, span_of};
use crate::verify::renamed_cue;

#[derive(Default)]
pub struct ScenarioFile {
    pub scenario: Scenario,
    /// One for each cue.
    pub places: Vec<Place>,
    written_by: Option<Writer>,
    is_cut_short: bool,
    /// A trace that has more cues than the scenario holds.
    pub long_trace: Option<LongTrace>,
}

/// The game that wrote a trace.
enum Writer {
    /// With its project, and the fingerprint of its charts.
    Tracer(String, u32),
    /// With each set of charts that the NPC has had.
    BlackBox(Vec<Cast>),
}

pub enum LongTrace {
    Lines(Arc<Source>),
    /// A recording has no lines, so every cue has the one place.
    Record(NpcRecord, Place),
}

impl LongTrace {
    /// Shows `take` a call at a time, with the place of each cue.
    pub fn replay(&self, mut take: impl FnMut(Vec<Cue>, Vec<Place>)) -> Result<()> {
        match self {
            Self::Lines(source) => {
                GameTrace::read(source, |trace| {
                    take(std::mem::take(&mut trace.scenario.steps), std::mem::take(&mut trace.places));
                })?;
                Ok(())
            }
            Self::Record(record, place) => {
                let outcome = record.replay(|cues| {
                    let places = vec![place.clone(); cues.len()];
                    take(cues, places);
                });
                outcome.map_err(|error| recordings::damaged(Path::new(&place.source.path), &error))
            }
        }
    }
}

fn path(project: &str, name: &str) -> String {
    DocumentKind::Scenario.path(project, name)
}

/// A scenario's bytes, which a job may parse.
pub struct Unparsed {
    pub name: String,
    path: String,
    blob: Blob,
}

impl Unparsed {
    pub fn parse(&self) -> Result<ScenarioFile> {
        ScenarioFile::parse(&self.path, &self.blob)
    }
}

/// Sorted by name.
pub fn unparsed(workspace: &Workspace, project: &str) -> Vec<Unparsed> {
    let stored = DocumentKind::Scenario.stored(workspace, project);
    stored.map(|(name, blob)| Unparsed { path: path(project, &name), name, blob }).collect()
}

/// Sorted by name.
pub fn of_project(workspace: &Workspace, project: &str) -> Vec<(String, Result<ScenarioFile>)> {
    unparsed(workspace, project).iter().map(|file| (file.name.clone(), file.parse())).collect()
}

/// One cue to a line.
fn style() -> PrettyConfig {
    PrettyConfig::new().depth_limit(2)
}

pub fn put(changes: &mut Changes, project: &str, name: &str, scenario: &Scenario) {
    let path = path(project, name);
    let blob = format::write_in(&style().into(), scenario, changes.stored(&path).as_ref());
    changes.put(path, Some(blob));
}

/// Rewrites the cues that hold a changed name, and no other byte. A file that cannot be read stays as it is.
pub fn rename_in(changes: &mut Changes, project: &str, renaming: &Renaming) -> Result<()> {
    for (name, file) in of_project(changes.workspace, project) {
        let Ok(file) = file else { continue };
        let path = path(project, &name);
        if changes.touches(&path) {
            continue;
        }
        let splices = file.splices_for(renaming);
        if splices.is_empty() {
            continue;
        }
        let source = &file.places[0].source;
        let text = apply_splices(&source.text, &splices).expect("cues do not overlap");
        changes.put(path, Some(source.encode(&text)?));
    }
    Ok(())
}

fn difference_from(casts: &[Cast], program: &Program) -> Option<String> {
    let differences = |cast: &Cast| cast.legend.differences(cast.mask(), program);
    let cast = casts.iter().find(|cast| !differences(cast).is_empty())?;
    let which = if casts.len() > 1 { "A part of the trace" } else { "The trace" };
    let name = &cast.legend.project;
    Some(format!("{which} is from an export of {name} whose charts differ from these, in {}.", list(differences(cast))))
}

impl ScenarioFile {
    /// A scenario, or the trace of a compiled NPC.
    #[cfg(any(test, feature = "gui"))]
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_up_to(path, usize::MAX)
    }

    /// Keeps only about so many of a trace's cues.
    pub fn read_up_to(path: &Path, most_cues: usize) -> Result<Self> {
        let name = path.display().to_string();
        let blob = disk::read(path)?;
        let source = Source::new(&name, &blob);
        if !is_game_trace(&source) {
            return Self::parse(&name, &blob);
        }
        let mut kept = None;
        let mut is_long = false;
        let trace = GameTrace::read(&source, |trace| {
            if let Some(kept) = kept {
                is_long |= trace.places.len() > kept;
                trace.scenario.steps.truncate(kept);
                trace.places.truncate(kept);
            } else if trace.places.len() >= most_cues {
                kept = Some(trace.places.len());
            }
        })?;
        let GameTrace { scenario, places, project, fingerprint, is_cut_short } = trace;
        let long_trace = if is_long { Some(LongTrace::Lines(source)) } else { None };
        Ok(Self { scenario, places, written_by: Some(Writer::Tracer(project, fingerprint)), is_cut_short, long_trace })
    }

    /// Keeps only about so many of its cues.
    pub fn of_record(path: &Path, record: NpcRecord, most_cues: usize) -> Result<Self> {
        let mut casts = Vec::from_iter(record.pages.iter().map(|page| page.cast.clone()));
        casts.dedup();
        let mask = record.cast.mask().name().map(str::to_owned);
        let name = record.name.clone();
        let source = Source::new(&path.display().to_string(), &Blob::new(format!("the record of {name}")));
        let trace = LongTrace::Record(record, source.place(0..source.text.len()));
        let mut file = Self { written_by: Some(Writer::BlackBox(casts)), ..Self::default() };
        let mut is_long = false;
        trace.replay(|cues, places| {
            is_long |= file.places.len() >= most_cues;
            if !is_long {
                file.scenario.steps.extend(cues);
                file.places.extend(places);
            }
        })?;
        if file.places.is_empty() {
            refuse!("{name} had not started by the end of `{}`.", path.display());
        }
        file.scenario.mask = mask;
        file.long_trace = if is_long { Some(trace) } else { None };
        Ok(file)
    }

    pub fn is_from_a_game(&self) -> bool {
        self.written_by.is_some()
    }

    /// For a trace that the project cannot have written, whole or under the mask, or that is not replayed to its end.
    pub fn warning(&self, project: &Project, game: &Game, mask: Option<&str>) -> Option<String> {
        let (name, fingerprint) = match self.written_by.as_ref()? {
            Writer::Tracer(name, fingerprint) => (name, fingerprint),
            Writer::BlackBox(casts) => return difference_from(casts, &link_masked(project, game, mask)),
        };
        let fits = |mask: Option<&str>| {
            let program = link_masked(project, game, mask);
            Machine::new(&program).is_ok_and(|machine| machine.fingerprint() == *fingerprint)
        };
        if !fits(None) && !fits(mask) {
            return Some(format!("The trace is from an export of {name} whose charts differ from these."));
        }
        if self.is_cut_short {
            return Some("The replay ends where the game stopped the NPC, or restored it with no snapshot.".to_owned());
        }
        None
    }

    fn splices_for(&self, renaming: &Renaming) -> Vec<Splice> {
        let mut splices = Vec::new();
        for (cue, place) in self.scenario.steps.iter().zip(&self.places) {
            let renamed = renamed_cue(cue, renaming);
            if renamed != *cue {
                let text = format::canonical(&style().depth_limit(0).into(), &renamed);
                splices.push(Splice { span: place.span.clone(), text: text.trim_end().to_owned() });
            }
        }
        splices
    }

    fn parse(path: &str, blob: &Blob) -> Result<Self> {
        #[derive(Deserialize)]
        struct Spelling<'a> {
            #[serde(borrow)]
            steps: Vec<&'a RawValue>,
        }
        let scenario = format::read(path, blob)?;
        let source = Source::new(path, blob);
        let Spelling { steps } = ron::from_str(&source.text)
            .map_err(|error| Diagnostic::new(format!("`{path}` cannot be read. {}.", error.code)))?;
        let places = steps.iter().map(|cue| source.place(span_of(&source.text, cue.trim().get_ron()))).collect();
        Ok(Self { scenario, places, ..Self::default() })
    }
}
