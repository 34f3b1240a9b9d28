//! Contents as trees of compressed pieces, which the versions of a file share.
//!
//! The bytes decide where a content is cut, and the pieces decide how they are grouped. So an edit
//! anywhere makes a new piece or two and one new group on each level, and no version is harder to
//! read than another.

use std::collections::HashMap;
use std::ops::Range;

use bytes::Bytes;
use fastcdc::v2020::FastCDC;
use protocol::{Revision, limits};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, params};
use zstd::bulk::{Compressor, Decompressor};

use super::Failure;

const SMALLEST_PIECE: usize = 512;
const USUAL_PIECE: usize = 2_048;
const LARGEST_PIECE: usize = 8_192;
const SMALLEST_GROUP: usize = 4;
const LARGEST_GROUP: usize = 32;
/// One piece in this many ends its group.
const GROUP_ENDS: u8 = 8;
const COMPRESSION_LEVEL: i32 = 1;

#[derive(Clone, Copy)]
struct Piece {
    id: i64,
    bytes: usize,
    ends_group: bool,
}

pub struct Pieces<'a> {
    database: &'a Connection,
    compressor: Compressor<'static>,
    decompressor: Decompressor<'static>,
    /// The pieces that were just found sound, by their bytes. A file's next version is made mostly
    /// of these.
    sound: HashMap<Bytes, Piece>,
}

/// A piece that holds bytes, at its place in a content.
struct Leaf<'row> {
    piece: Piece,
    place: Range<usize>,
    data: ValueRef<'row>,
}

impl<'a> Pieces<'a> {
    pub fn of(database: &'a Connection) -> Result<Self, Failure> {
        let compressor = Compressor::new(COMPRESSION_LEVEL)?;
        Ok(Self {
            database,
            compressor,
            decompressor: Decompressor::new()?,
            sound: HashMap::new(),
        })
    }

    /// The piece at the top has the revision as its hash. Nothing that is stored is used again
    /// unchecked.
    pub fn save(&mut self, revision: Revision, content: &Bytes) -> Result<(), Failure> {
        if content.len() <= LARGEST_PIECE {
            return self.save_bytes(revision, content).map(drop);
        }
        if self.holds(revision, content)? {
            return Ok(());
        }
        let mut level = Vec::new();
        for cut in FastCDC::new(content, SMALLEST_PIECE, USUAL_PIECE, LARGEST_PIECE) {
            let part = &content[cut.offset..][..cut.length];
            level.push(match self.sound.get(part) {
                Some(piece) => *piece,
                None => self.save_bytes(Revision::of(part), part)?,
            });
        }
        while level.len() > LARGEST_GROUP {
            level = groups(&level)
                .map(|group| self.save_inner_group(group))
                .collect::<Result<_, _>>()?;
        }
        self.save_group(&revision.0, &level).map(drop)
    }

    /// `None` if it isn't there, or its pieces don't fit together. The caller checks the revision.
    pub fn load(&mut self, revision: Revision) -> Result<Option<Bytes>, Failure> {
        let mut top = self
            .database
            .prepare_cached("SELECT id, bytes, data FROM pieces WHERE hash = ?")?;
        let mut found = top.query([revision.0])?;
        let Some(top) = found.next()? else {
            return Ok(None);
        };
        let Some(bytes) = length(top.get_ref(1)?, 2 * limits::WHOLE_FILE_BYTES as usize) else {
            return Ok(None);
        };
        let mut content = vec![0; bytes];
        let is_whole = match top.get_ref(2)? {
            ValueRef::Null => each_leaf(self.database, top.get(0)?, bytes, |leaf| {
                self.unpack(leaf.data, &mut content[leaf.place])
            })?,
            data => self.unpack(data, &mut content),
        };
        Ok(is_whole.then(|| content.into()))
    }

