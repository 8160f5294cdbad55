//! `level` and `play`: a project's levels, and a run in one with no window.

use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::apply::apply;
use super::args::{self, Masked};
use super::output::{Status, show_json, show_table, tell, tell_error};
use super::progress::progress;
use crate::editor::{Command, Editor, Revision};
use crate::playground::level::{Item, Spawn};
use crate::playground::{Entrant, Level, Playground, Point, Wall};
use crate::text::{Result, names, refuse};
use crate::workspace::{DocumentKind, Workspace, levels};

#[derive(Args, Clone)]
pub struct LevelCommand {
    #[arg(value_parser = args::name)]
    project: String,
    /// Without it, the project's levels are listed. One that is not there is made, with one spawn point
    #[arg(value_parser = args::name)]
    name: Option<String>,
    /// In metres
    #[arg(long, value_name = "WIDTH,HEIGHT", value_parser = point, requires = "name")]
    size: Option<Point>,
    /// Add a wall between two corners
    #[arg(long, num_args = 2, value_names = ["X,Y", "X,Y"], value_parser = point, requires = "name")]
    wall: Vec<Point>,
    /// Add an item or a named place
    #[arg(long, value_name = "KIND=X,Y", value_parser = named_point, requires = "name")]
    item: Vec<(String, Point)>,
    /// Add a spawn point for one NPC
    #[arg(long, value_name = "PROJECT=X,Y", value_parser = named_point, requires = "name")]
    spawn: Vec<(String, Point)>,
    /// Add a waypoint to the route of the last spawn point
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "name")]
    waypoint: Vec<Point>,
    /// Where the player starts
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "name")]
    player: Option<Point>,
    #[arg(long, value_name = "NAME", value_parser = args::name, requires = "name", conflicts_with_all = EDITS)]
    rename: Option<String>,
    #[arg(long, requires = "name", conflicts_with_all = EDITS, conflicts_with = "rename")]
    delete: bool,
}

const EDITS: [&str; 6] = ["size", "wall", "item", "spawn", "waypoint", "player"];

#[derive(Args)]
pub struct PlayCommand {
    #[command(flatten)]
    npc: Masked,
    /// [default: the project's first, or else one NPC in the park]
    #[arg(long, value_name = "NAME", value_parser = args::name)]
    level: Option<String>,
    /// With 0, it only says what is lacking
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u64).range(0..=86_400))]
    seconds: u64,
    #[arg(long)]
    json: bool,
}

fn point(text: &str) -> Result<Point, String> {
    match Vec::from_iter(text.split(','))[..] {
        [x, y] => Ok(Point { x: args::number(x)?, y: args::number(y)? }),
        _ => Err("Write two numbers with a comma between them, as in 4,2.5.".to_owned()),
    }
}

fn named_point(text: &str) -> Result<(String, Point), String> {
    let (name, place) = text.rsplit_once('=').ok_or("Write a name and a place, as in home=4,2.5.")?;
    Ok((names::tidy(name), point(place)?))
}

impl LevelCommand {
    fn edit(&self, level: &mut Level) -> Result<()> {
        let size = self.size.unwrap_or(level.far_corner());
        if *level == Level::default() {
            level.player.at.y = size.y / 2.0;
            level.spawns[0].at = Point { x: (0.7 * size.x).round(), y: size.y / 2.0 };
        }
        level.width = size.x;
        level.height = size.y;
        level.player.at = self.player.unwrap_or(level.player.at);
        level.walls.extend(self.wall.chunks(2).map(|corners| Wall::between(corners[0], corners[1], size)));
        level.items.extend(self.item.iter().map(|(kind, at)| Item { kind: kind.clone(), at: *at }));
        for (project, at) in &self.spawn {
            let project = if *project == self.project { String::new() } else { project.clone() };
            level.spawns.push(Spawn { project, at: *at, faction: level.usual_faction(), ..Spawn::default() });
        }
        match level.spawns.last_mut() {
            Some(spawn) => spawn.waypoints.extend(&self.waypoint),
            None if self.waypoint.is_empty() => {}
            None => refuse!("A waypoint belongs to a spawn point. Add one with `--spawn`."),
        }
        Ok(())
    }
}

pub fn change(editor: &mut Editor, command: &LevelCommand) -> Result<()> {
    let project = command.project.clone();
    let workspace = editor.workspace();
    workspace.project(&project)?;
    let known = DocumentKind::Level.names(workspace, &project);
    let Some(name) = command.name.clone() else {
        let about =
            |name: &str| levels::read(workspace, &project, name).map_or_else(|it| it.message, |it| it.description);
        show_table(&Vec::from_iter(known.iter().map(|name| vec![name.clone(), about(name)])));
        return Ok(());
    };
    if command.delete {
        return apply(editor, &Command::DeleteDocument { kind: DocumentKind::Level, project, name });
    }
    if let Some(new) = command.rename.clone() {
        return apply(editor, &Command::AddLevel { project, name: new, old: Some(name), keeps_old: false });
    }
    for (other, _) in &command.spawn {
        workspace.project(other)?;
    }
    if !known.contains(&name) {
        // A refused edit is to leave no level behind.
        let mut tried = Level::default();
        command.edit(&mut tried)?;
        tried.validate()?;
        apply(editor, &Command::AddLevel { project: project.clone(), name: name.clone(), old: None, keeps_old: true })?;
    }
    let edits = command.clone();
    apply(editor, &Command::ReviseLevel { project, name, revision: Revision(Arc::new(move |level| edits.edit(level))) })
}

impl PlayCommand {
    fn playground(&self, workspace: &Workspace) -> Result<Playground> {
        let Masked { project, mask } = &self.npc;
        let first = DocumentKind::Level.names(workspace, project).into_iter().next();
        let Some(name) = self.level.clone().or(first) else {
            let design = Arc::new(levels::design(workspace, project, mask.as_deref())?);
            return Ok(Playground::new(vec![Entrant::plain(project, 1, &design)], 1, true));
        };
        let level = levels::read(workspace, project, &name)?;
        let entrants =
            progress("Breeding", |report| levels::entrants(workspace, project, &level, mask.as_deref(), report))?;
        Ok(Playground::in_level(Arc::new(level), entrants))
    }
}

pub fn play(workspace: &Workspace, command: &PlayCommand) -> Result<Status> {
    let mut playground = command.playground(workspace)?;
    playground.admit_all();
    progress("Playing", |report| playground.run(command.seconds, report));
    let lacks = playground.lacks();
    for lack in &lacks {
        tell(&format!("warning: {lack}"));
    }
    let mut status = Status::Fine;
    let mut rows = vec![["NPC", "state", "health", "metres walked"].map(str::to_owned).to_vec()];
    let mut npcs = Vec::new();
    for (actor, thing) in playground.actors.iter().zip(&playground.world().things) {
        let name = &actor.entrant.name;
        let health = thing.body.health;
        let distance = thing.metrics.distance;
        rows.push(vec![
            name.clone(),
            actor.leading_state().to_owned(),
            format!("{health:.0}"),
            format!("{distance:.1}"),
        ]);
        npcs.push(json!({"name": name, "state": actor.leading_state(), "health": health, "distance": distance}));
        if let (Some(fault), Status::Fine) = (&actor.record.fault, status) {
            tell(&format!("{name} has stopped."));
            tell_error(fault);
            status = Status::ProjectErrors;
        }
    }
    if command.json {
        show_json(&json!({"lacks": lacks, "npcs": npcs}));
    } else {
        show_table(&rows);
    }
    Ok(status)
}
