//! Rewriting links so that each means the same file after a move.

use std::collections::{BTreeMap, BTreeSet};

use protocol::text::fold_name;
use protocol::{Error, Result, VaultPath};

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
        moves.keys().for_each(|from| after.remove(from));
        moves.values().for_each(|to| after.insert(to.clone()));
        Self {
            moves,
            removed: BTreeSet::new(),
            before,
            after,
        }
    }

    /// A file that arrives can capture the bare links to another.
    pub fn add(&mut self, path: VaultPath) {
        self.after.insert(path);
    }

    /// The links to it break, and are left as they are.
    pub fn remove(&mut self, path: VaultPath) {
        self.after.remove(&path);
        self.removed.insert(path);
    }

    pub fn is_to_removed(&self, source: &VaultPath, link: &Link) -> bool {
        self.before
            .resolve(&link.target, source)
            .is_some_and(|old| self.removed.contains(old))
    }

    /// The file that a link to this name would have reached, if it is another afterwards.
    pub(crate) fn loses(&self, source: &VaultPath, name: &str) -> Option<&VaultPath> {
        let (old, new) = self
            .moves
            .get_key_value(self.before.resolve(name, source)?)?;
        (self.after.resolve(name, self.new_path(source)) != Some(new)).then_some(old)
    }

    /// Whether no other file has this one's name, before its move or after.
    pub(crate) fn has_name_alone(&self, old: &VaultPath) -> bool {
        self.before.is_unique(old) && self.after.is_unique(self.new_path(old))
    }

    /// The moved file that had this path, with or without `.md`.
    pub(crate) fn moved_from(&self, path: &str) -> Option<&VaultPath> {
        let root = VaultPath::root();
        self.moves
            .get_key_value(self.before.resolve(&format!("/{path}"), &root)?)
            .map(|(old, _)| old)
    }

    /// Where the link leads if it is read as steps from its note's folder.
    pub fn path_by_steps(source: &VaultPath, link: &Link) -> Option<VaultPath> {
        let takes_steps =
            is_relative(&link.target) || (!is_wiki(link) && link.target.contains('/'));
        if !takes_steps || link.target.starts_with('/') {
            return None;
        }
        let path = walk(&source.parent(), &link.target);
        let has_extension = path.rsplit('/').next()?.contains('.');
        VaultPath::parse(&if has_extension { path } else { path + ".md" }).ok()
    }

    pub fn new_path<'a>(&'a self, path: &'a VaultPath) -> &'a VaultPath {
        self.moves.get(path).unwrap_or(path)
    }

    /// Whether a file that stays has a link to one that moves.
    pub fn is_referrer(&self, source: &VaultPath, links: &[Link]) -> bool {
        let mut targets = links
            .iter()
            .filter_map(|link| self.before.resolve(&link.target, source));
        !self.moves.contains_key(source) && targets.any(|target| self.moves.contains_key(target))
    }

    /// Whether this link will reach another file, or none, unless it is rewritten.
    pub fn breaks(&self, source: &VaultPath, link: &Link) -> bool {
        let old = self.before.resolve(&link.target, source);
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
                "the link on line {} of \"{source}\" can't be made to reach its file after this change. Choose a \
                 plain name with an extension.",
                line_number(text, link.range.start)
            ))
        };
        let new_source = self.new_path(source);
        let mut changes = Vec::new();
        for link in links
            .iter()
            .filter(|link| !link.target.is_empty() && !self.is_to_removed(source, link))
        {
            let Some(old) = self.before.resolve(&link.target, source) else {
                continue;
            };
            let shape = shape(link, source, old);
            if !self.still_fits(link, shape, source, old) {
                let target = self
                    .new_target(link, shape, new_source, old)
                    .ok_or_else(|| unreachable(link))?;
                changes.push((
                    link.target_range.clone(),
                    spell(link, slice(text, link.target_range.clone()), &target),
                ));
            }
        }
        changes.retain(|(range, spelled)| slice(text, range.clone()) != spelled);
        if changes.is_empty() {
            return Ok(None);
        }
        changes.sort_by_key(|(range, _)| range.start);
        let rewritten = splice(text, changes);

        // A backtick or `$` in a new name can turn a link into code, so the result must prove
        // itself.
        let mut found = links_in(source, &rewritten).into_iter();
        for link in links {
            let means_the_same = |now: Link| match self.before.resolve(&link.target, source) {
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

    fn still_fits(&self, link: &Link, shape: Shape, source: &VaultPath, old: &VaultPath) -> bool {
        let new = self.new_path(old);
        let new_source = self.new_path(source);
        self.after.resolve(&link.target, new_source) == Some(new)
            && old.name() == new.name()
            && match shape {
                Shape::Bare => {
                    self.moves.is_empty()
                        || self.after.is_unique(new)
                        || !self.before.is_unique(old)
                }
                Shape::VaultPath | Shape::Absolute => old == new,
                Shape::Relative => {
                    relative(&source.parent(), old) == relative(&new_source.parent(), new)
                }
                Shape::Dotted | Shape::Ending => true,
            }
    }

    /// The first spelling that resolves, starting with the link's own shape.
    fn new_target(
        &self,
        link: &Link,
        shape: Shape,
        source: &VaultPath,
        old: &VaultPath,
    ) -> Option<String> {
        let new = self.new_path(old);
        let steps = relative(&source.parent(), new);
        let dotted = if steps.starts_with("../") {
            steps.clone()
        } else {
            format!("./{steps}")
        };
        let mut paths = match shape {
            Shape::Bare if self.after.is_unique(new) => vec![new.name().to_owned()],
            Shape::Absolute => vec![format!("/{new}")],
            Shape::Dotted => vec![dotted],
            Shape::Relative => vec![steps, dotted],
            Shape::Bare | Shape::VaultPath | Shape::Ending => Vec::new(),
        };
        paths.extend([new.to_string(), new.name().to_owned()]);
        let omits_extension =
            !fold_name(&link.target).ends_with(&fold_name(old.name())) && new.is_markdown();
        let spellings = paths.iter().flat_map(|path| {
            let short = path
                .get(..path.len().saturating_sub(".md".len()))
                .filter(|_| omits_extension);
            short.into_iter().chain([path.as_str()])
        });
        let mut spellings = spellings.filter(|target| !is_wiki(link) || fits_a_wikilink(target));
        spellings
            .find(|target| self.after.resolve(target, source) == Some(new))
            .map(str::to_owned)
    }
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

fn relative(folder: &VaultPath, file: &VaultPath) -> String {
    let shared = folder
        .parts()
        .zip(file.parent().parts())
        .take_while(|(a, b)| a == b)
        .count();
    folder
        .parts()
        .skip(shared)
        .map(|_| "..")
        .chain(file.parts().skip(shared))
        .collect::<Vec<_>>()
        .join("/")
}
