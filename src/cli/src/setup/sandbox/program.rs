//! The files that a command needs in order to start, wherever it was installed.

#![expect(
    clippy::disallowed_methods,
    reason = "it looks at what the sandbox is made of"
)]

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use storage::Trail;

use super::view::{Objection, View};
use crate::setup::programs::find_program;

/// A script's interpreter may be a script too, as a version manager's shims are.
const MOST_INTERPRETERS: usize = 4;
/// What the kernel reads of a script's first line.
const FIRST_LINE_BYTES: u64 = 256;
const SCRIPT_ENDINGS: [&str; 8] = ["py", "js", "mjs", "ts", "sh", "rb", "pl", "jar"];

/// Shares the program, its interpreter, and the installation that each belongs to, where the guards
/// let it.
pub fn share(view: &mut View, program: &Path) -> Result<(), Objection> {
    let with_interpreters =
        std::iter::successors(Some(program.to_owned()), |script| interpreter(script));
    for program in with_interpreters.take(MOST_INTERPRETERS) {
        let trail = Trail::follow(&program).map_err(|cause| cause.to_string())?;
        let links = trail.links.iter().map(|link| &link.place);
        for place in links.chain([&trail.end]) {
            if let Some(prefix) = installation(place)
                && view.offer(prefix).is_err()
            {
                // A prefix like ~/.local also holds the daemon's state, so share only its parts.
                let _ = view.offer(&prefix.join("bin"));
                let _ = view.offer(&prefix.join("lib"));
            }
        }
        // An npm package needs the packages beside it.
        let folders = trail.end.ancestors();
        if let Some(packages) = folders.filter(|it| it.ends_with("node_modules")).last() {
            let _ = view.offer(packages);
        }
        view.offer(&program)?;
    }
    Ok(())
}

/// As in `python3 -u bot.py`.
pub fn script_among(arguments: &[OsString]) -> Option<&Path> {
    let first = arguments
        .iter()
        .find(|argument| !argument.as_bytes().starts_with(b"-"))
        .map(Path::new)?;
    let is_script = SCRIPT_ENDINGS
        .iter()
        .any(|ending| first.extension() == Some(OsStr::new(ending)));
    if is_script { Some(first) } else { None }
}

/// A virtual environment, or the tree of nvm, pyenv, conda or the like. Without a `lib`, the
/// program needs nothing from the tree, which may hold secrets: ~/.cargo does.
fn installation(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    if !folder.ends_with("bin") && !folder.ends_with("shims") {
        return None;
    }
    let prefix = folder.parent()?;
    let has_libraries = prefix.join("lib").is_dir() || prefix.join("libexec").is_dir();
    has_libraries.then_some(prefix)
}

fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    File::open(script)
        .ok()?
        .take(FIRST_LINE_BYTES)
        .read_to_end(&mut start)
        .ok()?;
    let line = start
        .strip_prefix(b"#!")?
        .split(|byte| *byte == b'\n')
        .next()?;
    let mut words = line
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    let first = words.next()?;
    let is_name = |word: &&[u8]| !word.starts_with(b"-") && !word.contains(&b'=');
    let name = if first.ends_with(b"/env") {
        words.find(is_name)?
    } else {
        first
    };
    find_program(OsStr::from_bytes(name))
}
