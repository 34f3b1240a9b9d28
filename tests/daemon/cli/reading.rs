//! The commands that change nothing.

use serde_json::json;

use super::Shell;

const BREAD: &str = "---\ntags: [recipe]\nrating: 7\n---\n# Bread\n\n## Dough\n\n\
                     Rye flour and [[Water]], not [[Milk]]. ^mix\n\n## Oven\n\n- [ ] preheat\n\
                     - [x] buy a stone\n";

#[test]
fn each_view_of_a_note() {
    let shell = Shell::with(&[("Recipes/Bread.md", BREAD), ("Water.md", "Cold. #basic\n")]);
    assert_eq!(shell.ok("ls"), "Recipes/\nWater.md\n");
    assert_eq!(shell.ok("cat Recipes/Bread"), BREAD);
    assert!(
        shell
            .ok("cat Recipes/Bread --heading Oven")
            .ends_with("- [ ] preheat\n- [x] buy a stone\n")
    );
    assert!(
        shell
            .ok("cat Recipes/Bread --block mix")
            .starts_with("Rye flour")
    );
    assert!(
        shell
            .ok("outline Recipes/Bread")
            .contains("# Bread\n  ## Dough\n  ## Oven\n")
    );
    assert_eq!(
        shell.json("properties Recipes/Bread"),
        json!({"tags": ["recipe"], "rating": 7})
    );
    assert!(shell.ok("links Recipes/Bread").contains("(no such note)"));
    assert!(shell.ok("links --in Water").starts_with("Recipes/Bread.md"));
    assert_eq!(shell.ok("tags Recipes").trim(), "1  #recipe");
    assert_eq!(
        shell.ok("tasks --open"),
        "Recipes/Bread.md\n  [ ] preheat\n"
    );
    assert!(shell.ok("search RYE flo").starts_with("Recipes/Bread.md\n"));
    assert_eq!(shell.ok("search 'rye -stone'"), "");

    let checked = shell.run("check", b"");
    assert_eq!(checked.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&checked.stdout).contains("Milk"));
    assert_eq!(shell.ok("check Water"), "");
}

#[test]
fn memory_search_needs_memory() {
    let shell = Shell::with(&[
        ("Boiler.md", "The boiler is serviced in May.\n"),
        ("Car.md", "It is red.\n"),
    ]);
    assert!(
        shell
            .fails("memory-search when is the boiler serviced", 6)
            .contains("memory-enabled")
    );
    shell.ok("config memory-enabled on");
    assert!(
        shell
            .ok("memory-search when is the boiler serviced")
            .starts_with("Boiler.md\n")
    );
}

#[test]
fn pages_are_joined() {
    let names: Vec<String> = (0..1100).map(|number| format!("{number:04}.md")).collect();
    let shell = Shell::with(
        &names
            .iter()
            .map(|name| (name.as_str(), "needle"))
            .collect::<Vec<_>>(),
    );
    assert_eq!(shell.ok("ls").lines().collect::<Vec<_>>(), names);
    let matches = |line| shell.json(line)["matches"].as_array().unwrap().len();
    assert_eq!(
        [
            matches("search needle"),
            matches("search needle -n 3"),
            matches("search needle --all")
        ],
        [20, 3, 1100]
    );
}

#[test]
fn a_pipe_gets_the_exact_bytes_of_any_file() {
    let shell = Shell::with(&[]);
    let bytes: Vec<u8> = (0..2_500_000u32)
        .map(|number| (number % 251) as u8)
        .collect();
    std::fs::write(shell.vault().join("large.bin"), &bytes).unwrap();
    assert!(shell.run("cat large.bin", b"").stdout == bytes);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let shell = Shell::with(&[("long.md", &"line\n".repeat(100_000))]);
    let output = shell
        .program("sh")
        .args(["-c", "jarvis-vault cat long.md | head -n 1"])
        .output()
        .unwrap();
    assert_eq!(
        (output.stdout.as_slice(), output.stderr.as_slice()),
        (&b"line\n"[..], &b""[..])
    );
}

#[test]
fn no_command_lets_a_note_steer_the_terminal() {
    let codes = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}";
    let note = format!(
        "---\nk: \"\\e]0;x\\a\"\n---\n# Head{codes}\n\n- [ ] needle{codes} [[Gone{codes}]]\n"
    );
    let shell = Shell::with(&[("a.md", &note)]);
    shell.ok("rm a.md");
    shell.ok("restore a.md");
    for line in [
        "cat a",
        "search needle",
        "outline a",
        "properties a",
        "links a",
        "tasks",
        "check",
        "diff",
    ] {
        for flag in ["", "--json"] {
            let (_, shown) = shell.on_terminal(&format!("{line} {flag}"), &[]).finish();
            assert!(shown.contains("]0;x"), "{line} {flag}: {shown}");
            assert!(
                !shown.contains("\u{1b}]") && !shown.contains(['\u{7}', '\u{9b}', '\u{202e}']),
                "{line}: {shown:?}"
            );
        }
    }
}

#[test]
fn a_path_may_be_given_as_the_shell_completes_it() {
    let shell = Shell::with(&[("a.md", "top"), ("Folder/a.md", "inner")]);
    assert_eq!(
        shell.ok(&format!("cat {}/a.md", shell.vault().display())),
        "top"
    );
    assert_eq!(shell.ok("ls ./vault/Folder/"), "a.md\n");
    let from_inside = shell
        .command("cat ./a.md")
        .current_dir(shell.vault().join("Folder"))
        .output()
        .unwrap();
    assert_eq!(from_inside.stdout, b"inner");
    assert!(shell.fails("cat ./a.md", 2).contains("outside the vault"));
    shell.fails("cat ./vault/../bus.conf", 2);
}

#[test]
fn errors_say_what_to_do_in_the_command_lines_terms() {
    let shell = Shell::with(&[
        ("Folder/a.md", "a"),
        ("secret.md", "s"),
        (".obsidian-agentignore", "secret.md"),
    ]);
    let missing = shell.fails("cat absent.md", 3);
    assert!(
        missing.starts_with("NotFound: ") && missing.contains("`jarvis-vault search`"),
        "{missing}"
    );
    assert_eq!(
        shell.fails("cat secret.md", 3),
        missing.replace("absent", "secret")
    );
    assert!(
        shell
            .fails("rm A", 3)
            .contains("Did you mean \"Folder/a.md\"?")
    );
    assert!(
        shell
            .fails("ls Folder/a.md", 2)
            .contains("`jarvis-vault cat`")
    );
    assert!(shell.fails("cat Folder", 2).contains("`jarvis-vault ls`"));
    assert!(shell.fails("cat ../a.md", 2).starts_with("InvalidPath: "));

    let shell = Shell::with(&[
        ("a.md", "---\nk: key\n---\nx x"),
        (".obsidian-agentprotected", "b*"),
    ]);
    let advised = [
        ("edit a --find x --replace y", 2, "pass --all"),
        (
            "edit a --find key --replace y",
            2,
            "`jarvis-vault properties`",
        ),
        ("cat a --heading H", 2, "Leave --heading out"),
        ("cat a --block id", 2, "Use --heading, or edit with --find"),
        ("write b.md x", 5, "hidden or protected"),
        ("search '/(/'", 2, "pass --literal"),
        ("daily --date soon", 2, "Write it as YYYY-MM-DD"),
        ("log --since soon", 2, "--since must"),
    ];
    for (line, code, advice) in advised {
        let told = shell.fails(line, code);
        assert!(told.contains(advice), "{line}: {told}");
    }
}
