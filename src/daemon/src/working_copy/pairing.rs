//! Telling which file has become which, where a file is gone from one path and another has arrived.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;

use protocol::{Deadline, Revision, VaultPath};
use vault::{Digest, Entry};

use super::record::{Original, Seen, identity_of};
use super::texts::Texts;

/// The start of a long text says enough.
const COMPARED_BYTES: usize = 32 * 1024;
/// With more files than this gone, only equal ones are paired.
const MOST_COMPARED: usize = 4_096;
/// A piece that more of the gone files share is from a template, and pairs none of them.
const MOST_SHARERS: usize = 16;

/// The new path of each file, by its old path.
pub type Pairs = BTreeMap<VaultPath, VaultPath>;

/// The weight of each piece of a text, by the piece's hash.
type Pieces = HashMap<u64, usize>;

/// A way to tell that two texts are versions of one note.
struct Measure {
    pieces: fn(&str) -> Pieces,
    least_shared: usize,
    least_percent: usize,
}

const MEASURES: [Measure; 2] = [
    Measure {
        pieces: lines,
        least_shared: 1,
        least_percent: 50,
    },
    // A paragraph is one line, which a single new word makes another.
    Measure {
        pieces: word_pairs,
        least_shared: 12,
        least_percent: 60,
    },
];

/// `seen` picks the side, copy or vault, that `arrived` is from.
pub fn by_identity(gone: &[Original], arrived: &[Entry], seen: fn(&Original) -> Seen) -> Pairs {
    let mut paths = HashMap::new();
    for entry in arrived {
        if let Some(identity) = identity_of(&entry.stamp) {
            paths.insert(identity, &entry.path);
        }
    }
    let mut pairs = Pairs::new();
    for original in gone {
        if let Some(identity) = seen(original).identity
            && let Some(path) = paths.remove(&identity)
        {
            pairs.insert(original.path.clone(), path.clone());
        }
    }
    pairs
}

/// Each of its methods adds to `pairs`, and leaves the files alone that are in it already.
pub struct ByContent<'a> {
    pub gone: Vec<&'a Original>,
    pub arrived: Vec<&'a Entry>,
    pub texts: &'a Texts,
    /// Opens one of the files that have arrived.
    pub open: &'a dyn Fn(&VaultPath) -> Option<File>,
}

impl ByContent<'_> {
    pub fn add_equal_to(&mut self, pairs: &mut Pairs) {
        self.forget_paired(pairs);
        self.pair_equal(pairs);
    }

    pub fn add_alike_to(mut self, pairs: &mut Pairs) {
        for measure in &MEASURES {
            self.forget_paired(pairs);
            let can_compare = (1..=MOST_COMPARED).contains(&self.gone.len());
            if can_compare && !self.arrived.is_empty() {
                self.pair_alike(measure, pairs);
            }
        }
    }

    fn forget_paired(&mut self, pairs: &Pairs) {
        let taken: HashSet<&VaultPath> = pairs.values().collect();
        self.gone.retain(|gone| !pairs.contains_key(&gone.path));
        self.arrived.retain(|entry| !taken.contains(&entry.path));
    }

    fn pair_equal(&self, pairs: &mut Pairs) {
        let sizes: HashSet<u64> = self.gone.iter().map(|gone| gone.base.bytes).collect();
        let mut revisions = Vec::new();
        for entry in &self.arrived {
            if sizes.contains(&entry.stamp.bytes)
                && !Deadline::current().has_passed()
                && let Some(file) = (self.open)(&entry.path)
                && let Ok(digest) = Digest::of_file(&file)
            {
                revisions.push((&entry.path, digest.revision));
            }
        }
        let mut taken = HashSet::new();
        // Among equal files, those that have kept their name are paired first.
        for must_keep_name in [true, false] {
            let key = |path: &VaultPath, revision: Revision| {
                let name = if must_keep_name { path.name() } else { "" };
                (name.to_owned(), revision)
            };
            let mut waiting = HashMap::<_, Vec<&VaultPath>>::new();
            for gone in self.gone.iter().rev() {
                // All empty files are equal, so only a name can pair them.
                let can_pair = must_keep_name || gone.base.bytes > 0;
                if can_pair && !pairs.contains_key(&gone.path) {
                    let key = key(&gone.path, gone.base.revision);
                    waiting.entry(key).or_default().push(&gone.path);
                }
            }
            for &(path, revision) in &revisions {
                if !taken.contains(path)
                    && let Some(old) = waiting.get_mut(&key(path, revision)).and_then(Vec::pop)
                {
                    taken.insert(path);
                    pairs.insert(old.clone(), path.clone());
                }
            }
        }
    }

    fn pair_alike(&self, measure: &Measure, pairs: &mut Pairs) {
        let mut sharers = HashMap::<u64, Vec<usize>>::new();
        let mut sizes = Vec::new();
        for (position, gone) in self.gone.iter().enumerate() {
            let text = self.texts.of(&gone.base).unwrap_or_default();
            let pieces = (measure.pieces)(&text[..text.floor_char_boundary(COMPARED_BYTES)]);
            sizes.push(pieces.values().sum::<usize>());
            for piece in pieces.into_keys() {
                sharers.entry(piece).or_default().push(position);
            }
        }
        sharers.retain(|_, positions| positions.len() <= MOST_SHARERS);

        let kinds: HashSet<_> = self.gone.iter().map(|gone| gone.path.kind()).collect();
        let mut likely = Vec::new();
        for entry in &self.arrived {
            if !kinds.contains(&entry.path.kind()) || Deadline::current().has_passed() {
                continue;
            }
            let pieces = (measure.pieces)(&self.start_of(&entry.path));
            let size: usize = pieces.values().sum();
            let mut shared_with = HashMap::<usize, usize>::new();
            for (piece, weight) in &pieces {
                for position in sharers.get(piece).into_iter().flatten() {
                    *shared_with.entry(*position).or_default() += weight;
                }
            }
            for (position, shared) in shared_with {
                let old = &self.gone[position].path;
                let percent = 200 * shared / (size + sizes[position]);
                let is_alike = shared >= measure.least_shared && percent >= measure.least_percent;
                if is_alike && old.kind() == entry.path.kind() {
                    likely.push((Reverse(percent), old, &entry.path));
                }
            }
        }

        likely.sort();
        let mut taken = HashSet::new();
        for (_, old, new) in likely {
            if !pairs.contains_key(old) && taken.insert(new) {
                pairs.insert(old.clone(), new.clone());
            }
        }
    }

    fn start_of(&self, path: &VaultPath) -> String {
        let mut start = Vec::new();
        if let Some(file) = (self.open)(path) {
            let _ = file.take(COMPARED_BYTES as u64).read_to_end(&mut start);
        }
        String::from_utf8_lossy(&start).into_owned()
    }
}

fn lines(text: &str) -> Pieces {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| (hash(line), line.len())).collect()
}

fn word_pairs(text: &str) -> Pieces {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.windows(2).map(|pair| (hash(pair), 1)).collect()
}

fn hash(piece: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    piece.hash(&mut hasher);
    hasher.finish()
}
