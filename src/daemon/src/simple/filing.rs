//! `create_note`, `move_note` and `delete_note`.

use itertools::Itertools;
use notes::{NoteName, quote};
use protocol::calls::{CreateNote, Delete, DeleteNote, Move, MoveNote, Spoken, Write};
use protocol::text::{fold_name, steers_display};
use protocol::{Error, ErrorKind, Result, VaultPath};
use search::Name;
use vault::Draft;

use super::adding::is_list_name;
use super::finding::{Purpose, Target, bare, find, find_folder, find_note, visible_folders};
use super::plan_as_itself;
use super::speech::{cut_short, full_name};
use crate::command::{Context, Planner};
use crate::obsidian_settings::reader;

/// So that a name in any script stays below the file system's 255 bytes.
const NAME_CHARS: usize = 60;
const ASCII_NAME_CHARS: usize = 120;
const TOP_FOLDER: [&str; 5] = ["root", "top", "level", "vault", "default"];

impl Planner for CreateNote {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let name = safe_name(&self.title)?;
        let folder = match &self.folder {
            Some(said) => folder_to_use(context, said)?,
            None => usual_folder(context),
        };
        let path = folder.join(&format!("{name}.md"))?;
        // A second note of that name in another folder is meant only if the folder is named.
        let namesakes = context.searcher().namesakes(&path, true)?;
        let mut twins = namesakes.into_iter().filter(|twin| {
            let is_rival = self.folder.is_none() && !twin.is_in_memory();
            fold_name(twin.name()) == fold_name(path.name())
                && (is_rival || twin.folded() == path.folded())
        });
        if let Some(twin) = twins.next().or(draft.find(&path)?.map(|it| it.path)) {
            let fact = format!(
                "there is a note {} already. Add to it, or choose another title.",
                quote(&name)
            );
            let error = ErrorKind::Exists.because(fact);
            if twin.parent() == folder {
                return Err(error);
            }
            return Err(error.with_excerpts(format!("It is {}.", quote(&full_name(&twin)))));
        }
        // The same words would then find two lists.
        if self.folder.is_none()
            && let Ok(Target::Note(rival)) = find(context, &name, Purpose::MoveOrDelete)
            && !rival.is_in_memory()
            && is_list_name(&Name::new(&format!("{name} {}", rival.stem())))
        {
            let fact = format!(
                "there is a note like {} already. Add to it, or choose another title.",
                quote(&name)
            );
            let error = ErrorKind::Exists.because(fact);
            return Err(error.with_excerpts(format!("It is {}.", quote(&full_name(&rival)))));
        }
        let content = match self.text.trim() {
            "" => String::new(),
            text => format!("{text}\n"),
        };
        let call = Write {
            content: Some(content),
            ..Write::new(path)
        };
        let path = plan_as_itself(&call, draft, context)?.path;
        let place = if path.parent().is_root() {
            String::new()
        } else {
            format!(" in the folder {}", path.parent())
        };
        Ok(format!("Created the note {}{place}.", path.stem()).into())
    }
}

/// Without what links, sync tools or file systems refuse in a name.
fn safe_name(title: &str) -> Result<String> {
    let mut name = String::new();
    for letter in bare(title).replace(": ", " - ").chars() {
        match letter {
            '/' | '\\' | ':' | '|' => name.push('-'),
            '*' | '?' | '"' | '<' | '>' | '#' | '^' | '[' | ']' => {}
            _ if letter.is_control() || steers_display(letter) => name.push(' '),
            _ => name.push(letter),
        }
    }
    let name = name.split_whitespace().join(" ").replace("%%", "");
    let most_chars = if name.is_ascii() {
        ASCII_NAME_CHARS
    } else {
        NAME_CHARS
    };
    let name = cut_short(&name, most_chars).unwrap_or(&name);
    match name.trim_matches(['.', ' ', '-']) {
        "" => Err(Error::invalid(format!("{} can't be a name.", quote(title)))),
        name => Ok(name.to_owned()),
    }
}

