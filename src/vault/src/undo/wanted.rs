//! Undo's `paths`: the files at or below them, and the folders that came or went for those.

use std::collections::HashSet;

use protocol::{Error, ErrorKind, Hint, Result, VaultPath, text};

use crate::plan::Chain;

pub struct Wanted {
    names: HashSet<String>,
    /// The wanted files, and the folders above them.
    reached: HashSet<String>,
}

impl Wanted {
    /// `NotFound` for a path that none of `chains` is at or below.
    pub fn among(chains: &[Chain], paths: &[String]) -> Result<Self> {
        if paths.is_empty() {
            return Err(Error::invalid("\"paths\" is empty.").hint(Hint::NameFilesOrUndoAll));
        }
        let paths: Vec<VaultPath> = paths
            .iter()
            .map(|path| VaultPath::parse(path))
            .collect::<Result<_>>()?;
        let names: HashSet<String> = paths.iter().map(normal).collect();
        let reached: HashSet<String> = chains
            .iter()
            .map(lineage)
            .filter(|it| !names.is_disjoint(it))
            .flatten()
            .collect();
        match paths.iter().find(|path| !reached.contains(&normal(path))) {
            Some(path) => Err(ErrorKind::NotFound
                .because(format!("the run didn't change \"{path}\"."))
                .hint(Hint::ListChanges)),
            None => Ok(Self { names, reached }),
        }
    }

    pub fn includes(&self, chain: &Chain) -> bool {
        !self.names.is_disjoint(&lineage(chain))
            || (chain.is_implied && self.reached.contains(&normal(chain.path())))
    }
}

fn normal(path: &VaultPath) -> String {
    text::nfc(path.as_str()).into_owned()
}

fn lineage(chain: &Chain) -> HashSet<String> {
    chain
        .paths()
        .iter()
        .flat_map(VaultPath::lineage)
        .map(|path| normal(&path))
        .collect()
}
