//! Desktop notifications, shown by a real dunst on a virtual display.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// dunst hands its menu of buttons to `dmenu`, and presses the line that comes back.
const DUNST_CONFIG: &str = "[global]\nmarkup = full\nicon_position = off\ndmenu = sh menu.sh\n\
    [urgency_normal]\ntimeout = 0\n";
const MENU: &str = "cat > menu.new; grep -m1 -F -f button menu.new && rm button; mv menu.new menu";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (
            kill_process(Pid::from_child(&self.0), Signal::TERM),
            self.0.wait(),
        );
    }
}

struct Desktop<'a> {
    world: &'a World,
    _dunst: Running,
    _display: Running,
}

impl<'a> Desktop<'a> {
    fn start(world: &'a World) -> Self {
        let mut xvfb = world.command("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "640x480x24",
            "-extension",
            "GLX",
        ]);
        let mut display = Running(
            xvfb.stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("install xvfb"),
        );
        let number = BufReader::new(display.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        fs::write(world.home().join("dunstrc"), DUNST_CONFIG).unwrap();
        fs::write(world.home().join("menu.sh"), MENU).unwrap();
        let mut dunst = world.command("dunst");
        dunst
            .args(["-config", "dunstrc"])
            .env("DISPLAY", format!(":{number}"))
            .stderr(Stdio::null());
        let desktop = Self {
            world,
            _dunst: Running(dunst.spawn().expect("install dunst")),
            _display: display,
        };
        eventually("dunst", || desktop.control(&["count"]));
        desktop
    }

    fn control(&self, arguments: &[&str]) -> Option<String> {
        let output = self
            .world
            .command("dunstctl")
            .args(arguments)
            .output()
            .unwrap();
        output
            .status
            .success()
            .then(|| String::from_utf8(output.stdout).unwrap())
    }

    #[track_caller]
    fn shows(&self, count: usize) {
        let shown = || {
            self.control(&["count", "displayed"])?
                .trim()
                .parse::<usize>()
                .ok()
        };
        eventually(&format!("{count} notifications"), || {
            shown().filter(|shown| *shown == count)
        });
    }

    /// Opens dunst's menu, which has a line like `#Deny (TITLE) [ID,deny]` for each button on the
    /// screen, until a line holds `wanted`. Gives all the lines.
    #[track_caller]
    fn offers(&self, wanted: &str) -> String {
        let file = self.world.home().join("menu");
        let _ = fs::remove_file(&file);
        eventually(wanted, || {
            self.control(&["context"])?;
            fs::read_to_string(&file)
                .ok()
                .filter(|menu| menu.contains(wanted))
        })
    }

    #[track_caller]
    fn press(&self, label: &str) {
        let file = self.world.home().join("button");
        fs::write(&file, format!("#{label} (")).unwrap();
        eventually(label, || {
            self.control(&["context"])?;
            (!file.exists()).then_some(())
        });
    }

    /// Closes what is shown until a notification has had this title, and gives its body.
    #[track_caller]
    fn body_of(&self, title: &str) -> String {
        let position = || {
            self.close_and_read("summary")
                .iter()
                .position(|it| it == title)
        };
        eventually(title, || {
            let found = position()?;
            let body = self.close_and_read("body")[found].as_str()?.to_owned();
            (position() == Some(found)).then_some(body)
        })
    }

    /// Closes what is shown, as the user, and gives one field of all that were ever closed, newest
    /// first.
    fn close_and_read(&self, field: &str) -> Vec<Value> {
        self.control(&["close-all"]).unwrap();
        let history: Value = serde_json::from_str(&self.control(&["history"]).unwrap()).unwrap();
        history["data"][0]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry[field]["data"].clone())
            .collect()
    }
}

fn write(path: &str) -> Value {
    json!({"action": "write", "path": path, "content": "private words"})
}

#[test]
fn its_buttons_allow_and_deny() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant.ask(&write("yes.md"));
    desktop.press("Allow once");
    assistant.act(write("yes.md")).unwrap();
    desktop.shows(0);

    assistant.ask(&write("no.md"));
    desktop.press("Deny");
    assistant.act(write("no.md")).refused("Denied");
    assert_eq!(Vec::from_iter(world.snapshot().into_keys()), ["yes.md"]);
}

