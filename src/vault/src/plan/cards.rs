//! A change to a canvas in words, since its diff is JSON.

use protocol::{CanvasChange, ChangeKind, FileKind};

use super::{Chain, Plan, chains};

const IN_SUMMARY: usize = 3;
const ABOVE_DIFF: usize = 200;
/// A larger canvas would take too much memory to parse for this.
const COMPARED_BYTES: usize = 8 << 20;

/// Continues the summary of a plan for one canvas, like `: add the card "Milk"`. Empty for any
/// other plan.
pub fn card_summary(plan: &Plan) -> String {
    let chains: Vec<_> = chains(&plan.steps)
        .into_iter()
        .filter(|chain| !chain.is_implied)
        .collect();
    let [chain] = &chains[..] else {
        return String::new();
    };
    let content = |revision: Option<_>| {
        revision.map_or(Some(&[][..]), |it| plan.contents.get(&it).map(|it| &it[..]))
    };
    let Some((old, new)) = content(chain.before).zip(content(chain.after)) else {
        return String::new();
    };
    let changes =
        chain.canvas_changes(&String::from_utf8_lossy(old), &String::from_utf8_lossy(new));
    let changes: Vec<String> = changes
        .iter()
        .take(IN_SUMMARY)
        .map(ToString::to_string)
        .collect();
    if changes.is_empty() {
        String::new()
    } else {
        format!(": {}", changes.join("; "))
    }
}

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
