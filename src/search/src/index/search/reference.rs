//! Whether a note matches, by reading it. This defines `search`: the index only spares most of
//! these readings.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io;
use std::ops::{ControlFlow, Range};

use notes::{Frontmatter, Note, dataview_name, inline_properties};
use protocol::VaultPath;
use serde_json::Value;
use vault::VisibleFile;

use super::reading::Reader;
use crate::index::content::{Fences, LARGE_WINDOW, PARSING_WINDOW, each_window, parse_window};
use crate::query::{Haystack, Logic, PropertyTest, Test, Unit, tag_is_within};
use crate::text::Window;

/// Gives up once the reader is late, and the answer is then worthless.
pub fn matches(reader: &Reader<'_>, file: &VisibleFile) -> io::Result<bool> {
    let query = reader.query;
    // Nearly every note fits one window, which gives the answer at once.
    let mut answer = None;
    // In a longer note, a test passes if it passes in any window. Tests are known by address.
    let mut passed = HashSet::new();
    each_subject(reader, file, |subject| {
        let window = subject.window;
        let haystack = Haystack::new(window.overlapping);
        let mut passes = |test| subject.passes(test, &haystack, &(0..usize::MAX));
        if window.start() == 0 && window.is_last {
            answer = Some(query.logic.holds(&mut passes));
            return ControlFlow::Break(());
        }
        let mut have_all_passed = true;
        for (test, _) in query.logic.tests() {
            let address = std::ptr::from_ref(test);
            if passed.contains(&address) {
                continue;
            }
            if passes(test) {
                passed.insert(address);
            } else {
                have_all_passed = false;
            }
        }
        if have_all_passed || reader.is_late() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    if let Some(answer) = answer {
        return Ok(answer);
    }
    let mut has_passed = |test| passed.contains(&std::ptr::from_ref(test));
    Ok(query.logic.holds(&mut has_passed))
}

/// Each window of the file, as large as the query needs.
pub fn each_subject(
    reader: &Reader<'_>,
    file: &VisibleFile,
    mut visit: impl FnMut(&Subject<'_>) -> ControlFlow<()>,
) -> io::Result<()> {
    let parses = reader
        .query
        .logic
        .tests()
        .iter()
        .any(|(test, _)| matches!(test, Test::Tag(_) | Test::Within(..)));
    let mut fences = Fences::default();
    let window_bytes = if parses { PARSING_WINDOW } else { LARGE_WINDOW };
    each_window(file, window_bytes, |window| {
        let code_end = if parses { fences.advance(window) } else { 0 };
        visit(&Subject {
            path: &file.path,
            window,
            code_end,
            note: OnceCell::new(),
            frontmatter: OnceCell::new(),
            inline_properties: OnceCell::new(),
            reader,
        })
    })
}

/// One window of a note. It is parsed when a test first needs that.
pub struct Subject<'a> {
    path: &'a VaultPath,
    pub window: &'a Window<'a>,
    code_end: usize,
    note: OnceCell<Note>,
    frontmatter: OnceCell<Option<Frontmatter>>,
    inline_properties: OnceCell<Vec<(String, Value)>>,
    reader: &'a Reader<'a>,
}

impl Subject<'_> {
    /// The first line, block, section or task inside `range` in which all of `logic` holds.
    pub fn find(
        &self,
        unit: Unit,
        logic: &Logic<Test>,
        range: &Range<usize>,
    ) -> Option<Range<usize>> {
        self.parts(unit, logic, range).next()
    }

    /// Each such part, in order.
    pub fn parts(
        &self,
        unit: Unit,
        logic: &Logic<Test>,
        range: &Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let text = self.window.text();
        let start = range.start;
        let end = range.end.min(text.len());
        let is_task = matches!(unit, Unit::Task | Unit::OpenTask | Unit::DoneTask);
        let parts = if is_task && !self.path.is_markdown() {
            Vec::new()
        } else {
            unit.ranges(text, start..end, || self.note())
        };
        parts
            .into_iter()
            .take_while(|_| !self.reader.is_late())
            .filter(move |part| {
                let haystack = Haystack::new(text.get(part.clone()).unwrap_or_default());
                logic.holds(&mut |test| self.passes(test, &haystack, part))
            })
    }

    /// `haystack` holds the text of `range`.
    fn passes(&self, test: &Test, haystack: &Haystack<'_>, range: &Range<usize>) -> bool {
        match test {
            Test::Text(pattern) => pattern.is_in(haystack) || test.passes_by_path(self.path),
            Test::Content(pattern) => pattern.is_in(haystack),
            Test::Path(_) | Test::File(_) => test.passes_by_path(self.path),
            Test::Tag(_) | Test::Property(_) if !self.path.is_markdown() => false,
            Test::Tag(wanted) => {
                let tags = &self.note().tags;
                let inside = tags[tags.partition_point(|tag| tag.offset < range.start)..].iter();
                inside
                    .take_while(|tag| tag.offset < range.end)
                    .any(|tag| tag_is_within(&tag.name, wanted))
            }
            Test::Property(property) => self.has_property(property),
            Test::Within(unit, logic) => self.find(*unit, logic, range).is_some(),
        }
    }

    fn has_property(&self, test: &PropertyTest) -> bool {
        let inline = self.inline_properties();
        let is_inline = |name: &str| inline.iter().any(|(own, _)| own == name);
        let frontmatters = self.frontmatter().into_iter();
        let mut all = frontmatters.flat_map(Frontmatter::properties).flatten();
        all.any(|(name, value)| test.is_about(name) && !is_inline(name) && test.accepts(value))
            || inline.iter().any(|(name, value)| {
                (test.is_about(name) || test.is_about(&dataview_name(name))) && test.accepts(value)
            })
    }

    /// Each has the frontmatter's value of that name in it too.
    fn inline_properties(&self) -> &[(String, Value)] {
        self.inline_properties.get_or_init(|| {
            let text = self.window.text();
            if text.contains("::") && self.reader.lookup.counts_inline_fields() {
                inline_properties(self.note(), text)
            } else {
                Vec::new()
            }
        })
    }

    fn frontmatter(&self) -> Option<&Frontmatter> {
        if self.window.start() != 0 {
            return None;
        }
        let parse = || Frontmatter::parse(self.window.text());
        self.frontmatter.get_or_init(parse).as_ref()
    }

    pub fn note(&self) -> &Note {
        self.note
            .get_or_init(|| parse_window(self.window, self.code_end))
    }
}
