//! Installing and removing the model for search by meaning. The command line does it, since only it
//! uses the network.

use std::cell::{Cell, RefCell};
use std::ffi::OsStr;
use std::rc::Rc;

use adw::prelude::*;
use gtk::{gio, glib};
use serde::Deserialize;

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, words};

/// A line of `model install --progress`.
#[derive(Deserialize)]
struct Progress {
    downloaded: u64,
    total: u64,
}

pub struct Model {
    pub row: adw::ActionRow,
    shell: Rc<Shell>,
    bar: gtk::ProgressBar,
    install: gtk::Button,
    remove: gtk::Button,
    cancel: gtk::Button,
    running: RefCell<Option<gio::Subprocess>>,
    is_installed: Cell<bool>,
}

impl Model {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let row = ui::row(tr!("Search by Meaning"), "");
        let bar = gtk::ProgressBar::builder()
            .valign(gtk::Align::Center)
            .build();
        bar.add_css_class("short");
        ui::name(&bar, tr!("Download"));
        let install = ui::button(tr!("Install…"), &[]);
        let remove = ui::button(tr!("Remove…"), &[]);
        let cancel = ui::button(tr!("Stop"), &[]);
        row.add_suffix(&ui::line(6, &[&bar, &install, &remove, &cancel]));
        let model = Rc::new(Self {
            row,
            shell: shell.clone(),
            bar,
            install,
            remove,
            cancel,
            running: RefCell::default(),
            is_installed: Cell::default(),
        });
        ui::on_click(&model.install, &model, async |model| model.install().await);
        ui::on_click(&model.remove, &model, async |model| model.remove().await);
        ui::on_click(&model.cancel, &model, async |model| model.stop());
        let closing = model.clone();
        shell.window.connect_unrealize(move |_| closing.stop());
        model.show(false);
        model
    }

    pub fn show(&self, is_installed: bool) {
        self.is_installed.set(is_installed);
        let is_running = self.running.borrow().is_some();
        self.bar.set_visible(is_running);
        self.cancel.set_visible(is_running);
        self.install.set_visible(!is_running && !is_installed);
        self.remove.set_visible(!is_running && is_installed);
        self.row.set_subtitle(match (is_running, is_installed) {
            (true, _) => tr!("Working…"),
            (false, true) => tr!("The model runs on this computer"),
            (false, false) => tr!("A small model finds notes that use other words"),
        });
    }

    fn stop(&self) {
        if let Some(process) = self.running.take() {
            process.force_exit();
        }
    }

    async fn install(&self) {
        let source = tr!(
            "It is downloaded once from Hugging Face, and then runs on this computer. \
            No note is sent anywhere."
        );
        let choices = [tr!("_Many Languages"), tr!("_English")];
        let Some(choice) = self
            .shell
            .dialog(tr!("Install a Model?"), source)
            .choose(&choices)
            .await
        else {
            return;
        };
        let mut arguments = vec!["install", "--progress"];
        if choice == 0 {
            arguments.push("--multilingual");
        }
        self.run(tr!("Could Not Install the Model"), &arguments)
            .await;
    }

    async fn remove(&self) {
        let meaning = tr!(
            "Notes will be found by their words alone. A model that was downloaded is deleted."
        );
        if self
            .shell
            .dialog(tr!("Remove the Model?"), meaning)
            .confirm(tr!("_Remove"))
            .await
        {
            self.run(tr!("Could Not Remove the Model"), &["remove"])
                .await;
        }
    }

    async fn run(&self, heading: &str, arguments: &[&str]) {
        let complaint = self
            .complaint_of(arguments)
            .await
            .unwrap_or_else(|cause| Some(cause.to_string()));
        let was_stopped = self.running.take().is_none();
        if !was_stopped && let Some(complaint) = complaint {
            self.shell
                .dialog(heading, &words::sentence(&complaint))
                .tell();
        }
        self.show(self.is_installed.get());
        self.shell.changed(Topic::Settings);
    }

    /// What the command said, if it failed.
    async fn complaint_of(&self, arguments: &[&str]) -> Result<Option<String>, glib::Error> {
        let program = std::env::current_exe()
            .unwrap_or_default()
            .with_file_name("jarvis-vault");
        let mut command = vec![program.as_os_str()];
        command.extend(["--bus-name", self.shell.link.bus_name(), "model"].map(OsStr::new));
        command.extend(arguments.iter().map(OsStr::new));
        let flags = gio::SubprocessFlags::STDOUT_PIPE | gio::SubprocessFlags::STDERR_MERGE;
        let process = gio::Subprocess::newv(&command, flags).inspect_err(|cause| {
            self.shell
                .dialog(tr!("Could Not Start jarvis-vault"), cause.message())
                .tell()
        })?;
        self.running.replace(Some(process.clone()));
        self.bar.set_fraction(0.0);
        self.show(self.is_installed.get());
        let mut said = Vec::new();
        if let Some(output) = process
            .stdout_pipe()
            .map(|pipe| gio::DataInputStream::new(&pipe))
        {
            while let Some(line) = output
                .read_line_utf8_future(glib::Priority::DEFAULT)
                .await?
            {
                match serde_json::from_str(&line) {
                    Ok(progress) => self.show_progress(progress),
                    Err(_) => said.push(line.trim_start_matches("error: ").to_owned()),
                }
            }
        }
        process.wait_future().await?;
        if process.is_successful() {
            return Ok(None);
        }
        Ok(Some(said.join("\n")))
    }

    fn show_progress(&self, Progress { downloaded, total }: Progress) {
        self.bar
            .set_fraction(downloaded as f64 / total.max(1) as f64);
        let done = glib::format_size(downloaded);
        let all = glib::format_size(total);
        self.row
            .set_subtitle(&tr!("Downloaded {done} of {all}", done = done, all = all));
    }
}
