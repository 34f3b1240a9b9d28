//! The links that an action breaks.

use std::collections::{HashMap, HashSet};

use notes::Link;
use protocol::{VaultPath, words};
use vault::Draft;

use super::source::Source;
use crate::command::ChangeReply;

#[derive(Clone, Default)]
pub struct Breakage {
    /// Each file has at least one link.
    links: Vec<(VaultPath, Vec<Address>)>,
    pub can_be_mended: bool,
}

/// Where a link leads, as it is written.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Address {
    target: String,
    subpath: Option<String>,
}

impl Address {
    fn of(link: &Link) -> Self {
        Self {
            target: link.target.clone(),
            subpath: link.subpath.clone(),
        }
    }
}

impl Breakage {
    pub fn add(&mut self, path: &VaultPath, links: &[&Link]) {
        if !links.is_empty() {
            let addresses = links.iter().map(|link| Address::of(link)).collect();
            self.links.push((path.clone(), addresses));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn files(&self) -> Vec<VaultPath> {
        self.links.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Like `3 links in 2 files`.
    pub fn size(&self) -> String {
        let links = self.links.iter().map(|(_, links)| links.len()).sum();
        let files = words::count(self.links.len(), "file");
        format!("{} in {files}", words::count(links, "link"))
    }

    pub fn warning(&self) -> Option<String> {
        let advice = if self.can_be_mended {
            " A move that updates links would mend them."
        } else {
            ""
        };
        (!self.is_empty()).then(|| format!("{} will break.{advice}", self.size()))
    }
}

/// Takes the links that the finished draft no longer has out of each reply's warnings.
pub fn recount(by_action: &[Vec<Breakage>], draft: &mut Draft, replies: &mut [ChangeReply]) {
    let deleted: HashSet<VaultPath> = draft.deleted_files().into_iter().collect();
    let mut remaining = HashMap::new();
    for (breakages, reply) in by_action.iter().zip(replies) {
        for breakage in breakages {
            let mut left = breakage.clone();
            left.links.retain_mut(|(path, links)| {
                let known = remaining.entry(path.clone());
                if let Some(now) = known.or_insert_with(|| addresses_in(draft, path)) {
                    links.retain(|link| now.contains(link));
                }
                !links.is_empty() && !deleted.contains(path)
            });
            if let Some(old) = breakage.warning() {
                reply.replace_warning(&old, left.warning());
            }
        }
    }
}

/// None for a file that has moved since.
fn addresses_in(draft: &mut Draft, path: &VaultPath) -> Option<HashSet<Address>> {
    let source = Source::new(path, path, draft.read(path).ok()?);
    Some(source.links.iter().map(Address::of).collect())
}