    /// Whether [`Self::load`] would give this content, which is too long for one piece.
    fn holds(&mut self, revision: Revision, content: &Bytes) -> Result<bool, Failure> {
        let Some(top) = self.find_group(&revision.0, content.len())? else {
            return Ok(false);
        };
        let mut buffer = [0; LARGEST_PIECE];
        each_leaf(self.database, top, content.len(), |leaf| {
            let Some(stored) = buffer.get_mut(..leaf.piece.bytes) else {
                return false;
            };
            let wanted = content.slice(leaf.place);
            let is_sound = self.unpack(leaf.data, stored) && *stored == *wanted;
            if is_sound {
                self.sound.insert(wanted, leaf.piece);
            }
            is_sound
        })
    }

    /// A damaged piece is written anew, or it would spoil every later version too.
    fn save_bytes(&mut self, hash: Revision, bytes: &[u8]) -> Result<Piece, Failure> {
        let piece = |id| Piece {
            id,
            bytes: bytes.len(),
            ends_group: ends_group(&hash.0),
        };
        let mut query = self
            .database
            .prepare_cached("SELECT id, data FROM pieces WHERE hash = ? AND bytes = ?")?;
        if let Some(row) = query.query(params![hash.0, bytes.len() as i64])?.next()? {
            let mut stored = vec![0; bytes.len()];
            if self.unpack(row.get_ref(1)?, &mut stored) && stored == bytes {
                return Ok(piece(row.get(0)?));
            }
        }
        let compressed = self.compressor.compress(bytes)?;
        let data = if compressed.len() < bytes.len() {
            &compressed
        } else {
            bytes
        };
        let mut insert = self.database.prepare_cached(
            "INSERT INTO pieces VALUES (NULL, ?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET bytes = ?2, data = ?3 RETURNING id",
        )?;
        Ok(piece(insert.query_one(
            params![hash.0, bytes.len() as i64, data],
            |row| row.get(0),
        )?))
    }

    fn save_inner_group(&self, parts: &[Piece]) -> Result<Piece, Failure> {
        if let [only] = parts {
            return Ok(*only);
        }
        let ids: Vec<u8> = parts
            .iter()
            .flat_map(|part| part.id.to_le_bytes())
            .collect();
        // Half as long as a revision, so that no file's bytes can pass for a group.
        let hash = &Revision::of(&ids).0[..16];
        Ok(Piece {
            id: self.save_group(hash, parts)?,
            bytes: total_bytes(parts),
            ends_group: ends_group(hash),
        })
    }

    /// A damaged group is written anew, like a damaged piece.
    fn save_group(&self, hash: &[u8], parts: &[Piece]) -> Result<i64, Failure> {
        let bytes = total_bytes(parts);
        if let Some(whole) = self.find_group(hash, bytes)? {
            let mut query = self
                .database
                .prepare_cached("SELECT part FROM parts WHERE whole = ? ORDER BY position")?;
            let stored = query.query_map([whole], |row| Ok(row.get_ref(0)?.as_i64().ok()))?;
            if stored
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .eq(parts.iter().map(|part| Some(part.id)))
            {
                return Ok(whole);
            }
        }
        let mut insert = self.database.prepare_cached(
            "INSERT INTO pieces VALUES (NULL, ?1, ?2, NULL)
            ON CONFLICT DO UPDATE SET bytes = ?2, data = NULL RETURNING id",
        )?;
        let whole: i64 = insert.query_one(params![hash, bytes as i64], |row| row.get(0))?;
        self.database
            .prepare_cached("DELETE FROM parts WHERE whole = ?")?
            .execute([whole])?;
        let mut insert_part = self
            .database
            .prepare_cached("INSERT INTO parts VALUES (?, ?, ?)")?;
        for (position, part) in (0..).zip(parts) {
            insert_part.execute([whole, position, part.id])?;
        }
        Ok(whole)
    }

    fn find_group(&self, hash: &[u8], bytes: usize) -> Result<Option<i64>, Failure> {
        let sql = "SELECT id FROM pieces WHERE hash = ? AND bytes = ? AND data IS NULL";
        let mut query = self.database.prepare_cached(sql)?;
        Ok(query
            .query_row(params![hash, bytes as i64], |row| row.get(0))
            .optional()?)
    }

