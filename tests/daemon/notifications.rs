//! Desktop notifications, shown by a real dunst on a virtual display.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// dunst hands its menu of buttons to `dmenu`, and presses the line that comes back.
const DUNST_CONFIG: &str =
    "[global]\nmarkup = full\nicon_position = off\ndmenu = grep -m1 -F -f button\n";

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

    #[track_caller]
    fn press(&self, label: &str) {
        self.shows(1);
        fs::write(self.world.home().join("button"), format!("#{label} (")).unwrap();
        self.control(&["context"]).unwrap();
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
        body.contains("&lt;b&gt;&amp;.md") && body.contains("Adds “private words”"),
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
    let forge = "for peer in $(seq 0 $1); do for id in 1 2 3; do dbus-send --type=signal --dest=:1.$peer \
        /org/freedesktop/Notifications org.freedesktop.Notifications.ActionInvoked uint32:$id string:allow; done; done";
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

#[test]
fn a_flood_shows_two_and_a_count_and_twins_are_not_folded() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    let requests: Vec<_> = (0..9)
        .map(|n| assistant.ask(&with(&write("a.md"), json!({"content": n.to_string()}))))
        .collect();
    desktop.shows(3);
    let user = world.connect();
    requests[2..]
        .iter()
        .for_each(|request| drop(user.answer(request, "deny").unwrap()));
    desktop.shows(2);
}

#[test]
fn it_names_the_assistant_the_vault_and_the_warnings_but_no_id_and_no_long_text() {
    let world = World::new(json!({}));
    let desktop = Desktop::start(&world);
    let assistant = world.connect();
    assistant
        .control(json!({"action": "set_assistant", "name": "voice"}))
        .unwrap();
    assistant
        .call(
            "Session.Identify",
            &json!({"assistant": "voice"}).to_string(),
        )
        .unwrap();
    let request = assistant.ask(&with(
        &write("will it sync?.md"),
        json!({"content": "long ".repeat(50)}),
    ));
    desktop.shows(1);
    let body = desktop.close_and_read("body")[0]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        body.contains("From voice, in the vault “main”") && body.contains("Warning: "),
        "{body}"
    );
    assert!(
        !body.contains("long long") && !body.contains(&request["id"].as_str().unwrap()[..8]),
        "{body}"
    );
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
