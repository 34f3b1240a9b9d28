//! What a change means, read from its steps and their contents.
//!
//! Nothing here takes the caller's word for its intent, and a past run reads as its request did.

mod alike;
mod edit;
mod moves;
mod quote;
mod reshaping;
mod rewrites;
mod tasks;

use std::time::{Duration, Instant};

use bytes::Bytes;
use protocol::{
    ChangeKind, FileSet, LineChange, LineChangeKind, Quote, Revision, Summary, SummaryPart,
    VaultPath,
};

use self::edit::{Edit, Meaning, Versions};
use crate::plan::{Chain, Place, Plan, chains};

/// More clauses than these are not taken in at a glance.
const MOST_PARTS: usize = 3;
/// After this, counts are still right but no longer the smallest.
const DIFF_TIME: Duration = Duration::from_secs(2);

impl Plan {
    /// It also counts the links that are mended in files which the caller can't see.
    pub fn summary_for_user(&self) -> Summary {
        self.summary_of(chains(&self.steps))
    }

    pub fn summary_for_caller(&self) -> Summary {
        let mut files = chains(&self.steps);
        files.retain(|file| !file.is_unseen);
        self.summary_of(files)
    }

    fn summary_of(&self, files: Vec<Chain>) -> Summary {
        let is_undo = self.undoing.is_some();
        let is_mend = |path: &VaultPath| self.is_only_mended(path);
        let source = Source {
            content: &|revision| self.contents.get(&revision).cloned(),
            is_mend: if is_undo { None } else { Some(&is_mend) },
            is_undo,
        };
        source.summarize(files)
    }
}

/// Where the contents of a change come from.
pub(crate) struct Source<'a> {
    /// A file whose content it doesn't give is only counted.
    pub content: &'a dyn Fn(Revision) -> Option<Bytes>,
    /// Tells the files whose edits only keep links working. Without it, their texts must tell.
    pub is_mend: Option<&'a dyn Fn(&VaultPath) -> bool>,
    pub is_undo: bool,
}

/// A part, and whether it tells all that its change takes away.
struct Told {
    part: SummaryPart,
    is_whole: bool,
}

impl Told {
    fn whole(part: SummaryPart) -> Self {
        Self {
            part,
            is_whole: true,
        }
    }
}

