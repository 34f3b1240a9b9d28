//! The one wording of a summary. Each clause starts in lower case, since any may come first.

use std::fmt;

use translation::{tr, tr_count};

use super::{CanvasChange, FileSet, LineChange, LineChangeKind, Quote, Summary, SummaryPart};
use crate::{VaultPath, text};

const NAME_CHARS: usize = 80;

impl Summary {
    /// One line in the user's language, safe to show on a terminal. It is no markup.
    pub fn in_words(&self) -> String {
        let mut clauses: Vec<String> = self.parts.iter().flat_map(clauses_of).collect();
        if self.other_files > 0 {
            clauses.push(tr_count!(
                "change {count} more file",
                "change {count} more files",
                self.other_files
            ));
        }
        let mut sentence = capitalized(&joined(clauses));
        if self.is_undo {
            sentence = tr!("Undo: {change}", change = sentence);
        }
        text::printable_line(&sentence)
    }

    /// The lines to show below [`Self::in_words`]. They count in `tells_all_removed`.
    pub fn details(&self) -> Vec<String> {
        let Some(excerpt) = &self.excerpt else {
            return Vec::new();
        };
        let mut lines = Vec::new();
        if !excerpt.removes.is_empty() {
            lines.push(tr!(
                "Removes “{text}”",
                text = text::printable_line(&excerpt.removes)
            ));
        }
        if !excerpt.adds.is_empty() {
            lines.push(tr!(
                "Adds “{text}”",
                text = text::printable_line(&excerpt.adds)
            ));
        }
        lines
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&translation::in_english(|| self.in_words()))
    }
}

impl FileSet {
    /// Like `Shopping` or `7 notes`.
    pub fn in_words(&self) -> String {
        match self {
            Self::One(path) => name(path),
            Self::Notes(count) => tr_count!("{count} note", "{count} notes", *count),
            Self::Files(count) => tr_count!("{count} file", "{count} files", *count),
        }
    }

    /// Like `1 note` or `7 notes`.
    fn counted(&self) -> String {
        match self {
            Self::One(path) if path.is_markdown() => Self::Notes(1).in_words(),
            Self::One(_) => Self::Files(1).in_words(),
            several => several.in_words(),
        }
    }
}

fn joined(mut clauses: Vec<String>) -> String {
    let Some(last) = clauses.pop() else {
        return tr!("change nothing").to_owned();
    };
    let others = clauses
        .into_iter()
        .reduce(|first, next| tr!("{first}, {next}", first = first, next = next));
    match others {
        Some(others) => tr!("{first}, and {last}", first = others, last = last),
        None => last,
    }
}

fn capitalized(sentence: &str) -> String {
    let mut chars = sentence.chars();
    let first = chars.next().into_iter().flat_map(char::to_uppercase);
    first.chain(chars).collect()
}