#[test]
fn an_allowed_change_that_fails_is_mentioned() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant.ask(&write("a.md"));
    world.put("a.md", "mine");
    desktop.press("Allow once");
    assistant.act(write("a.md")).refused("Conflict");
    eventually("the mention", || {
        desktop
            .close_and_read("summary")
            .contains(&json!("The change failed"))
            .then_some(())
    });
}

#[test]
fn it_goes_when_answered_elsewhere_withdrawn_switched_off_or_the_daemon_stops() {
    let mut world = World::new(json!({}));
    let assistant = world.connect();
    let user = world.connect();
    // A request from before the server started is shown too.
    let request = assistant.ask(&write("a.md"));
    let desktop = Desktop::start(&world);
    desktop.shows(1);
    user.answer(&request, "deny").unwrap();
    desktop.shows(0);

    assistant.ask(&write("b.md"));
    desktop.shows(1);
    for (wanted, count) in [(false, 0), (true, 1)] {
        world.configure(json!({"obsidianNotifications": wanted}));
        desktop.shows(count);
    }
    drop(assistant);
    desktop.shows(0);

    user.ask(&write("c.md"));
    desktop.shows(1);
    drop(desktop);
    let desktop = Desktop::start(&world);
    desktop.shows(1);
    kill_process(
        Pid::from_raw(world.daemon_process() as i32).unwrap(),
        Signal::TERM,
    )
    .unwrap();
    desktop.shows(0);
    drop(desktop);
    assert!(world.stop().success());
}

#[test]
fn a_name_stays_text_and_closing_is_no_answer() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant.ask(&write("<b>&.md"));
    desktop.shows(1);
    let body = desktop.close_and_read("body")[0].to_string();
    assert!(
        body.contains("Create &lt;b&gt;&amp;.") && body.contains("Adds “private words”"),
        "{body}"
    );

    assistant.ask(&write("next.md"));
    desktop.press("Deny");
    assistant.act(write("next.md")).refused("Denied");
    assert_eq!(assistant.requests()[0]["paths"], json!(["<b>&.md"]));
}

#[test]
fn a_click_reviews_and_never_allows() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    let mut monitor = world.command("dbus-monitor");
    let mut monitor = Running(
        monitor
            .arg("member=ActivateAction")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut seen = BufReader::new(monitor.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    seen.find(|line| line.contains("NameLost")).unwrap();

    let request = assistant.ask(&write("a.md"));
    desktop.shows(1);
    desktop.control(&["action"]).unwrap();
    let call = std::thread::spawn(move || seen.skip(1).take(4).collect::<String>());
    eventually("the call to the app", || call.is_finished().then_some(()));
    let call = call.join().unwrap();
    assert!(
        call.contains("\"review\"") && call.contains(&request["id"].to_string()),
        "{call}"
    );
    assert_eq!(assistant.requests().len(), 1);
}

#[test]
fn without_the_app_review_brings_it_back_with_advice() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant.ask(&write("a.md"));
    desktop.press("Review");
    eventually("the first one's closing", || {
        (desktop.control(&["count", "history"])?.trim() == "1").then_some(())
    });
    desktop.shows(1);
    assert!(
        desktop.close_and_read("body")[0]
            .to_string()
            .contains("jarvis-vault watch")
    );
}

#[test]
fn only_the_server_can_press_a_button() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant.ask(&write("a.md"));
    desktop.shows(1);
    // To every connection of this bus, for each of dunst's first ids.
    let forge = "for peer in $(seq 0 $1); do for id in 1 2 3; do \
        dbus-send --type=signal --dest=:1.$peer /org/freedesktop/Notifications \
        org.freedesktop.Notifications.ActionInvoked uint32:$id string:allow; done; done";
    let last_peer = assistant.name().replace(":1.", "");
    assert!(
        world
            .command("sh")
            .args(["-c", forge, "sh", &last_peer])
            .status()
            .unwrap()
            .success()
    );
    desktop.press("Deny");
    assistant.act(write("a.md")).refused("Denied");
}

