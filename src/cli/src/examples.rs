//! The examples in a command's help.

use crate::output::STRONG;

/// The `after_help` of a command: one example a line, each without the program's name.
pub fn examples(lines: &str) -> String {
    let heading = STRONG.underline();
    let lines = lines
        .lines()
        .map(|line| format!("\n  jarvis-vault {}", line.trim_start()));
    format!("{heading}Examples:{heading:#}{}", lines.collect::<String>())
}
