//! A change that adds active content always asks. It is judged on the finished plan, by whole files
//! before and after.

mod images;

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use consent::host_of;
use notes::{Active, ActiveFormat, Dataview, active_file_kind};
use protocol::{Result, Revision, VaultPath, text, words};
use vault::{Chain, Place, Plan, View, chains};

use crate::command::Context;
use crate::obsidian_settings::reader;

const NAME_CHARS: usize = 200;
const TOO_LARGE: &str = "adds text that is too large to check for embeds and code";

/// Active content that a file has after the plan, and didn't have before.
struct Added {
    path: VaultPath,
    active: Active,
}

/// What the plan does that always asks, in words that follow "It …", and to which files.
#[derive(Default)]
struct Risks(BTreeMap<String, BTreeSet<VaultPath>>);

/// Why `plan` always asks, as sentences for the user's request.
pub fn risks(plan: &Plan, context: &Context) -> Result<Vec<String>> {
    if context.principal.is_user() {
        return Ok(Vec::new());
    }
    let mut files = chains(plan.steps());
    // A mend changes only where links lead, and the plan's other files show the new names.
    files.retain(|file| !file.is_folder && !is_only_mended(plan, file));
    let read_settings = reader(context);
    let dataview = &Dataview::new(&read_settings);
    let mut risks = Risks::default();
    let mut added = Vec::new();
    for file in &files {
        risks.add_file_kinds(file);
        let Some(path) = in_vault(&file.last) else {
            continue;
        };
        let Some(gained) = added_to(file, path, plan, &context.view, dataview) else {
            risks.add(TOO_LARGE.to_owned(), path);
            continue;
        };
        for active in gained {
            let path = path.clone();
            added.push(Added { path, active });
        }
    }
    if !added.is_empty() {
        let known = users_own(&files, plan, dataview);
        added.retain(|added| !known.contains(&added.active));
    }

    let all_after = || {
        files
            .iter()
            .flat_map(|file| content_at(&file.last, file.after, plan, dataview))
            .collect()
    };
    let new_addresses =
        images::new_addresses_in_shown_properties(&added, all_after, dataview, context)?;
    let newly_shown = images::addresses_in_newly_shown_properties(&added, context)?;
    for added in added.iter().chain(&new_addresses).chain(&newly_shown) {
        risks.add_content(added);
    }
    Ok(risks.sentences())
}

fn is_only_mended(plan: &Plan, file: &Chain) -> bool {
    file.first == file.last && plan.is_only_mended(file.path())
}

fn in_vault(place: &Place) -> Option<&VaultPath> {
    match place {
        Place::Vault(path) => Some(path),
        Place::Nowhere | Place::Trash(_) => None,
    }
}

/// What the file that ends at `path` may have gained. `None` if its text is out of reach.
fn added_to(
    file: &Chain,
    path: &VaultPath,
    plan: &Plan,
    view: &View,
    dataview: &Dataview,
) -> Option<BTreeSet<Active>> {
    let origin = in_vault(&file.first);
    let mut added = BTreeSet::new();
    // Each link to a file holds its name.
    if origin.is_some_and(|origin| origin != path) {
        added = ActiveFormat::Note.active_content(path.as_str(), dataview);
    }
    let Some(format) = ActiveFormat::of(path) else {
        return Some(added);
    };
    let has_same_text = file.before == file.after || plan.is_only_mended(path);
    if has_same_text && origin.and_then(ActiveFormat::of) == Some(format) {
        return Some(added);
    }
    let content = match file.after {
        Some(revision) => plan.contents().get(&revision)?.clone(),
        None => Bytes::from(view.read(origin?).ok()?.1),
    };
    added.append(&mut format.active_content(&text::decoded(&content), dataview));
    Some(added)
}

/// The active content of the user's templates, and of the plan's files as they were.
fn users_own(files: &[Chain], plan: &Plan, dataview: &Dataview) -> BTreeSet<Active> {
    let templates = plan
        .templates()
        .iter()
        .flat_map(|template| ActiveFormat::Note.active_content(template, dataview));
    let before = files
        .iter()
        .flat_map(|file| content_at(&file.first, file.before, plan, dataview));
    templates.chain(before).collect()
}

fn content_at(
    place: &Place,
    revision: Option<Revision>,
    plan: &Plan,
    dataview: &Dataview,
) -> BTreeSet<Active> {
    if let Some(format) = in_vault(place).and_then(ActiveFormat::of)
        && let Some(revision) = revision
        && let Some(content) = plan.contents().get(&revision)
    {
        return format.active_content(&text::decoded(content), dataview);
    }
    BTreeSet::new()
}

impl Risks {
    fn add(&mut self, what: String, path: &VaultPath) {
        self.0.entry(what).or_default().insert(path.clone());
    }

    /// Some files are active by their name alone.
    fn add_file_kinds(&mut self, file: &Chain) {
        for place in [&file.first, &file.last] {
            if let Some(path) = in_vault(place)
                && let Some(kind) = active_file_kind(path)
            {
                self.add(format!("changes {kind}"), path);
            }
        }
    }

    fn add_content(&mut self, added: &Added) {
        let what = match &added.active {
            Active::Embed(address) => {
                let host = host_of(address)
                    .unwrap_or_else(|| text::shorten(address, NAME_CHARS).into_owned());
                format!("adds a remote image or embed that Obsidian would fetch from {host}")
            }
            Active::Code { kind, .. } => format!("adds {kind}"),
            // Each of these is harmless without the other. `images` finds the pairs.
            Active::PropertyAddress { .. } | Active::ImageProperty(_) => return,
        };
        self.add(what, &added.path);
    }

    /// The host or the kind of code comes first, because a notification cuts a long line.
    fn sentences(self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (what, paths) in self.0 {
            let names = paths
                .iter()
                .map(|path| format!("\"{}\"", text::shorten(path.as_str(), NAME_CHARS)));
            sentences.push(format!("It {what}: {}.", words::first_few(names, 1)));
        }
        sentences
    }
}
