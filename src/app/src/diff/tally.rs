//! How many lines a change adds and removes, in green and red.

use gtk::prelude::*;

use crate::ui;

#[derive(Debug, Clone, Copy)]
pub struct Lines {
    pub added: usize,
    pub removed: usize,
}

pub struct Tally {
    pub widget: gtk::Box,
    added: gtk::Label,
    removed: gtk::Label,
}

impl Tally {
    /// `size` is the style class of the text.
    pub fn new(size: &str) -> Self {
        let added = ui::tag("", &["success", "numeric", size]);
        let removed = ui::tag("", &["error", "numeric", size]);
        Self {
            widget: ui::line(6, &[&added, &removed]),
            added,
            removed,
        }
    }

    pub fn show(&self, lines: Lines) {
        self.added.set_text(&format!("+{}", lines.added));
        self.removed.set_text(&format!("−{}", lines.removed));
        self.added.set_visible(lines.added > 0);
        self.removed.set_visible(lines.removed > 0);
    }
}
