//! Changes to files, as coloured diffs.

use std::time::Duration;

use anstyle::Style;
use protocol::{ChangeKind, FileChange, FileDiff, with_last_lines_ended};
use similar::{ChangeTag, TextDiff};

use super::Result;
use super::output::{BAD, FAINT, GOOD, Line, NAME, STRONG, say};

const DIFF_TIME: Duration = Duration::from_secs(2);

/// What happens to the file, on one line.
pub fn headline(change: &FileChange) -> Line {
    let verb = match change.kind {
        ChangeKind::Create => "create",
        ChangeKind::Modify => "change",
        ChangeKind::Move => "move",
        ChangeKind::Delete => "delete",
        ChangeKind::Restore => "restore",
        ChangeKind::Mkdir => "create folder",
        ChangeKind::Rmdir => "delete folder",
    };
    let mut line = Line::from(format!("{verb} ")).and_styled(STRONG, &change.path);
    if let Some(destination) = &change.destination {
        line = line.and(" → ").and_styled(STRONG, destination);
    }
    if change.added + change.removed > 0 {
        line = line
            .and_styled(GOOD, format!("  +{}", change.added))
            .and_styled(BAD, format!(" -{}", change.removed));
    }
    line
}

pub fn show_all(files: &[FileDiff]) -> Result<()> {
    for file in files {
        say("")?;
        say(headline(&file.change))?;
        for (style, line) in body(&file.diff) {
            say(Line::styled(style, line))?;
        }
    }
    Ok(())
}

/// `file` as it would be with the user's own `text`.
pub fn with_other_text(file: &FileDiff, text: &str) -> FileDiff {
    let (old, new) = with_last_lines_ended(file.before.as_deref().unwrap_or_default(), text);
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_lines(&*old, &*new);
    let count = |tag| {
        diff.iter_all_changes()
            .filter(|change| change.tag() == tag)
            .count()
    };
    let change = FileChange {
        added: count(ChangeTag::Insert),
        removed: count(ChangeTag::Delete),
        ..file.change.clone()
    };
    FileDiff {
        change,
        diff: diff.unified_diff().to_string(),
        before: None,
        after: None,
        editable: true,
    }
}

/// The lines below the diff's own header, which [`headline`] replaces.
fn body(diff: &str) -> Vec<(Style, &str)> {
    let lines = diff
        .split_terminator('\n')
        .skip_while(|line| line.starts_with("--- ") || line.starts_with("+++ "));
    // A carriage return is worth seeing only where some lines lack it.
    let all_crlf = lines
        .clone()
        .filter(|line| line.starts_with(['+', '-', ' ']))
        .all(|line| line.ends_with('\r'));
    let styled = lines.map(|line| {
        let style = style_of(line);
        match line.strip_suffix('\r') {
            Some(without_return) if all_crlf => (style, without_return),
            _ => (style, line),
        }
    });
    styled.collect()
}

pub fn style_of(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => GOOD,
        Some('-') => BAD,
        Some('@') => NAME,
        Some(' ') => Style::new(),
        _ => FAINT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_looks_like_a_header_is_still_shown() {
        let shown = body("--- a\n+++ b\n@@ -1 +1 @@\n--- x\n+++ y\n");
        assert_eq!(
            shown,
            [(NAME, "@@ -1 +1 @@"), (BAD, "--- x"), (GOOD, "+++ y")]
        );
    }

    #[test]
    fn line_ends_show_only_where_they_differ() {
        assert_eq!(body("-a\r\n+b\r\n"), [(BAD, "-a"), (GOOD, "+b")]);
        assert_eq!(body("-a\r\n+a\n"), [(BAD, "-a\r"), (GOOD, "+a")]);
    }
}