/// The folder that the words name, or else a new one of that name.
fn folder_to_use(context: &Context, said: &str) -> Result<VaultPath> {
    if let Some(folder) = find_folder(context, said)? {
        return Ok(folder);
    }
    let name = Name::new(said);
    if name.says_nothing() || name.has_only(&TOP_FOLDER) {
        return Ok(VaultPath::root());
    }
    let mut words = bare(said).split_whitespace().collect_vec();
    let is_one_of = |word: &&str, list: &[&str]| list.contains(&word.to_lowercase().as_str());
    words.retain(|word| !is_one_of(word, &["folder"]));
    if words
        .first()
        .is_some_and(|it| is_one_of(it, &["the", "my"]))
    {
        words.remove(0);
    }
    let mut folder = VaultPath::root();
    for part in words.join(" ").split('/').filter(|part| !part.is_empty()) {
        let wanted = folder.join(&safe_name(part)?)?;
        let existing = find_folder(context, wanted.as_str()).unwrap_or_default();
        let existing = existing.filter(|existing| existing.parent() == folder);
        folder = existing.unwrap_or(wanted);
    }
    Ok(folder)
}

/// Where Obsidian's settings put new notes, unless the caller can't see that folder.
fn usual_folder(context: &Context) -> VaultPath {
    let settings = reader(context)("app.json").unwrap_or_default();
    if settings["newFileLocation"] == "folder"
        && let Some(folder) = settings["newFileFolderPath"].as_str()
        && let Ok(folder) = VaultPath::parse(folder.trim_matches('/'))
        && !context.view.hides(&folder, true)
    {
        return folder;
    }
    VaultPath::root()
}

impl Planner for MoveNote {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let path = find_note(context, &self.note, Purpose::MoveOrDelete)?;
        let path = draft.existing(&path)?.path;
        let destination = destination_of(self, context, &path)?;
        let name = path.stem();
        if destination == path {
            return Ok(format!("{name} is there already.").into());
        }
        let call = Move {
            revision: Some(draft.revision(&path)?.to_string()),
            ..Move::new(path.clone(), destination)
        };
        let moved = plan_as_itself(&call, draft, context)?.path;
        let text = if moved.parent() == path.parent() {
            format!("Renamed {name} to {}.", moved.stem())
        } else if moved.name() != path.name() {
            format!("Moved {name} to {}.", full_name(&moved))
        } else if moved.parent().is_root() {
            format!("Moved {name} to the top of the vault.")
        } else {
            format!("Moved {name} to the folder {}.", moved.parent())
        };
        Ok(text.into())
    }
}

/// A new name keeps the note in its folder.
fn destination_of(sent: &MoveNote, context: &Context, from: &VaultPath) -> Result<VaultPath> {
    let to = sent.to.trim();
    let name = Name::new(to);
    let is_folder = to.ends_with('/') || name.has("folder") || name.has_only(&TOP_FOLDER[..1]);
    if is_folder {
        return folder_to_use(context, to)?.join(from.name());
    }
    if !to.ends_with(".md")
        && let Some(folder) = find_folder(context, to)?
    {
        return folder.join(from.name());
    }
    if !to.ends_with(".md") {
        check_is_a_new_name(context, to)?;
    }
    let (folder, new_name) = match bare(to).rsplit_once('/') {
        Some((folder, name)) => (folder_to_use(context, folder)?, name),
        None => (from.parent(), to),
    };
    let ending = format!(".{}", from.extension().unwrap_or("md"));
    let new_name = new_name.strip_suffix(&ending).unwrap_or(new_name);
    folder.join(&(safe_name(new_name)? + &ending))
}

/// Words that miss a folder must not rename the note.
fn check_is_a_new_name(context: &Context, to: &str) -> Result<()> {
    if Name::new(to).has_only(&["trash"]) {
        return Err(Error::invalid("the trash is no folder. Call delete_note."));
    }
    let name = NoteName::new(bare(to));
    let word_count = |text: &str| text.split_whitespace().count();
    let is_near = |folder: &VaultPath| {
        let own = folder.name();
        word_count(own) == word_count(to) && name.is_near(&NoteName::new(own))
    };
    let Some(folder) = visible_folders(context)?.into_iter().find(is_near) else {
        return Ok(());
    };
    let error = ErrorKind::NotFound.because(format!("there is no folder {}.", quote(to)));
    Err(error.with_excerpts(format!("Did you mean {}?", quote(folder.as_str()))))
}

impl Planner for DeleteNote {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let path = find_note(context, &self.note, Purpose::MoveOrDelete)?;
        let path = draft.existing(&path)?.path;
        let call = Delete {
            revision: Some(draft.revision(&path)?.to_string()),
            ..Delete::new(path.clone())
        };
        plan_as_itself(&call, draft, context)?;
        Ok(format!("Moved {} to the trash.", path.stem()).into())
    }
}
