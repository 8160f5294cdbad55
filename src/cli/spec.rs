//! `spec`: a project's saved specs.

use clap::{ArgGroup, Args};

use super::apply::apply;
use super::args::name;
use super::output::{show_table, tell};
use crate::editor::{Command, Editor};
use crate::simulate::machine_of;
use crate::text::{Result, refuse};
use crate::verify::{Claim, Spec};
use crate::workspace::{DocumentKind, Workspace};

const CLAIM_FLAGS: [&str; 12] = [
    "never",
    "always",
    "whenever",
    "once",
    "condition",
    "holding",
    "reach",
    "longest",
    "most",
    "after",
    "formula",
    "delete",
];

#[derive(Args)]
#[command(group(ArgGroup::new("claim").requires("name").args(CLAIM_FLAGS)))]
#[command(group(ArgGroup::new("response").args(["then", "eventually"])))]
#[command(group(ArgGroup::new("cause").args(["whenever", "once"])))]
#[command(group(ArgGroup::new("pace").args(["at_most_once_in", "stays"])))]
#[command(group(ArgGroup::new("deadline").args(["then", "eventually", "comes"])))]
pub struct SpecCommand {
    #[arg(value_parser = name)]
    project: String,
    /// The spec to save or delete [default: list them]
    #[arg(value_parser = name, requires = "claim")]
    name: Option<String>,
    /// This is never true. A state alone is never entered, even in passing
    #[arg(long, value_name = "CONDITION")]
    never: Option<String>,
    /// This is true whenever the NPC is settled
    #[arg(long, value_name = "CONDITION")]
    always: Option<String>,
    /// --always is asked for only where this is true
    #[arg(long = "if", value_name = "CONDITION", requires = "always")]
    premise: Option<String>,
    /// Each time this is true, --then or --eventually follows
    #[arg(long, value_name = "CONDITION", requires = "response")]
    whenever: Option<String>,
    /// This follows before the NPC settles, or --within a time
    #[arg(long, value_name = "CONDITION", requires = "whenever")]
    then: Option<String>,
    /// The time that --then, --eventually or --comes may take, such as 5s
    #[arg(long, value_name = "TIME", requires = "deadline", conflicts_with = "once")]
    within: Option<String>,
    /// This follows at some time
    #[arg(long, value_name = "CONDITION", requires = "cause")]
    eventually: Option<String>,
    /// Once this has stopped happening for good, --eventually follows
    #[arg(long = "once-stopped", value_name = "CONDITION", requires = "eventually")]
    once: Option<String>,
    /// What --at-most-once-in or --stays is about
    #[arg(long = "that", value_name = "CONDITION", requires = "pace")]
    condition: Option<String>,
    /// So long passes before --that happens again
    #[arg(long, value_name = "TIME", requires = "condition")]
    at_most_once_in: Option<String>,
    /// Once true, --that stays true for so long at least
    #[arg(long, value_name = "TIME", requires = "condition")]
    stays: Option<String>,
    /// Ask for the longest time from this to --to
    #[arg(long = "longest-from", value_name = "CONDITION", requires = "to")]
    longest: Option<String>,
    /// What ends the time of --longest-from
    #[arg(long, value_name = "CONDITION", requires = "longest")]
    to: Option<String>,
    /// Ask for the most that this variable reaches
    #[arg(long, value_name = "INSTANCE.VARIABLE")]
    most: Option<String>,
    /// Assume that after this, the game's event --comes --within a time
    #[arg(long = "assume-after", value_name = "CONDITION", requires = "comes")]
    after: Option<String>,
    /// The game event that --assume-after is answered with
    #[arg(long, value_name = "EVENT", requires_all = ["after", "within"], value_parser = name)]
    comes: Option<String>,
    /// This is true from the start, up to --until
    #[arg(long, value_name = "CONDITION", requires = "until")]
    holding: Option<String>,
    /// This comes, and ends --holding
    #[arg(long, value_name = "CONDITION", requires = "holding")]
    until: Option<String>,
    /// Some run makes this true
    #[arg(long, value_name = "CONDITION")]
    reach: Option<String>,
    /// A formula of LTL
    #[arg(long)]
    formula: Option<String>,
    /// This game event comes if it stays possible. `*` means all
    #[arg(long, value_name = "EVENT", requires = "name", value_parser = name)]
    fair: Vec<String>,
    /// The spec is about the NPC under this behaviour mask
    #[arg(long, requires = "name", value_parser = name)]
    mask: Option<String>,
    #[arg(long, value_name = "TEXT", requires = "name")]
    description: Option<String>,
    /// Replace a spec of that name, which goes to the trash
    #[arg(long, requires = "name")]
    replace: bool,
    /// `restore` brings it back
    #[arg(long)]
    delete: bool,
}

