//! The three-way merge behind undo and working copies. Unlike git's it accepts edits on
//! neighbouring lines, as lists have them.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::additions::can_follow;

/// After this, hunks are still right but coarser, so the merge rather refuses.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// Which changes at one place are no overlap.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Leeway {
    /// Only equal changes.
    None,
    /// Also where the wanted lines hold all that was typed at their place.
    TakenIn,
    /// Also where both sides only add lines of one kind to a note. The typed lines come first.
    TakenInOrAdded,
}

#[derive(Debug, PartialEq)]
struct Hunk<'a> {
    replaced: Range<usize>,
    lines: Vec<&'a str>,
}

/// `base` with the changes of both sides, or `None` where they overlap or aren't text.
pub fn merge(base: &[u8], typed: &[u8], wanted: &[u8], leeway: Leeway) -> Option<Vec<u8>> {
    if typed == base || typed == wanted {
        return Some(wanted.to_vec());
    }
    let [base, typed, wanted] =
        [base, typed, wanted].map(|side| str::from_utf8(side).ok().map(Text::of));
    let base = base?;
    let typed = typed?;
    let wanted = wanted?;
    let theirs = base.hunks_to(&typed);
    let ours = base.hunks_to(&wanted);
    // An editor may have converted every line end, which is no edit of any line.
    let converted = typed
        .line_end()
        .filter(|end| base.line_end().is_some_and(|own| own != *end));
    let mut merged: Vec<String> = Vec::new();
    let mut theirs = theirs.iter().peekable();
    let mut shift = 0;
    let mut copied = 0;
    for hunk in &ours {
        let is_taken_in = |other: &&Hunk| leeway != Leeway::None && hunk.takes_in(other);
        let comes_first = |other: &&Hunk| {
            let is_added_too = leeway == Leeway::TakenInOrAdded && other.adds_beside(hunk);
            (other.is_before(hunk) || is_added_too) && !is_taken_in(other)
        };
        while let Some(earlier) = theirs.next_if(comes_first) {
            shift += earlier.growth();
        }
        let start = hunk.replaced.start.checked_add_signed(shift)?;
        while let Some(taken_in) = theirs.next_if(is_taken_in) {
            shift += taken_in.growth();
        }
        match theirs.peek() {
            Some(other) if other.is_like(hunk) => continue,
            Some(other) if !hunk.is_before(other) => return None,
            _ => {}
        }
        merged.extend(
            typed
                .lines
                .get(copied..start)?
                .iter()
                .map(|line| line.to_string()),
        );
        merged.extend(
            hunk.lines
                .iter()
                .map(|line| converted.map_or(line.to_string(), |end| bare(line).to_owned() + end)),
        );
        copied = hunk.replaced.end.checked_add_signed(shift)?;
    }
    merged.extend(
        typed
            .lines
            .get(copied..)?
            .iter()
            .map(|line| line.to_string()),
    );
    // Or the run did, and then they go back.
    let first_end = wanted
        .line_end()
        .filter(|end| converted.is_none() && base.line_end().is_some_and(|own| own != *end));
    if let Some(end) = first_end {
        for line in &mut merged {
            *line = bare(line).to_owned() + end;
        }
    }
    let pick = |of: fn(&Text) -> bool| {
        if of(&typed) == of(&base) {
            of(&wanted)
        } else {
            of(&typed)
        }
    };
    // What was typed at the very end also keeps its own ending.
    let ends_open = if theirs
        .last()
        .is_some_and(|last| last.replaced.end == base.lines.len())
    {
        typed.ends_open()
    } else {
        pick(|text| text.ends_open())
    };
    Some(
        join(
            pick(|text| text.has_bom),
            &merged,
            typed.line_end().unwrap_or("\n"),
            ends_open,
        )
        .into_bytes(),
    )
}

struct Text<'a> {
    has_bom: bool,
    lines: Vec<&'a str>,
}

impl<'a> Text<'a> {
    fn of(text: &'a str) -> Self {
        let body = protocol::text::without_bom(text);
        Self {
            has_bom: body.len() < text.len(),
            lines: body.split_inclusive('\n').collect(),
        }
    }

    fn ends_open(&self) -> bool {
        self.lines.last().is_some_and(|line| !line.ends_with('\n'))
    }

    fn line_end(&self) -> Option<&'a str> {
        self.lines
            .first()
            .map(|line| &line[bare(line).len()..])
            .filter(|end| !end.is_empty())
    }

    fn hunks_to<'b>(&self, other: &Text<'b>) -> Vec<Hunk<'b>> {
        let [old, new] = [&self.lines, &other.lines]
            .map(|lines| lines.iter().map(|line| bare(line)).collect::<Vec<_>>());
        let ops = capture_diff_slices_deadline(
            Algorithm::Myers,
            &old,
            &new,
            Some(Instant::now() + DIFF_TIME),
        );
        let mut hunks = Vec::<Hunk>::new();
        let mut old_at = 0;
        let mut new_at = 0;
        for op in ops {
            let replaced = old_at..old_at + op.old_range().len();
            let added = new_at..new_at + op.new_range().len();
            old_at = replaced.end;
            new_at = added.end;
            let lines = other.lines.get(added).unwrap_or_default();
            match hunks
                .last_mut()
                .filter(|last| last.replaced.end == replaced.start)
            {
                _ if op.tag() == DiffTag::Equal => {}
                Some(last) => {
                    last.replaced.end = replaced.end;
                    last.lines.extend(lines);
                }
                None => hunks.push(Hunk {
                    replaced,
                    lines: lines.to_vec(),
                }),
            }
        }
        hunks
    }
}