fn clauses_of(part: &SummaryPart) -> Vec<String> {
    let clause = match part {
        SummaryPart::Lines(change) => return line_clauses(change),
        SummaryPart::Delete { files } => tr!("delete {files}", files = files.in_words()),
        SummaryPart::Edit { files } => tr!("edit {files}", files = files.in_words()),
        SummaryPart::Create { files } => tr!("create {files}", files = files.in_words()),
        SummaryPart::Restore { files } => tr!("restore {files}", files = files.in_words()),
        SummaryPart::UpdateLinks { files } => {
            tr!("update links in {files}", files = files.counted())
        }
        SummaryPart::Canvas {
            path,
            changes,
            more,
        } => canvas_clause(path, changes, *more),
        SummaryPart::RenameTag { from, to, files } => tr!(
            "rename #{old} to #{new} in {files}",
            old = short(from),
            new = short(to),
            files = files.in_words()
        ),
        SummaryPart::RenameProperties { from, to, files } => tr_count!(
            "rename the property \"{old}\" to \"{new}\" in {files}",
            "rename the properties \"{old}\" to \"{new}\" in {files}",
            from.len(),
            old = short(&from.join(", ")),
            new = short(&to.join(", ")),
            files = files.in_words()
        ),
        SummaryPart::Split { from, to, heading } => split_clause(from, to, heading.as_deref()),
        SummaryPart::Merge { from, to } => merge_clause(from, to),
        SummaryPart::Move { from, to } => move_clause(from, to),
        SummaryPart::MoveFolder { from, to, files } => folder_move_clause(from, to, files),
        SummaryPart::MoveSeveral { files, folder } => match folder {
            Some(folder) => move_into(&files.in_words(), folder),
            None => tr!("move or rename {files}", files = files.in_words()),
        },
        SummaryPart::RemoveFolders { first, count: 1 } => {
            tr!(
                "remove the empty folder {folder}",
                folder = short(first.as_str())
            )
        }
        SummaryPart::RemoveFolders { count, .. } => {
            tr_count!(
                "remove {count} empty folder",
                "remove {count} empty folders",
                *count
            )
        }
        SummaryPart::MakeFolders { first, count: 1 } => {
            tr!("make the folder {folder}", folder = short(first.as_str()))
        }
        SummaryPart::MakeFolders { count, .. } => {
            tr_count!("make {count} folder", "make {count} folders", *count)
        }
    };
    vec![clause]
}

fn line_clauses(change: &LineChange) -> Vec<String> {
    let files = change.files.in_words();
    if let Some(quote) = &change.quote {
        return vec![quote_clause(quote, &files)];
    }
    let is_one_file = change.files.count() == 1;
    let first = match change.kind {
        LineChangeKind::Adds => tr_count!(
            "add {count} line to {files}",
            "add {count} lines to {files}",
            change.added,
            files = files
        ),
        LineChangeKind::Removes if is_one_file => tr_count!(
            "remove {removed} of {count} line from {files}",
            "remove {removed} of {count} lines from {files}",
            change.lines_before,
            removed = change.removed,
            files = files
        ),
        LineChangeKind::Removes => tr_count!(
            "remove {count} line from {files}",
            "remove {count} lines from {files}",
            change.removed,
            files = files
        ),
        LineChangeKind::Rewrites if is_one_file => tr_count!(
            "rewrite {removed} of {count} line in {files}",
            "rewrite {removed} of {count} lines in {files}",
            change.lines_before,
            removed = change.removed,
            files = files
        ),
        LineChangeKind::Rewrites => tr_count!(
            "rewrite {count} line in {files}",
            "rewrite {count} lines in {files}",
            change.removed,
            files = files
        ),
    };
    let further_lines = match change.kind {
        LineChangeKind::Adds => 0,
        LineChangeKind::Removes => change.added,
        LineChangeKind::Rewrites => change.added.saturating_sub(change.removed),
    };
    let mut clauses = vec![first];
    if further_lines > 0 {
        clauses.push(tr_count!(
            "add {count} line",
            "add {count} lines",
            further_lines
        ));
    }
    clauses
}

fn quote_clause(quote: &Quote, files: &str) -> String {
    match quote {
        Quote::Add(text) => tr!("add \"{text}\" to {files}", text = text, files = files),
        Quote::Remove(text) => tr!("remove \"{text}\" from {files}", text = text, files = files),
        Quote::Tick(task) => tr!("tick \"{task}\" in {files}", task = task, files = files),
        Quote::MoveTask {
            task,
            heading,
            done,
        } => task_move_clause(task, heading, *done, files),
        Quote::RemoveTask {
            task,
            lines_below: 0,
        } => tr!(
            "remove the task \"{task}\" from {files}",
            task = task,
            files = files
        ),
        Quote::RemoveTask { task, lines_below } => tr_count!(
            "remove the task \"{task}\" and {count} line below it from {files}",
            "remove the task \"{task}\" and {count} lines below it from {files}",
            *lines_below,
            task = task,
            files = files
        ),
        Quote::TaskNote { done: true } => tr!("finish the task {note}", note = files),
        Quote::TaskNote { done: false } => tr!("reopen the task {note}", note = files),
        Quote::Change { old, new } => tr!(
            "change \"{old}\" to \"{new}\" in {files}",
            old = old,
            new = new,
            files = files
        ),
        Quote::SetProperty { name, value } => tr!(
            "set {name} to \"{value}\" in {files}",
            name = name,
            value = value,
            files = files
        ),
        Quote::RemoveProperty(name) => tr!(
            "remove the property {name} from {files}",
            name = name,
            files = files
        ),
        Quote::ChangeProperties(names) => tr_count!(
            "change the property {names} in {files}",
            "change the properties {names} in {files}",
            names.len(),
            names = names.join(", "),
            files = files
        ),
        Quote::RenameHeading { old, new } => tr!(
            "rename the heading \"{old}\" to \"{new}\" in {files}",
            old = old,
            new = new,
            files = files
        ),
    }
}

