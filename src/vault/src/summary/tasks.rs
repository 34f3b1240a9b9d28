//! Telling what an edit of one note does to a task.

use std::collections::BTreeSet;

use notes::{Frontmatter, TaskDifference, body_start};
use protocol::{LineChangeKind, Quote, text};
use serde_json::Value;

use super::edit::{Edit, Meaning};
use super::quote::quoted;

const NAME_CHARS: usize = 60;
/// What TaskNotes changes, by their default names, when it finishes or reopens a task.
const OF_ONE_TIME: [&str; 3] = ["status", "completedDate", "timeEntries"];
const OF_A_SERIES: [&str; 6] = [
    "complete_instances",
    "skipped_instances",
    "scheduled",
    "due",
    "recurrence",
    "timeEntries",
];

pub fn find_task_change(edits: &mut [Edit]) {
    let [edit] = edits else {
        return;
    };
    let Some((old, new)) = edit.texts() else {
        return;
    };
    if !edit.path.is_markdown() || !matches!(edit.meaning, Meaning::Lines(_)) {
        return;
    }
    let may_be_taken_out = edit.removed > 0 && (edit.quote.is_none() || edit.added > 0);
    let quote = if let Some(quote) = of_task_note(old, new) {
        quote
    } else if may_be_taken_out && let Some(difference) = TaskDifference::between(old, new) {
        of_difference(difference)
    } else {
        return;
    };
    if matches!(quote, Quote::MoveTask { .. }) {
        edit.meaning = Meaning::Lines(LineChangeKind::Rewrites);
    }
    edit.quote = Some(quote);
}

fn of_difference(difference: TaskDifference) -> Quote {
    let short = |name: String| text::shorten(&name, NAME_CHARS).into_owned();
    match difference {
        TaskDifference::Moved {
            task,
            heading,
            done,
        } => Quote::MoveTask {
            task: short(task),
            heading: short(heading),
            done,
        },
        TaskDifference::Dropped { task, lines_below } => Quote::RemoveTask {
            task: short(task),
            lines_below,
        },
    }
}

fn of_task_note(old: &str, new: &str) -> Option<Quote> {
    if old[body_start(old)..] != new[body_start(new)..] {
        return None;
    }
    let before = Frontmatter::parse(old)?;
    let before = before.properties().ok()?;
    let after = Frontmatter::parse(new)?;
    let after = after.properties().ok()?;
    let names = before.keys().chain(after.keys()).map(String::as_str);
    let mut changed: BTreeSet<&str> = names
        .filter(|name| before.get(*name) != after.get(*name))
        .collect();
    if !changed.remove("dateModified") {
        return None;
    }
    let is_within = |names: &[&str]| changed.iter().all(|name| names.contains(name));
    let days = |value: Option<&Value>| value.and_then(Value::as_array).map_or(0, Vec::len);
    let old_days = days(before.get("complete_instances"));
    let new_days = days(after.get("complete_instances"));
    if changed.contains("status") && changed.contains("completedDate") && is_within(&OF_ONE_TIME) {
        let done = after.contains_key("completedDate");
        return Some(Quote::TaskNote { done });
    }
    if old_days.abs_diff(new_days) == 1 && is_within(&OF_A_SERIES) {
        let done = new_days > old_days;
        return Some(Quote::TaskNote { done });
    }
    if !changed.iter().eq(&["due"]) {
        return None;
    }
    let name = "due".to_owned();
    match after.get("due") {
        Some(day) => {
            let value = quoted(day.as_str()?)?;
            Some(Quote::SetProperty { name, value })
        }
        None => Some(Quote::RemoveProperty(name)),
    }
}
