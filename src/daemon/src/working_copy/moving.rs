//! Putting a copy's moves into a draft, in an order that works.

use std::collections::{BTreeMap, HashMap, HashSet};

use protocol::calls::{Call, Move};
use protocol::{Error, Result, VaultPath};

use super::folder_moves::{FileMove, MovedFolders, renamed_folders};
use super::planning::Planning;

#[derive(Default)]
pub struct Moved {
    /// By the path that each file was to get.
    pub failures: HashMap<VaultPath, Error>,
    pub folders: MovedFolders,
}

pub fn move_all(planning: &mut Planning, moves: Vec<FileMove>) -> Result<Moved> {
    let mut moved = Moved::default();
    if moves.is_empty() {
        return Ok(moved);
    }
    planning.act_as(Move::NAME)?;
    let mut refused = HashMap::new();
    let frozen = planning.frozen;
    let gone = HashSet::from_iter(&frozen.differences.gone_folders);
    for folder in renamed_folders(&moves, &gone, &frozen.record.folders) {
        let is_done = moved.folders.place_of(&folder.from) != folder.from;
        let is_refused = folder.from.lineage().any(|it| refused.contains_key(&it));
        if is_done || is_refused {
            continue;
        }
        if let Err(error) = planning.check_may_move(&folder.from) {
            refused.insert(folder.from, error);
        } else if move_folder(planning, &folder.from, &folder.to)? {
            moved.folders.add(folder);
        }
    }

    let mut waiting = BTreeMap::new();
    for FileMove { from, to } in moves {
        let place = moved.folders.place_of(&from);
        if let Some(error) = from.lineage().find_map(|folder| refused.get(&folder)) {
            moved.failures.insert(to, error.clone());
        } else if place != to {
            waiting.insert(place, to);
        }
    }
    while let Some((from, to)) = waiting.pop_first() {
        // Each file of the chain takes the name of the next, which must go first.
        let mut chain = vec![FileMove { from, to }];
        while let Some((from, to)) = chain.last().and_then(|last| waiting.remove_entry(&last.to)) {
            chain.push(FileMove { from, to });
        }
        move_chain(planning, chain, &mut moved)?;
    }
    Ok(moved)
}

/// A folder that moves as a whole takes the queries that name it along. False where its files must
/// move one by one.
fn move_folder(planning: &mut Planning, from: &VaultPath, to: &VaultPath) -> Result<bool> {
    let view = &planning.context.view;
    let draft = &*planning.draft;
    let may_move = |path: &VaultPath, is_folder: bool| {
        let new = path.below(from).and_then(|inside| to.join(inside).ok());
        !view.forbids_change(path, is_folder)
            && new.is_some_and(|new| {
                !view.forbids_change(&new, is_folder)
                    && planning.context.scope.check_path(&new, is_folder).is_ok()
            })
    };
    let mut can_all_move = may_move(from, true) && matches!(draft.find(to), Ok(None));
    let walked = view.walk(from, |entry| {
        can_all_move &= may_move(&entry.path, entry.is_folder());
    });
    let is_whole = walked.is_ok_and(|unread| unread.is_empty());
    if !is_whole || !can_all_move || planning.check_new_names(to).is_err() {
        return Ok(false);
    }
    let touched = planning.draft.touched().len();
    match planning.draft.move_folder(from, to) {
        Ok(_) => Ok(true),
        Err(_) if planning.draft.touched().len() == touched => Ok(false),
        Err(error) => Err(error),
    }
}

fn move_chain(planning: &mut Planning, mut chain: Vec<FileMove>, moved: &mut Moved) -> Result<()> {
    let draft = &mut *planning.draft;
    // In a circle, one file steps aside first. After that no move may fail.
    let mut is_circle = chain.last().is_some_and(|last| last.to == chain[0].from);
    if is_circle {
        let first = &mut chain[0];
        let parking = first
            .from
            .parent()
            .join(&format!("moving {}", first.from.name()));
        match parking.and_then(|parking| draft.move_file(&first.from, &parking)) {
            Ok(parking) => first.from = parking,
            Err(_) => is_circle = false,
        }
    }
    for FileMove { from, to } in chain.into_iter().rev() {
        match draft.move_file(&from, &to) {
            Ok(_) => {}
            Err(error) if is_circle => return Err(error),
            Err(error) => drop(moved.failures.insert(to, error)),
        }
    }
    Ok(())
}
