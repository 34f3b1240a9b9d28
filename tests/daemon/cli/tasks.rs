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

#[test]
fn what_is_due_is_open_and_in_the_order_of_its_dates() {
    let note = "- [ ] late 📅 2001-02-03\n- [x] paid 📅 2001-01-02\n- [ ] early 📅 2001-01-01\n";
    let shell = Shell::with(&[("a.md", note)]);
    let names = |command: &str| -> Vec<String> {
        let name = |line: &str| {
            line.split("] ")
                .nth(1)
                .unwrap()
                .split(' ')
                .next()
                .unwrap()
                .into()
        };
        shell.ok(command).lines().map(name).collect()
    };
    assert_eq!(names("tasks --due today"), ["early", "late"]);
    assert_eq!(names("tasks --due today --done"), ["paid"]);
    assert_eq!(names("tasks --due today --all"), ["early", "paid", "late"]);
}

#[test]
fn check_gives_a_person_the_line_of_a_broken_link() {
    let shell = Shell::with(&[("a.md", "\u{feff}[[First]]\r\nÉté\r\n\r\n[[Fourth]]")]);
    let told = String::from_utf8(shell.run("check", b"").stdout).unwrap();
    assert!(told.contains("[[First]] on line 1 leads"), "{told}");
    assert!(told.contains("[[Fourth]] on line 4 leads"), "{told}");
}