impl Hunk<'_> {
    fn growth(&self) -> isize {
        self.lines.len() as isize - self.replaced.len() as isize
    }

    /// Whether it covers the other's place, and has all of the other's lines in their order.
    fn takes_in(&self, other: &Self) -> bool {
        let covers =
            self.replaced.start <= other.replaced.start && other.replaced.end <= self.replaced.end;
        // What has become of a line that the other removes can't be told.
        if !covers || other.growth() < 0 || other.filled_lines().next().is_none() {
            return false;
        }
        let mut own_lines = self.filled_lines();
        other
            .filled_lines()
            .all(|line| own_lines.any(|own| own == line))
    }

    /// Whether both only add lines at one place, and the other's can come after these.
    fn adds_beside(&self, other: &Self) -> bool {
        if !self.replaced.is_empty() || self.replaced != other.replaced || self.is_like(other) {
            return false;
        }
        let own_lines: HashSet<&str> = self.filled_lines().collect();
        let doubles_any = other.filled_lines().any(|line| own_lines.contains(line));
        !doubles_any && can_follow(&self.lines, &other.lines)
    }

    fn filled_lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.lines.iter().map(|line| bare(line));
        lines.filter(|line| !line.trim().is_empty())
    }

    /// Two insertions at one place have no order.
    fn is_before(&self, other: &Self) -> bool {
        self.replaced.end <= other.replaced.start && self.replaced != other.replaced
    }

    fn is_like(&self, other: &Self) -> bool {
        self.replaced == other.replaced
            && self
                .lines
                .iter()
                .map(|l| bare(l))
                .eq(other.lines.iter().map(|l| bare(l)))
    }
}

fn bare(line: &str) -> &str {
    line.strip_suffix('\n')
        .map_or(line, |line| line.strip_suffix('\r').unwrap_or(line))
}

fn join(has_bom: bool, lines: &[String], line_end: &str, ends_open: bool) -> String {
    let mut text = String::from(if has_bom { "\u{feff}" } else { "" });
    for (number, line) in (1..).zip(lines) {
        if number == lines.len() && ends_open {
            text.push_str(bare(line));
        } else {
            text.extend([
                line.as_str(),
                if line.ends_with('\n') { "" } else { line_end },
            ]);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Leeway;

    /// The run turned `first` into `base`, and then someone saved `typed`.
    fn undone(first: &str, base: &str, typed: &str) -> Option<String> {
        super::merge(
            base.as_bytes(),
            typed.as_bytes(),
            first.as_bytes(),
            Leeway::None,
        )
        .map(|text| String::from_utf8(text).unwrap())
    }

    #[test]
    fn keeps_what_was_typed_beside_the_change() {
        assert_eq!(undone("a\nb\n", "A\nb\n", "A\nB\n").unwrap(), "a\nB\n");
        assert_eq!(
            undone("milk\n", "milk\neggs\n", "milk\neggs\ntea").unwrap(),
            "milk\ntea"
        );
        assert_eq!(
            undone("milk", "milk\neggs\n", "milk\neggs\ntea\n").unwrap(),
            "milk\ntea\n"
        );
        assert_eq!(
            undone("a\n\nmilk", "a\n\nmilk\neggs\n", "A\n\nmilk\neggs\n").unwrap(),
            "A\n\nmilk"
        );
    }

    #[test]
    fn an_editor_may_convert_line_ends_and_add_a_mark() {
        assert_eq!(
            undone("a\nb\nc\n", "A\nb\nc\n", "\u{feff}A\r\nb\r\nC\r\n").unwrap(),
            "\u{feff}a\r\nb\r\nC\r\n"
        );
    }

    #[test]
    fn line_ends_that_the_run_converted_go_back() {
        assert_eq!(
            undone("a\r\n\r\nz\r\n", "A\n\nz\n", "A\n\nZ\n").unwrap(),
            "a\r\n\r\nZ\r\n"
        );
        assert_eq!(undone("a\r\nz", "a\nz", "a\nZ").unwrap(), "a\r\nZ");
    }

    #[test]
    fn refuses_an_overlap() {
        assert_eq!(undone("a\n", "b\n", "b!\n"), None);
        assert_eq!(undone("", "x\ny\n", "x\nmine\ny\n"), None);
        assert_eq!(undone("a\nold\nb\n", "a\nb\n", "a\nnew\nb\n"), None);
        assert_eq!(
            super::merge(b"\xff1", b"\xff2", b"\xff3", Leeway::None),
            None
        );
    }

    proptest! {
        #![proptest_config(testing::seeded(300))]
        #[test]
        fn edits_of_different_lines_always_merge(
            edits in prop::collection::vec((0..3u8, 0..3u8), 0..12),
        ) {
            let text = |by_run: bool, by_user: bool| -> String {
                let line = |(n, (who, how)): (usize, &(u8, u8))| match (who, how) {
                    (1, _) if !by_run => format!("line {n}\n"),
                    (2, _) if !by_user => format!("line {n}\n"),
                    (0, _) => format!("line {n}\n"),
                    (_, 0) => String::new(),
                    (_, 1) => format!("edited {n}\n"),
                    _ => format!("line {n}\nadded {n}\n"),
                } + &format!("gap {n}\n");
                edits.iter().enumerate().map(line).collect()
            };
            let merged = undone(&text(false, false), &text(true, false), &text(true, true));
            prop_assert_eq!(merged, Some(text(false, true)));
        }
    }
}
