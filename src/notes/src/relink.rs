//! Rewriting links so that each means the same file after a move.

use std::collections::{BTreeMap, BTreeSet};

use protocol::text::fold_name;
use protocol::{Error, Hint, Result, VaultPath};

use super::lines::{line_number, slice, splice};
use super::link::{Link, LinkStyle};
use super::references::links_in;
use super::resolve::{Resolver, is_relative, walk};
use super::spelling::spell;

/// Files that change their paths together, come or go.
pub struct Relocation {
    moves: BTreeMap<VaultPath, VaultPath>,
    removed: BTreeSet<VaultPath>,
    before: Resolver,
    after: Resolver,
    /// By each file's old path: the targets that were written with the new paths in mind.
    fresh_targets: BTreeMap<VaultPath, BTreeSet<String>>,
}

/// How a link spells the way to its file.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// `Map`
    Bare,
    /// `trips/2031/Map`
    VaultPath,
    /// `/trips/2031/Map`
    Absolute,
    /// `../2031/Map`
    Dotted,
    /// `2031/Map`, in a Markdown link from `trips`
    Relative,
    /// `2031/Map`
    Ending,
}

impl Relocation {
    pub fn new(before: Resolver, moves: BTreeMap<VaultPath, VaultPath>) -> Self {
        let mut after = before.clone();
        for from in moves.keys() {
            after.remove(from);
        }
        for to in moves.values() {
            after.insert(to.clone());
        }
        Self {
            moves,
            removed: BTreeSet::new(),
            before,
            after,
            fresh_targets: BTreeMap::new(),
        }
    }

    /// A link of `source` with one of these targets stays, if it reaches a file afterwards.
    pub fn keep_fresh_targets(&mut self, source: VaultPath, targets: BTreeSet<String>) {
        self.fresh_targets.insert(source, targets);
    }

    /// The file that the link meant before, and must go on meaning.
    fn meant_by<'a>(&'a self, source: &'a VaultPath, link: &Link) -> Option<&'a VaultPath> {
        let is_fresh = self
            .fresh_targets
            .get(source)
            .is_some_and(|targets| targets.contains(&link.target));
        if is_fresh
            && self
                .after
                .resolve(&link.target, self.new_path(source))
                .is_some()
        {
            return None;
        }
        self.before.resolve(&link.target, source)
    }

    /// A file that arrives can capture the bare links to another.
    pub fn add(&mut self, path: VaultPath) {
        self.after.insert(path);
    }

    /// The links to a removed file break, and are left as they are.
    pub fn remove(&mut self, path: VaultPath) {
        self.after.remove(&path);
        self.removed.insert(path);
    }

    pub fn is_to_removed(&self, source: &VaultPath, link: &Link) -> bool {
        self.meant_by(source, link)
            .is_some_and(|old| self.removed.contains(old))
    }

    /// The moved file that a link to this name reached, if such a link misses it afterwards.
    pub(crate) fn loses(&self, source: &VaultPath, name: &str) -> Option<&VaultPath> {
        let reached_before = self.before.resolve(name, source)?;
        let (old, new) = self.moves.get_key_value(reached_before)?;
        let reached_after = self.after.resolve(name, self.new_path(source));
        (reached_after != Some(new)).then_some(old)
    }

    /// Whether no other file has this file's name, before its move or after.
    pub(crate) fn has_name_alone(&self, old: &VaultPath) -> bool {
        self.before.is_unique(old) && self.after.is_unique(self.new_path(old))
    }

    /// The moved file that had this path, with or without `.md`.
    pub(crate) fn moved_from(&self, path: &str) -> Option<&VaultPath> {
        let root = VaultPath::root();
        let file = self.before.resolve(&format!("/{path}"), &root)?;
        let (old, _new) = self.moves.get_key_value(file)?;
        Some(old)
    }

