//! Finding and reading the rules that stand elsewhere than in the root's own files.

use std::io;
use std::path::Path;

use disk::{Folder, is_absence};
use protocol::{Error, Restriction, Result, VaultPath};
use storage::resolved;

use crate::known_vaults::USUAL_CONFIG_FOLDER;
use crate::obsidian::{APP_SETTINGS, SETTINGS_BYTES, excluded_entries};
use crate::rules::{
    Origin, StrayFile, StrayKind, StraySource, is_valid, lines_of, meant_rule_file,
};

/// The stray file that an entry of this name is or holds, if any.
pub fn stray_named(folder: &VaultPath, name: &str) -> Option<StrayFile> {
    if !name.starts_with('.') {
        return None;
    }
    let origin = Origin::Inside(folder.clone());
    let path = if folder.is_root() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    };
    match meant_rule_file(name) {
        Some(restriction) if path == restriction.file() => None,
        Some(restriction) => Some(StrayFile {
            path,
            origin,
            kind: StrayKind::RuleFile(restriction),
        }),
        None if name == USUAL_CONFIG_FOLDER && !folder.is_root() => Some(StrayFile {
            path: format!("{path}/{APP_SETTINGS}"),
            origin,
            kind: StrayKind::ExcludedFiles,
        }),
        None => None,
    }
}

/// The files, there or not, of each Obsidian vault that the folder `location` lies in.
pub fn strays_around(location: &Path) -> Vec<StrayFile> {
    let location = resolved(location);
    let signs = [
        USUAL_CONFIG_FOLDER,
        Restriction::Hidden.file(),
        Restriction::Protected.file(),
    ];
    let mut strays = Vec::new();
    for (steps_up, outer) in location.ancestors().enumerate().skip(1) {
        let Ok(way) = location.strip_prefix(outer) else {
            continue;
        };
        if !signs.iter().any(|sign| outer.join(sign).exists()) {
            continue;
        }
        let stray = |name: &str, kind: StrayKind| StrayFile {
            path: format!("{}{name}", "../".repeat(steps_up)),
            origin: Origin::Around(way.to_string_lossy().into_owned()),
            kind,
        };
        strays.extend(
            Restriction::ALL
                .map(|restriction| stray(restriction.file(), StrayKind::RuleFile(restriction))),
        );
        strays.push(stray(
            &format!("{USUAL_CONFIG_FOLDER}/{APP_SETTINGS}"),
            StrayKind::ExcludedFiles,
        ));
    }
    strays
}

impl StrayFile {
    pub fn is_at_or_below(&self, top: &VaultPath) -> bool {
        matches!(&self.origin, Origin::Inside(folder) if folder.below(top).is_some())
    }

    /// `None` if it holds no rule. One that can't be read restricts all that it might.
    pub fn read(self, root: &Folder) -> Result<Option<StraySource>> {
        let lines = match (self.lines(root), &self.origin) {
            (Ok(lines), _) => lines,
            (Err(cause), _) if is_absence(&cause) => Vec::new(),
            (Err(_), Origin::Inside(folder)) if !folder.is_root() => {
                vec![
                    if self.kind == StrayKind::ExcludedFiles {
                        "/./"
                    } else {
                        "*"
                    }
                    .to_owned(),
                ]
            }
            (Err(cause), _) => {
                return Err(Error::io(
                    format!("read {}, so all access is stopped", self.path),
                    cause,
                ));
            }
        };
        if lines.iter().all(|line| line.trim().is_empty()) {
            return Ok(None);
        }
        Ok(Some(StraySource { file: self, lines }))
    }

    fn lines(&self, root: &Folder) -> io::Result<Vec<String>> {
        if self.kind == StrayKind::ExcludedFiles {
            return excluded_entries(root, &self.path);
        }
        let text = root
            .linked_text(&self.path, SETTINGS_BYTES)?
            .unwrap_or_default();
        let lines: Vec<String> = lines_of(&text).map(|(_, line)| line.to_owned()).collect();
        if text.contains('\0') || !lines.iter().all(|line| is_valid(line)) {
            return Err(io::Error::other("it holds something else than patterns"));
        }
        Ok(lines)
    }
}
