//! A wrong clock costs no history. The stored times are moved, which the daemon can't tell from a
//! clock that has.

use super::{append, undo};
use crate::support::*;

const DAY: i64 = 24 * 60 * 60 * 1_000_000;

/// Restarts the daemon with its clock this much further on, and waits until it has pruned.
fn move_clock(world: &mut World, by: i64) {
    world.stop();
    let sql = format!(
        "PRAGMA foreign_keys = OFF;
        UPDATE runs SET started_at = started_at - {by}, changed_at = changed_at - {by}, last_commit = last_commit - {by};
        UPDATE commits SET number = number - {by}, at = at - {by};
        UPDATE uses SET number = number - {by};
        UPDATE clock SET believed = believed - {by}, seen = seen - {by};
        INSERT INTO runs (id, vault, title, program, started_at, changed_at, is_undo, last_commit)
            VALUES ('ancient', '', '', '', 0, 0, 0, 1 << 52);"
    );
    let database = world.open_checkpoints();
    database.execute_batch(&sql.replace("- -", "+ ")).unwrap();
    world.start();
    let mut ancient = database
        .prepare("SELECT 1 FROM runs WHERE id = 'ancient'")
        .unwrap();
    eventually("pruning", || (!ancient.exists([]).unwrap()).then_some(()));
}

fn command(world: &World, arguments: &[&str]) -> String {
    let output = world
        .command(env!("CARGO_BIN_EXE_jarvis-vault"))
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_newest_run_is_the_last_one_made_after_the_clock_went_back() {
    let mut world = World::trusting();
    let user = world.connect();
    let other = world.home().join("other");
    user.control(json!({"action": "add_vault", "name": "other", "path": other}))
        .unwrap();
    let first = user.control(append("a.md", "early")).unwrap();
    move_clock(&mut world, -DAY / 24);
    user.control(append("b.md", "b")).unwrap();
    user.control(with(&append("c.md", "c"), json!({"vault": "other"})))
        .unwrap();
    command(&world, &["undo"]);
    assert!(world.has("b.md") && !other.join("c.md").exists());
    command(&world, &["undo"]);
    assert!(world.has("a.md") && !world.has("b.md"));
    let short_id = &first["run"].as_str().unwrap()[..8];
    assert!(command(&world, &["diff", short_id]).contains("early"));
    let listed = user
        .control(json!({"action": "runs", "idPrefix": short_id}))
        .unwrap();
    assert_eq!(
        column(&listed["runs"], "run"),
        [first["run"].as_str().unwrap()]
    );
}

#[test]
fn history_outlasts_one_start_with_a_clock_that_is_months_off() {
    for days in [-90, 90] {
        let mut world = World::trusting();
        let user = world.connect();
        let before = user.control(append("a.md", "a")).unwrap();
        move_clock(&mut world, days * DAY);
        let meanwhile = user.control(append("b.md", "b")).unwrap();
        move_clock(&mut world, -days * DAY);
        for run in [before, meanwhile] {
            user.control(undo(&run)).unwrap();
        }
        assert!(world.snapshot().is_empty());
    }
}

#[test]
fn runs_expire_a_day_after_a_long_absence() {
    let mut world = World::trusting();
    world.connect().control(append("a.md", "a")).unwrap();
    move_clock(&mut world, 90 * DAY);
    assert_eq!(world.checkpoint_rows("runs"), 1);
    move_clock(&mut world, DAY);
    assert_eq!(world.checkpoint_rows("runs"), 0);
}

#[test]
fn a_second_leap_does_not_confirm_the_first() {
    let mut world = World::trusting();
    let user = world.connect();
    let run = user.control(append("a.md", "a")).unwrap();
    for days in [90, 310, -400] {
        move_clock(&mut world, days * DAY);
    }
    user.control(undo(&run)).unwrap();
}

#[test]
fn a_salvaged_store_does_not_believe_a_leap() {
    for harm in ["", "DROP TABLE clock;"] {
        let mut world = World::trusting();
        let user = world.connect();
        let run = user.control(append("a.md", "a")).unwrap();
        move_clock(&mut world, 90 * DAY);
        world.stop();
        world
            .open_checkpoints()
            .execute_batch(&format!("{harm} PRAGMA user_version = 1"))
            .unwrap();
        world.start();
        let status = user.control(json!({"action": "status"})).unwrap();
        assert!(
            status["warnings"].to_string().contains("set aside"),
            "{status}"
        );
        move_clock(&mut world, 0);
        user.control(undo(&run)).unwrap();
    }
}

#[test]
fn a_change_in_the_far_future_keeps_no_later_run_longer() {
    let mut world = World::trusting();
    let user = world.connect();
    user.control(append("a.md", "a")).unwrap();
    move_clock(&mut world, 3_650 * DAY);
    user.control(append("b.md", "b")).unwrap();
    move_clock(&mut world, -3_650 * DAY);
    let later = user.control(append("c.md", "c")).unwrap();
    move_clock(&mut world, 60 * DAY);
    move_clock(&mut world, 2 * DAY);
    user.control(undo(&later)).refused("NotFound");
}
