//! Replies that are one page of a list.

use serde::{Deserialize, Serialize};

use crate::{
    BaseTable, FileChange, Finding, Findings, LinkEntry, Links, Match, Matches, Properties,
    PropertyCount, RunChanges, RunEntry, Runs, TableRow, TagCount, Tags, TaskRow, Tasks, Version,
    Versions,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entries<T> {
    pub entries: Vec<T>,
    pub next_offset: Option<usize>,
}

impl<T> From<(Vec<T>, Option<usize>)> for Entries<T> {
    fn from((entries, next_offset): (Vec<T>, Option<usize>)) -> Self {
        Self {
            entries,
            next_offset,
        }
    }
}

/// Lets a client put the pages of any list together.
pub trait ListPage {
    type Entry;

    fn entries_mut(&mut self) -> &mut Vec<Self::Entry>;

    /// Where the next page starts, if there is one.
    fn next_offset(&self) -> Option<usize>;
}

impl<T> ListPage for Entries<T> {
    type Entry = T;

    fn entries_mut(&mut self) -> &mut Vec<T> {
        &mut self.entries
    }

    fn next_offset(&self) -> Option<usize> {
        self.next_offset
    }
}

impl ListPage for BaseTable {
    type Entry = TableRow;

    fn entries_mut(&mut self) -> &mut Vec<TableRow> {
        &mut self.table.rows
    }

    fn next_offset(&self) -> Option<usize> {
        self.table.next_offset
    }
}

impl ListPage for Properties {
    type Entry = PropertyCount;

    fn entries_mut(&mut self) -> &mut Vec<PropertyCount> {
        self.properties.get_or_insert_default()
    }

    fn next_offset(&self) -> Option<usize> {
        self.next_offset
    }
}

/// Implements [`ListPage`] for a reply, given the field that holds its entries and their type.
macro_rules! list_page {
    ($reply:ty, $field:ident: $entry:ty) => {
        impl ListPage for $reply {
            type Entry = $entry;

            fn entries_mut(&mut self) -> &mut Vec<$entry> {
                &mut self.$field
            }

            fn next_offset(&self) -> Option<usize> {
                self.next_offset
            }
        }
    };
}

list_page!(Matches, matches: Match);
list_page!(Links, links: LinkEntry);
list_page!(Tags, tags: TagCount);
list_page!(Tasks, tasks: TaskRow);
list_page!(Findings, findings: Finding);
list_page!(RunChanges, files: FileChange);
list_page!(Runs, runs: RunEntry);
list_page!(Versions, versions: Version);