fn named(world: &World, name: &str) -> Peer {
    let assistant = world.connect();
    assistant
        .control(json!({"action": "set_assistant", "name": name}))
        .unwrap();
    let identity = json!({"assistant": name}).to_string();
    assistant.call("Session.Identify", &identity).unwrap();
    assistant
}

fn vault_title(world: &World) -> String {
    world
        .vault()
        .file_name()
        .unwrap()
        .to_str()
        .unwrap()
        .to_owned()
}

fn append(path: &str, content: &str) -> Value {
    json!({"action": "append", "path": path, "content": content})
}

#[test]
fn a_queue_is_counted_and_answered_at_once() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = named(&world, "claude");
    let calls: Vec<Value> = (0..5)
        .map(|number| write(&format!("{number}.md")))
        .collect();
    for call in &calls {
        assistant.ask(call);
    }
    desktop.offers("#Allow all (Claude Code has 5 requests waiting)");
    desktop.press("Allow once");
    desktop.offers("#Allow all (Claude Code has 4 requests waiting)");
    desktop.shows(2);
    desktop.press("Allow all");
    for call in &calls {
        assistant.act(call.clone()).unwrap();
    }
    desktop.shows(0);

    // More than its body can list are not allowed unseen.
    for number in 0..7 {
        assistant.ask(&append("0.md", &number.to_string()));
    }
    let menu = desktop.offers("#Deny all (Claude Code has 7 requests waiting)");
    assert!(!menu.contains("#Allow all"), "{menu}");
    desktop.press("Deny all");
    desktop.shows(0);
    eventually("the denials", || {
        world.connect().requests().is_empty().then_some(())
    });
    assert_eq!(world.text("0.md"), "private words");
}

#[test]
fn no_banner_covers_the_apps_own_list() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant.ask(&write("a.md"));
    desktop.shows(1);
    let app = world.connect();
    app.own("io.qvac.Jarvis.RequestsInView");
    desktop.shows(0);
    drop(app);
    desktop.shows(1);
}

#[test]
fn twins_are_not_folded() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let callers = [world.connect(), world.connect()];
    for caller in &callers {
        caller.ask(&write("a.md"));
    }
    desktop.shows(2);
}

#[test]
fn a_task_of_ten_edits_costs_two_answers() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = named(&world, "claude");
    let run = assistant.act(json!({"action": "begin_run"})).unwrap();
    let edit = |number: usize| {
        with(
            &append(&format!("{number}.md"), "text"),
            json!({"run": run["run"], "create": true}),
        )
    };
    for (number, button) in ["Allow once", "Allow for this task"]
        .into_iter()
        .enumerate()
    {
        assistant.ask(&edit(number));
        desktop.press(button);
        assistant.act(edit(number)).unwrap();
    }
    for number in 2..10 {
        assistant
            .act(with(&edit(number), json!({"waitMs": 0})))
            .unwrap();
    }
    let body = desktop.body_of(&format!("Claude Code changed “{}”", vault_title(&world)));
    assert!(
        body.starts_with("Create ") && body.contains("Files: 2.md, 3.md"),
        "{body}"
    );
    let bodies = json!(desktop.close_and_read("body")).to_string();
    assert!(
        bodies.contains("Creating and editing any note, until this task ends"),
        "{bodies}"
    );
}

#[test]
fn allow_is_offered_only_where_all_that_goes_is_told() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    let revision = world.put("Advice.md", "A line of good advice.\n".repeat(81));
    let erase = with(&write("Advice.md"), json!({"revision": revision}));
    assistant.ask(&erase);
    let menu = desktop.offers("#Deny");
    assert!(
        menu.contains("#Review") && !menu.contains("#Allow"),
        "{menu}"
    );
    let body = desktop.close_and_read("body")[0].to_string();
    assert!(body.contains("Remove 81 of 81 lines from Advice"), "{body}");
}

#[test]
fn a_request_that_the_server_drops_comes_back() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant.ask(&write("a.md"));
    let menu = desktop.offers("#Deny");
    let id: u32 = menu
        .rsplit_once('[')
        .unwrap()
        .1
        .split_once(',')
        .unwrap()
        .0
        .parse()
        .unwrap();
    let mut close = world.command("dbus-send");
    close.args(["--print-reply", "--dest=org.freedesktop.Notifications"]);
    close.args([
        "/org/freedesktop/Notifications",
        "org.freedesktop.Notifications.CloseNotification",
    ]);
    assert!(
        close
            .arg(format!("uint32:{id}"))
            .output()
            .unwrap()
            .status
            .success()
    );
    desktop.offers(&format!("[{},deny]", id + 1));
}

