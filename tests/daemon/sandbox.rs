//! `jarvis-vault sandbox`. Each guard is tried from outside too, to show that the attempt would work there.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::{Child, Command, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_jarvis-vault");
const SEND: &str = "dbus-send --session --print-reply=literal --dest=io.qvac.Jarvis \
                    /io/qvac/Jarvis io.qvac.Jarvis";
/// A NUL starts an abstract name.
const CONNECT: &str =
    r#"perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new($ARGV[0] =~ s/^@/\0/r) or exit 1'"#;

fn world() -> World {
    let world = World::new(json!({}));
    world.put("note.md", "private words");
    fs::create_dir(world.home().join("project")).unwrap();
    world
}

fn in_project(world: &World, program: &str) -> Command {
    let mut command = world.command(program);
    command
        .current_dir(world.home().join("project"))
        .env("PATH", "/usr/bin:/bin")
        .stdin(Stdio::null());
    command.env("TMPDIR", world.home());
    command
}

fn sandbox(world: &World, flags: &[&str], script: &str) -> Command {
    let mut command = in_project(world, PROGRAM);
    command
        .arg("sandbox")
        .args(flags)
        .args(["--", "bash", "-c", script]);
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    assert!(
        status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).unwrap().trim().to_owned()
}

#[track_caller]
fn works_only_outside(world: &World, flags: &[&str], script: &str) {
    let script = format!("if ({script}) >/dev/null 2>&1; then echo worked; else echo failed; fi");
    assert_eq!(
        printed(&mut sandbox(world, flags, &script)),
        "failed",
        "inside: {script}"
    );
    assert_eq!(
        printed(in_project(world, "bash").args(["-c", &script])),
        "worked",
        "outside: {script}"
    );
}

#[track_caller]
fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        !output.status.success() && output.stdout.is_empty(),
        "{command:?} ran"
    );
    String::from_utf8(output.stderr).unwrap()
}

/// Once it has printed its first line.
fn started(mut command: Command) -> (Child, impl BufRead) {
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    assert!(output.read_line(&mut String::new()).unwrap() > 0);
    (child, output)
}

#[test]
fn an_assistant_reads_and_with_consent_writes() {
    let world = world();
    let read = format!(
        r#"{SEND}.Session.ObsidianAction 'string:{{"action": "read", "path": "note.md"}}'"#
    );
    assert!(printed(&mut sandbox(&world, &[], &read)).contains("private words"));

    let write = format!(
        r#"echo; '{PROGRAM}' call '{{"action": "write", "path": "new.md", "content": "hello"}}'"#
    );
    let (mut assistant, _output) = started(sandbox(&world, &[], &write));
    let user = world.connect();
    let request = eventually("the request", || user.requests().pop());
    assert!(
        request["program"]
            .as_str()
            .unwrap()
            .starts_with("sandbox:bash"),
        "{request}"
    );
    user.answer(&request, "once").unwrap();
    assert!(assistant.wait().unwrap().success());
    assert_eq!(world.text("new.md"), "hello");
}

#[test]
fn the_mcp_bridge_works_inside_with_the_few_variables_that_clients_pass_on() {
    let hello = json!({
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"}
    });
    let read = json!({"name": "obsidian", "arguments": {"action": "read", "path": "note.md"}});
    let [hello, read] =
        [(1, "initialize", hello), (2, "tools/call", read)].map(|(id, method, params)| {
            json!({
                "jsonrpc": "2.0",
                "id": id,
                "method": method,
                "params": params
            })
        });
    let script = format!("printf '%s\\n' '{hello}' '{read}' | env -i '{PROGRAM}' mcp");
    assert!(printed(&mut sandbox(&world(), &[], &script)).contains("private words"));
}

#[test]
fn it_can_neither_see_nor_answer_a_request_nor_reach_control() {
    let world = world();
    let assistant = world.connect();
    let ask = |path| {
        assistant.ask(&json!({"action": "write", "path": path, "content": ""}))["id"].clone()
    };
    let id = ask("a.md");
    works_only_outside(&world, &[], &format!("{SEND}.Approvals.ListRequests"));
    works_only_outside(
        &world,
        &[],
        &format!("{SEND}.Approvals.DescribeRequest string:{id}"),
    );
    // Outside, this works only if the request is still open.
    works_only_outside(
        &world,
        &[],
        &format!("{SEND}.Approvals.Answer string:{id} string:once"),
    );
    let files = json!([{"path": "b.md", "content": "x"}]);
    let answer = json!({"id": ask("b.md"), "decision": "once", "files": files});
    works_only_outside(
        &world,
        &[],
        &format!("{SEND}.Approvals.Decide 'string:{answer}'"),
    );
    works_only_outside(&world, &[], &format!("'{PROGRAM}' config auto-approve on"));

    let owner = "dbus-send --print-reply=literal --dest=org.freedesktop.DBus / \
                 org.freedesktop.DBus.GetNameOwner string:io.qvac.Jarvis";
    let by_unique_name = SEND.replace(
        "--dest=io.qvac.Jarvis",
        &format!("--dest=$({owner} | xargs)"),
    );
    // The proxy learns a name's owner anew for each connection, and refuses a first call that
    // overtakes that.
    let mut allowed = sandbox(
        &world,
        &[],
        &format!("{by_unique_name}.Session.GetRuntimeStatus"),
    );
    eventually("a call by unique name", || {
        allowed.output().unwrap().status.success().then_some(())
    });
    works_only_outside(
        &world,
        &[],
        &format!("{by_unique_name}.Approvals.ListRequests"),
    );
}

