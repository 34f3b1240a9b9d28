//! The files that move, as one part of a summary.

use itertools::Itertools;
use protocol::{ChangeKind, FileSet, SummaryPart, VaultPath};

use crate::plan::Chain;

struct Move<'a> {
    from: &'a VaultPath,
    to: &'a VaultPath,
}

pub fn part(chains: &[Chain]) -> Option<SummaryPart> {
    let mut moves = Vec::new();
    for chain in chains {
        if let Some(to) = chain.destination() {
            moves.push(Move {
                from: chain.path(),
                to,
            });
        }
    }
    let files = FileSet::of(moves.iter().map(|moved| moved.from))?;
    if let Some((from, to)) = moved_folder(chains, &moves) {
        return Some(SummaryPart::MoveFolder { from, to, files });
    }
    if let [Move { from, to }] = moves[..] {
        return Some(SummaryPart::Move {
            from: from.clone(),
            to: to.clone(),
        });
    }
    let keep_names = moves
        .iter()
        .all(|moved| moved.from.name() == moved.to.name());
    let shared_folder = moves
        .iter()
        .map(|moved| moved.to.parent())
        .all_equal_value()
        .ok();
    let folder = if keep_names { shared_folder } else { None };
    Some(SummaryPart::MoveSeveral { files, folder })
}

/// The folder that goes and the folder that comes, if each file keeps its place inside.
fn moved_folder(chains: &[Chain], moves: &[Move]) -> Option<(VaultPath, VaultPath)> {
    let first = moves.first()?;
    let folders = |kind: ChangeKind| {
        let fitting = chains
            .iter()
            .filter(move |chain| chain.kind() == Some(kind));
        fitting.map(Chain::path)
    };
    let from = folders(ChangeKind::Rmdir)
        .filter(|folder| first.from.below(folder).is_some())
        .min_by_key(|folder| folder.as_str().len())?;
    let inside = first.from.below(from)?;
    let to = folders(ChangeKind::Mkdir).find(|folder| first.to.below(folder) == Some(inside))?;
    let keeps_place = |moved: &Move| {
        let place = moved.from.below(from);
        place.is_some() && place == moved.to.below(to)
    };
    moves
        .iter()
        .all(keeps_place)
        .then(|| (from.clone(), to.clone()))
}
