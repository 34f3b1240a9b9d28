//! Changing a rule file's text for one path. All other lines keep their bytes. No I/O.

use protocol::{VaultPath, text};

/// Matches just this path, whatever its name holds.
pub fn literal_pattern(path: &VaultPath, is_folder: bool) -> String {
    let mut pattern = String::from("/");
    for c in path.as_str().chars() {
        if matches!(c, '*' | '?' | '[' | ']' | '\\') {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    match pattern.chars().last() {
        _ if is_folder => pattern + "/",
        // The matcher trims white space from a line's end.
        Some(last) if last.is_whitespace() => {
            format!("{}[{last}]", pattern.strip_suffix(last).unwrap_or_default())
        }
        _ => pattern,
    }
}

/// Texts of the rule file that may give the path the wanted state, the smallest change first. The
/// first is the file as it is. The second lacks the lines that say the opposite of just this path.
/// The third has a new line at the end.
pub fn candidates(source: &str, path: &VaultPath, is_folder: bool, on: bool) -> [String; 3] {
    let pattern = literal_pattern(path, is_folder);
    let (own, opposite) = if on { ("", "!") } else { ("!", "") };
    let body = text::without_bom(source);
    let mut kept = source.strip_suffix(body).unwrap_or_default().to_owned();
    let is_opposite = |line: &str| {
        line.strip_prefix(opposite)
            .is_some_and(|rest| names_only(rest.trim_end(), &pattern))
    };
    kept.extend(body.split_inclusive('\n').filter(|line| !is_opposite(line)));

    let ending = if source.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let is_ended = text::without_bom(&kept).is_empty() || kept.ends_with('\n');
    let added = format!(
        "{kept}{}{own}{pattern}{ending}",
        if is_ended { "" } else { ending }
    );
    [source.to_owned(), kept, added]
}

/// A line with no slash before its end matches in every folder, so it names more than one path.
fn names_only(line: &str, pattern: &str) -> bool {
    let bare = |line: &str| text::fold_name(line.trim_matches('/'));
    !line.starts_with(['#', '!'])
        && line.trim_end_matches('/').contains('/')
        && bare(line) == bare(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Patterns;

    #[test]
    fn a_literal_pattern_matches_its_path_and_no_neighbour() {
        let names = [
            "a*", "ab", "a?", "[a]", "a", "#a", "!a", "a ", "a\u{a0}b", "{a,ab}", "x/a",
        ];
        for name in names {
            let patterns = Patterns::compile(
                "",
                &literal_pattern(&VaultPath::parse(name).unwrap(), false),
                "/v",
            )
            .unwrap();
            assert_eq!(
                names
                    .into_iter()
                    .filter(|other| patterns.matches(other, false))
                    .collect::<Vec<_>>(),
                [name]
            );
        }
    }
}
