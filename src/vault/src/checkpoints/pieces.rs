//! Contents as trees of compressed pieces, which the versions of a file share.
//!
//! The bytes decide where a content is cut, and the pieces decide how they are grouped. So an edit anywhere makes a
//! new piece or two and one new group on each level, and no version is harder to read than another.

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
}

impl<'a> Pieces<'a> {
    pub fn of(database: &'a Connection) -> Result<Self, Failure> {
        Ok(Self { database, compressor: Compressor::new(COMPRESSION_LEVEL)?, decompressor: Decompressor::new()? })
    }

    /// The piece at the top has the revision as its hash.
    pub fn save(&mut self, revision: Revision, content: &[u8]) -> Result<(), Failure> {
        if content.len() <= LARGEST_PIECE {
            return self.save_bytes(revision, content).map(drop);
        }
        if find(self.database, &revision.0)?.is_some() {
            return Ok(());
        }
        let cuts = FastCDC::new(content, SMALLEST_PIECE, USUAL_PIECE, LARGEST_PIECE);
        let parts = cuts.map(|cut| &content[cut.offset..][..cut.length]);
        let mut level = parts.map(|part| self.save_bytes(Revision::of(part), part)).collect::<Result<Vec<_>, _>>()?;
        while level.len() > LARGEST_GROUP {
            level = groups(&level).map(|group| self.save_group(group)).collect::<Result<_, _>>()?;
        }
        self.insert_group(&revision.0, &level).map(drop)
    }

    /// `None` if it isn't there, or its pieces don't fit together. The caller checks the revision.
    pub fn load(&mut self, revision: Revision) -> Result<Option<Bytes>, Failure> {
        let mut top = self.database.prepare_cached("SELECT id, bytes, data FROM pieces WHERE hash = ?")?;
        let mut found = top.query([revision.0])?;
        let Some(top) = found.next()? else { return Ok(None) };
        let Some(bytes) = length(top.get_ref(1)?, 2 * limits::WHOLE_FILE_BYTES as usize) else { return Ok(None) };
        let mut content = vec![0; bytes];
        let is_whole = match top.get_ref(2)? {
            ValueRef::Null => self.fill(top.get(0)?, &mut content)?,
            data => self.unpack(data, &mut content),
        };
        Ok(is_whole.then(|| content.into()))
    }

    /// A damaged piece is written anew, or it would spoil every later version too.
    fn save_bytes(&mut self, hash: Revision, bytes: &[u8]) -> Result<Piece, Failure> {
        let piece = |id| Piece { id, bytes: bytes.len(), ends_group: hash.0[0].is_multiple_of(GROUP_ENDS) };
        let mut query = self.database.prepare_cached("SELECT id, data FROM pieces WHERE hash = ? AND bytes = ?")?;
        if let Some(row) = query.query(params![hash.0, bytes.len() as i64])?.next()? {
            let mut stored = vec![0; bytes.len()];
            if self.unpack(row.get_ref(1)?, &mut stored) && stored == bytes {
                return Ok(piece(row.get(0)?));
            }
        }
        let compressed = self.compressor.compress(bytes)?;
        let data = if compressed.len() < bytes.len() { &compressed } else { bytes };
        let mut insert = self.database.prepare_cached(
            "INSERT INTO pieces VALUES (NULL, ?1, ?2, ?3) ON CONFLICT DO UPDATE SET bytes = ?2, data = ?3 RETURNING id",
        )?;
        Ok(piece(insert.query_one(params![hash.0, bytes.len() as i64, data], |row| row.get(0))?))
    }

    fn save_group(&self, parts: &[Piece]) -> Result<Piece, Failure> {
        if let [only] = parts {
            return Ok(*only);
        }
        let ids: Vec<u8> = parts.iter().flat_map(|part| part.id.to_le_bytes()).collect();
        // Half as long as a revision, so that no file's bytes can pass for a group.
        let hash = &Revision::of(&ids).0[..16];
        let id = find(self.database, hash)?.map_or_else(|| self.insert_group(hash, parts), Ok)?;
        Ok(Piece { id, bytes: total_bytes(parts), ends_group: hash[0].is_multiple_of(GROUP_ENDS) })
    }

