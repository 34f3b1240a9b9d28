//! Whether two additions at one place of a note can stand one after the other.

/// What a line continues, as far as its start tells.
#[derive(PartialEq)]
enum Kind<'a> {
    Heading,
    Item {
        indent: &'a str,
    },
    Row,
    Prose,
    /// A fence, a rule, a quote or an indented line.
    Other,
}

/// Whether the lines `second` mean the same below the lines `first` as they did without them.
pub fn can_follow(first: &[&str], second: &[&str]) -> bool {
    let is_filled = |line: &&&str| !line.trim().is_empty();
    let Some(opening) = second.iter().find(is_filled) else {
        return true;
    };
    let mut kinds = first.iter().filter(is_filled).map(|line| kind_of(line));
    match kind_of(opening) {
        Kind::Heading => true,
        Kind::Other => false,
        // An empty line ends a table.
        Kind::Row => first.iter().all(|line| kind_of(line) == Kind::Row),
        own => kinds.all(|kind| kind == own),
    }
}

fn kind_of(line: &str) -> Kind<'_> {
    let words = line.trim_start();
    let indent = &line[..line.len() - words.len()];
    let marker = words.split(' ').next().unwrap_or_default();
    if matches!(marker, "-" | "*" | "+") {
        Kind::Item { indent }
    } else if !indent.is_empty() || words.starts_with(['`', '~', '-', '=', '>', '$', '%', '<']) {
        Kind::Other
    } else if !marker.is_empty() && marker.bytes().all(|byte| byte == b'#') {
        Kind::Heading
    } else if words.starts_with('|') {
        Kind::Row
    } else {
        Kind::Prose
    }
}
