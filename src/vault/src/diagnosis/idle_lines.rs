//! Lines of a rule file that match nothing, and what was probably meant.

use std::collections::HashSet;
use std::path::Path;

use protocol::{VaultPath, text};

use crate::rules::{Patterns, is_valid, lines_of, plainly};

/// How alike a name must be to count as the one that was mistyped, from 0 to 1.
const LIKENESS: f64 = 0.75;

/// Each with its number.
pub fn idle_lines<'a>(source: &'a str, paths: &[(VaultPath, bool)]) -> Vec<(usize, &'a str)> {
    let mut idle: Vec<_> = lines_of(source)
        .filter(|(_, line)| is_pattern(line))
        .collect();
    // A path tells only of the last line that matches it, so the lines before that get another
    // round.
    while !idle.is_empty() {
        let valid: Vec<_> = idle
            .iter()
            .copied()
            .filter(|(_, line)| is_valid(line))
            .collect();
        let Ok(patterns) = Patterns::as_written("", &valid) else {
            break;
        };
        let deciding = paths
            .iter()
            .filter_map(|(path, is_folder)| patterns.deciding_line(path.as_str(), *is_folder));
        let used: HashSet<usize> = deciding.collect();
        let before = idle.len();
        idle.retain(|(number, _)| !used.contains(number));
        if idle.len() == before {
            break;
        }
    }
    idle
}

/// A similar line that does match a path. `location` is the vault's folder.
pub fn likely_fix(line: &str, paths: &[(VaultPath, bool)], location: &Path) -> Option<String> {
    let (negation, pattern) = line
        .strip_prefix('!')
        .map_or(("", line), |rest| ("!", rest));
    let plain = plainly(pattern, &location.to_string_lossy());
    let plain = match plain.strip_prefix('/') {
        Some(unanchored) if pattern.starts_with('.') => unanchored.to_owned(),
        _ => plain,
    };
    let bare = plain.trim_matches('/');
    let literal = bare.replace('[', "\\[").replace(']', "\\]");
    let guesses = [
        plain.clone(),
        format!("{plain}.md"),
        plain.trim_end_matches('/').to_owned(),
        literal,
    ];
    let anywhere = [format!("**/{bare}"), format!("**/{bare}.md")];
    let matches = |guess: &String| matches_any(guess, paths);
    let anchored = |(path, is_folder): &(VaultPath, bool)| {
        format!("/{path}{}", if *is_folder { "/" } else { "" })
    };
    let fix = guesses
        .into_iter()
        .chain(anywhere)
        .find(matches)
        .or_else(|| nearest(bare, paths).map(anchored).filter(matches));
    fix.map(|fix| format!("{negation}{fix}"))
}

/// Names that start with a dot are invisible anyway, so a line for such a name is harmless.
fn is_pattern(line: &str) -> bool {
    let names_a_dot_file = line
        .split('/')
        .any(|part| part.starts_with('.') && !part.starts_with(".\\") && part.len() > 2);
    !(line.trim().is_empty() || line.starts_with('#') || names_a_dot_file)
}

pub fn matches_any(line: &str, paths: &[(VaultPath, bool)]) -> bool {
    is_pattern(line) && idle_lines(line, paths).is_empty()
}

/// The path that `typed` is probably a slip for.
pub fn nearest<'a>(typed: &str, paths: &'a [(VaultPath, bool)]) -> Option<&'a (VaultPath, bool)> {
    let typed = text::fold_name(typed);
    let rated = paths.iter().map(|entry @ (path, _)| {
        let own = text::fold_name(if typed.contains('/') {
            path.as_str()
        } else {
            path.name()
        });
        let own = if typed.ends_with(".md") {
            &own
        } else {
            own.trim_end_matches(".md")
        };
        (strsim::normalized_damerau_levenshtein(&typed, own), entry)
    });
    let (_, entry) = rated
        .filter(|it| it.0 >= LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(entry)
}