    fn insert_group(&self, hash: &[u8], parts: &[Piece]) -> Result<i64, Failure> {
        let mut insert = self.database.prepare_cached("INSERT INTO pieces VALUES (NULL, ?, ?, NULL)")?;
        let whole = insert.insert(params![hash, total_bytes(parts) as i64])?;
        let mut insert_part = self.database.prepare_cached("INSERT INTO parts VALUES (?, ?, ?)")?;
        for (position, part) in (0..).zip(parts) {
            insert_part.execute([whole, position, part.id])?;
        }
        Ok(whole)
    }

    /// Each part must be shorter than its group, so even a damaged tree has an end.
    fn fill(&mut self, group: i64, content: &mut [u8]) -> Result<bool, Failure> {
        let sql = "SELECT id, bytes, data FROM parts CROSS JOIN pieces ON id = part WHERE whole = ? ORDER BY position";
        let (mut query, mut unfilled) = (self.database.prepare_cached(sql)?, vec![(group, content)]);
        while let Some((group, mut rest)) = unfilled.pop() {
            let (mut parts, longest) = (query.query([group])?, rest.len().saturating_sub(1));
            while let Some(part) = parts.next()? {
                let own = length(part.get_ref(1)?, longest).and_then(|bytes| rest.split_off_mut(..bytes));
                match (own, part.get_ref(2)?) {
                    (None, _) => return Ok(false),
                    (Some(own), ValueRef::Null) => unfilled.push((part.get(0)?, own)),
                    (Some(own), data) => {
                        if !self.unpack(data, own) {
                            return Ok(false);
                        }
                    }
                }
            }
        }
        Ok(true)
    }

    /// What compression wouldn't shorten is stored as it is.
    fn unpack(&mut self, data: ValueRef, bytes: &mut [u8]) -> bool {
        let ValueRef::Blob(data) = data else { return false };
        if data.len() == bytes.len() {
            bytes.copy_from_slice(data);
            return true;
        }
        self.decompressor.decompress_to_buffer(data, bytes).is_ok_and(|filled| filled == bytes.len())
    }
}

/// Deletes the content's pieces, but for those that a commit or another content needs.
pub fn release(database: &Connection, revision: Revision) -> Result<(), Failure> {
    let mut is_needed = database.prepare_cached(
        "SELECT 1 FROM parts WHERE part = ?1
        UNION ALL SELECT 1 FROM pieces JOIN uses ON revision = hash WHERE id = ?1",
    )?;
    let mut delete_parts = database.prepare_cached("DELETE FROM parts WHERE whole = ? RETURNING part")?;
    let mut delete = database.prepare_cached("DELETE FROM pieces WHERE id = ?")?;
    let mut loose = Vec::from_iter(find(database, &revision.0)?);
    while let Some(id) = loose.pop() {
        if !is_needed.exists([id])? {
            loose.extend(delete_parts.query_map([id], |row| row.get(0))?.collect::<Result<Vec<i64>, _>>()?);
            delete.execute([id])?;
        }
    }
    Ok(())
}

fn find(database: &Connection, hash: &[u8]) -> Result<Option<i64>, Failure> {
    let mut query = database.prepare_cached("SELECT id FROM pieces WHERE hash = ?")?;
    Ok(query.query_row([hash], |row| row.get(0)).optional()?)
}

fn groups(mut rest: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    std::iter::from_fn(move || {
        let most = rest.len().min(LARGEST_GROUP);
        let count = (SMALLEST_GROUP..most).find(|count| rest[count - 1].ends_group).unwrap_or(most);
        rest.split_off(..count).filter(|group| !group.is_empty())
    })
}

fn total_bytes(parts: &[Piece]) -> usize {
    parts.iter().map(|part| part.bytes).sum()
}

fn length(stored: ValueRef, most: usize) -> Option<usize> {
    usize::try_from(stored.as_i64().ok()?).ok().filter(|bytes| *bytes <= most)
}
