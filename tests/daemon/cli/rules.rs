//! Hiding and protecting from the command line.

use super::Shell;

#[test]
fn rules_hides_lists_and_unhides() {
    let shell = Shell::with(&[("Diary/a.md", "x")]);
    assert_eq!(shell.ok("rules hide Diary"), "Diary is hidden.\n");
    assert!(
        shell
            .ok("rules")
            .contains("Diary  line 1 of .obsidian-agentignore: /Diary/")
    );
    shell.ok("rules unhide Diary");
    assert_eq!(shell.file(".obsidian-agentignore"), "");
}