fn task_move_clause(task: &str, heading: &str, done: Option<bool>, files: &str) -> String {
    let moved = tr!(
        "move \"{task}\" to {heading} in {files}",
        task = task,
        heading = heading,
        files = files
    );
    match done {
        Some(true) => tr!("{move_clause}, and tick it", move_clause = moved),
        Some(false) => tr!("{move_clause}, and reopen it", move_clause = moved),
        None => moved,
    }
}

fn canvas_clause(path: &VaultPath, changes: &[CanvasChange], more: usize) -> String {
    let mut told: Vec<String> = changes.iter().map(CanvasChange::in_words).collect();
    if more > 0 {
        told.push(tr_count!("and {count} more", "and {count} more", more));
    }
    tr!(
        "in {canvas}, {changes}",
        canvas = name(path),
        changes = told.join("; ")
    )
}

fn split_clause(from: &VaultPath, to: &VaultPath, heading: Option<&str>) -> String {
    let [old, new] = distinct_names(from, to);
    match heading {
        Some(heading) => tr!(
            "split \"{heading}\" from {old} into {new}",
            heading = short(heading),
            old = old,
            new = new
        ),
        None => tr!(
            "split a section from {old} into {new}",
            old = old,
            new = new
        ),
    }
}

fn merge_clause(from: &VaultPath, to: &VaultPath) -> String {
    let [old, new] = distinct_names(from, to);
    tr!("merge {old} into {new}", old = old, new = new)
}

/// Two files of one name are told apart by their paths.
fn distinct_names(one: &VaultPath, other: &VaultPath) -> [String; 2] {
    if one.name() == other.name() {
        [short(one.as_str()), short(other.as_str())]
    } else {
        [name(one), name(other)]
    }
}

fn move_clause(from: &VaultPath, to: &VaultPath) -> String {
    if from.name() == to.name() {
        return move_into(&name(from), &to.parent());
    }
    if from.parent() == to.parent() {
        return tr!("rename {old} to {new}", old = name(from), new = name(to));
    }
    let moved = move_into(&name(from), &to.parent());
    tr!(
        "{move_clause} as {new}",
        move_clause = moved,
        new = name(to)
    )
}

fn folder_move_clause(from: &VaultPath, to: &VaultPath, files: &FileSet) -> String {
    if from.parent() == to.parent() {
        return tr!(
            "rename the folder {old} to {new}, with {files}",
            old = short(from.name()),
            new = short(to.name()),
            files = files.counted()
        );
    }
    tr!(
        "move the folder {old} to {new}, with {files}",
        old = short(from.as_str()),
        new = short(to.as_str()),
        files = files.counted()
    )
}

fn move_into(files: &str, folder: &VaultPath) -> String {
    if folder.is_root() {
        tr!("move {files} to the top of the vault", files = files)
    } else {
        tr!(
            "move {files} to {folder}",
            files = files,
            folder = short(folder.as_str())
        )
    }
}

/// A file's name as Obsidian shows it.
fn name(path: &VaultPath) -> String {
    if path.is_markdown() {
        short(path.stem())
    } else {
        short(path.name())
    }
}

fn short(name: &str) -> String {
    text::shorten(name, NAME_CHARS).into_owned()
}
