//! `--query`, `--preview`, `--item` and `--set`.

use crate::cli::Shell;

#[test]
fn the_commands_change_many_notes_after_a_preview() {
    let shell = Shell::with(&[
        ("Work/a.md", "Acme #job\n"),
        ("Work/b.md", "* Acme #job\n"),
        ("c.md", "Acme #job\n"),
    ]);
    let before = shell.world.snapshot();
    let edit = "edit Work --query tag:job --find Acme --replace Zenith";
    let shown = shell.ok(&format!("{edit} --preview"));
    assert!(shown.contains("in 2 notes") && shown.contains("+Zenith #job"));
    shell.ok("rm --query tag:job --preview");
    shell.ok("mkdir New --preview");
    assert_eq!(shell.world.snapshot(), before);

    assert!(shell.ok(edit).starts_with("Edited 2 notes."));
    shell.ok("properties --query Zenith --set client=Zenith");
    shell.ok("append Work/b --item x --item y");
    shell.ok("mv --query [client:Zenith] Done");
    let text = "---\nclient: Zenith\n---\n* Zenith #job\n* x\n* y\n";
    assert_eq!(shell.world.text("Done/b.md"), text);
    assert!(shell.ok("rm --query Acme").starts_with("Removed 1 note."));

    shell.ok("write d --set k=1 Text");
    let both = shell.ok("cat Done/b d");
    assert_eq!(both, format!("{text}---\nk: 1\n---\nText"));
}
