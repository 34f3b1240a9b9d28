//! Writing a name into a link.

use crate::link::{Link, LinkStyle};

/// `target` in the link's own notation, encoded as far as `old` was.
pub fn spell(link: &Link, old: &str, target: &str) -> String {
    let spelled = match link.style {
        LinkStyle::Wiki | LinkStyle::Value => target.to_owned(),
        LinkStyle::Formula { quote } => target.replace(quote, &format!("\\{quote}")),
        LinkStyle::Card => target.trim_start_matches('/').to_owned(),
        LinkStyle::Markdown | LinkStyle::Angled | LinkStyle::Html => {
            let encodes_letters = old.is_ascii() && old.contains('%') && !link.target.is_ascii();
            let encodes_spaces = link.style == LinkStyle::Markdown || old.contains("%20");
            let encodes_parentheses =
                link.style == LinkStyle::Markdown && (old.contains("%28") || !is_balanced(target));
            let encoded = |c: char| match c {
                '%' | '#' | '<' | '>' | '|' | ':' | '`' => true,
                '"' | '\'' | '?' => link.style == LinkStyle::Html,
                ' ' => encodes_spaces,
                '(' | ')' => encodes_parentheses,
                _ => !c.is_ascii() && (encodes_letters || c.is_whitespace()),
            };
            let escape = |c: char| {
                c.to_string()
                    .bytes()
                    .map(percent_encoding::percent_encode_byte)
                    .collect()
            };
            target
                .chars()
                .map(|c| if encoded(c) { escape(c) } else { c.to_string() })
                .collect()
        }
    };
    link.quoting
        .map_or_else(|| spelled.clone(), |quoting| quoting.escape(&spelled))
}

fn is_balanced(target: &str) -> bool {
    let step = |depth: usize, c: char| {
        if c == ')' {
            depth.checked_sub(1)
        } else {
            Some(depth + usize::from(c == '('))
        }
    };
    target.chars().try_fold(0, step) == Some(0)
}
