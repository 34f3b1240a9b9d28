//! Which notes hold each piece of the query's words, and each note's score.
//!
//! A piece weighs the same whether it was looked up or scanned for, and only the notes in scope
//! count towards its rarity. So a reply doesn't depend on how far the index has got, or on what it
//! once held.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::index::catalog::{Id, IdSet, Lengths};
use crate::index::content::{LARGE_WINDOW, Label, Zone, each_window, folded_name};
use crate::index::lookup::Lookup;
use crate::index::parallel::in_parallel;
use crate::query::{Pattern, Query};
use crate::text::{Piece, WHOLE, fold, heading_lines, printed_length};

/// BM25's constants, with a fixed usual length in place of the vault's average.
const SATURATION: f32 = 1.2;
const LENGTH_SHARE: f32 = 0.6;
const USUAL_LENGTH: f32 = 2_000.0;
/// Any number of mentions in the text stays below 1. A heading beats them all, and a name beats
/// both.
const HEADING: f32 = 1.0;
const NAME: f32 = 2.0;
/// A piece that is the whole name adds this much more. A shorter piece adds its share.
const ALL_OF_NAME: f32 = 2.0;

/// What a piece's occurrences in one note count for, by [`Zone`]. The fourth byte is unused, and
/// makes the weight a machine word.
type Weight = [u8; 4];

pub struct Weights {
    /// By id.
    pub scores: Vec<f32>,
    /// By the piece's text.
    pub holders: BTreeMap<String, IdSet>,
    /// Notes that may hold a piece unseen.
    pub unsure: IdSet,
}

struct QueryPiece {
    piece: Piece,
    /// A piece of a negated word or of a regex only selects notes, and adds nothing to a score.
    ranks: bool,
}

/// What reading a note has found, where the index lacks the note's tokens.
#[derive(Default)]
struct Scanned {
    length: u32,
    /// By the piece's number.
    weights: BTreeMap<usize, Weight>,
    split_a_word: bool,
}

impl Weights {
    pub fn of(lookup: &Lookup<'_>, query: &Query, scope: &IdSet) -> Self {
        let catalog = &lookup.catalog;
        let pieces = pieces_of(query);
        let mut unlisted = lookup.candidates(Label::Unlisted, &[""]);
        unlisted.intersect_with(scope);
        let scanned = if pieces.is_empty() {
            Vec::new()
        } else {
            in_parallel(unlisted.ones(), |id| scan(lookup, id, &pieces))
        };

        let mut lengths = Cow::Borrowed(catalog.lengths());
        let mut own = Self {
            scores: vec![0.0; catalog.id_count()],
            holders: BTreeMap::new(),
            unsure: catalog.no_ids(),
        };
        for (id, scanned) in &scanned {
            lengths.to_mut()[*id].text = scanned.length;
            own.unsure.set(*id, scanned.split_a_word);
        }
        let mut weights = vec![Weight::default(); catalog.id_count()];
        for (number, QueryPiece { piece, ranks }) in pieces.iter().enumerate() {
            weights.fill(Weight::default());
            look_up(lookup, piece, &mut weights);
            for (id, scanned) in &scanned {
                weights[*id] = scanned.weights.get(&number).copied().unwrap_or_default();
            }
            let holders = holders(&weights, scope);
            if *ranks {
                let notes = scope.count_ones(..) as f32;
                let holding = holders.count_ones(..) as f32;
                let rarity = (2.0 + (notes - holding) / (holding + 0.5)).ln();
                let piece_length = piece.text().len() as f32;
                for ((score, &weight), &length) in
                    own.scores.iter_mut().zip(&weights).zip(lengths.iter())
                {
                    *score += rarity * worth(weight, length, piece_length);
                }
            }
            own.holders.insert(piece.text().to_owned(), holders);
        }
        own
    }
}

