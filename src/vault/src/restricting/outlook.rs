//! Which files a plan would make private, so that no assistant hides one behind the user's back.

use bytes::Bytes;
use notes::{can_hold_links, links_in, originals_of};
use protocol::{Result, VaultPath, text};

use crate::plan::{Chain, Place, Plan, chains};
use crate::restrictions::{Arrivals, may_have_mark};
use crate::view::Vault;

impl Vault {
    /// Notes that gain the mark come first, then the attachments and copies that follow them.
    pub fn made_private_by(&self, plan: &Plan) -> Result<Vec<VaultPath>> {
        let chains = chains(&plan.steps);
        let mut arrivals = Arrivals::default();
        for chain in chains.iter().filter(|chain| !chain.is_folder) {
            if let Place::Vault(path) = &chain.first {
                arrivals.vacated.insert(path);
            }
            let Place::Vault(path) = &chain.last else {
                continue;
            };
            if let Some(links) = self.links_if_marked(plan, chain, path)? {
                arrivals.marked.push((path, links));
            } else if !can_hold_links(path) || !originals_of(path.name()).is_empty() {
                arrivals.others.push(path);
            }
        }
        if arrivals.marked.is_empty() && arrivals.others.is_empty() {
            return Ok(Vec::new());
        }
        self.source()
            .with_keeper(|keeper| Ok(keeper.made_private_by(&arrivals, self.shared_restrictions())))
    }

    /// The targets of the file's links, if it has the mark once it is at `path`.
    fn links_if_marked(
        &self,
        plan: &Plan,
        chain: &Chain,
        path: &VaultPath,
    ) -> Result<Option<Vec<String>>> {
        let Some(mark) = &self.shared_restrictions().rules().sources().mark else {
            return Ok(None);
        };
        if !may_have_mark(path) {
            return Ok(None);
        }
        let content = match (
            chain
                .after
                .and_then(|revision| plan.contents.get(&revision)),
            &chain.first,
        ) {
            (Some(content), _) => content.clone(),
            // A file that is only moved can be a note for the first time.
            (None, Place::Vault(from)) if !from.is_markdown() => {
                Bytes::from(self.view_beyond_profiles().read(from)?.1)
            }
            _ => return Ok(None),
        };
        let text = text::readable(&content);
        if !mark.is_on(&text) {
            return Ok(None);
        }
        let targets = links_in(path, &text).into_iter().map(|link| link.target);
        Ok(Some(targets.collect()))
    }
}
