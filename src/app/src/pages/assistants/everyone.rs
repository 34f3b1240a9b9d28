//! The settings that bind every assistant: the mode, when to ask, and how to notify.

use std::rc::Rc;

use adw::prelude::*;
use protocol::{Settings, calls};

use super::mode::ModeChooser;
use crate::link::Topic;
use crate::shell::Shell;
use crate::stopping;
use crate::ui::{self, Notice, Toggle, words};

pub struct Everyone {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    problem: Notice,
    mode: ModeChooser,
    switches: [Switch; 4],
}

/// Picks one of the settings that are on or off.
type Flag = fn(&mut Settings) -> &mut bool;

struct Switch {
    toggle: Toggle,
    flag: Flag,
}

impl Switch {
    fn new(shell: &Rc<Shell>, title: &str, meaning: &str, flag: Flag) -> Self {
        let toggle = Toggle::new(title, meaning);
        toggle.on_flip(shell, async move |shell, on| {
            shell.configure(|settings| *flag(settings) = on).await;
        });
        Self { toggle, flag }
    }
}

impl Everyone {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let problem = Notice::new();
        let mode = ModeChooser::new();
        mode.on_choice(shell, async |shell, mode| {
            shell.configure(|settings| settings.mode = mode).await;
        });
        let paranoid = Switch::new(
            shell,
            tr!("Paranoid Mode"),
            tr!("Every change asks, whatever you have allowed"),
            |settings| &mut settings.always_ask,
        );
        let reads = Switch::new(
            shell,
            tr!("Ask Before Reading"),
            tr!("Reading and searching need your consent too"),
            |settings| &mut settings.ask_for_reads,
        );
        let notifications = Switch::new(
            shell,
            tr!("Notifications"),
            tr!("Show each request on the desktop"),
            |settings| &mut settings.notifications,
        );
        let notices = Switch::new(
            shell,
            tr!("Undo Notices"),
            tr!("Say what was changed without asking, and offer to undo it"),
            |settings| &mut settings.notify_changes,
        );
        let stop = ui::pill(tr!("Stop All Assistants"), &[]);
        ui::on_click(&stop, shell, async |shell| {
            stopping::stop(shell, None).await
        });
        let reset = ui::pill(tr!("Reset Permissions…"), &["destructive-action"]);
        ui::on_click(&reset, shell, async |shell| reset_all(shell).await);
        let buttons = ui::line(12, &[&stop, &reset]);
        buttons.set_halign(gtk::Align::Center);
        ui::stack_when_narrow(&buttons);

        let widget = ui::column(
            24,
            &[
                &problem.widget,
                &ui::group(tr!("All Assistants"), "", &[&mode.widget]),
                &ui::group("", "", &[&paranoid.toggle.row, &reads.toggle.row]),
                &ui::group("", "", &[&notifications.toggle.row, &notices.toggle.row]),
                &buttons,
            ],
        );
        let everyone = Rc::new(Self {
            widget,
            shell: shell.clone(),
            problem,
            mode,
            switches: [paranoid, reads, notifications, notices],
        });
        shell.follow(
            &everyone.widget,
            &[Topic::Settings],
            &everyone,
            async |everyone| everyone.load().await,
        );
        everyone
    }

    async fn load(&self) {
        let mut settings = match self.shell.settings().await {
            Ok(settings) => settings,
            Err(failure) => return self.problem.show(&words::failure(&failure)),
        };
        self.problem.show("");
        self.mode.show(settings.mode);
        for switch in &self.switches {
            switch.toggle.show(*(switch.flag)(&mut settings));
        }
    }
}

async fn reset_all(shell: &Shell) {
    let meaning = tr!(
        "Every assistant asks again before each change. All grants and enrolled commands are \
        removed, and hands-free memory is turned off. Paranoid mode stays as it is."
    );
    let question = shell.dialog(tr!("Reset All Permissions?"), meaning);
    if !question.confirm(tr!("_Reset")).await {
        return;
    }
    let heading = tr!("Could Not Reset the Permissions");
    if shell
        .perform(heading, calls::ResetPermissions {})
        .await
        .is_some()
    {
        shell.toast(tr!("Permissions reset"));
    }
}
