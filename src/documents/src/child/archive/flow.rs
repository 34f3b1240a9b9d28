//! A document's text as it comes together: paragraphs, headings, list items and the rows of tables.

use protocol::text::shorten;

use crate::message::{Mark, Page};
use crate::{layout, limits};

/// Far below the limit of a message, also where JSON must escape each character.
const PART_BYTES: usize = 256 << 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Block {
    #[default]
    Paragraph,
    /// With its level, from 1.
    Heading(u8),
    Item,
    Row,
}

#[derive(Default)]
pub struct Flow {
    /// What the open block is. It holds until some text has ended as that.
    pub block: Block,
    open_text: String,
    open_row: Vec<String>,
    open_cells: usize,
    last_block: Block,
    text: String,
    marks: Vec<Mark>,
}

impl Flow {
    pub fn push(&mut self, text: &str) {
        self.open_text.push_str(text);
    }

    /// Any run of white space counts as one space.
    pub fn push_collapsed(&mut self, text: &str) {
        for character in text.chars() {
            if !character.is_ascii_whitespace() {
                self.open_text.push(character);
            } else if !self.open_text.ends_with([' ', '\n']) {
                self.open_text.push(' ');
            }
        }
    }

    pub fn end_block(&mut self) {
        let text = layout::cleaned(&std::mem::take(&mut self.open_text));
        if text.is_empty() {
            return;
        }
        let block = std::mem::take(&mut self.block);
        if self.open_cells == 0 || matches!(block, Block::Heading(_)) {
            self.write_row();
            return self.write(block, &text);
        }
        let text = text.replace(['\n', '\t'], " ");
        match self.open_row.last_mut() {
            Some(cell) if cell.is_empty() => *cell = text,
            Some(cell) => cell.extend([" ", &text]),
            None => self.open_row.push(text),
        }
    }

    /// Also forgets what an empty block was to be.
    pub fn close_block(&mut self) {
        self.end_block();
        self.block = Block::Paragraph;
    }

    pub fn open_cell(&mut self) {
        self.end_block();
        self.open_cells += 1;
        self.open_row.push(String::new());
    }

    pub fn close_cell(&mut self) {
        self.end_block();
        self.open_cells = self.open_cells.saturating_sub(1);
    }

    pub fn close_row(&mut self) {
        self.end_block();
        self.write_row();
    }

    /// Ends all that a chapter has left open.
    pub fn close_all(&mut self) {
        self.close_block();
        self.write_row();
        self.open_cells = 0;
    }

    /// Adds the text of `later`, without its headings.
    pub fn append(&mut self, mut later: Self) {
        self.close_all();
        later.close_all();
        self.write(Block::Paragraph, &later.text);
    }

    pub fn into_parts(mut self) -> Vec<Page> {
        self.close_all();
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        let mut marks = self.marks.into_iter().peekable();
        let mut parts = Vec::new();
        let mut start = 0;
        while start < self.text.len() {
            let end = self.text.floor_char_boundary(start + PART_BYTES);
            let own_marks = std::iter::from_fn(|| marks.next_if(|mark| mark.offset < end));
            let in_part = |mark: Mark| Mark {
                offset: mark.offset - start,
                ..mark
            };
            parts.push(Page {
                text: self.text[start..end].to_owned(),
                has_image: false,
                marks: own_marks.map(in_part).collect(),
            });
            start = end;
        }
        parts
    }

    fn write_row(&mut self) {
        let row = std::mem::take(&mut self.open_row).join("\t");
        self.write(Block::Row, row.trim_end());
    }

    fn write(&mut self, block: Block, text: &str) {
        if text.is_empty() {
            return;
        }
        if !self.text.is_empty() {
            let goes_on = block == self.last_block && matches!(block, Block::Item | Block::Row);
            self.text.push_str(if goes_on { "\n" } else { "\n\n" });
        }
        match block {
            Block::Heading(level) if self.marks.len() < limits::BOOKMARKS => {
                let title = shorten(text, limits::TITLE_CHARS);
                self.marks.push(Mark {
                    level,
                    title: title.split_whitespace().collect::<Vec<_>>().join(" "),
                    offset: self.text.len(),
                });
            }
            Block::Item => self.text.push_str("- "),
            _ => {}
        }
        self.text.push_str(text);
        self.last_block = block;
    }
}