#[test]
fn it_names_the_assistant_the_vault_and_the_warnings_but_no_id_and_no_long_text() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = named(&world, "voice");
    let long = with(
        &write("will it sync?.md"),
        json!({"content": "long ".repeat(50)}),
    );
    let request = assistant.ask(&long);
    let body = desktop.body_of(&format!("voice asks to change “{}”", vault_title(&world)));
    assert!(
        body.starts_with("Create will it sync?") && body.contains("Warning: "),
        "{body}"
    );
    assert!(
        !body.contains("long long") && !body.contains(&request["id"].as_str().unwrap()[..8]),
        "{body}"
    );
}

#[test]
fn the_undo_notice_takes_back_just_what_it_names_and_says_if_it_could_not() {
    let world = World::trusting();
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    let run = assistant.act(json!({"action": "begin_run"})).unwrap();
    let in_run = |call: Value| {
        assistant
            .act(with(&call, json!({"run": run["run"]})))
            .unwrap()
    };
    world.configure(json!({"obsidianNotifyChanges": false}));
    in_run(write("earlier.md"));
    world.configure(json!({"obsidianNotifyChanges": true}));
    world.put("list.md", "milk\n");
    in_run(write("new.md"));
    let before = world.text("earlier.md");
    desktop.press("Undo");
    eventually("the undo", || (!world.has("new.md")).then_some(()));
    assert!(world.has("earlier.md"));

    let both = [append("list.md", "tea\n"), append("earlier.md", "more")];
    in_run(json!({"action": "batch", "actions": both}));
    world.put("list.md", "milk\ngreen tea\n");
    desktop.press("Undo");
    desktop.shows(1);
    let body = desktop.body_of("Could not undo all of it");
    assert!(body.contains("list.md has changed since"), "{body}");
    assert_eq!(
        [world.text("earlier.md"), world.text("list.md")],
        [&before, "milk\ngreen tea\n"]
    );
}

#[test]
fn the_undo_notice_names_unseen_mends_and_stops_the_assistant() {
    let world = World::trusting();
    world.put(
        ".obsidian/app.json",
        r#"{"userIgnoreFilters": ["Archive/"]}"#,
    );
    world.put("Archive/Old.md", "[[Essay]]");
    let revision = world.put("Essay.md", "text");
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    let rename = json!({"action": "move", "path": "Essay.md", "destination": "Paper.md"});
    assistant
        .act(with(&rename, json!({"revision": revision})))
        .unwrap();
    desktop.press("Stop");
    desktop.offers("is stopped)");
    assistant
        .act(json!({"action": "list"}))
        .refused("Forbidden");
    desktop.press("Undo");
    eventually("the undo", || {
        (world.text("Archive/Old.md") == "[[Essay]]").then_some(())
    });
    let bodies = json!(desktop.close_and_read("body")).to_string();
    let told = "Rename Essay to Paper, and update links in 1 note.\\n\
        Links were also mended in notes that it can’t see: Archive/Old.md.";
    assert!(bodies.contains(told), "{bodies}");
}

#[test]
fn status_and_pending_say_when_no_notification_can_show_a_request() {
    let world = World::new(json!({}));
    let assistant = world.connect();
    let told = || {
        let pending = assistant
            .act(with(&write("a.md"), json!({"waitMs": 0})))
            .refused("Pending");
        let status = assistant.act(json!({"action": "status"})).unwrap();
        [pending.to_string(), status["warnings"].to_string()]
            .map(|text| text.contains("No notification can show"))
    };
    eventually("the warning", || (told() == [true; 2]).then_some(()));
    let desktop = Desktop::start(&world);
    desktop.shows(1);
    assert_eq!(told(), [false; 2]);
    world.configure(json!({"obsidianNotifications": false}));
    assert_eq!(told(), [true; 2]);
}
