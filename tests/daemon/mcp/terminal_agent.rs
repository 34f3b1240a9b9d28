//! `mcp --bind-parent`: what a terminal agent runs is that assistant, and not the user.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::cli::Shell;
use crate::support::{column, eventually, json};

/// A shell that stands in for the agent.
struct Agent {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Agent {
    fn start(shell: &Shell) -> Self {
        let mut process = shell
            .program("sh")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        Self { process, output }
    }

    /// Its bridge has identified and ended.
    fn with_bridge(shell: &Shell, options: &str) -> Self {
        let mut agent = Self::start(shell);
        assert_eq!(
            agent.run(&format!("jarvis-vault mcp {options} </dev/null")),
            "exit 0"
        );
        agent
    }

    /// Gives all that the command printed, and then its exit code.
    fn run(&mut self, command: &str) -> String {
        writeln!(
            self.process.stdin.as_mut().unwrap(),
            "{{ {command}; }} 2>&1; echo exit $?"
        )
        .unwrap();
        let mut printed = String::new();
        loop {
            let start = printed.len();
            assert!(
                self.output.read_line(&mut printed).unwrap() > 0,
                "{printed}"
            );
            if printed[start..].starts_with("exit ") {
                return printed.trim_end().to_owned();
            }
        }
    }

    #[track_caller]
    fn is_refused(&mut self, command: &str) {
        let printed = self.run(command);
        assert!(
            printed.contains("Forbidden") && printed.contains("use another terminal"),
            "{command}: {printed}"
        );
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}

fn shell() -> Shell {
    let shell = Shell::with(&[("Work/a.md", "a\n"), ("Diary.md", "secret\n")]);
    shell.ok("assistant add claude --folder Work");
    shell.ok("assistant add wide");
    shell
}

const BINDING: &str = "--as claude --bind-parent";

#[test]
fn its_shell_is_the_assistant_also_after_the_bridge_and_the_daemon_have_ended() {
    let mut shell = shell();
    let mut agent = Agent::with_bridge(&shell, BINDING);
    let asked =
        agent.run(r#"jarvis-vault call '{"action": "append", "path": "Work/a.md", "content": "b", "waitMs": 0}'"#);
    assert!(asked.contains("Pending"), "{asked}");
    let requests = shell.json("requests");
    assert_eq!(column(&requests["requests"], "assistant"), ["claude"]);
    agent.is_refused(&format!(
        "jarvis-vault approve {} --for always",
        column(&requests["requests"], "id")[0]
    ));
    agent.is_refused("echo y | jarvis-vault watch");
    agent.is_refused("jarvis-vault disconnect claude");
    assert_eq!(shell.file("Work/a.md"), "a\n");
    for _ in 0..2 {
        agent.is_refused("jarvis-vault search secret");
        agent.is_refused("sh -c 'setsid -w jarvis-vault assistant set claude --reset see; true'");
        agent.is_refused(r#"jarvis-vault call --as wide '{"action": "list"}'"#);
        agent.is_refused("jarvis-vault mcp --as wide --bind-parent </dev/null");
        assert!(
            agent
                .run(r#"jarvis-vault call '{"action": "read", "path": "Diary.md"}'"#)
                .contains("NotFound")
        );
        assert!(agent.run("jarvis-vault status").ends_with("exit 0"));
        assert_eq!(shell.ok("cat Diary.md"), "secret\n");
        shell.world.kill();
        shell.world.start();
    }
}

#[test]
fn an_orphan_stays_bound_while_the_leader_of_its_session_runs() {
    let shell = shell();
    let mut agent = Agent::with_bridge(&shell, BINDING);
    let script = "mkfifo go done
        ( (read -r _ <go; jarvis-vault cat Diary.md >done 2>&1) & )
        echo >go
        cat done";
    fs::write(shell.scratch("orphan.sh"), script).unwrap();
    agent.is_refused("setsid -w sh orphan.sh");
}

#[test]
fn a_call_whose_process_has_ended_is_not_taken_for_the_users() {
    let shell = shell();
    let mut agent = Agent::with_bridge(&shell, BINDING);
    let daemon = shell.world.daemon_process();
    shell.world.freeze();
    let call = json!({"action": "remove_assistant", "name": "wide"});
    let send = "dbus-send --session --type=method_call --dest=io.qvac.Jarvis /io/qvac/Jarvis";
    assert_eq!(
        agent.run(&format!(
            "{send} io.qvac.Jarvis.Control.ControlAction 'string:{call}'"
        )),
        "exit 0"
    );
    agent.run(&format!("kill -CONT {daemon}"));
    let user = shell.world.connect();
    let outcome = eventually("the call's entry", || {
        let log = user.control(json!({"action": "log"})).unwrap();
        let entry = log["entries"]
            .as_array()?
            .iter()
            .find(|entry| entry["action"] == "remove_assistant")?;
        Some(entry["outcome"].clone())
    });
    assert_eq!(outcome, "Forbidden");
}

#[test]
fn a_bridge_that_does_not_ask_binds_nobody() {
    let shell = shell();
    assert_eq!(
        Agent::with_bridge(&shell, "--as claude").run("jarvis-vault cat Diary.md"),
        "secret\nexit 0"
    );
}

#[test]
fn a_user_manager_is_never_bound() {
    let shell = shell();
    let mut manager = Agent::start(&shell);
    manager.run("printf systemd >/proc/self/comm");
    assert_eq!(
        manager.run(&format!("jarvis-vault mcp {BINDING} </dev/null")),
        "exit 0"
    );
    assert_eq!(manager.run("jarvis-vault cat Diary.md"), "secret\nexit 0");
}

#[test]
fn a_later_process_with_the_same_id_is_not_bound() {
    let mut shell = shell();
    let mut agent = Agent::with_bridge(&shell, BINDING);
    shell.world.stop();
    let folder = shell.world.state().join("bindings");
    let names = || {
        fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
    };
    let saved = names().find(|name| name.contains(",agent,")).unwrap();
    let mut fields: Vec<&str> = saved.split(',').collect();
    let start_time = 4;
    fields[start_time] = "1";
    fs::rename(folder.join(&saved), folder.join(fields.join(","))).unwrap();
    shell.world.start();
    assert_eq!(agent.run("jarvis-vault cat Diary.md"), "secret\nexit 0");
    assert!(!names().any(|name| name.contains(",agent,")));
}
