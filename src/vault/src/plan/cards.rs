//! A change to a canvas in words, since its diff is JSON.

use protocol::{CanvasChange, ChangeKind, FileKind};

use super::Chain;

const ABOVE_DIFF: usize = 200;
/// A larger canvas would take too much memory to parse for this.
const COMPARED_BYTES: usize = 8 << 20;

/// One line for each card, to stand above the diff.
pub(super) fn card_lines(chain: &Chain, old: &str, new: &str) -> String {
    let changes = chain.canvas_changes(old, new);
    let shown = changes.iter().take(ABOVE_DIFF);
    let mut lines: String = shown.map(|change| format!("({change})\n")).collect();
    if changes.len() > ABOVE_DIFF {
        lines += &format!("(and {} more)\n", changes.len() - ABOVE_DIFF);
    }
    lines
}

impl Chain {
    /// Empty unless it writes a canvas.
    pub(crate) fn canvas_changes(&self, old: &str, new: &str) -> Vec<CanvasChange> {
        let is_written = matches!(
            self.kind(),
            Some(ChangeKind::Create | ChangeKind::Modify | ChangeKind::Move)
        );
        let is_canvas = self.path().kind() == FileKind::Canvas;
        if is_written && is_canvas && old.len().max(new.len()) <= COMPARED_BYTES {
            notes::canvas::changes(old, new)
        } else {
            Vec::new()
        }
    }
}