impl SpecCommand {
    fn claim(&self) -> Result<Claim> {
        let mut claims = Vec::new();
        if let Some(condition) = &self.never {
            claims.push(Claim::Never(condition.clone()));
        }
        if let Some(condition) = &self.always {
            claims.push(match &self.premise {
                Some(premise) => Claim::IfSettled(premise.clone(), condition.clone()),
                None => Claim::AlwaysWhenSettled(condition.clone()),
            });
        }
        if let (Some(trigger), Some(response)) = (&self.whenever, self.then.as_ref().or(self.eventually.as_ref())) {
            claims.push(match &self.within {
                Some(time) => Claim::Within(trigger.clone(), response.clone(), time.clone()),
                None if self.then.is_some() => Claim::BeforeSettling(trigger.clone(), response.clone()),
                None => Claim::Eventually(trigger.clone(), response.clone()),
            });
        }
        let pairs: [(_, _, fn(_, _) -> _); 5] = [
            (&self.once, &self.eventually, Claim::OnceStopped),
            (&self.holding, &self.until, Claim::Until),
            (&self.condition, &self.at_most_once_in, Claim::AtMostOnce),
            (&self.condition, &self.stays, Claim::Stays),
            (&self.longest, &self.to, Claim::LongestTime),
        ];
        for (first, second, make) in pairs {
            claims.extend(first.clone().zip(second.clone()).map(|(first, second)| make(first, second)));
        }
        if let (Some(trigger), Some(event), Some(time)) = (&self.after, &self.comes, &self.within) {
            claims.push(Claim::Assume(trigger.clone(), event.clone(), time.clone()));
        }
        claims.extend(self.most.clone().map(Claim::Most));
        if let Some(condition) = &self.reach {
            claims.push(Claim::CanReach(condition.clone()));
        }
        if let Some(formula) = &self.formula {
            claims.push(Claim::Formula(formula.clone()));
        }
        if claims.len() != 1 {
            refuse!("A spec makes one claim.");
        }
        Ok(claims.remove(0))
    }
}

pub fn run(editor: &mut Editor, command: SpecCommand) -> Result<()> {
    let workspace = editor.workspace();
    let stored = workspace.project(&command.project)?;
    let Some(name) = command.name.clone() else {
        list(workspace, &command.project);
        return Ok(());
    };
    if command.delete {
        return apply(editor, &Command::DeleteDocument { kind: DocumentKind::Spec, project: command.project, name });
    }
    let claim = command.claim()?;
    let SpecCommand { project, fair, mask, description, replace, .. } = command;
    let spec = Spec { claim, fair, mask, description: description.unwrap_or_default(), ..Spec::default() };
    let program = workspace.link_masked(&stored, spec.mask.as_deref())?;
    let machine = machine_of(&program, &[]).map_err(|(_, error)| error)?;
    spec.check(&machine)?;
    let replaced = if replace { Some(name.clone()) } else { None };
    apply(editor, &Command::SaveSpec { project, name, spec, replaced })
}

fn list(workspace: &Workspace, project: &str) {
    let mut rows = Vec::new();
    for (name, spec) in DocumentKind::Spec.read_all::<Spec>(workspace, project) {
        match spec {
            Ok(spec) => rows.push(vec![name, spec.words()]),
            Err(error) => rows.push(vec![name, error.message]),
        }
    }
    if rows.is_empty() {
        tell("The project has no specs.");
    }
    show_table(&rows);
}
