//! Which file a template's name means.

use protocol::VaultPath;

use super::Templates;
use crate::resolve::Resolver;

impl Templates {
    /// Where the template `wanted` is looked for first: in the templates' folders, then at the root.
    pub fn places_of(&self, wanted: &VaultPath) -> Vec<VaultPath> {
        let in_folders = self
            .folders
            .iter()
            .flat_map(|folder| folder.join(wanted.as_str()));
        in_folders.chain([wanted.clone()]).collect()
    }

    /// The file in the first place that has the template, in any letter case. Otherwise `wanted` is
    /// taken as a link, which leads into the templates' folders if it can.
    pub fn choose(&self, wanted: &VaultPath, files: &[VaultPath]) -> Option<VaultPath> {
        for place in self.places_of(wanted) {
            let place = place.folded();
            if let Some(file) = files.iter().find(|file| file.folded() == place) {
                return Some(file.clone());
            }
        }
        let in_folders = files.iter().filter(|file| self.holds(file));
        as_link(wanted, in_folders).or_else(|| as_link(wanted, files.iter()))
    }

    fn holds(&self, file: &VaultPath) -> bool {
        self.folders
            .iter()
            .any(|folder| file.below(folder).is_some())
    }
}

fn as_link<'a>(
    wanted: &VaultPath,
    files: impl Iterator<Item = &'a VaultPath>,
) -> Option<VaultPath> {
    let resolver: Resolver = files.cloned().collect();
    resolver
        .resolve(wanted.as_str(), &VaultPath::root())
        .cloned()
}