#[test]
fn it_cannot_pose_as_the_notification_server_or_watch_the_bus() {
    let world = world();
    let bus = "dbus-send --session --print-reply --dest=org.freedesktop.DBus \
               /org/freedesktop/DBus org.freedesktop.DBus";
    works_only_outside(
        &world,
        &[],
        &format!("{bus}.RequestName string:org.freedesktop.Notifications uint32:0"),
    );
    works_only_outside(
        &world,
        &[],
        &format!("{bus}.Monitoring.BecomeMonitor array:string: uint32:0"),
    );
    works_only_outside(
        &world,
        &[],
        &format!("{bus}.UpdateActivationEnvironment dict:string:string:A,b"),
    );
    works_only_outside(
        &world,
        &[],
        &format!("DBUS_SESSION_BUS_ADDRESS={} {bus}.GetId", world.address),
    );
}

#[test]
fn it_cannot_touch_the_vault_settings_state_or_daemon() {
    let world = world();
    let daemon = world.daemon_process();
    for path in [
        world.vault().join("note.md"),
        world.config_file(),
        world.state(),
        world.cache(),
    ] {
        eventually("the daemon's files", || path.exists().then_some(()));
        works_only_outside(&world, &[], &format!("stat '{}'", path.display()));
    }
    works_only_outside(
        &world,
        &[],
        &format!("grep -a jarvis-vault[d] /proc/{daemon}/comm"),
    );
    symlink(world.vault(), world.home().join("project/link")).unwrap();
    works_only_outside(&world, &["--write", "."], "cat link/note.md");

    let vault = world.snapshot();
    let config = world.config();
    let overwrite = "mkdir -p ~/vault ~/.config/jarvis && tee ~/vault/note.md \
                     ~/.config/jarvis/config.json <<<x";
    printed(&mut sandbox(&world, &[], overwrite));
    assert_eq!((world.snapshot(), world.config()), (vault, config));
    assert_eq!(
        printed(&mut sandbox(
            &world,
            &[],
            "grep -c '^Cap[PEB].*:\t0*$' /proc/self/status"
        )),
        "3"
    );
}

#[test]
fn a_guarded_place_is_never_shared() {
    let world = world();
    fs::create_dir_all(world.home().join(".config/systemd/user")).unwrap();
    symlink(world.vault(), world.home().join("link")).unwrap();
    for (flag, path, why) in [
        ("--read", "../vault", "is the vault"),
        ("--read", "../vault/note.md", "lies in the vault"),
        ("--read", "../link", "is the vault"),
        ("--read", "..", "holds the vault"),
        ("--read", "../.config", "holds the settings"),
        ("--read", "../.local/state", "holds the daemon's state"),
        ("--read", "/proc/self", "the kernel's own files"),
        ("--write", "../.config/systemd/user", "your session runs"),
        ("--write", "/usr/bin", "programs that run outside"),
        ("--write", "missing", "No such file"),
    ] {
        // The shell's own idea of the folders is wrong, so only the daemon's word protects them.
        let elsewhere =
            ["XDG_STATE_HOME", "XDG_CACHE_HOME"].map(|name| (name, world.home().join("elsewhere")));
        let said = refusal(sandbox(&world, &[flag, path], "echo ran").envs(elsewhere));
        assert!(said.contains(why), "{flag} {path}: {said}");
    }
    assert_eq!(
        printed(sandbox(&world, &[], "ls -A").current_dir(world.vault())),
        ""
    );

    world.save_config("{");
    world
        .connect()
        .call("Session.ReloadSettings", &())
        .unwrap_err();
    assert!(refusal(&mut sandbox(&world, &[], "echo ran")).contains("which vault to hide"));
}

