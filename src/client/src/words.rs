//! What several clients say in the same words.

use protocol::{
    DEFAULT_ASSISTANT, Decision, Effect, FolderOffer, OpenRequest, USER, display_name, text,
};
use translation::tr;

const FOLDER_CHARS: usize = 80;

/// Like `coder (python3) in work`. An empty assistant or vault is left out.
pub fn caller(assistant: &str, program: &str, vault: Option<&str>) -> String {
    let who = if assistant.is_empty() {
        program.to_owned()
    } else {
        format!("{assistant} ({program})")
    };
    match vault.filter(|vault| !vault.is_empty()) {
        Some(vault) => format!("{who} in {vault}"),
        None => who,
    }
}

/// What the decision `folder` allows.
pub fn folder_grant(offer: &FolderOffer) -> String {
    let allowed = if offer.only_adds {
        "new notes and appends"
    } else {
        "edits to any note"
    };
    format!("{allowed} in {}/", offer.path)
}

/// The name by which the user knows an assistant. An unnamed assistant goes by its program.
pub fn assistant(name: &str, program: &str) -> String {
    match (name, program) {
        (USER, _) => tr!("You").to_owned(),
        (DEFAULT_ASSISTANT | "", "") => tr!("An unnamed program").to_owned(),
        // A program chooses its own name, which must not pass for an assistant's.
        (DEFAULT_ASSISTANT | "", _) => {
            tr!(
                "The program “{program}”",
                program = text::printable_line(program)
            )
        }
        _ => display_name(name).to_owned(),
    }
}

pub fn asker_name(request: &OpenRequest) -> String {
    assistant(&request.assistant, &request.asker)
}

/// Who asks, and for what kind of thing: `Claude Code asks to change “My Notes”`.
pub fn asker(request: &OpenRequest) -> String {
    let name = asker_name(request);
    let Some(vault) = request.vault_title.as_ref().or(request.vault.as_ref()) else {
        return tr!("{name} asks to act outside your vault", name = name);
    };
    let vault = text::printable_line(vault);
    if request.effects.contains(&Effect::HighRisk) {
        tr!(
            "{name} asks for a far-reaching change to “{vault}”",
            name = name,
            vault = vault
        )
    } else if request.effects.contains(&Effect::Memory) {
        tr!(
            "{name} asks to change its memory in “{vault}”",
            name = name,
            vault = vault
        )
    } else if request.effects == [Effect::Read] {
        tr!("{name} asks to read “{vault}”", name = name, vault = vault)
    } else {
        tr!(
            "{name} asks to change “{vault}”",
            name = name,
            vault = vault
        )
    }
}

/// An answer that outlasts its request.
pub struct LongerAnswer {
    /// For a button, like "Allow for This Task".
    pub title: String,
    /// All that it allows and for how long, like "Editing any note, until this task ends".
    pub reach: String,
}

/// Describes a decision that grants something. Returns `None` for `once` and `deny`.
pub fn longer_answer(decision: Decision, request: &OpenRequest) -> Option<LongerAnswer> {
    let what = granted(&request.effects);
    let (title, reach) = match decision {
        Decision::Once | Decision::Deny => return None,
        Decision::Folder => return request.folder.as_ref().map(folder_answer),
        Decision::Run => (
            tr!("Allow for This Task"),
            tr!("{what}, until this task ends", what = what),
        ),
        Decision::Session => (
            tr!("Allow for This Session"),
            tr!("{what}, until it disconnects", what = what),
        ),
        Decision::Here => (
            tr!("Always Allow Here"),
            tr!("Any edit of just these notes, until you revoke it").to_owned(),
        ),
        Decision::Always => (
            tr!("Always Allow"),
            tr!("{what}, until you revoke it", what = what),
        ),
    };
    let title = title.to_owned();
    Some(LongerAnswer { title, reach })
}

fn folder_answer(offer: &FolderOffer) -> LongerAnswer {
    let short_path = text::shorten(offer.path.as_str(), FOLDER_CHARS);
    let folder = text::printable_line(&short_path);
    if offer.only_adds {
        LongerAnswer {
            title: tr!("Always Allow Adding to “{folder}”", folder = folder),
            reach: tr!("New notes and appends there, until you revoke it. Rewriting still asks")
                .to_owned(),
        }
    } else {
        LongerAnswer {
            title: tr!("Always Allow Edits in “{folder}”", folder = folder),
            reach: tr!("Any edit in this folder and below it, until you revoke it").to_owned(),
        }
    }
}

/// A grant covers a whole effect, which may be more than the request shows.
fn granted(effects: &[Effect]) -> &'static str {
    let moves = effects.contains(&Effect::VaultChange);
    let edits = effects.contains(&Effect::NoteEdit);
    match effects {
        _ if moves && edits => tr!("Creating, editing, moving and deleting any note or folder"),
        _ if moves => tr!("Making folders, and moving and deleting any note"),
        _ if edits => tr!("Creating and editing any note"),
        [Effect::Read] => tr!("Reading any note"),
        [Effect::Web] => tr!("Reaching this host"),
        [Effect::Script] => tr!("Running this script"),
        [Effect::Mcp] => tr!("Calling any MCP tool"),
        [Effect::Subtask] => tr!("Starting any sub-task"),
        [Effect::Skill] => tr!("Using any skill"),
        [Effect::Recipe] => tr!("Running any recipe"),
        [Effect::Sandbox] => tr!("Running any code in the sandbox"),
        [Effect::PluginRead] => tr!("Reading through any plugin"),
        [Effect::PluginWrite] => tr!("Writing through any plugin"),
        _ => tr!("Everything of this kind"),
    }
}
