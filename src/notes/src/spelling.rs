//! Writing a name into a link.

use crate::link::{Link, LinkStyle};

/// `target` in the link's own notation, encoded as far as `old` was.
pub fn spell(link: &Link, old: &str, target: &str) -> String {
    let spelled = match link.style {
        LinkStyle::Wiki | LinkStyle::Value => target.to_owned(),
        LinkStyle::Formula { quote } => target.replace(quote, &format!("\\{quote}")),
        LinkStyle::Card => target.trim_start_matches('/').to_owned(),
        LinkStyle::Markdown | LinkStyle::Angled | LinkStyle::Html => {
            percent_encoded(link, old, target)
        }
    };
    match link.quoting {
        Some(quoting) => quoting.escape(&spelled),
        None => spelled,
    }
}

fn percent_encoded(link: &Link, old: &str, target: &str) -> String {
    let is_markdown = link.style == LinkStyle::Markdown;
    let encodes_letters = old.is_ascii() && old.contains('%') && !link.target.is_ascii();
    let encodes_spaces = is_markdown || old.contains("%20");
    let encodes_parentheses = is_markdown && (old.contains("%28") || !is_balanced(target));
    let mut encoded = String::with_capacity(target.len());
    for c in target.chars() {
        let needs_encoding = match c {
            '%' | '#' | '<' | '>' | '|' | ':' | '`' => true,
            '"' | '\'' | '?' => link.style == LinkStyle::Html,
            ' ' => encodes_spaces,
            '(' | ')' => encodes_parentheses,
            _ => !c.is_ascii() && (encodes_letters || c.is_whitespace()),
        };
        if needs_encoding {
            encoded.extend(
                c.to_string()
                    .bytes()
                    .map(percent_encoding::percent_encode_byte),
            );
        } else {
            encoded.push(c);
        }
    }
    encoded
}

/// Whether each parenthesis has its partner.
fn is_balanced(target: &str) -> bool {
    let mut depth = 0_usize;
    for c in target.chars() {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => return false,
            ')' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}