#[test]
fn the_working_folder_is_read_only_unless_shared_and_has_no_way_out() {
    let world = world();
    let project = world.home().join("project");
    fs::write(project.join("input"), "read me").unwrap();
    assert_eq!(printed(&mut sandbox(&world, &[], "cat input")), "read me");
    works_only_outside(&world, &[], "touch made");
    printed(&mut sandbox(
        &world,
        &["--write", "."],
        "echo saved >output",
    ));
    assert_eq!(
        fs::read_to_string(project.join("output")).unwrap(),
        "saved\n"
    );

    let _server = UnixListener::bind(project.join("socket")).unwrap();
    works_only_outside(&world, &["--write", "."], &format!("{CONNECT} socket"));
    let leak = format!(
        "exec 7<../vault/note.md; cat <&7; '{PROGRAM}' sandbox -- ls /proc/self/fd/7 || echo \
         ', closed'"
    );
    assert_eq!(
        printed(in_project(&world, "bash").args(["-c", &leak])),
        "private words, closed"
    );
}

#[test]
fn the_network_is_off_unless_asked_for_and_leads_to_no_abstract_socket() {
    let world = world();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!(
        "exec 3<>/dev/tcp/127.0.0.1/{}",
        server.local_addr().unwrap().port()
    );
    works_only_outside(&world, &[], &connect);
    let with_network = sandbox(&world, &["--network"], &connect).output().unwrap();
    assert!(with_network.status.success());

    let name = world.home().to_str().unwrap();
    let _display = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap();
    works_only_outside(&world, &[], &format!("{CONNECT} @{name}"));
    // Where the kernel can't do it, the user must have been told.
    if !String::from_utf8_lossy(&with_network.stderr).contains("a kernel before 6.12") {
        works_only_outside(&world, &["--network"], &format!("{CONNECT} @{name}"));
    }
}

