//! `tasks`, `set-task`, `new` and `daily`.

use super::*;

#[test]
fn tasks_are_listed_and_changed() {
    let shell = Shell::with(&[(
        "a.md",
        "- [ ] paint #shed\n- [/] rent ⏫ 📅 2031-02-03\n- [ ] odd 📅 3.2.31\n",
    )]);
    shell.ok("set-task paint --due 2031-01-01");
    let table = "2031-01-01           [ ] paint #shed 📅 2031-01-01  a.md\n\
                 2031-02-03  high     [/] rent ⏫ 📅 2031-02-03  a.md\n";
    let listed = shell.run("tasks --open --due 2031-12-31 --sort due", b"");
    assert_eq!(String::from_utf8_lossy(&listed.stdout), table);
    assert!(String::from_utf8_lossy(&listed.stderr).contains("undated"));

    assert_eq!(
        shell.ok("set-task rent --done --path a"),
        "Changed the task in a.md\n"
    );
    assert_eq!(shell.ok("tasks --open --count"), "2\n");
    assert!(
        shell
            .ok("tasks --query '#shed' --json")
            .contains("\"state\"")
    );
    assert!(
        shell
            .fails("set-task 📅 --done", 2)
            .contains("several tasks")
    );
}

#[test]
fn notes_start_from_templates() {
    let shell = Shell::with(&[("Templates/Meeting.md", "# {{title}}\n")]);
    assert_eq!(
        shell.ok("new Work/Budget --template Meeting --set cost=3 Agreed."),
        "Created Work/Budget.md\n"
    );
    assert_eq!(
        shell.file("Work/Budget.md"),
        "---\ncost: 3\n---\n# Budget\nAgreed.\n"
    );
    shell.ok("daily --date 2031-02-03 --period month --heading Goals Paint");
    assert_eq!(shell.file("2031-02.md").trim(), "## Goals\nPaint");
}
