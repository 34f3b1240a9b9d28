//! Proof that the vault can really be written, read and cleaned up.

use std::io;

use disk::{Access, Folder};
use protocol::{Check, Error, Result, VaultPath, Verified, random_token};

use super::Vault;

/// Every probe has the same name, so that the next probe clears away what a crash left.
const PROBE: &str = ".jarvis-verify";

impl Vault {
    /// Callers take turns with commits.
    pub fn verify(&self) -> Result<Verified> {
        let mut checks = probe(self.root(), "the vault")?;
        let memory = VaultPath::memory();
        if !self.view(None).hides(&memory, true) {
            let failed = |cause| Error::io("open memory/", cause);
            let was_there = self
                .root()
                .stamp(memory.as_str())
                .map_err(failed)?
                .is_some();
            let folder = self
                .root()
                .ensure_folder(memory.as_str(), Access::Inherited)
                .map_err(failed)?;
            let probed = probe(&folder, "memory/");
            if !was_there {
                let _ = self.root().remove_folder(memory.as_str());
            }
            checks.extend(probed?);
        }
        Ok(Verified { ok: true, checks })
    }
}

fn probe(folder: &Folder, place: &str) -> Result<Vec<Check>> {
    let content = random_token(16)?;
    let _ = folder.remove_file(PROBE);
    let written = folder.create_file(PROBE, content.as_bytes(), Access::Private);
    let read = folder.text(PROBE, 1_024).and_then(|text| {
        if text == Some(content) {
            Ok(())
        } else {
            Err(io::Error::other("it came back changed"))
        }
    });
    let deleted = folder.remove_file(PROBE);
    let check = |(verb, outcome): (&str, io::Result<()>)| {
        let name = format!("{verb} a probe in {place}");
        outcome
            .map_err(|cause| Error::io(&name, cause))
            .map(|()| Check { name, ok: true })
    };
    [("write", written), ("read", read), ("delete", deleted)]
        .into_iter()
        .map(check)
        .collect()
}
