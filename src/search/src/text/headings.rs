//! Lines that look like headings. They only steer ranking, which isn't worth parsing every note of
//! a scan.

use protocol::text::without_bom;

/// Each such line, with its offset.
pub fn heading_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let later = memchr::memmem::find_iter(text.as_bytes(), "\n#").map(|at| at + 1);
    let starts = std::iter::once(text.len() - without_bom(text).len()).chain(later);
    let lines = starts.filter_map(|at| Some((at, text[at..].lines().next()?)));
    lines.filter(|(_, line)| {
        line.starts_with('#') && line.trim_start_matches('#').starts_with([' ', '\t'])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_are_no_headings() {
        let found: Vec<_> = heading_lines("\u{feff}# a\r\n#tag\ntext # b\n## c").collect();
        assert_eq!(found, [(3, "# a"), (22, "## c")]);
    }
}
