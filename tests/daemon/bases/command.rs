//! `jarvis-vault base`.

use super::*;
use crate::cli::{Shell, succeeded};

#[test]
fn a_base_is_printed_from_a_file_from_flags_or_from_a_pipe() {
    let shell = Shell::with(&LIBRARY);
    let table = "file.name\trating\tformula.cost\nEmma\t10\t6\nDune\t9\t8.5\nformula.cost: 14.5\n";
    assert_eq!(shell.ok("base Books"), table);
    assert_eq!(succeeded(shell.run("base -", BOOKS.as_bytes())), table);
    let flags = "--filter 'rating > 0' --formula 'cost=price * 2' --sort -rating --summary \
                 formula.cost=Sum";
    assert_eq!(
        shell.ok(&format!(
            "base {flags} --column file.name --column rating --column formula.cost"
        )),
        table
    );
    assert_eq!(
        shell.ok("base --filter rating --group author"),
        "file.name\n# [[Frank]]\nDune\n# (empty)\nEmma\n"
    );
    assert_eq!(
        shell.json("base Books.base --view 'By author' --this Frank")["total"],
        1
    );
    assert!(
        shell
            .fails("base --filter 'rating >'", 2)
            .contains("character 9")
    );
}

#[test]
fn a_terminal_gets_aligned_columns_that_cannot_steer_it() {
    let shell = Shell::with(&[
        ("书.md", "---\na: \"x\\e[2J\"\n---\n"),
        ("Long name here.md", "---\na: 1\n---\n"),
    ]);
    let (_, shown) = shell
        .on_terminal("base --column file.name --column a", &[("NO_COLOR", "1")])
        .finish();
    assert!(
        shown.contains("Long name here  1") && shown.contains("书              x\\u{1b}[2J"),
        "{shown}"
    );
}