    /// Where the link leads if it is read as steps from its note's folder.
    pub fn path_by_steps(source: &VaultPath, link: &Link) -> Option<VaultPath> {
        let takes_steps =
            is_relative(&link.target) || (!is_wiki(link) && link.target.contains('/'));
        if !takes_steps || link.target.starts_with('/') {
            return None;
        }
        let mut path = walk(&source.parent(), &link.target);
        let has_extension = path.rsplit('/').next()?.contains('.');
        if !has_extension {
            path += ".md";
        }
        VaultPath::parse(&path).ok()
    }

    pub fn new_path<'a>(&'a self, path: &'a VaultPath) -> &'a VaultPath {
        self.moves.get(path).unwrap_or(path)
    }

    /// Whether a file that stays has a link to a file that moves.
    pub fn is_referrer(&self, source: &VaultPath, links: &[Link]) -> bool {
        let mut targets = links
            .iter()
            .filter_map(|link| self.before.resolve(&link.target, source));
        !self.moves.contains_key(source) && targets.any(|target| self.moves.contains_key(target))
    }

    /// Whether this link will reach another file, or none, unless it is rewritten.
    pub fn breaks(&self, source: &VaultPath, link: &Link) -> bool {
        let old = self.meant_by(source, link);
        old.is_some_and(|old| {
            self.after.resolve(&link.target, self.new_path(source)) != Some(self.new_path(old))
        })
    }

    /// The new text of the file now at `source`, which holds `links`. None if it can stay as it is.
    pub fn rewrite(
        &self,
        source: &VaultPath,
        text: &str,
        links: &[Link],
    ) -> Result<Option<String>> {
        let unreachable = |link: &Link| {
            Error::invalid(format!(
                "the link on line {} of \"{source}\" can't be made to reach its file after this \
                 change.",
                line_number(text, link.range.start)
            ))
            .hint(Hint::ChoosePlainName)
        };
        let new_source = self.new_path(source);
        let mut changes = Vec::new();
        for link in links {
            if link.target.is_empty() || self.is_to_removed(source, link) {
                continue;
            }
            let Some(old) = self.meant_by(source, link) else {
                continue;
            };
            let shape = shape(link, source, old);
            if self.still_fits(link, shape, source, old) {
                continue;
            }
            let way = Way {
                source: new_source,
                file: self.new_path(old),
            };
            let target =
                new_target(&self.after, link, shape, old, way).ok_or_else(|| unreachable(link))?;
            let old_spelling = slice(text, link.target_range.clone());
            let new_spelling = spell(link, old_spelling, &target);
            if new_spelling != old_spelling {
                changes.push((link.target_range.clone(), new_spelling));
            }
        }
        if changes.is_empty() {
            return Ok(None);
        }
        changes.sort_by_key(|(range, _)| range.start);
        let rewritten = splice(text, changes);

        // A backtick or `$` in a new name can turn a link into code, so the result must prove
        // itself.
        let mut found = links_in(source, &rewritten).into_iter();
        for link in links {
            let means_the_same = |now: Link| match self.meant_by(source, link) {
                Some(old) if !self.removed.contains(old) => {
                    self.after.resolve(&now.target, new_source) == Some(self.new_path(old))
                }
                _ => now.target == link.target,
            };
            if !found.next().is_some_and(means_the_same) {
                return Err(unreachable(link));
            }
        }
        Ok(Some(rewritten))
    }

    /// Whether the link still reaches its file, and still has its shape.
    fn still_fits(&self, link: &Link, shape: Shape, source: &VaultPath, old: &VaultPath) -> bool {
        let new = self.new_path(old);
        let new_source = self.new_path(source);
        let still_reaches = self.after.resolve(&link.target, new_source) == Some(new);
        if !still_reaches || old.name() != new.name() {
            return false;
        }
        match shape {
            Shape::Bare => {
                let gains_namesake = || self.before.is_unique(old) && !self.after.is_unique(new);
                self.moves.is_empty() || !gains_namesake()
            }
            Shape::VaultPath | Shape::Absolute => old == new,
            Shape::Relative => {
                relative(&source.parent(), old) == relative(&new_source.parent(), new)
            }
            Shape::Dotted | Shape::Ending => true,
        }
    }
}

