//! The names that sync tools and editors give to their copies of a file.

/// Sync tools put these words in brackets before the extension, often with a device's name and a
/// date.
const WORDS_IN_BRACKETS: [&str; 4] = [
    "conflicted copy",
    "(case conflict",
    "(conflict 2",
    "(sfconflict ",
];
/// Syncthing, ownCloud and rclone put these after the name's stem.
const AFTER_THE_STEM: [&str; 4] = [".sync-conflict-", "_conflict-2", ".conflict1", ".conflict2"];
/// OneDrive puts the computer's name there, which Windows spells in capitals.
const WINDOWS_HOSTS: [&str; 2] = ["-DESKTOP-", "-LAPTOP-"];
/// OneDrive's Linux client puts the computer's name before this.
const AFTER_A_HOST: &str = "-safebackup-";
const BACKUP_ENDINGS: [&str; 8] = [
    "~", ".bak", ".backup", ".old", ".orig", ".save", ".swp", ".tmp",
];
const SYNCTHING_TEMPORARY: &str = "~syncthing~";

/// The names that a file or folder of this name may be a copy of, in the same folder.
pub fn originals_of(name: &str) -> Vec<String> {
    let mut originals = conflict_originals_of(name);
    originals.extend(backup_original_of(name).map(str::to_owned));
    originals
}

/// Like [`originals_of`], for the conflict copies of sync tools alone.
pub fn conflict_originals_of(name: &str) -> Vec<String> {
    // Only ASCII changes, so an offset in one name holds in the other.
    let lower = name.to_ascii_lowercase();
    if !["conflict", "top-", AFTER_A_HOST]
        .iter()
        .any(|hint| lower.contains(hint))
    {
        return Vec::new();
    }
    let mut stem_ends: Vec<usize> = AFTER_THE_STEM
        .iter()
        .filter_map(|mark| lower.rfind(mark))
        .collect();
    stem_ends.extend(WINDOWS_HOSTS.iter().filter_map(|host| name.rfind(host)));
    for words in WORDS_IN_BRACKETS {
        if let Some(start) = lower.rfind(words) {
            // The device's name may have brackets of its own, so each `(` may end the stem.
            for (bracket, _) in lower[..=start].match_indices('(') {
                stem_ends.push(bracket);
            }
        }
    }
    if let Some(start) = lower.rfind(AFTER_A_HOST) {
        stem_ends.extend(lower[..start].match_indices('-').map(|(dash, _)| dash));
    }
    let mut originals = Vec::new();
    for end in stem_ends {
        let stem = name[..end].trim_end();
        if !stem.is_empty() {
            originals.push(format!("{stem}{}", extension_in(&name[end..])));
        }
    }
    originals.dedup();
    originals
}

/// The extension, with its dot, that follows a sync tool's addition to a name.
fn extension_in(addition: &str) -> &str {
    match addition.rfind('.') {
        Some(dot) if dot > 0 && addition[dot + 1..].chars().all(char::is_alphanumeric) => {
            &addition[dot..]
        }
        _ => "",
    }
}

fn backup_original_of(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    let start = [SYNCTHING_TEMPORARY, "#"]
        .iter()
        .find(|mark| lower.starts_with(**mark))
        .map_or(0, |mark| mark.len());
    // Editors and scripts add all sorts of endings to a note's name, such as `.~1~` and
    // `___jb_old___`.
    let after_markdown = lower.rfind(".md").map(|dot| dot + ".md".len());
    let after_markdown =
        after_markdown.filter(|&end| lower[end..].starts_with(|c: char| !c.is_alphanumeric()));
    let before_ending = || {
        BACKUP_ENDINGS
            .iter()
            .find_map(|ending| lower.strip_suffix(ending))
            .map(str::len)
    };
    let end = after_markdown.or_else(before_ending)?;
    name.get(start..end).filter(|original| !original.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_copy_leads_to_its_original() {
        for copy in [
            "Health.sync-conflict-20310203-101112-ABCDEFG.md",
            "Health (Conflicted copy Pixel 7 203102031011).md",
            "Health (Ann's conflicted copy 2031-02-03).md",
            "Health (Ann (work)'s conflicted copy 2031-02-03 (1)).md",
            "Health (conflicted copy 2031-02-03 101112).md",
            "Health (Case Conflict).md",
            "Health (SFConflict ann@example.org 2031-02-03-10-11-12).md",
            "Health_conflict-20310203-101112.md",
            "Health.md.conflict1",
            "Health.conflict2.md",
            "Health-DESKTOP-4F7Q2KD.md",
            "Health-my-pc-safeBackup-0001.md",
            "Health.md~",
            "Health.md.~1~",
            "Health.md.bak",
            "Health.md___jb_old___",
            "#Health.md#",
            "~syncthing~Health.md.tmp",
        ] {
            assert!(
                originals_of(copy).contains(&"Health.md".to_owned()),
                "{copy}: {:?}",
                originals_of(copy)
            );
        }
        assert_eq!(originals_of("scan.pdf.bak"), ["scan.pdf"]);
        assert_eq!(
            originals_of("Journal (conflicted copy 2031.02.03)"),
            ["Journal"]
        );
    }

    #[test]
    fn an_ordinary_name_is_no_copy() {
        for name in [
            "Health.md",
            "How to fix a conflicted copy.md",
            "Health 2.md",
            "x.mdx",
            "Work-laptop-setup.md",
            "~",
            "(conflicted copy).md",
        ] {
            assert!(originals_of(name).is_empty(), "{name}");
        }
    }
}
