//! What can be typed in answer to a request.

use protocol::{Decision, Effect, OpenRequest};

use crate::Result;
use crate::output::{Line, STRONG, say};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Decide(Decision),
    Edit,
    Skip,
    StartOver,
    Later,
}

impl Choice {
    /// The first is the one that the menu shows.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Decide(Decision::Once) => &["y", "yes", "o", "once"],
            Self::Decide(Decision::Run) => &["r", "run"],
            Self::Decide(Decision::Session) => &["s", "session"],
            Self::Decide(Decision::Here) => &["h", "here"],
            Self::Decide(Decision::Folder) => &["f", "folder"],
            Self::Decide(Decision::Always) => &["a", "always"],
            Self::Decide(Decision::Deny) => &["n", "no", "d", "deny"],
            Self::Edit => &["e", "edit"],
            Self::Skip => &["k", "skip"],
            Self::StartOver => &["u", "undo"],
            Self::Later => &["l", "later"],
        }
    }

    fn label(self, request: &OpenRequest, amended: bool) -> (&'static str, String) {
        let covered = covered(&request.effects);
        let several = request.paths.len() > 1;
        match self {
            Self::Decide(Decision::Once) if amended => {
                ("once", "allow it with your changes".into())
            }
            Self::Decide(Decision::Once) => ("once", "allow this request".into()),
            Self::Decide(Decision::Run) => ("run", format!("allow {covered} until this task ends")),
            Self::Decide(Decision::Session) => (
                "session",
                format!("allow {covered} until the assistant disconnects"),
            ),
            Self::Decide(Decision::Folder) => {
                let grant = request
                    .folder
                    .as_ref()
                    .map(client::words::folder_grant)
                    .unwrap_or_default();
                ("folder", format!("allow {grant} from now on"))
            }
            Self::Decide(Decision::Here) if several => {
                ("here", "allow edits to these notes from now on".into())
            }
            Self::Decide(Decision::Here) => ("here", "allow edits to this note from now on".into()),
            Self::Decide(Decision::Always) => ("always", format!("allow {covered} from now on")),
            Self::Decide(Decision::Deny) => ("deny", "refuse it".into()),
            Self::Edit => ("edit", "change the text in your editor first".into()),
            Self::Skip => ("skip", "leave a file out".into()),
            Self::StartOver => ("undo", "drop your changes".into()),
            Self::Later => ("later", "leave it open".into()),
        }
    }
}

pub fn show(choices: &[Choice], request: &OpenRequest, amended: bool) -> Result<()> {
    choices.iter().try_for_each(|choice| {
        let (name, meaning) = choice.label(request, amended);
        say(Line::styled(STRONG, format!("  {}", choice.spellings()[0]))
            .and(format!("  {name:8} {meaning}")))
    })
}

pub fn prompt(choices: &[Choice]) -> String {
    format!(
        "Your answer [{}]: ",
        choices
            .iter()
            .map(|choice| choice.spellings()[0])
            .collect::<Vec<_>>()
            .join("/")
    )
}

pub fn pick(choices: &[Choice], typed: &str) -> Option<Choice> {
    choices
        .iter()
        .copied()
        .find(|choice| choice.spellings().contains(&typed))
}

/// What a lasting yes lets through, which is more than the request itself.
fn covered(effects: &[Effect]) -> String {
    let each = effects.iter().map(|effect| match effect {
        Effect::Read => "all reading".to_owned(),
        Effect::NoteEdit => "edits to any note".to_owned(),
        Effect::VaultChange => "all moves, deletions and new folders".to_owned(),
        Effect::Web => "this host".to_owned(),
        Effect::Script => "this script".to_owned(),
        other => format!("every {other} request"),
    });
    each.collect::<Vec<_>>().join(", and ")
}