impl Source<'_> {
    pub fn summarize(&self, mut chains: Vec<Chain>) -> Summary {
        chains.retain(|chain| chain.kind().is_some());
        if self.is_undo {
            chains = chains.into_iter().map(reversed).collect();
        }
        let edits = self.edits(&chains);
        let told = self.parts(&chains, &edits);
        let files = chains.iter().filter(|chain| chain.is_named()).count();
        let excerpt = match &edits[..] {
            [edit] if files == 1 && !self.is_undo => edit.excerpt(),
            _ => None,
        };

        let mut summary = Summary {
            is_undo: self.is_undo,
            added: edits.iter().map(|edit| edit.added).sum(),
            removed: edits.iter().map(|edit| edit.removed).sum(),
            tells_all_removed: true,
            ..Summary::default()
        };
        for (position, Told { part, is_whole }) in told.into_iter().enumerate() {
            if position < MOST_PARTS {
                summary.tells_all_removed &= is_whole || excerpt.is_some();
                summary.parts.push(part);
            } else {
                summary.tells_all_removed &= is_whole && !self.is_undo && only_adds(&part);
                summary.other_files += part.count();
            }
        }
        summary.excerpt = excerpt;
        if self.is_undo {
            std::mem::swap(&mut summary.added, &mut summary.removed);
        }
        summary
    }

    /// One for each file whose text comes, goes or changes.
    fn edits(&self, chains: &[Chain]) -> Vec<Edit> {
        let deadline = Instant::now() + DIFF_TIME;
        let mut edits = Vec::new();
        for chain in chains.iter().filter(|chain| !chain.is_folder) {
            let stays = matches!(chain.kind(), Some(ChangeKind::Modify | ChangeKind::Move));
            if !stays || chain.before != chain.after {
                edits.push(Edit::of(chain, self.versions(chain), deadline));
            }
        }
        reshaping::find_transfer(&mut edits);
        let moves_any = chains.iter().any(|chain| chain.destination().is_some())
            || reshaping::transfer_part(&edits).is_some();
        rewrites::find_mends(&mut edits, self.is_mend, moves_any);
        reshaping::find_property_rename(&mut edits);
        rewrites::find_tag_rename(&mut edits);
        alike::find_common_edit(&mut edits);
        tasks::find_task_change(&mut edits);
        edits
    }

    fn versions(&self, chain: &Chain) -> Option<Versions> {
        let content = |place: &Place, revision: Option<Revision>| match place {
            Place::Vault(_) => (self.content)(revision?),
            Place::Nowhere | Place::Trash(_) => Some(Bytes::new()),
        };
        Some(Versions {
            old: content(&chain.first, chain.before)?,
            new: content(&chain.last, chain.after)?,
        })
    }

    /// The most harmful comes first.
    fn parts(&self, chains: &[Chain], edits: &[Edit]) -> Vec<Told> {
        let transfer = reshaping::transfer_part(edits);
        let told_by_transfer = match &transfer {
            Some(SummaryPart::Merge { from, .. }) => Some(from),
            Some(SummaryPart::Split { to, .. }) => Some(to),
            _ => None,
        };
        let paths = |kind: ChangeKind| {
            let named = chains.iter().filter(|chain| chain.is_named());
            named
                .filter(move |chain| chain.kind() == Some(kind))
                .map(Chain::path)
                .filter(move |path| Some(*path) != told_by_transfer)
        };
        let edited = |meaning: Meaning| {
            let fitting = edits.iter().filter(|edit| edit.meaning == meaning);
            FileSet::of(fitting.map(|edit| &edit.path))
        };
        let mut told = Vec::new();
        if let Some(files) = FileSet::of(paths(ChangeKind::Delete)) {
            let is_whole = self.is_undo || files.count() == 1;
            let part = SummaryPart::Delete { files };
            told.push(Told { part, is_whole });
        }
        told.extend(self.line_part(edits, LineChangeKind::Removes));
        if let Some(files) = edited(Meaning::Unknown) {
            let part = SummaryPart::Edit { files };
            told.push(Told {
                part,
                is_whole: false,
            });
        }
        told.extend(self.canvas_parts(edits));
        told.extend(self.line_part(edits, LineChangeKind::Rewrites));
        told.extend(transfer.clone().map(Told::whole));
        told.extend(reshaping::property_part(edits).map(Told::whole));
        told.extend(tag_part(edits));
        let moves = moves::part(chains);
        let moves_folder = matches!(moves, Some(SummaryPart::MoveFolder { .. }));
        told.extend(moves.map(Told::whole));
        if let Some(first) = paths(ChangeKind::Rmdir).next().cloned() {
            let count = paths(ChangeKind::Rmdir).count();
            told.push(Told::whole(SummaryPart::RemoveFolders { first, count }));
        }
        if let Some(files) = FileSet::of(paths(ChangeKind::Create)) {
            let is_whole = !self.is_undo || files.count() == 1;
            let part = SummaryPart::Create { files };
            told.push(Told { part, is_whole });
        }
        if let Some(files) = FileSet::of(paths(ChangeKind::Restore)) {
            told.push(Told::whole(SummaryPart::Restore { files }));
        }
        told.extend(self.line_part(edits, LineChangeKind::Adds));
        // The empty folders inside a moved folder are made anew, which is no news.
        if !moves_folder && let Some(first) = paths(ChangeKind::Mkdir).next().cloned() {
            let count = paths(ChangeKind::Mkdir).count();
            told.push(Told::whole(SummaryPart::MakeFolders { first, count }));
        }
        if let Some(files) = edited(Meaning::Mend) {
            told.push(Told::whole(SummaryPart::UpdateLinks { files }));
        }
        told
    }

    fn line_part(&self, edits: &[Edit], kind: LineChangeKind) -> Option<Told> {
        let edits: Vec<&Edit> = edits
            .iter()
            .filter(|edit| edit.meaning == Meaning::Lines(kind))
            .collect();
        let first = edits.first()?;
        let is_uniform = edits.iter().all(|edit| edit.quote == first.quote);
        let quote = if is_uniform {
            first.quote.clone()
        } else {
            None
        };
        let takes_text = |edit: &&Edit| {
            if self.is_undo {
                edit.adds_text
            } else {
                edit.removes_text
            }
        };
        let quotes_what_goes = quote.as_ref().is_some_and(Quote::tells_what_goes);
        let is_whole = quotes_what_goes || !edits.iter().any(takes_text);
        let part = SummaryPart::Lines(LineChange {
            files: FileSet::of(edits.iter().map(|edit| &edit.path))?,
            kind,
            added: edits.iter().map(|edit| edit.added).sum(),
            removed: edits.iter().map(|edit| edit.removed).sum(),
            lines_before: edits.iter().map(|edit| edit.lines_before).sum(),
            quote,
        });
        Some(Told { part, is_whole })
    }

    fn canvas_parts(&self, edits: &[Edit]) -> Vec<Told> {
        let mut told = Vec::new();
        for edit in edits {
            let Meaning::Canvas(all) = &edit.meaning else {
                continue;
            };
            let (shown, rest) = all.split_at(all.len().min(MOST_PARTS));
            let is_whole = !self.is_undo
                && shown.iter().all(|change| change.tells_all_removed())
                && rest.iter().all(edit::keeps_all_text);
            let part = SummaryPart::Canvas {
                path: edit.path.clone(),
                changes: shown.to_vec(),
                more: rest.len(),
            };
            told.push(Told { part, is_whole });
        }
        told
    }
}

fn tag_part(edits: &[Edit]) -> Option<Told> {
    let mut names = None;
    let mut paths = Vec::new();
    for edit in edits {
        if let Meaning::TagRename { from, to } = &edit.meaning {
            names = Some((from, to));
            paths.push(&edit.path);
        }
    }
    let (from, to) = names?;
    Some(Told::whole(SummaryPart::RenameTag {
        from: from.clone(),
        to: to.clone(),
        files: FileSet::of(paths)?,
    }))
}

fn only_adds(part: &SummaryPart) -> bool {
    match part {
        SummaryPart::Lines(change) => change.kind == LineChangeKind::Adds,
        SummaryPart::Create { .. }
        | SummaryPart::Restore { .. }
        | SummaryPart::MakeFolders { .. }
        | SummaryPart::UpdateLinks { .. } => true,
        _ => false,
    }
}

/// The change that a chain of an undo takes back. An undo puts a new note into the trash, which
/// must read as taking back its creation.
fn reversed(mut chain: Chain) -> Chain {
    std::mem::swap(&mut chain.first, &mut chain.last);
    std::mem::swap(&mut chain.before, &mut chain.after);
    if matches!(chain.first, Place::Trash(_)) {
        chain.first = Place::Nowhere;
    }
    if chain.last == Place::Nowhere && !chain.is_folder {
        chain.last = Place::Trash(String::new());
    }
    chain
}