/// Each piece of the query's words, once.
fn pieces_of(query: &Query) -> Vec<QueryPiece> {
    let mut pieces = BTreeMap::new();
    for (test, is_negated) in query.tests() {
        let Some(pattern) = test.text_pattern() else {
            continue;
        };
        let ranks = !is_negated && matches!(pattern, Pattern::Text { .. });
        let required = pattern.required();
        for (text, _) in required.tests() {
            for piece in Piece::split(text) {
                let entry = pieces.entry(piece.text().to_owned());
                entry.or_insert(QueryPiece { piece, ranks }).ranks |= ranks;
            }
        }
    }
    pieces.into_values().collect()
}

fn look_up(lookup: &Lookup<'_>, piece: &Piece, weights: &mut [Weight]) {
    for (segment, id_of) in lookup.catalog.segments() {
        for zone in Zone::ALL {
            lookup.checked(segment.occurrences(zone, piece, |row, more| {
                if let Some(weight) = id_of(row).and_then(|id| weights.get_mut(id)) {
                    weight[zone as usize] =
                        weight[zone as usize].saturating_add(more.min(255) as u8);
                }
            }));
        }
    }
}

fn scan(lookup: &Lookup<'_>, id: Id, pieces: &[QueryPiece]) -> Option<Scanned> {
    let file = lookup.open_text(id)?;
    let mut scanned = Scanned::default();
    scanned.add(Zone::Name, &folded_name(&file.path), pieces);
    let read = each_window(&file, LARGE_WINDOW, |window| {
        let folded = fold(window.text());
        scanned.length = scanned.length.saturating_add(printed_length(&folded));
        scanned.split_a_word |= window.splits_word;
        if scanned.add(Zone::Text, &folded, pieces) {
            for (_, line) in heading_lines(&folded) {
                scanned.add(Zone::Heading, line, pieces);
            }
        }
        ControlFlow::Continue(())
    });
    read.ok().map(|()| scanned)
}

impl Scanned {
    /// Returns whether the text held any piece.
    fn add(&mut self, zone: Zone, folded: &str, pieces: &[QueryPiece]) -> bool {
        let mut held_any = false;
        for (number, QueryPiece { piece, .. }) in pieces.iter().enumerate() {
            let more = piece.weight_in(folded);
            if more > 0 {
                let weight = &mut self.weights.entry(number).or_default()[zone as usize];
                *weight = weight.saturating_add(more);
                held_any = true;
            }
        }
        held_any
    }
}

/// The notes in `scope` that have any weight. The set is built a whole block of bits at a time.
fn holders(weights: &[Weight], scope: &IdSet) -> IdSet {
    let block_of = |weights: &[Weight]| {
        let mut bits = 0;
        for (bit, &weight) in weights.iter().enumerate() {
            bits |= usize::from(weight != [0; 4]) << bit;
        }
        bits
    };
    let blocks = weights.chunks(usize::BITS as usize).map(block_of);
    let mut holders = IdSet::with_capacity_and_blocks(weights.len(), blocks);
    holders.intersect_with(scope);
    holders
}

/// What one piece adds to one note's score. It has no branches, so that the compiler can work on
/// several notes at once.
fn worth(weight: Weight, length: Lengths, piece_length: f32) -> f32 {
    let [text, heading, name] =
        [0, 8, 16].map(|shift| (i32::from_le_bytes(weight) >> shift & 0xff) as f32);
    let [text, heading, name] =
        [text, heading, name].map(|weight| weight * (1.0 / f32::from(WHOLE)));
    let at_most_one = |value: f32| if value < 1.0 { value } else { 1.0 };
    let relative_length = 1.0 - LENGTH_SHARE + LENGTH_SHARE / USUAL_LENGTH * length.text as f32;
    let share_of_name = at_most_one(piece_length / (length.name as f32 + 0.01));
    text / (text + SATURATION * relative_length)
        + HEADING * at_most_one(heading)
        + at_most_one(name) * (NAME + ALL_OF_NAME * share_of_name)
}
