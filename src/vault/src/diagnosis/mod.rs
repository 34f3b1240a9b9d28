//! What is hidden by accident, or is not hidden though the user meant it to be. It is for the user
//! alone: to an assistant it would tell what is hidden.

mod idle_lines;
mod links;
mod misnamed;
mod warnings;

use std::path::Path;

use disk::{Folder, LinkKind};
pub(crate) use idle_lines::nearest;
use idle_lines::{idle_lines, likely_fix, matches_any};
use misnamed::misnamed_rule_files;
use protocol::words::count;
use protocol::{Mistake, MistakeKind, Restriction, RestrictionCause as Cause, VaultPath, text};
pub use warnings::MistakeWarnings;

use crate::inventory::Inventory;
use crate::restrictions::{FormerPath, Restrictions, carried};
use crate::rules::{Rules, readings_of};

/// Each guess at a fix goes over all paths.
const LINES_WITH_A_FIX: usize = 50;
const CORRECT_THE_LINE: &str =
    "Correct it, unless it is for files that are yet to come. The syntax is that of .gitignore.";

/// `location` is the path of `root`.
pub fn diagnose(root: &Folder, restrictions: &Restrictions, location: &Path) -> Vec<Mistake> {
    let rules = restrictions.rules();
    let former_paths = restrictions.former_paths();
    let inventory = Inventory::take(root, usize::MAX);
    let mut mistakes = Vec::new();
    let mut add = |kind, found, remedy| {
        mistakes.push(Mistake {
            kind,
            found,
            remedy,
        })
    };
    for (file, source) in rule_files(rules) {
        for (position, (number, line)) in
            idle_lines(source, &inventory.paths).into_iter().enumerate()
        {
            let shown = text::shorten(line, 300);
            if let Some(renamed) = former_paths
                .iter()
                .find(|former| is_matched_by(line, former, &inventory.paths, rules))
            {
                let found = format!("line {number} of {file} names what has been renamed: {shown}");
                let remedy = format!(
                    "It still holds for \"{}\". Keep it, or give it the new name.",
                    renamed.now
                );
                add(MistakeKind::IdleLine, found, remedy);
                continue;
            }
            let fix = if position < LINES_WITH_A_FIX {
                likely_fix(line, &inventory.paths, location)
            } else {
                None
            };
            if let Some(reading) = holding_reading(line, &inventory.paths, rules) {
                let found = format!("line {number} of {file} matches nothing: {shown}");
                add(
                    MistakeKind::IdleLine,
                    found,
                    format!(
                        "It holds as it is meant. You probably mean: {}",
                        fix.unwrap_or(reading)
                    ),
                );
                continue;
            }
            let remedy = match fix {
                Some(fix) => format!("You probably mean: {fix}"),
                None => CORRECT_THE_LINE.to_owned(),
            };
            let found = format!("line {number} of {file} matches nothing: {shown}");
            add(MistakeKind::IdleLine, found, remedy);
        }
    }
    for (path, meant) in misnamed_rule_files(&inventory) {
        let found = format!(
            "\"{path}\" looks like a rule file, and {}",
            misnamed::effect(&path)
        );
        add(
            MistakeKind::MisnamedRuleFile,
            found,
            format!("Put its lines into {meant}, in the vault's root."),
        );
    }
    let linked = links::unintended(&inventory, rules, LinkKind::Hard);
    if !linked.is_empty() {
        let files = count(linked.len(), "file");
        let places = links::places(&linked);
        let remedy = "The other name may be a secret's. If a snapshot made with cp -al or the like \
                      holds them, delete it, and make it anew with cp -a --reflink=auto.";
        add(
            MistakeKind::HardLinks,
            format!("a second hard link makes {files} invisible: {places}"),
            remedy.into(),
        );
    }
    let linked = links::unintended(&inventory, rules, LinkKind::Symbolic);
    if !linked.is_empty() {
        let symlinks = count(linked.len(), "symlink");
        let places = links::symlinks(&linked, location);
        let remedy = format!(
            "A symlink could lead anywhere, so none is followed. Move the files into the vault and \
             link to them from outside, or list the symlink in {}.",
            Restriction::Hidden.file()
        );
        add(
            MistakeKind::Symlinks,
            format!("what is behind {symlinks} is invisible: {places}"),
            remedy,
        );
    }
    let names = restrictions.marked_notes();
    if !names.is_empty() {
        let found = format!(
            "the private mark hides {}: {}",
            count(names.len(), "note"),
            links::places(&names)
        );
        add(
            MistakeKind::MarkedNotes,
            found,
            "If one is meant to be shared, take its mark out.".into(),
        );
    }
    let is_followed = |(path, is_folder): &&(VaultPath, bool)| {
        let cause = || restrictions.cause(Restriction::Hidden, path, *is_folder);
        restrictions.hides(path, *is_folder)
            && !restrictions.hides(&path.parent(), true)
            && matches!(
                cause(),
                Some(Cause::Renamed { .. } | Cause::Copy { .. } | Cause::Attachment { .. })
            )
    };
    let mut names: Vec<&VaultPath> = inventory
        .paths
        .iter()
        .filter(is_followed)
        .map(|(path, _)| path)
        .collect();
    names.sort();
    if !names.is_empty() {
        let found = format!(
            "hidden for being renamed, a copy, or a private note's attachment: {}",
            links::places(&names)
        );
        add(
            MistakeKind::FollowedFiles,
            found,
            "The list of rules gives each one's cause, and can show it again.".into(),
        );
    }
    mistakes
}

/// Whether the line, as written or as meant, matches the former path, a folder above it or what is
/// in it.
fn is_matched_by(
    line: &str,
    former: &FormerPath,
    present: &[(VaultPath, bool)],
    rules: &Rules,
) -> bool {
    let paths = former.paths_then(present);
    matches_any(line, &paths) || holding_reading(line, &paths, rules).is_some()
}

impl FormerPath {
    fn paths_then(&self, present: &[(VaultPath, bool)]) -> Vec<(VaultPath, bool)> {
        let above = self.then.parent().lineage().map(|folder| (folder, true));
        let inside = present.iter().filter_map(|(path, is_folder)| {
            Some((carried(path, &self.now, &self.then)?, *is_folder))
        });
        above
            .chain([(self.then.clone(), self.is_folder)])
            .chain(inside)
            .collect()
    }
}

/// What an idle line holds as, if it is plainly meant as a line that matches.
fn holding_reading(line: &str, paths: &[(VaultPath, bool)], rules: &Rules) -> Option<String> {
    readings_of(line, &rules.sources().location)
        .into_iter()
        .find(|reading| matches_any(reading, paths))
}

fn rule_files(rules: &Rules) -> [(&'static str, &str); 2] {
    Restriction::ALL.map(|restriction| (restriction.file(), rules.sources().text_of(restriction)))
}
