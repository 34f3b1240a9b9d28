//! Giving a heading new text.

use protocol::{Error, Hint, Result};

use crate::candidates::quote;
use crate::frontmatter::body_start;
use crate::lines::{LINE_ENDS, splice};
use crate::parts::Heading;
use crate::structure::Structure;
use crate::target;

const HEADING_BYTES: usize = 4_096;

/// The note with its new heading, which keeps its level and its block id. No link is changed.
pub fn rename_heading(text: &str, heading: &str, to: &str) -> Result<String> {
    let old = Structure::read(text, body_start(text)).found;
    let heading = target::heading(&old.headings, text, heading)?;
    let index = old
        .headings
        .partition_point(|other| other.section.start < heading.section.start);
    let to = new_text(to, heading.level)?;
    let block = old
        .blocks
        .iter()
        .find(|block| block.range.end == heading.text_range.end);
    let end = match block {
        Some(block) if !to.ends_with(&format!("^{}", block.id)) => {
            block.text_end.max(heading.text_range.start)
        }
        _ => heading.text_range.end,
    };
    let renamed = splice(text, [(heading.text_range.start..end, to)]);

    let headings = Structure::read(&renamed, body_start(&renamed))
        .found
        .headings;
    let is_whole = |new: &Heading| new.level == heading.level && new.text.starts_with(to);
    if headings.len() != old.headings.len() || !headings.get(index).is_some_and(is_whole) {
        return Err(
            Error::invalid(format!("{} would not be read as that heading.", quote(to)))
                .hint(Hint::ChoosePlainerText),
        );
    }
    Ok(renamed)
}

/// `to` may start with the heading's own `#` marks.
fn new_text(to: &str, level: u8) -> Result<&str> {
    let to = to.trim();
    let after_marks = to.trim_start_matches('#');
    let are_heading_marks = after_marks.is_empty() || after_marks.starts_with(' ');
    let unmarked = if are_heading_marks { after_marks } else { to };
    let marks = to.len() - unmarked.len();
    if marks != 0 && marks != usize::from(level) {
        return Err(Error::invalid("a rename keeps the heading's level.").hint(Hint::LeaveLevelOut));
    }
    if unmarked.is_empty() || to.contains(LINE_ENDS) || to.len() > HEADING_BYTES {
        return Err(Error::invalid(
            "\"to\" must be one line of text, of 1 to 4,096 bytes.",
        ));
    }
    Ok(unmarked.trim_start())
}
