//! Turns the chart in a scene of godot-statecharts into SCXML.

mod expression;
mod scene;
mod tree;
mod write;

use crate::text::{Blob, Result, Source, paths};

pub fn is_scene(path: &str) -> bool {
    paths::extension(path) == "tscn"
}

pub fn chart_of(path: &str, blob: &Blob) -> Result<String> {
    let source = Source::new(path, blob);
    source.require_intact()?;
    source.require_merged()?;
    let sections = scene::sections(&source)?;
    write::chart(&tree::Tree::new(&sections)?)
}
