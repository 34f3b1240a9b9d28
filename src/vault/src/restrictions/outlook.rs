//! Which files a plan would make private, so that no assistant hides one behind the user's back.

use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use notes::{can_hold_links, links_in, originals_of};
use protocol::{Result, VaultPath, text};

use super::census::may_have_mark;
use super::inherited::{Holder, inherit};
use super::snapshot::{Facts, PrivateFile};
use crate::plan::{Chain, Place, Plan, chains};
use crate::view::Vault;

impl Vault {
    /// Notes that gain the mark come first, then the attachments and copies that follow them.
    pub fn made_private_by(&self, plan: &Plan) -> Result<Vec<VaultPath>> {
        let chains = chains(&plan.steps);
        let mut arriving: HashMap<&VaultPath, Vec<String>> = HashMap::new();
        let mut marked = Vec::new();
        let mut leaving = HashSet::new();
        for chain in chains.iter().filter(|chain| !chain.is_folder) {
            if let Place::Vault(path) = &chain.first {
                leaving.insert(path);
            }
            let Place::Vault(path) = &chain.last else { continue };
            if let Some(links) = self.links_if_marked(plan, chain, path)? {
                marked.push(path.clone());
                arriving.insert(path, links);
            } else if !can_hold_links(path) || !originals_of(path.name()).is_empty() {
                arriving.insert(path, Vec::new());
            }
        }
        if arriving.is_empty() {
            return Ok(Vec::new());
        }
        let restrictions = self.restrictions();
        let mut facts = Facts::clone(&restrictions.facts);
        for path in &marked {
            facts.private.insert(path.folded(), PrivateFile { path: path.clone(), inherited: None });
        }
        let inherited = self.source().with_keeper(|keeper| {
            let staying = keeper.entries().filter(|(path, seen)| !seen.is_folder() && !leaving.contains(path));
            let mut files: Vec<Holder<'_>> =
                staying.map(|(path, seen)| Holder { path, links: seen.links.as_deref().unwrap_or_default() }).collect();
            files.extend(arriving.iter().map(|(path, links)| Holder { path, links }));
            Ok(inherit(&restrictions.rules, &mut facts, &files))
        })?;
        let after = restrictions.with_facts(facts);
        let mut inherited: Vec<VaultPath> = inherited.into_iter().map(|(path, _)| path).collect();
        inherited.sort();
        marked.append(&mut inherited);
        marked.retain(|path| after.is_private(path, false) && !restrictions.is_private(path, false));
        Ok(marked)
    }

    /// The targets of the file's links, if it has the mark once it is at `path`.
    fn links_if_marked(&self, plan: &Plan, chain: &Chain, path: &VaultPath) -> Result<Option<Vec<String>>> {
        let Some(mark) = self.rules().sources().mark.as_ref().filter(|_| may_have_mark(path)) else {
            return Ok(None);
        };
        let content = match (chain.after.and_then(|revision| plan.contents.get(&revision)), &chain.first) {
            (Some(content), _) => content.clone(),
            // A file that is only moved can be a note for the first time.
            (None, Place::Vault(from)) if !from.is_markdown() => Bytes::from(self.read(from)?.1),
            _ => return Ok(None),
        };
        let text = text::readable(&content);
        Ok(mark.is_on(&text).then(|| links_in(path, &text).into_iter().map(|link| link.target).collect()))
    }
}
