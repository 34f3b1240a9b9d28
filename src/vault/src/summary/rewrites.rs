//! Telling the edits that only follow a new name: of a file, a heading or a tag.

use itertools::Itertools;
use notes::{Note, References, TagRename, links_in};
use protocol::{Quote, VaultPath};

use super::alike::set_one_property;
use super::edit::{Edit, Meaning};

/// The notes from which a tag's old and new name are guessed. Each file must then bear that out.
const SAMPLED_NOTES: usize = 8;

pub fn find_mends(
    edits: &mut [Edit],
    is_mend: Option<&dyn Fn(&VaultPath) -> bool>,
    moves_any: bool,
) {
    let renames_heading = |edit: &Edit| matches!(edit.quote, Some(Quote::RenameHeading { .. }));
    let has_cause = moves_any || edits.iter().any(renames_heading);
    for edit in edits {
        let only_mends = match is_mend {
            Some(is_mend) => is_mend(&edit.path),
            None => has_cause && differs_only_in_links(edit),
        };
        if only_mends && !matches!(edit.meaning, Meaning::WholeFile | Meaning::Transfer(_)) {
            edit.meaning = Meaning::Mend;
        }
    }
}

fn differs_only_in_links(edit: &Edit) -> bool {
    edit.texts()
        .is_some_and(|(old, new)| between_links(&edit.path, old) == between_links(&edit.path, new))
}

fn between_links<'a>(path: &VaultPath, text: &'a str) -> Vec<&'a str> {
    let ranges = links_in(path, text).into_iter().map(|link| link.range);
    let mut pieces = Vec::new();
    let mut start = 0;
    for range in ranges.sorted_by_key(|range| range.start) {
        pieces.extend(text.get(start..range.start));
        start = start.max(range.end);
    }
    pieces.extend(text.get(start..));
    pieces
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Guess {
    from: String,
    to: String,
}

pub fn find_tag_rename(edits: &mut [Edit]) {
    let is_candidate = |edit: &Edit| {
        edit.removed > 0
            && !matches!(
                edit.meaning,
                Meaning::Mend | Meaning::Transfer(_) | Meaning::PropertyRename(_)
            )
    };
    let sample: Vec<&Edit> = edits
        .iter()
        .filter(|edit| is_candidate(edit) && edit.path.is_markdown() && edit.texts().is_some())
        .take(SAMPLED_NOTES)
        .collect();
    let explained = |guess: &Guess| sample.iter().filter(|edit| guess.explains(edit)).count();
    // Notes may spell one tag in several ways. Of two equally good guesses the one in lower case
    // wins, and otherwise the last, which is the narrower.
    let rank = |guess: &Guess| (explained(guess), guess.from == guess.from.to_lowercase());
    let best = sample
        .iter()
        .flat_map(|edit| guesses(edit))
        .unique()
        .max_by_key(rank);
    let Some(best) = best else {
        return;
    };
    // Setting the tags of many notes looks like a rename in a note that had just one tag.
    if set_one_property(edits) && !edits.iter().all(|edit| best.explains(edit)) {
        return;
    }
    for edit in edits {
        if is_candidate(edit) && best.explains(edit) {
            let Guess { from, to } = best.clone();
            edit.meaning = Meaning::TagRename { from, to };
        }
    }
}

/// If `#todo/home` became `#next/home`, then either that tag or `#todo` was renamed.
fn guesses(edit: &Edit) -> Vec<Guess> {
    let Some((old, new)) = edit.texts() else {
        return Vec::new();
    };
    let tags = |text: &str| {
        Note::parse(text)
            .tags
            .into_iter()
            .map(|tag| tag.name)
            .counts()
    };
    let old = tags(old);
    let new = tags(new);
    let gone = old
        .iter()
        .filter(|(name, count)| new.get(*name) < Some(count));
    let come = new
        .iter()
        .filter(|(name, count)| old.get(*name) < Some(count));
    let from = gone
        .map(|(name, _)| name)
        .min_by_key(|name| (name.len(), *name));
    let to = come
        .map(|(name, _)| name)
        .min_by_key(|name| (name.len(), *name));
    let (Some(mut from), Some(mut to)) = (from.map(String::as_str), to.map(String::as_str)) else {
        return Vec::new();
    };
    let mut guesses = Vec::new();
    loop {
        guesses.insert(
            0,
            Guess {
                from: from.to_owned(),
                to: to.to_owned(),
            },
        );
        match (from.rsplit_once('/'), to.rsplit_once('/')) {
            (Some((old_parent, old_end)), Some((new_parent, new_end))) if old_end == new_end => {
                from = old_parent;
                to = new_parent;
            }
            _ => return guesses,
        }
    }
}

impl Guess {
    /// Whether this rename, and nothing else, makes the new text from the old.
    fn explains(&self, edit: &Edit) -> bool {
        let (Some((old, new)), Ok(rename)) = (edit.texts(), TagRename::new(&self.from, &self.to))
        else {
            return false;
        };
        let names = References::of(&edit.path, old).names;
        matches!(rename.apply(&edit.path, old, &names), Ok(Some(renamed)) if renamed == new)
    }
}
