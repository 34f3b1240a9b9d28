//! `search` as a table, `related` and the properties in use.

use super::Shell;

const BOOKS: [(&str, &str); 3] = [
    (
        "Books/Dune.md",
        "---\nrating: 9\nby: Frank Herbert\n---\nDesert planet #books",
    ),
    (
        "Books/Solaris.md",
        "---\nrating: 10\n---\nOcean planet #books",
    ),
    ("Tax.md", "---\npaid: true\n---\n[[Receipts]]"),
];

#[test]
fn a_sorted_search_is_a_table() {
    let shell = Shell::with(&BOOKS);
    let table = "Books/Solaris.md  10  -\nBooks/Dune.md     9   Frank Herbert\n2 notes in all.\n";
    assert_eq!(
        shell.ok("search --path Books --sort -rating --fields rating,by --count"),
        table
    );
    assert_eq!(
        shell.json("search --since yesterday -n 1 --count")["total"],
        3
    );
    assert!(shell.fails("search --since lately", 2).contains("7d"));
}

#[test]
fn related_notes_and_properties_in_use() {
    let shell = Shell::with(&BOOKS);
    assert!(matches!(
        shell.ok("related Dune").split_once("  "),
        Some((_, "Books/Solaris.md\n"))
    ));
    assert_eq!(
        shell.ok("properties Books"),
        "     2  number     rating\n     1  text       by\n"
    );
    assert_eq!(shell.ok("links --in Receipts"), "Tax.md  [[Receipts]]\n");
    assert_eq!(
        shell.json("properties")["properties"][2]["type"],
        "checkbox"
    );
}
