//! `suggest` and `cover`: what the verifier offers with no spec written.

use clap::Args;
use serde_json::{Value as Json, json};

use super::apply::apply;
use super::args;
use super::output::{Status, show, show_json};
use super::problems::checked;
use super::verify::Limits;
use super::verify_report::{Outcome, add_trace_json, trace_text};
use crate::analysis::{Saved, Scope};
use crate::editor::{Command, Editor};
use crate::text::{Result, count, names};
use crate::verify::{Suggestion, Verdict};

#[derive(Args)]
pub struct Suggest {
    #[command(flatten)]
    pub npc: args::Masked,
    /// Save the suggestion of this name as a spec
    #[arg(long, value_name = "NAME")]
    keep: Vec<String>,
    #[command(flatten)]
    limits: Limits,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Cover {
    #[command(flatten)]
    pub npc: args::Masked,
    /// Save scenarios that take the rest, and expect what the NPC does now
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    limits: Limits,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn outcome_of(Suggestion { name, spec, judgement }: &Suggestion) -> Outcome {
    Outcome { name: Some(name.clone()), spec: Some(spec.clone()), judgement: Ok(judgement.clone()) }
}

pub fn suggest(editor: &mut Editor, suggest: &Suggest) -> Result<Status> {
    let args::Masked { project, mask } = &suggest.npc;
    let checked = checked(editor.workspace(), project, mask.as_deref(), Scope::Wiring)?;
    if checked.machine_to_run().is_none() {
        return Ok(Status::ProjectErrors);
    }
    let saved = Saved::of(editor.workspace(), project);
    let mut verifiers = checked.verifiers();
    let verifier = suggest.limits.spend(project, |budget| verifiers.under(mask, budget))?;
    let suggestions = suggest.limits.spend("suggestions", |budget| verifier.suggestions(&saved.specs, budget));
    if !suggest.keep.is_empty() {
        return keep(editor, project, &suggestions, &suggest.keep).map(|()| Status::Fine);
    }
    let races = suggest.limits.spend("races", |budget| verifiers.races(mask, budget))?;
    if suggest.json {
        let mut findings = Vec::new();
        for race in &races {
            add_trace_json(findings.push_mut(checked.json(&race.problem)), race.trace.as_ref());
        }
        let specs = Json::from_iter(suggestions.iter().map(|suggestion| outcome_of(suggestion).json()));
        show_json(&json!({"suggestions": specs, "races": findings}));
        return Ok(Status::Fine);
    }
    for suggestion in &suggestions {
        show(&(outcome_of(suggestion).text("", true).replacen("VIOLATED", "NEARLY ", 1) + "\n"));
    }
    for race in &races {
        show(&(checked.text(&race.problem) + &race.trace.as_ref().map(trace_text).unwrap_or_default()));
    }
    if suggestions.is_empty() {
        show("Suggestions are about how modules work together: states that exclude each other, and paired events.");
    }
    let facts = suggestions.iter().filter(|suggestion| suggestion.judgement.verdict == Verdict::Holds).count();
    let races = count(races.iter().filter(|race| race.trace.is_some()).count(), "race");
    show(&format!(
        "{facts} true, {} nearly true, {races}. `--keep NAME` saves one as a spec.",
        suggestions.len() - facts
    ));
    Ok(Status::Fine)
}

fn keep(editor: &mut Editor, project: &str, suggestions: &[Suggestion], wanted: &[String]) -> Result<()> {
    let mut commands = Vec::new();
    for name in wanted {
        let Some(Suggestion { name, spec, .. }) = suggestions.iter().find(|it| it.name == names::tidy(name)) else {
            return Err(names::unknown(
                "The project",
                "suggestion",
                name,
                suggestions.iter().map(|it| it.name.as_str()),
            ));
        };
        commands.push(Command::SaveSpec {
            project: project.to_owned(),
            name: name.clone(),
            spec: spec.clone(),
            replaced: None,
        });
    }
    for command in &commands {
        apply(editor, command)?;
    }
    Ok(())
}

pub fn cover(editor: &mut Editor, cover: &Cover) -> Result<Status> {
    let args::Masked { project, mask } = &cover.npc;
    let checked = checked(editor.workspace(), project, mask.as_deref(), Scope::Wiring)?;
    if checked.machine_to_run().is_none() {
        return Ok(Status::ProjectErrors);
    }
    let saved = Saved::of(editor.workspace(), project);
    let verifier = cover.limits.spend(project, |budget| checked.verifiers().under(mask, budget))?;
    let coverage = cover.limits.spend(project, |budget| verifier.coverage(&saved.scenarios, budget));
    let written = if cover.write { coverage.scenarios.len() } else { 0 };
    if written > 0 {
        let scenarios = coverage.scenarios.clone();
        apply(editor, &Command::AddScenarios { project: project.clone(), name: "coverage".to_owned(), scenarios })?;
    }
    if cover.json {
        let uncovered = coverage.uncovered.iter().map(|it| json!({"instance": it.instance, "transition": it.words}));
        show_json(&json!({
            "covered": coverage.covered,
            "uncovered": Json::from_iter(uncovered),
            "dead": coverage.dead,
            "unknown": coverage.unknown,
            "written": written,
        }));
    } else {
        for uncovered in &coverage.uncovered {
            show(&format!("{}: the transition {}", uncovered.instance, uncovered.words));
        }
        show(&coverage.summary());
        let more = count(coverage.scenarios.len(), "scenario");
        match (coverage.scenarios.len(), written) {
            (0, _) => {}
            (_, 0) => show(&format!("`--write` adds {more} for the rest.")),
            _ => show(&format!("Added {more} for the rest.")),
        }
    }
    Ok(if coverage.unknown > 0 { Status::Unknown } else { Status::Fine })
}
