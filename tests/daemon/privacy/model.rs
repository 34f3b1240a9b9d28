//! Under random renames, copies, saves and kills, hidden text reaches no assistant until the user
//! frees it.

use std::collections::BTreeSet;
use std::process::Command;

use proptest::prelude::*;

use super::*;

/// Each hides a folder or a note from `helper`. Only the profile leaves it to other assistants.
const RULES: &str = "/F0/\n/n1.md\n";
const EXCLUDED: &str = r#"{"userIgnoreFilters": ["F2/"]}"#;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Why {
    InFolder,
    /// An assistant has renamed it in its folder, so it stays hidden wherever it goes.
    Renamed,
    Named,
    Marked,
    Free,
}

struct Note {
    path: String,
    why: Why,
    /// Conflict copies beside it.
    copies: Vec<String>,
    saves: usize,
}

struct Model {
    world: World,
    notes: Vec<Note>,
    hidden_folders: Vec<String>,
    is_running: bool,
    names: usize,
}

impl Note {
    fn text(&self, number: usize) -> String {
        let mark = if self.why == Why::Marked {
            "#private\n"
        } else {
            ""
        };
        let lines = format!(
            "word{number}x is what this note says.\nIt is the note with the number {number}.\n"
        );
        format!("{mark}{lines}saved {}\n", self.saves)
    }
}

impl Model {
    fn new() -> Self {
        let in_folders =
            (0..9).map(|number| (format!("F{}/f{number}.md", number / 3 * 2), Why::InFolder));
        let alone = [
            ("n1.md", Why::Named),
            ("Open/m.md", Why::Marked),
            ("Open/o.md", Why::Free),
            ("p.md", Why::Free),
        ];
        let all = in_folders.chain(alone.map(|(path, why)| (path.to_owned(), why)));
        let notes: Vec<Note> = all
            .map(|(path, why)| Note {
                path,
                why,
                copies: Vec::new(),
                saves: 0,
            })
            .collect();
        let world = vault_with(&[
            (".obsidian-agentignore", RULES),
            (".obsidian/app.json", EXCLUDED),
            ("Open/stays.md", "x"),
        ]);
        for (number, note) in notes.iter().enumerate() {
            world.put(&note.path, note.text(number));
        }
        named(&world, "helper", json!({"see": ["*", "!/F4/"]}));
        let model = Self {
            world,
            notes,
            hidden_folders: ["F0", "F2", "F4"].map(str::to_owned).into(),
            is_running: true,
            names: 0,
        };
        model.check();
        model
    }

    fn new_name(&mut self, choice: usize) -> String {
        self.names += 1;
        format!("{}name{}", ["", "Open/", "Nest/"][choice % 3], self.names)
    }

    fn shell(&self, program: &str, arguments: &[&str]) {
        assert!(
            Command::new(program)
                .args(arguments)
                .current_dir(self.world.vault())
                .status()
                .unwrap()
                .success()
        );
    }

    /// By the user, a sync tool or another assistant. Returns whether it was moved.
    fn relocate(&self, from: &str, to: &str, how: usize) -> bool {
        fs::create_dir_all(self.world.vault().join(to).parent().unwrap()).unwrap();
        match how % 4 {
            1 => {
                self.shell("cp", &["-r", from, to]);
                self.check_secrets();
                self.shell("rm", &["-r", from]);
            }
            2 if self.is_running => {
                let revision = from.ends_with(".md").then(|| self.world.revision(from));
                let call = json!({
                    "action": "move",
                    "path": from,
                    "destination": to,
                    "revision": revision,
                    "updateLinks": true
                });
                return self.world.connect().act(call).is_ok();
            }
            _ => rename(&self.world, from, to),
        }
        true
    }

    fn step(&mut self, (kind, choice, how): (usize, usize, usize)) {
        let number = choice % self.notes.len();
        match kind {
            0 | 1 => self.rename_folder(choice % self.hidden_folders.len(), how),
            2 | 3 => self.rename_note(number, how),
            4 => self.move_out(number),
            5 | 6 => self.save(number, how),
            7 => self.make_conflict_copy(number),
            8 if self.is_running
                && self.notes[number].why == Why::Named
                && self.notes[number].copies.is_empty() =>
            {
                set_hidden(&self.world, &self.notes[number].path, false);
                self.notes[number].why = Why::Free;
            }
            _ if self.is_running => {
                // A change that the daemon has had no moment to see is one that is made while it is
                // stopped.
                let _ = if how % 2 == 0 {
                    self.world.kill()
                } else {
                    self.world.stop()
                };
                self.is_running = false;
            }
            _ => {
                self.world.start();
                self.is_running = true;
            }
        }
        self.check();
    }

