//! What a walk over the Markdown parser's events collects.

use std::ops::Range;

use crate::link::Link;
use crate::parts::{Block, Heading, TopBlock};

/// Each list is in the order of the text, unless it says otherwise.
#[derive(Default)]
pub struct Collected {
    pub headings: Vec<Heading>,
    pub blocks: Vec<Block>,
    pub top_blocks: Vec<TopBlock>,
    /// The list items that may be tasks, each from its bullet.
    pub items: Vec<Range<usize>>,
    /// Markdown links and definitions, in no order.
    pub links: Vec<Link>,
    /// Code, math and HTML comments: they hold neither links nor tags.
    pub code: Vec<Range<usize>>,
    /// HTML and link destinations, where a `#` is a colour or an anchor. In no order.
    pub markup: Vec<Range<usize>>,
    /// Each `#` that comes right after markup, as in `**#idea**`.
    pub hashes_after_markup: Vec<usize>,
    /// Each `_` that ends emphasis, and so is no part of a tag.
    pub closing_underscores: Vec<usize>,
}
