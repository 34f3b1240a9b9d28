//! What a replacement in many notes has passed over or hit besides, which nobody sees in a count.

use notes::{body_start, quote};

use crate::command::Remarks;
use crate::word_edges::is_whole_at;

/// One `find` edit of one note.
pub struct Replacement<'a> {
    pub find: &'a str,
    pub replace: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

impl Replacement<'_> {
    pub fn remarks(&self) -> Remarks {
        let find = quote(self.find);
        let (frontmatter, body) = self.after.split_at(body_start(self.after));
        let mut remarks = Remarks::new();
        if frontmatter.contains(self.find) {
            remarks.push(format!(
                "{find} stays in the properties, which set_properties changes."
            ));
        }
        if body.contains(self.find) && !self.replace.contains(self.find) {
            remarks.push(format!("{find} stays in the target of a link."));
        }
        if self.leaves_another_case() {
            remarks.push(format!("{find} stays where its letter case differs."));
        }
        if self.inside_words(self.after) < self.inside_words(self.before) {
            remarks.push(format!("{find} is replaced inside longer words too."));
        }
        remarks
    }

    fn leaves_another_case(&self) -> bool {
        let find = self.find.to_lowercase();
        let in_any_case = self.before.to_lowercase().matches(&find).count();
        let is_change_of_case = self.replace.to_lowercase() == find;
        !is_change_of_case && in_any_case > self.before.matches(self.find).count()
    }

    /// How often `find` is only a part of a word of `text`.
    fn inside_words(&self, text: &str) -> usize {
        let starts = text.match_indices(self.find).map(|(at, _)| at);
        starts
            .filter(|at| !is_whole_at(text, *at, self.find))
            .count()
    }
}
