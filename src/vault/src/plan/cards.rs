//! A change to a canvas in words, since its diff is JSON.

use protocol::{ChangeKind, FileKind};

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
    let changes = changes(chain, old, new, IN_SUMMARY);
    if changes.is_empty() {
        String::new()
    } else {
        format!(": {}", changes.join("; "))
    }
}

/// One line for each card, to stand above the diff.
pub(super) fn card_lines(chain: &Chain, old: &str, new: &str) -> String {
    changes(chain, old.as_bytes(), new.as_bytes(), ABOVE_DIFF)
        .iter()
        .map(|change| format!("({change})\n"))
        .collect()
}

fn changes(chain: &Chain, old: &[u8], new: &[u8], most: usize) -> Vec<String> {
    let is_written = matches!(chain.kind(), Some(ChangeKind::Create | ChangeKind::Modify));
    if !is_written
        || chain.path().kind() != FileKind::Canvas
        || old.len().max(new.len()) > COMPARED_BYTES
    {
        return Vec::new();
    }
    let mut changes =
        notes::canvas::changes(&String::from_utf8_lossy(old), &String::from_utf8_lossy(new));
    if changes.len() > most {
        let rest = changes.split_off(most);
        changes.push(format!("and {} more", rest.len()));
    }
    changes
}
