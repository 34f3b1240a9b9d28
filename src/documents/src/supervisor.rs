//! The daemon's side of one extraction. It trusts nothing that the child says.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStdout, Command, ExitStatus, Stdio};

use protocol::text::shorten;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::message::{EXTRACTOR_FLAG, Message, Page};
use crate::{Bookmark, Contents, NoText, limits};

const PAGE_BREAK: &str = "\n\n";

/// Writes the text to `text`. The outer error is no fault of the PDF, so another try may succeed.
pub fn extract(pdf: &File, text: &mut impl Write) -> io::Result<Result<Contents, NoText>> {
    // This link still leads to the running program after an upgrade has replaced its file.
    let mut command = Command::new("/proc/self/exe");
    command
        .arg0("jarvis-vaultd")
        .arg(EXTRACTOR_FLAG)
        .env_clear()
        .current_dir("/");
    let mut child = command
        .stdin(pdf.try_clone()?)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let heard = match child.stdout.take() {
        Some(pipe) => listen(&mut BufReader::new(Impatient(pipe)), text),
        None => Ok(None),
    };
    let _ = child.kill();
    let status = child.wait()?;
    match heard {
        Ok(Some(outcome)) => Ok(outcome),
        Ok(None) => cause_of_death(status).map(Err),
        Err(cause) if cause.kind() == io::ErrorKind::TimedOut => Ok(Err(NoText::TooSlow)),
        Err(cause) => Err(cause),
    }
}

/// `None` if the child broke off.
fn listen(
    output: &mut impl BufRead,
    text: &mut impl Write,
) -> io::Result<Option<Result<Contents, NoText>>> {
    match next_message(output).unwrap_or(None) {
        Some(Message::Confined) => {}
        Some(Message::NotConfined(why)) => {
            return Err(io::Error::other(format!("it can't be confined: {why}")));
        }
        _ => {
            return Err(io::Error::other(
                "the process that reads PDFs did not start",
            ));
        }
    }
    let mut contents = Contents::default();
    loop {
        let outcome = match next_message(output)? {
            Some(Message::Page(_)) if contents.pages() == limits::PAGES => {
                Err(NoText::TooManyPages)
            }
            Some(Message::Page(page) | Message::Part(page))
                if contents.text_bytes() + page.text.len() as u64 > limits::TEXT_BYTES =>
            {
                Err(NoText::TooMuchText)
            }
            Some(Message::Page(page)) => {
                add(&mut contents, page, text)?;
                continue;
            }
            Some(Message::Part(part)) => {
                add_part(&mut contents, part, text)?;
                continue;
            }
            Some(Message::Annotation(annotation)) => {
                if contents.annotations.len() < limits::ANNOTATIONS {
                    contents.annotations.push(annotation.shortened());
                }
                continue;
            }
            Some(Message::NoText(why)) => Err(why),
            Some(Message::End) if contents.text_bytes() > 0 => Ok(contents),
            Some(Message::End) if contents.scanned_pages.is_empty() => Err(NoText::Blank),
            Some(Message::End) => Err(NoText::Scanned),
            _ => return Ok(None),
        };
        return Ok(Some(outcome));
    }
}

fn next_message(output: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut line = Vec::new();
    let length = output
        .take(limits::MESSAGE_BYTES)
        .read_until(b'\n', &mut line)?;
    if length as u64 == limits::MESSAGE_BYTES {
        return Ok(Some(Message::NoText(NoText::TooMuchText)));
    }
    Ok(serde_json::from_slice(&line).ok())
}

fn add(contents: &mut Contents, mut page: Page, text: &mut impl Write) -> io::Result<()> {
    let number = contents.pages() + 1;
    let start = contents.text_bytes();
    add_marks(contents, &mut page, number);
    if !page.text.is_empty() {
        page.text.push_str(PAGE_BREAK);
    } else if page.has_image {
        contents.scanned_pages.push(number);
    }
    contents.page_ends.push(start + page.text.len() as u64);
    text.write_all(page.text.as_bytes())
}

fn add_part(contents: &mut Contents, mut part: Page, text: &mut impl Write) -> io::Result<()> {
    add_marks(contents, &mut part, 1);
    contents.is_unpaged = true;
    contents.page_ends = vec![contents.text_bytes() + part.text.len() as u64];
    text.write_all(part.text.as_bytes())
}

/// Before the text of `page` is added.
fn add_marks(contents: &mut Contents, page: &mut Page, number: usize) {
    let start = contents.text_bytes();
    page.marks.sort_by_key(|mark| mark.offset);
    let marks = page
        .marks
        .iter()
        .take(limits::BOOKMARKS - contents.bookmarks.len());
    contents.bookmarks.extend(marks.map(|mark| Bookmark {
        level: mark.level,
        title: shorten(&mark.title, limits::TITLE_CHARS).into_owned(),
        page: number,
        offset: start + page.text.floor_char_boundary(mark.offset) as u64,
    }));
}

fn cause_of_death(status: ExitStatus) -> io::Result<NoText> {
    match status.signal() {
        Some(libc::SIGXCPU) => Ok(NoText::TooSlow),
        // Whoever stops the daemon stops its children too.
        Some(libc::SIGTERM | libc::SIGINT | libc::SIGHUP) => Err(io::ErrorKind::Interrupted.into()),
        _ => Ok(NoText::Crashed),
    }
}

/// A pipe whose reads fail with `TimedOut` after [`limits::SILENCE`].
struct Impatient(ChildStdout);

impl Read for Impatient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let patience = Timespec::try_from(limits::SILENCE).map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&patience))? {
            0 => Err(io::ErrorKind::TimedOut.into()),
            _ => self.0.read(buffer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hear(lines: &str) -> Option<Result<Contents, NoText>> {
        listen(
            &mut format!("\"confined\"\n{lines}").as_bytes(),
            &mut io::sink(),
        )
        .unwrap()
    }

    #[test]
    fn a_child_that_lies_or_floods_is_held_to_the_limits() {
        let page = r#"{"page":{"text":"é","has_image":false,"marks":[{"level":1,"title":"t","offset":1}]}}"#;
        let contents = hear(&format!("{page}\n\"end\"\n")).unwrap().unwrap();
        assert_eq!(
            (contents.bookmarks[0].offset, contents.text_bytes()),
            (0, 4)
        );
        assert!(hear(&format!("{page}\n")).is_none() && hear("junk\n").is_none());
        let pages = format!("{page}\n").repeat(limits::PAGES + 1);
        assert_eq!(hear(&pages).unwrap().unwrap_err(), NoText::TooManyPages);
        assert_eq!(
            hear(&"x".repeat(5 << 20)).unwrap().unwrap_err(),
            NoText::TooMuchText
        );
    }

    #[test]
    fn a_child_that_never_started_is_not_held_against_the_file() {
        assert!(listen(&mut &b""[..], &mut io::sink()).is_err());
        assert!(cause_of_death(ExitStatus::from_raw(libc::SIGTERM)).is_err());
    }
}