/// The two ends of a link.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub source: &'a VaultPath,
    pub file: &'a VaultPath,
}

/// The target with which a link that took the `old` way takes the `new` way, while no file moves.
pub(crate) fn redirected(files: &Resolver, link: &Link, old: Way, new: Way) -> Option<String> {
    let shape = shape(link, old.source, old.file);
    let steps = |way: Way| relative(&way.source.parent(), way.file);
    let takes_steps = matches!(shape, Shape::Relative | Shape::Dotted);
    let still_fits = files.resolve(&link.target, new.source) == Some(new.file)
        && (!takes_steps || steps(old) == steps(new));
    if still_fits {
        return Some(link.target.clone());
    }
    new_target(files, link, shape, old.file, new)
}

/// The first spelling that resolves among `files`, starting with the link's own shape.
fn new_target(
    files: &Resolver,
    link: &Link,
    shape: Shape,
    old: &VaultPath,
    way: Way,
) -> Option<String> {
    let source = way.source;
    let new = way.file;
    let steps = relative(&source.parent(), new);
    let dotted = if steps.starts_with("../") {
        steps.clone()
    } else {
        format!("./{steps}")
    };
    let mut paths = match shape {
        Shape::Bare if files.is_unique(new) => vec![new.name().to_owned()],
        Shape::Absolute => vec![format!("/{new}")],
        Shape::Dotted => vec![dotted],
        Shape::Relative => vec![steps, dotted],
        Shape::Bare | Shape::VaultPath | Shape::Ending => Vec::new(),
    };
    paths.extend([new.to_string(), new.name().to_owned()]);
    let has_extension = if link.target.is_empty() {
        !is_wiki(link)
    } else {
        fold_name(&link.target).ends_with(&fold_name(old.name()))
    };
    let omits_extension = !has_extension && new.is_markdown();
    let reaches = |target: &str| {
        let can_be_written = !is_wiki(link) || fits_a_wikilink(target);
        can_be_written && files.resolve(target, source) == Some(new)
    };
    for path in paths {
        if omits_extension
            && let Some(short) = path.get(..path.len().saturating_sub(".md".len()))
            && reaches(short)
        {
            return Some(short.to_owned());
        }
        if reaches(&path) {
            return Some(path);
        }
    }
    None
}

fn is_wiki(link: &Link) -> bool {
    matches!(link.style, LinkStyle::Wiki | LinkStyle::Formula { .. })
}

fn fits_a_wikilink(target: &str) -> bool {
    !target.contains(['#', '|'])
        && !target.contains("[[")
        && !target.contains("]]")
        && target.trim() == target
}

fn shape(link: &Link, source: &VaultPath, file: &VaultPath) -> Shape {
    let target = link.target.as_str();
    let is_file = |path: &str| [fold_name(path), fold_name(path) + ".md"].contains(&file.folded());
    if target.starts_with('/') {
        Shape::Absolute
    } else if is_relative(target) {
        Shape::Dotted
    } else if !target.contains('/') {
        Shape::Bare
    } else if is_file(target) {
        Shape::VaultPath
    } else if !is_wiki(link) && is_file(&walk(&source.parent(), target)) {
        Shape::Relative
    } else {
        Shape::Ending
    }
}

/// The steps from `folder` to `file`, like `../trips/Map.md`.
fn relative(folder: &VaultPath, file: &VaultPath) -> String {
    let shared = folder
        .parts()
        .zip(file.parent().parts())
        .take_while(|(a, b)| a == b)
        .count();
    let up = folder.parts().skip(shared).map(|_| "..");
    let down = file.parts().skip(shared);
    up.chain(down).collect::<Vec<_>>().join("/")
}
