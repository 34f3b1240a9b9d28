//! `read` with `paths`: several files in one reply.

use itertools::Itertools;
use protocol::calls::{Read, ReadNotes};
use protocol::{
    EntryPath, Error, ErrorKind, Hint, NoteStart, NotesRead, Result, Room, text, words,
};
use serde_json::{Map, Value};

use crate::arguments::refuse_beside;
use crate::command::{Command, Context, Reader};
use crate::reply_size::Paging;

/// These name a part of one file.
const FOR_ONE_FILE: [&str; 5] = ["heading", "block", "page", "offset", "revision"];
/// Kept free for `replayed`.
const SPARE_CHARS: usize = 100;
const NAMES_SHOWN: usize = 5;
const NAME_CHARS: usize = 200;

pub fn parse(fields: Map<String, Value>) -> Result<Command> {
    refuse_beside("paths", &FOR_ONE_FILE, &fields)?;
    if fields.get("encoding").is_some_and(|it| it != "utf8") {
        return Err(Error::invalid("\"paths\" gives only text.").hint(Hint::SendByItself));
    }
    Command::reader::<ReadNotes>(fields)
}

impl Reader for ReadNotes {
    const PAGING: Paging = Paging::Notes;

    fn read(&self, context: &Context) -> Result<NotesRead> {
        let mut notes: Vec<NoteStart> = Vec::new();
        for path in all_paths(self) {
            let call = Read {
                fill: self.limit.unwrap_or_default() == 0,
                limit: self.limit,
                ..Read::new(path.clone())
            };
            let page = call.read(context)?.page;
            if notes.iter().any(|note| note.path == page.path) {
                continue;
            }
            notes.push(NoteStart {
                path: page.path,
                content: page.content,
                revision: page.revision,
                complete: page.complete,
                next_offset: page.next_offset.map(|offset| offset as usize),
            });
        }
        let mut reply = NotesRead { notes };
        if !reply.fit(Room::of_reply().less(SPARE_CHARS + context.warning_chars())) {
            let fact = "\"paths\" names more files than one reply can hold.";
            return Err(ErrorKind::TooLarge.because(fact).hint(Hint::Split));
        }
        Ok(reply)
    }

    fn summary(&self, _: &str) -> String {
        let quoted = |path: &EntryPath| format!("\"{}\"", text::shorten(path.as_str(), NAME_CHARS));
        let names = all_paths(self).map(quoted).unique();
        format!("Read {}", words::first_few(names, NAMES_SHOWN))
    }
}

fn all_paths(call: &ReadNotes) -> impl Iterator<Item = &EntryPath> {
    call.path.iter().chain(&call.paths)
}
