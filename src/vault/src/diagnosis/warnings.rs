//! The diagnosis in short, for the user's `status`, which must be quick in a vault of any size.

use std::sync::Arc;
use std::time::{Duration, Instant};

use disk::{Folder, LinkKind};
use parking_lot::{Condvar, Mutex};
use protocol::words::count;

use super::idle_lines::idle_lines;
use super::links::unintended;
use super::misnamed::{effect, misnamed_rule_files};
use super::rule_files;
use crate::inventory::Inventory;
use crate::restrictions::Restrictions;
use crate::rules::Rules;

/// A vault with more entries than this is looked over on a thread of its own.
const QUICK_ENTRIES: usize = 1_000;
const WAIT: Duration = Duration::from_millis(100);
const FRESH_FOR: Duration = Duration::from_secs(10);

#[derive(Debug, Default)]
pub struct MistakeWarnings {
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Debug, Default)]
struct State {
    is_running: bool,
    /// When a large vault was last looked over, and under which rules.
    last: Option<(Instant, Arc<Rules>)>,
    warnings: Vec<String>,
}

impl MistakeWarnings {
    /// For a large vault, these may be from the last look.
    pub fn of(self: &Arc<Self>, root: &Folder, restrictions: &Restrictions) -> Vec<String> {
        let rules = restrictions.rules();
        let mut state = self.state.lock();
        let is_fresh = |(at, own): &(Instant, Arc<Rules>)| {
            at.elapsed() < FRESH_FOR && own.sources() == rules.sources()
        };
        if state.is_running || state.last.as_ref().is_some_and(is_fresh) {
            return state.warnings.clone();
        }
        let inventory = Inventory::take(root, QUICK_ENTRIES);
        if inventory.is_complete {
            return warnings(&inventory, restrictions);
        }
        let this = self.clone();
        let restrictions = restrictions.clone();
        let spawn = |root: Folder| {
            std::thread::Builder::new()
                .name("diagnose".into())
                .spawn(move || this.look(&root, &restrictions))
        };
        state.is_running = root.folder("").and_then(spawn).is_ok();
        self.finished
            .wait_while_for(&mut state, |state| state.is_running, WAIT);
        state.warnings.clone()
    }

    fn look(&self, root: &Folder, restrictions: &Restrictions) {
        let warnings = warnings(&Inventory::take(root, usize::MAX), restrictions);
        let rules = restrictions.rules().clone();
        *self.state.lock() = State {
            is_running: false,
            last: Some((Instant::now(), rules)),
            warnings,
        };
        self.finished.notify_all();
    }
}

fn warnings(inventory: &Inventory, restrictions: &Restrictions) -> Vec<String> {
    let rules = restrictions.rules();
    // A line that names a renamed folder is not idle, and must not be taken out as if it were.
    let mut paths = inventory.paths.clone();
    paths.extend(
        restrictions
            .former_paths()
            .iter()
            .flat_map(|former| former.paths_then(&inventory.paths)),
    );
    let mut found = Vec::new();
    for (file, source) in rule_files(rules) {
        let idle = idle_lines(source, &paths).len();
        if idle > 0 {
            found.push(format!(
                "Nothing matches {} of {file}.",
                count(idle, "line")
            ));
        }
    }
    if let Some((path, _)) = misnamed_rule_files(inventory).into_iter().next() {
        found.push(format!(
            "\"{path}\" looks like a rule file, and {}.",
            effect(&path)
        ));
    }
    let hard_links = unintended(inventory, rules, LinkKind::Hard).len();
    if hard_links > 0 {
        let files = count(hard_links, "file");
        found.push(format!("A second hard link makes {files} invisible."));
    }
    let symlinks = unintended(inventory, rules, LinkKind::Symbolic).len();
    if symlinks > 0 {
        let symlinks = count(symlinks, "symlink");
        found.push(format!("What is behind {symlinks} is invisible."));
    }
    found
}