#[test]
fn a_program_in_the_home_folder_runs_with_its_libraries_and_no_more() {
    let world = world();
    let tree = world.home().join(".local");
    for (path, text) in [
        (
            "bin/bot",
            "#!/usr/bin/env sh\ncat ~/.local/lib/data; ls ~/.local",
        ),
        ("lib/data", "data\n"),
    ] {
        fs::create_dir_all(tree.join(path).parent().unwrap()).unwrap();
        fs::write(tree.join(path), text).unwrap();
        fs::set_permissions(tree.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    assert_eq!(
        printed(in_project(&world, PROGRAM).args(["sandbox", "../.local/bin/bot"])),
        "data\nbin\nlib"
    );
    let mut from_outside = in_project(&world, PROGRAM);
    assert!(
        printed(
            from_outside
                .current_dir(world.home().join(".local"))
                .args(["sandbox", "bin/bot"])
        )
        .starts_with("data")
    );
    assert!(
        refusal(in_project(&world, PROGRAM).args(["sandbox", "no-such-bot"]))
            .contains("no program")
    );
}

#[test]
fn a_script_argument_is_shared_unless_it_is_in_the_vault() {
    let world = world();
    for script in ["bot.sh", "data.txt", "vault/bot.sh"] {
        fs::write(world.home().join(script), "echo ran").unwrap();
    }
    let run = |script| {
        let mut command = in_project(&world, PROGRAM);
        command
            .args(["sandbox", "sh", "-e"])
            .arg(world.home().join(script));
        command
    };
    assert_eq!(printed(&mut run("bot.sh")), "ran");
    assert!(refusal(&mut run("data.txt")).contains("--read shares it"));
    assert!(!refusal(&mut run("vault/bot.sh")).contains("--read"));
}

#[test]
fn exit_codes_and_signals_pass_and_nothing_outlives_it() {
    let world = world();
    assert_eq!(
        sandbox(&world, &[], "exit 42").status().unwrap().code(),
        Some(42)
    );
    for (signal, code) in [
        (Signal::INT, Some(7)),
        (Signal::TERM, Some(7)),
        (Signal::KILL, None),
    ] {
        let script = "trap 'exit 7' INT TERM; setsid sleep 600 & echo ready; wait";
        let (mut assistant, mut output) = started(sandbox(&world, &[], script));
        kill_process(Pid::from_child(&assistant), signal).unwrap();
        assert_eq!(assistant.wait().unwrap().code(), code);
        // The pipe ends only when the straggler has.
        let reader = std::thread::spawn(move || output.read_to_end(&mut Vec::new()));
        eventually("the straggler's end", || reader.is_finished().then_some(()));
    }
}

#[test]
fn its_name_is_a_fact_also_after_a_restart_of_the_daemon() {
    let mut world = world();
    for name in ["blind", "other"] {
        world
            .connect()
            .control(json!({"action": "set_assistant", "name": name}))
            .unwrap();
    }
    world
        .connect()
        .control(json!({"action": "set_assistant", "name": "blind", "see": []}))
        .unwrap();
    // Each line tries the name that it holds, on a new connection.
    let script = format!(
        r#"echo; while read -r as; do '{PROGRAM}' call $as '{{"action": "read", "path": "note.md"}}' 2>&1; done"#
    );
    let mut sandboxes = [&["--as", "blind"][..], &[]].map(|flags| {
        let mut command = sandbox(&world, flags, &script);
        command.stdin(Stdio::piped());
        started(command)
    });
    for _ in 0..2 {
        for (sandbox, option, told) in [
            (0, "", "NotFound"),
            (0, "--as blind", "NotFound"),
            (0, "--as other", "Forbidden"),
            (0, "--as default", "Forbidden"),
            (1, "", "private words"),
            (1, "--as other", "Forbidden"),
        ] {
            let (child, output) = &mut sandboxes[sandbox];
            let mut line = String::new();
            writeln!(child.stdin.as_mut().unwrap(), "{option}").unwrap();
            output.read_line(&mut line).unwrap();
            assert!(
                line.contains(told),
                "sandbox {sandbox}, call {option}: {line}"
            );
        }
        world.restart();
    }
    sandboxes
        .into_iter()
        .for_each(|(mut child, _output)| drop(child.wait()));
    assert!(
        refusal(&mut sandbox(&world, &["--as", "nobody"], "echo ran")).contains("no assistant")
    );
}

#[test]
fn every_vault_and_each_of_obsidians_data_folders_is_hidden() {
    let world = world();
    let work = world.home().join("project/work");
    world
        .connect()
        .control(json!({"action": "add_vault", "name": "work", "path": work}))
        .unwrap();
    works_only_outside(&world, &[], &format!("stat '{}'", work.display()));
    for (path, why) in [
        ("work", "is the vault"),
        (
            "../.var/app/md.obsidian.Obsidian/config",
            "Obsidian's own copy",
        ),
        ("../.var", "Obsidian's own copy"),
        ("../snap/obsidian/current", "Obsidian's own copy"),
    ] {
        fs::create_dir_all(world.home().join("project").join(path)).unwrap();
        assert!(
            refusal(&mut sandbox(&world, &["--read", path], "echo ran")).contains(why),
            "{path}"
        );
    }
}

#[test]
fn a_connected_client_brings_its_name_copies_of_its_settings_and_its_sign_in() {
    let world = world();
    printed(in_project(&world, PROGRAM).args(["connect", "claude"]));
    let at_home = |path: &str| world.home().join(path);
    fs::write(at_home(".claude/.credentials.json"), "old").unwrap();
    symlink(world.vault().join("note.md"), at_home(".claude/CLAUDE.md")).unwrap();
    let script = format!(
        r#"#!/bin/sh -e
        grep -q jarvis-vault ~/.claude.json
        grep -q obsidian ~/.claude/settings.json
        test ! -e ~/.claude/CLAUDE.md
        echo changed | tee ~/.claude.json ~/.claude/settings.json ~/.claude/.credentials.json >/dev/null
        {PROGRAM} call '{{"action": "status"}}'"#
    );
    fs::write(at_home("project/claude"), script).unwrap();
    fs::set_permissions(at_home("project/claude"), fs::Permissions::from_mode(0o755)).unwrap();
    let status: Value = printed(in_project(&world, PROGRAM).args(["sandbox", "--", "./claude"]))
        .parse()
        .unwrap();
    assert_eq!(status["assistant"], "claude");
    let is_changed = |path| fs::read_to_string(at_home(path)).unwrap() == "changed\n";
    assert_eq!(
        [
            ".claude.json",
            ".claude/settings.json",
            ".claude/.credentials.json"
        ]
        .map(is_changed),
        [false, false, true]
    );
}

#[test]
fn a_home_behind_a_symlink_is_there_inside() {
    let world = world();
    let elsewhere = tempfile::tempdir().unwrap();
    let home = elsewhere.path().join("home");
    symlink(world.home(), &home).unwrap();
    fs::write(home.join("shared"), "text").unwrap();
    let shared = home.join("shared");
    let mut command = sandbox(
        &world,
        &["--read", shared.to_str().unwrap()],
        "touch ~/new && cat ~/shared",
    );
    assert_eq!(printed(command.env("HOME", &home)), "text");
    assert!(!home.join("new").exists());
}

#[test]
fn where_user_namespaces_are_forbidden_doctor_gives_the_commands_that_allow_them() {
    let world = world();
    let refusing = world.home().join("bin/bwrap");
    let script = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n";
    fs::create_dir(refusing.parent().unwrap()).unwrap();
    fs::write(&refusing, script).unwrap();
    fs::set_permissions(&refusing, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}/bin:/usr/bin:/bin", world.home().display());
    let mut doctor = in_project(&world, PROGRAM);
    let output = doctor.arg("doctor").env("PATH", path).output().unwrap();
    let told = String::from_utf8(output.stdout).unwrap();
    assert!(told.contains("sudo apparmor_parser"), "{told}");
}
