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
/// More, by how much of the name the piece is.
const ALL_OF_NAME: f32 = 2.0;

/// What a piece's occurrences in one note count for, by [`Zone`]. The fourth makes it a machine
/// word.
type Weight = [u8; 4];

pub struct Weights {
    /// By id.
    pub scores: Vec<f32>,
    /// By the piece's text.
    pub holders: BTreeMap<String, IdSet>,
    /// Notes that may hold a piece unseen.
    pub unsure: IdSet,
}

#[derive(Default)]
struct Scanned {
    length: u32,
    /// By the piece's number.
    weights: BTreeMap<usize, Weight>,
    split_a_word: bool,
}

impl Weights {
    pub fn of(view: &Lookup<'_>, query: &Query, scope: &IdSet) -> Self {
        let catalog = &view.catalog;
        let pieces = pieces_of(query);
        let mut unlisted = view.candidates(Label::Unlisted, &[""]);
        unlisted.intersect_with(scope);
        let scanned = in_parallel(unlisted.ones().filter(|_| !pieces.is_empty()), |id| {
            scan(view, id, &pieces)
        });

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
        for (number, (piece, ranks)) in pieces.iter().enumerate() {
            weights.fill(Weight::default());
            look_up(view, piece, &mut weights);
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

/// Each piece once, and whether it ranks.
fn pieces_of(query: &Query) -> Vec<(Piece, bool)> {
    let mut pieces = BTreeMap::new();
    for (pattern, negated) in query
        .tests()
        .into_iter()
        .filter_map(|(test, not)| Some((test.text_pattern()?, not)))
    {
        let ranks = !negated && matches!(pattern, Pattern::Text { .. });
        for piece in pattern
            .required()
            .tests()
            .into_iter()
            .flat_map(|(text, _)| Piece::split(text))
        {
            pieces
                .entry(piece.text().to_owned())
                .or_insert((piece, false))
                .1 |= ranks;
        }
    }
    pieces.into_values().collect()
}

fn look_up(view: &Lookup<'_>, piece: &Piece, weights: &mut [Weight]) {
    for (segment, id_of) in view.catalog.segments() {
        for zone in Zone::ALL {
            view.checked(segment.occurrences(zone, piece, |row, more| {
                if let Some(weight) = id_of(row).and_then(|id| weights.get_mut(id)) {
                    weight[zone as usize] =
                        weight[zone as usize].saturating_add(more.min(255) as u8);
                }
            }));
        }
    }
}

fn scan(view: &Lookup<'_>, id: Id, pieces: &[(Piece, bool)]) -> Option<Scanned> {
    let file = view.open_text(id)?;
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
    /// Whether any piece was there.
    fn add(&mut self, zone: Zone, folded: &str, pieces: &[(Piece, bool)]) -> bool {
        let weights = pieces
            .iter()
            .map(|(piece, _)| piece.weight_in(folded))
            .enumerate();
        let added = weights.filter(|&(_, more)| more > 0).map(|(number, more)| {
            let weight = &mut self.weights.entry(number).or_default()[zone as usize];
            *weight = weight.saturating_add(more);
        });
        added.count() > 0
    }
}

fn holders(weights: &[Weight], scope: &IdSet) -> IdSet {
    let block = |weights: &[Weight]| {
        weights.iter().enumerate().fold(0, |bits, (bit, &weight)| {
            bits | usize::from(weight != [0; 4]) << bit
        })
    };
    let mut holders = IdSet::with_capacity_and_blocks(
        weights.len(),
        weights.chunks(usize::BITS as usize).map(block),
    );
    holders.intersect_with(scope);
    holders
}

/// Free of branches, so that the compiler does several notes at once.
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
