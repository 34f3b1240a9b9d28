//! A change that adds active content always asks. It is judged on the finished plan, by whole files
//! before and after.

mod images;

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use consent::host_of;
use notes::{Active, ActiveFormat, Dataview, active_file_kind};
use protocol::{Result, Revision, VaultPath, text};
use vault::{Chain, Place, Plan, View, chains};

use crate::command::Context;
use crate::obsidian_settings::reader;

const NAME_CHARS: usize = 200;

/// Active content that a file has after the plan, and didn't have before.
struct Added {
    path: VaultPath,
    active: Active,
}

/// What the plan does that always asks, each as it follows "It …", with the files that it does it
/// to.
#[derive(Default)]
struct Risks(BTreeMap<String, BTreeSet<VaultPath>>);

/// Why `plan` always asks, as sentences for the user's request.
pub fn risks(plan: &Plan, context: &Context) -> Result<Vec<String>> {
    if context.principal.is_user() {
        return Ok(Vec::new());
    }
    let mut files = chains(&plan.steps);
    // A mend changes only where links lead, and the plan's other files show the new names.
    files.retain(|file| !file.is_folder && !is_only_mended(plan, file));
    let read_settings = reader(context);
    let dataview = &Dataview::new(&read_settings);
    let mut risks = Risks::default();
    let mut added = Vec::new();
    for file in &files {
        for path in [&file.first, &file.last].into_iter().filter_map(in_vault) {
            if let Some(kind) = active_file_kind(path) {
                risks.add(format!("changes {kind}"), path);
            }
        }
        let Some(path) = in_vault(&file.last) else {
            continue;
        };
        match added_to(file, path, plan, &context.view, dataview) {
            Some(own) => added.extend(own.into_iter().map(|active| Added {
                path: path.clone(),
                active,
            })),
            None => risks.add(
                "adds text that is too large to check for embeds and code".to_owned(),
                path,
            ),
        }
    }
    if !added.is_empty() {
        let known = users_own(&files, plan, dataview);
        added.retain(|added| !known.contains(&added.active));
    }
    let after = || {
        files
            .iter()
            .flat_map(|file| content_at(&file.last, file.after, plan, dataview))
            .collect()
    };
    let mut shown = images::new_addresses_in_shown_properties(&added, after, dataview, context)?;
    shown.append(&mut images::addresses_in_newly_shown_properties(
        &added, context,
    )?);
    for Added { path, active } in added.iter().chain(&shown) {
        match active {
            Active::Embed(address) => {
                let host = host_of(address)
                    .unwrap_or_else(|| text::shorten(address, NAME_CHARS).into_owned());
                risks.add(
                    format!("adds a remote image or embed that Obsidian would fetch from {host}"),
                    path,
                );
            }
            Active::Code { kind, .. } => risks.add(format!("adds {kind}"), path),
            Active::PropertyAddress { .. } | Active::ImageProperty(_) => {}
        }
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
        Some(revision) => plan.contents.get(&revision)?.clone(),
        None => Bytes::from(view.read(origin?).ok()?.1),
    };
    added.append(&mut format.active_content(&text::decoded(&content), dataview));
    Some(added)
}

/// The active content of the user's templates, and of the plan's files as they were.
fn users_own(files: &[Chain], plan: &Plan, dataview: &Dataview) -> BTreeSet<Active> {
    let templates = plan
        .templates
        .iter()
        .flat_map(|template| ActiveFormat::Note.active_content(template, dataview));
    templates
        .chain(
            files
                .iter()
                .flat_map(|file| content_at(&file.first, file.before, plan, dataview)),
        )
        .collect()
}

fn content_at(
    place: &Place,
    revision: Option<Revision>,
    plan: &Plan,
    dataview: &Dataview,
) -> BTreeSet<Active> {
    let format = in_vault(place).and_then(ActiveFormat::of);
    match (
        format,
        revision.and_then(|revision| plan.contents.get(&revision)),
    ) {
        (Some(format), Some(content)) => format.active_content(&text::decoded(content), dataview),
        _ => BTreeSet::new(),
    }
}

impl Risks {
    fn add(&mut self, what: String, path: &VaultPath) {
        self.0.entry(what).or_default().insert(path.clone());
    }

    /// The host or the kind of code comes first, since a notification cuts a long line.
    fn sentences(self) -> Vec<String> {
        let sentence = |(what, paths): (String, BTreeSet<VaultPath>)| {
            let first = paths
                .first()
                .map(|path| text::shorten(path.as_str(), NAME_CHARS))
                .unwrap_or_default();
            match paths.len() {
                1 => format!("It {what}: \"{first}\"."),
                count => format!("It {what}: \"{first}\" and {} more.", count - 1),
            }
        };
        self.0.into_iter().map(sentence).collect()
    }
}
