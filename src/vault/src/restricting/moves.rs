//! Having the restrictions follow the daemon's own moves.

use std::collections::{BTreeSet, HashSet};

use protocol::{Result, VaultPath};

use crate::plan::{Place, Plan, Step, chains};
use crate::restrictions::ExpectedMove;
use crate::view::Vault;

impl Vault {
    /// Makes the restrictions follow the plan's moves. This comes before the commit, so that no
    /// crash can leave a file moved and unrestricted. Only the user can free a note by moving it
    /// out of a restricted folder.
    pub fn expect_moves(&self, plan: &Plan, is_by_user: bool) -> Result<()> {
        let chains = chains(&plan.steps);
        let files = chains
            .iter()
            .filter_map(|chain| match (&chain.first, &chain.last) {
                (Place::Vault(from), Place::Vault(to)) if from != to => Some((from, to)),
                _ => None,
            });
        let folders = moved_folders(plan, files.clone());
        let expected = |(from, to), is_folder| ExpectedMove {
            from,
            to,
            is_folder,
            may_free: is_by_user,
        };
        let mut moves: Vec<ExpectedMove<'_>> = folders
            .iter()
            .map(|(from, to)| expected((from, to), true))
            .collect();
        moves.extend(files.map(|paths| expected(paths, false)));
        if moves.is_empty() {
            Ok(())
        } else {
            self.source()
                .with_keeper(|keeper| keeper.expect_moves(&moves))
        }
    }
}

/// The old and new path of each folder whose files move. Only a folder that stands in for another
/// is made with a mode.
fn moved_folders<'a>(
    plan: &Plan,
    files: impl Iterator<Item = (&'a VaultPath, &'a VaultPath)>,
) -> BTreeSet<(VaultPath, VaultPath)> {
    let stand_ins: HashSet<&VaultPath> = (plan.steps.iter())
        .filter_map(|step| {
            if let Step::MakeFolder {
                path,
                mode: Some(_),
                ..
            } = step
            {
                Some(path)
            } else {
                None
            }
        })
        .collect();
    let mut folders = BTreeSet::new();
    for (from, to) in files {
        let above = from.parent().lineage().zip(to.parent().lineage());
        folders.extend(above.take_while(|(_, to)| stand_ins.contains(to)));
    }
    folders
}
