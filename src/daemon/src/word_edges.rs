//! Whether some text stands by itself, or is only a part of a longer word or number.

/// `part` is found at the offset `start` of `text`.
pub fn is_whole_at(text: &str, start: usize, part: &str) -> bool {
    !is_inside_a_word(text, start) && !is_inside_a_word(text, start + part.len())
}

fn is_inside_a_word(text: &str, offset: usize) -> bool {
    const SEPARATORS: [char; 3] = ['.', ',', ':'];
    let (before, after) = text.split_at(offset);
    let digit = |c: char| c.is_ascii_digit();
    let is_in_a_number = before.trim_end_matches(SEPARATORS).ends_with(digit)
        && after.trim_start_matches(SEPARATORS).starts_with(digit);
    is_in_a_number || (before.ends_with(joins) && after.starts_with(joins))
}

/// The scripts from Thai on that have no letter case mostly have no spaces between their words.
fn joins(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || (c.is_alphanumeric() && c < '\u{e00}')
}