    /// What compression wouldn't shorten is stored as it is.
    fn unpack(&mut self, data: ValueRef, bytes: &mut [u8]) -> bool {
        let ValueRef::Blob(data) = data else {
            return false;
        };
        if data.len() == bytes.len() {
            bytes.copy_from_slice(data);
            return true;
        }
        self.decompressor
            .decompress_to_buffer(data, bytes)
            .is_ok_and(|filled| filled == bytes.len())
    }
}

/// Returns false if the pieces below `top` don't add up to `bytes`, or if `accept` refuses a piece.
/// Each part must be shorter than its group, so even a damaged tree has an end.
fn each_leaf(
    database: &Connection,
    top: i64,
    bytes: usize,
    mut accept: impl FnMut(Leaf) -> bool,
) -> Result<bool, Failure> {
    let sql = "SELECT id, bytes, data, hash FROM parts CROSS JOIN pieces ON id = part
        WHERE whole = ? ORDER BY position";
    let mut query = database.prepare_cached(sql)?;
    let mut unread = vec![(top, 0..bytes)];
    while let Some((group, mut rest)) = unread.pop() {
        let longest = rest.len().saturating_sub(1);
        let mut parts = query.query([group])?;
        while let Some(part) = parts.next()? {
            let Some(bytes) = length(part.get_ref(1)?, longest.min(rest.len())) else {
                return Ok(false);
            };
            let id = part.get(0)?;
            let place = rest.start..rest.start + bytes;
            rest.start = place.end;
            let data = part.get_ref(2)?;
            if data == ValueRef::Null {
                unread.push((id, place));
                continue;
            }
            let piece = Piece {
                id,
                bytes,
                ends_group: ends_group(part.get_ref(3)?.as_bytes().unwrap_or_default()),
            };
            if !accept(Leaf { piece, place, data }) {
                return Ok(false);
            }
        }
        if !rest.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Deletes the content's pieces, but for those that a commit or another content needs.
pub fn release(database: &Connection, revision: Revision) -> Result<(), Failure> {
    release_each(database, Vec::from_iter(find(database, &revision.0)?))
}

/// Deletes all pieces that nothing needs.
pub fn release_unused(database: &Connection) -> Result<(), Failure> {
    let mut query =
        database.prepare("SELECT id FROM pieces WHERE id NOT IN (SELECT part FROM parts)")?;
    let tops = query
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    release_each(database, tops)
}

fn release_each(database: &Connection, mut loose: Vec<i64>) -> Result<(), Failure> {
    let mut is_needed = database.prepare_cached(
        "SELECT 1 FROM parts WHERE part = ?1
        UNION ALL SELECT 1 FROM pieces JOIN uses ON revision = hash WHERE id = ?1",
    )?;
    let mut delete_parts =
        database.prepare_cached("DELETE FROM parts WHERE whole = ? RETURNING part")?;
    let mut delete = database.prepare_cached("DELETE FROM pieces WHERE id = ?")?;
    while let Some(id) = loose.pop() {
        if !is_needed.exists([id])? {
            loose.extend(
                delete_parts
                    .query_map([id], |row| row.get(0))?
                    .collect::<Result<Vec<i64>, _>>()?,
            );
            delete.execute([id])?;
        }
    }
    Ok(())
}

pub fn find(database: &Connection, hash: &[u8]) -> Result<Option<i64>, Failure> {
    let mut query = database.prepare_cached("SELECT id FROM pieces WHERE hash = ?")?;
    Ok(query.query_row([hash], |row| row.get(0)).optional()?)
}

fn groups(mut rest: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    std::iter::from_fn(move || {
        let most = rest.len().min(LARGEST_GROUP);
        let count = (SMALLEST_GROUP..most)
            .find(|count| rest[count - 1].ends_group)
            .unwrap_or(most);
        rest.split_off(..count).filter(|group| !group.is_empty())
    })
}

fn ends_group(hash: &[u8]) -> bool {
    hash.first()
        .is_some_and(|byte| byte.is_multiple_of(GROUP_ENDS))
}

fn total_bytes(parts: &[Piece]) -> usize {
    parts.iter().map(|part| part.bytes).sum()
}

fn length(stored: ValueRef, most: usize) -> Option<usize> {
    usize::try_from(stored.as_i64().ok()?)
        .ok()
        .filter(|bytes| *bytes <= most)
}
