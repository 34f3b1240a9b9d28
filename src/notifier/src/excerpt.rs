//! What a short change writes, for its notification. A longer one has none, since a part would pass
//! for the whole.

use protocol::{ChangeKind, FileDiff};

const MOST_LINES: usize = 4;
const MOST_CHARS: usize = 160;

pub fn of(files: &[FileDiff]) -> Vec<String> {
    match files {
        [file] if matches!(file.change.kind, ChangeKind::Create | ChangeKind::Modify) => {
            of_diff(&file.diff, file.change.added + file.change.removed)
        }
        _ => Vec::new(),
    }
}

/// `changed_lines` tells whether the diff is whole.
fn of_diff(diff: &str, changed_lines: usize) -> Vec<String> {
    let hunks = diff.lines().skip_while(|line| !line.starts_with("@@"));
    let changed: Vec<_> = hunks
        .filter(|line| line.starts_with(['+', '-']))
        .take(MOST_LINES + 1)
        .collect();
    let chars: usize = changed.iter().map(|line| line.chars().count()).sum();
    if changed.len() != changed_lines || changed.len() > MOST_LINES || chars > MOST_CHARS {
        return Vec::new();
    }
    let side = |sign| {
        let lines = changed
            .iter()
            .filter_map(|line| line.strip_prefix(sign))
            .filter(|line| !line.trim().is_empty());
        Some(lines.collect::<Vec<_>>().join(" ⏎ ")).filter(|text| !text.is_empty())
    };
    let removed = side('-').map(|text| tr!("Removes “{text}”", text = text));
    removed
        .into_iter()
        .chain(side('+').map(|text| tr!("Adds “{text}”", text = text)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_shows_whole_or_not_at_all() {
        let diff = "--- a\n+++ b\n@@ -1,2 +1,3 @@\n milk\n--- eggs\r\n+tea\r\n+jam\n";
        assert_eq!(of_diff(diff, 3), ["Removes “-- eggs”", "Adds “tea ⏎ jam”"]);
        assert!(of_diff(diff, 4).is_empty());
        assert!(of_diff(&format!("@@\n+{}\n", "x".repeat(MOST_CHARS)), 1).is_empty());
    }
}
