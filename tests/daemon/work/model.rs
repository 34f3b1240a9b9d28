//! Both sides edit at random, the user denies and skips, and all three programs are killed. Every
//! line is unique, and must outlive all that unless someone who had it in sight has removed it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proptest::prelude::RngExt;
use proptest::test_runner::{TestRng, TestRunner};

use super::*;

const SECRET: &str = "a hidden line";
const FOLDERS: [&str; 3] = ["", "Inbox/", "Work/Deep/"];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    User,
    Agent,
}

struct Model<'a> {
    desk: Desk,
    random: &'a mut TestRng,
    /// The lines that nobody has removed, and who wrote each.
    lines: BTreeMap<String, Side>,
    /// The agent's lines that the vault has had. It must keep them.
    applied: BTreeSet<String>,
    counter: usize,
    story: Vec<String>,
}

impl<'a> Model<'a> {
    fn new(random: &'a mut TestRng) -> Self {
        let hidden = [
            (".obsidian-agentignore", "Diary.md\n"),
            ("Diary.md", SECRET),
        ];
        let mut model = Self {
            desk: Desk::asking(&hidden),
            random,
            lines: BTreeMap::new(),
            applied: BTreeSet::new(),
            counter: 0,
            story: Vec::new(),
        };
        for _ in 0..5 {
            model.create(Side::User);
        }
        model
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit)
    }

    fn top(&self, side: Side) -> PathBuf {
        match side {
            Side::User => self.desk.world.vault(),
            Side::Agent => self.desk.copy_folder().unwrap_or_default().join("files"),
        }
    }

    fn notes(&self, side: Side) -> Snapshot {
        let mut notes = files_below(&self.top(side));
        notes
            .retain(|path, _| !path.starts_with('.') && !path.contains("/.") && path != "Diary.md");
        notes
    }

    fn new_line(&mut self, side: Side) -> String {
        self.counter += 1;
        let line = format!("line-{}-", self.counter);
        self.lines.insert(line.clone(), side);
        line
    }

    /// There are few names, so that the two sides meet.
    fn free_path(&mut self, side: Side) -> Option<PathBuf> {
        let folder = FOLDERS[self.below(FOLDERS.len())];
        let name = format!("{folder}{}.md", self.below(6));
        let path = self.top(side).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        (!path.exists()).then_some(path)
    }

    fn create(&mut self, side: Side) {
        if let Some(path) = self.free_path(side) {
            let text: String = (0..4).map(|_| self.new_line(side) + "\n").collect();
            self.story
                .push(format!("create {} {text:?}", path.display()));
            fs::write(path, text).unwrap();
        }
    }

    fn edit(&mut self, side: Side) {
        let notes = Vec::from_iter(self.notes(side));
        if notes.is_empty() || self.below(6) == 0 {
            return self.create(side);
        }
        let (name, text) = &notes[self.below(notes.len())];
        let path = self.top(side).join(name);
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        match self.below(11) {
            10 => return self.rename_folder(side),
            0 => {
                self.story.push(format!("delete {}", path.display()));
                self.lines.retain(|line, _| !lines.contains(line));
                return fs::remove_file(path).unwrap();
            }
            1 | 2 => {
                if let Some(new) = self.free_path(side) {
                    self.story
                        .push(format!("move {} {}", path.display(), new.display()));
                    fs::rename(path, new).unwrap();
                }
                return;
            }
            3 | 4 if !lines.is_empty() => {
                let position = self.below(lines.len());
                self.lines.remove(&lines[position]);
                lines[position] = self.new_line(side);
            }
            _ => {
                let position = self.below(lines.len() + 1);
                lines.insert(position, self.new_line(side));
            }
        }
        let text = lines.join("\n") + "\n";
        self.story
            .push(format!("write {} {text:?}", path.display()));
        if self.below(2) == 0 {
            return fs::write(path, text).unwrap();
        }
        let staged = path.with_file_name(".staged");
        fs::write(&staged, text).unwrap();
        fs::rename(staged, path).unwrap();
    }

    fn rename_folder(&mut self, side: Side) {
        let [one, other] = ["Inbox", "Sorted"].map(|name| self.top(side).join(name));
        let (from, to) = if one.exists() {
            (one, other)
        } else {
            (other, one)
        };
        if from.exists() && !to.exists() {
            self.story
                .push(format!("move {} {}", from.display(), to.display()));
            fs::rename(from, to).unwrap();
        }
    }

    fn edit_some(&mut self, sides: &[Side]) {
        for _ in 0..=self.below(4) {
            let side = sides[self.below(sides.len())];
            self.edit(side);
        }
    }

    fn pause(&mut self) {
        std::thread::sleep(Duration::from_millis(self.below(60) as u64));
    }

    fn restart_daemon(&mut self) {
        self.story.push("kill the daemon".to_owned());
        self.desk.world.kill();
        self.desk.world.start();
        // A read waits until a change that was cut short has been taken back.
        self.desk.control(json!({"action": "list"}));
    }

    fn answer(&mut self, request: &Value) {
        if self.below(6) == 0 {
            self.edit(Side::User);
        }
        let user = self.desk.world.connect();
        let choice = self.below(8);
        self.story
            .push(format!("answer {choice} to {:?}", changes_in(request)));
        match choice {
            0 => drop(user.answer(request, "deny")),
            1 | 2 => {
                let paths = column(&request["files"], "path");
                let chosen = self.below(paths.len());
                let skip = json!([{"path": paths[chosen], "skip": true}]);
                if user.amend(request, skip).is_err() {
                    let _ = user.answer(request, "deny");
                }
            }
            3 => std::thread::scope(|scope| {
                scope.spawn(|| user.answer(request, "once"));
                self.pause();
                self.restart_daemon();
            }),
            _ => drop(user.answer(request, "once")),
        }
    }

    fn submit_midway(&mut self, shift: &mut Shift) {
        self.story.push("submit".to_owned());
        shift.sh("rm -f /tmp/done; (jarvis-vault submit; touch /tmp/done) >&2 &");
        let request = eventually("a request, or the end of submit", || {
            if let Some(request) = self.desk.request() {
                return Some(Some(request));
            }
            let is_done = shift.sh("ls /tmp/done 2> /dev/null") == "/tmp/done";
            is_done.then_some(None)
        });
        if let Some(request) = request {
            self.edit(Side::Agent);
            self.answer(&request);
        }
        shift.sh("wait");
    }

    fn shift(&mut self) {
        self.edit_some(&[Side::User]);
        if self.below(4) == 0 {
            self.story.push("start, and kill at once".to_owned());
            let shift = self.desk.launch();
            self.pause();
            if self.below(2) == 0 {
                self.restart_daemon();
            }
            shift.kill();
        }

        self.story.push("start".to_owned());
        let mut shift = self.desk.begin();
        self.check();
        self.edit_some(&[Side::Agent, Side::Agent, Side::User]);
        if self.below(3) == 0 {
            self.submit_midway(&mut shift);
            self.check();
            self.edit_some(&[Side::Agent, Side::User]);
        }

        let ending = self.below(8);
        self.story.push(format!("ending {ending}"));
        match ending {
            0 => return shift.kill(),
            1 => shift.send("kill -9 $$"),
            2 => self.restart_daemon(),
            _ => {}
        }
        shift.end_agent();
        match self.desk.request_unless_ended(&mut shift) {
            Some(request) if ending == 3 => {
                shift.kill();
                self.answer(&request);
            }
            Some(request) => {
                self.answer(&request);
                shift.end();
            }
            None => {}
        }
    }

    fn check(&mut self) {
        let vault = self.notes(Side::User);
        let copy = self.notes(Side::Agent);
        let story = format!(
            "{}\nvault: {vault:#?}\ncopy: {copy:#?}",
            self.story.join("\n")
        );
        let holds = |notes: &Snapshot, line: &str| notes.values().any(|text| text.contains(line));
        for (line, side) in &self.lines {
            if holds(&vault, line) {
                if *side == Side::Agent {
                    self.applied.insert(line.clone());
                }
            } else {
                let is_unapplied = *side == Side::Agent && !self.applied.contains(line);
                assert!(
                    is_unapplied && holds(&copy, line),
                    "{line} is lost:\n{story}"
                );
            }
        }
        for text in vault.values() {
            let lines: BTreeSet<&str> = text.lines().collect();
            assert_eq!(
                lines.len(),
                text.lines().count(),
                "a line is doubled:\n{story}"
            );
        }
        assert!(!self.desk.keeps(SECRET), "{story}");
    }
}

#[test]
fn neither_the_users_text_nor_the_agents_is_ever_lost() {
    let mut runner = TestRunner::new(seeded(1));
    let mut applied = 0;
    for _ in 0..effort(2, 40) {
        let mut model = Model::new(runner.rng());
        for _ in 0..effort(8, 15) {
            model.shift();
            model.check();
        }
        applied += model.applied.len();
    }
    report(&format!("{applied} lines of the agent's were applied"));
    assert!(applied > 5);
}
