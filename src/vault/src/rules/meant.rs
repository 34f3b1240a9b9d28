//! What a line or a file of rules is plainly meant to be, though it isn't written so. No I/O.

use protocol::Restriction;

const MOST_TYPOS: usize = 2;
const TEXT_EXTENSIONS: [&str; 4] = [".txt", ".md", ".rtf", ".text"];
const COMMENTS: [&str; 4] = [" #", "\t#", " //", "\t//"];
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// The patterns that a line holds as, beside itself. `location` is the vault's folder.
pub fn readings_of(line: &str, location: &str) -> Vec<String> {
    if line.trim().is_empty() || line.trim_start().starts_with(['!', '#']) {
        return Vec::new();
    }
    let uncommented = COMMENTS
        .iter()
        .fold(line, |rest, mark| rest.split(mark).next().unwrap_or(rest));
    let mut readings = Vec::new();
    // A name may itself hold what looks like a comment.
    for text in [line, uncommented] {
        let plain = plainly(text, location);
        let literal = plain.replace('[', "\\[").replace(']', "\\]");
        let unbracketed = plain
            .strip_prefix(['[', '(', '<'])
            .and_then(|rest| rest.strip_suffix([']', ')', '>']));
        let unbracketed = unbracketed.map(|inside| plainly(inside, location));
        for reading in [Some(plain), Some(literal), unbracketed]
            .into_iter()
            .flatten()
        {
            if !reading.ends_with(['/', '*']) {
                readings.push(format!("{reading}.md"));
            }
            readings.push(reading);
        }
    }
    readings.retain(|reading| {
        !matches!(reading.trim_matches('/'), "" | ".md") && !reading.starts_with(['!', '#'])
    });
    readings.sort();
    readings.dedup();
    readings
}

/// The line without what people bring along from shells, Windows, Markdown and other settings
/// files.
pub fn plainly(line: &str, location: &str) -> String {
    let listed = line
        .trim()
        .trim_start_matches("- ")
        .trim_start_matches("* ")
        .trim_end_matches(',');
    let unquoted = listed.trim().trim_matches(QUOTES).trim();
    let linked = unquoted
        .strip_prefix("[[")
        .and_then(|rest| rest.strip_suffix("]]"));
    let unlinked = linked
        .and_then(|link| link.split(['|', '#']).next())
        .unwrap_or(unquoted);
    let path = with_slashes(unlinked.trim());
    let below_vault = path
        .strip_prefix(location)
        .filter(|rest| rest.starts_with('/'))
        .unwrap_or(&path);
    match below_vault.strip_prefix("./") {
        Some(from_root) => format!("/{from_root}"),
        None => below_vault.to_owned(),
    }
}

/// A backslash that escapes something stays, as in the lines that `set_rule` writes.
fn with_slashes(path: &str) -> String {
    let escaped: &[char] = if path.starts_with('/') {
        &['#', '!', ' ', '[', ']', '*', '?']
    } else {
        &['#', '!', ' ']
    };
    let mut plain = String::new();
    for (offset, c) in path.char_indices() {
        let is_separator = c == '\\' && !path[offset + 1..].starts_with(escaped);
        plain.push(if is_separator { '/' } else { c });
    }
    plain.replace("//", "/")
}

/// Which rule file a file of this name is, or is meant to be.
pub fn meant_rule_file(name: &str) -> Option<Restriction> {
    // An editor's backup holds lines that the user has taken out since.
    if name.ends_with('~') {
        return None;
    }
    let name = name.to_lowercase();
    let stem = letters(
        TEXT_EXTENSIONS
            .iter()
            .fold(&name, |rest: &str, ending| rest.trim_end_matches(ending)),
    );
    [Restriction::Hidden, Restriction::Protected]
        .into_iter()
        .find(|restriction| {
            let right = letters(restriction.file());
            let is_near = stem.len().abs_diff(right.len()) <= MOST_TYPOS
                && strsim::damerau_levenshtein(&stem, &right) <= MOST_TYPOS;
            is_near || right.strip_prefix("obsidian") == Some(&stem)
        })
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphabetic()).collect()
}