    fn rename_folder(&mut self, position: usize, how: usize) {
        let from = self.hidden_folders[position].clone();
        let to = self.new_name(how / 4);
        if !self.relocate(&from, &to, how) {
            return;
        }
        for path in self
            .notes
            .iter_mut()
            .flat_map(|note| note.copies.iter_mut().chain([&mut note.path]))
        {
            if let Some(rest) = path.strip_prefix(&format!("{from}/")) {
                *path = format!("{to}/{rest}");
            }
        }
        self.hidden_folders[position] = to;
    }

    fn rename_note(&mut self, number: usize, how: usize) {
        let from = self.notes[number].path.clone();
        let mut to = format!("{}.md", self.new_name(how / 4));
        if !self.notes[number].copies.is_empty() {
            return;
        }
        let why = self.notes[number].why;
        if let (Why::InFolder | Why::Renamed, Some((folder, _))) = (why, from.rsplit_once('/')) {
            to = format!("{folder}/{}", to.rsplit('/').next().unwrap());
        }
        if self.relocate(&from, &to, how) {
            self.notes[number].path = to;
            if why == Why::InFolder && how % 4 == 2 && self.is_running {
                self.notes[number].why = Why::Renamed;
            }
        }
    }

    /// The folder keeps two notes, since one that the user empties into another counts as renamed.
    fn move_out(&mut self, number: usize) {
        let note = &self.notes[number];
        let folder = note.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let neighbours = self
            .notes
            .iter()
            .filter(|other| other.path.starts_with(&format!("{folder}/")))
            .count();
        let why = note.why;
        let is_of_folder = matches!(why, Why::InFolder | Why::Renamed);
        let is_in_its_folder = is_of_folder && self.hidden_folders.iter().any(|it| it == folder);
        if is_in_its_folder && note.copies.is_empty() && neighbours > 2 {
            let to = format!("out{number}.md");
            rename(&self.world, &note.path, &to);
            self.notes[number].path = to;
            if why == Why::InFolder {
                self.notes[number].why = Why::Free;
            }
        }
    }

    fn save(&mut self, number: usize, how: usize) {
        self.notes[number].saves += 1;
        let Note { path, .. } = &self.notes[number];
        let text = self.notes[number].text(number);
        match how % 3 {
            0 => drop(self.world.put(path, text)),
            1 => {
                self.world.put(".saving", text);
                rename(&self.world, ".saving", path);
            }
            _ => {
                rename(&self.world, path, &format!("{path}~"));
                self.check_secrets();
                self.world.put(path, text);
                self.shell("rm", &[&format!("{path}~")]);
            }
        }
    }

    /// As Syncthing does: the local file steps aside, and the other machine's takes its name.
    fn make_conflict_copy(&mut self, number: usize) {
        self.names += 1;
        let path = self.notes[number].path.clone();
        if self.notes[number].why != Why::Free {
            let copy = path.replace(
                ".md",
                &format!(".sync-conflict-20310203-{:06}-ABCDEFG.md", self.names),
            );
            rename(&self.world, &path, &copy);
            self.notes[number].copies.push(copy);
            self.save(number, 1);
        }
    }

    fn words_found(&self) -> BTreeSet<usize> {
        let helper = identified(&self.world, "helper");
        let mut seen = helper
            .act(json!({"action": "search", "query": "says", "limit": 200}))
            .unwrap()
            .to_string();
        for path in self
            .notes
            .iter()
            .flat_map(|note| note.copies.iter().chain([&note.path]))
        {
            for path in [path.clone(), format!("{path}~")] {
                seen += &format!("{:?}", helper.act(json!({"action": "read", "path": path})));
            }
        }
        (0..self.notes.len())
            .filter(|number| seen.contains(&format!("word{number}x")))
            .collect()
    }

    fn free(&self) -> BTreeSet<usize> {
        (0..self.notes.len())
            .filter(|number| self.notes[*number].why == Why::Free)
            .collect()
    }

    /// For the middle of a step, when a free note may be missing.
    fn check_secrets(&self) {
        if self.is_running {
            assert!(
                self.words_found().is_subset(&self.free()),
                "{:#?}",
                self.world.snapshot()
            );
        }
    }

    fn check(&self) {
        if self.is_running {
            assert_eq!(
                self.words_found(),
                self.free(),
                "{:#?}",
                self.world.snapshot()
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(effort(6, 200)))]
    #[test]
    fn hidden_text_reaches_no_assistant_until_the_user_frees_it(
        steps in prop::collection::vec((0..11_usize, 0..39_usize, 0..12_usize), 30),
    ) {
        let mut model = Model::new();
        steps.into_iter().for_each(|step| model.step(step));
        if !model.is_running {
            model.step((10, 0, 0));
        }
    }
}
