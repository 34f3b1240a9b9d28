//! Stop and Resume, and the bar that shows while an assistant is stopped.

use std::rc::Rc;

use adw::prelude::*;
use protocol::{AssistantEntry, calls};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Notice, words};

/// Without a name, stops all assistants.
pub async fn stop(shell: &Rc<Shell>, assistant: Option<String>) {
    shell
        .perform(tr!("Could Not Stop"), calls::Stop { assistant })
        .await;
    shell.changed(Topic::Assistants);
}

/// Without a name, resumes all assistants.
pub async fn resume(shell: &Rc<Shell>, assistant: Option<String>) {
    shell
        .perform(tr!("Could Not Resume"), calls::Resume { assistant })
        .await;
    shell.changed(Topic::Assistants);
}

/// Stop, or Resume for an assistant that is stopped.
pub fn button(shell: &Rc<Shell>, assistant: &AssistantEntry) -> gtk::Button {
    let is_stopped = assistant.stopped;
    let verb = if is_stopped {
        tr!("Resume")
    } else {
        tr!("Stop")
    };
    let button = ui::button(verb, &[]);
    ui::name(
        &button,
        &format!("{verb} {}", words::profile(&assistant.name)),
    );
    let name = assistant.name.clone();
    ui::on_click(&button, shell, async move |shell| {
        if is_stopped {
            resume(shell, Some(name.clone())).await;
        } else {
            stop(shell, Some(name.clone())).await;
        }
    });
    button
}

/// Says who is stopped, for as long as `view` shows and anyone is.
pub fn bar(shell: &Rc<Shell>, view: &impl IsA<gtk::Widget>) -> gtk::Box {
    let notice = Notice::new();
    notice.widget.add_css_class("edge-to-edge");
    let resume_all = ui::button(tr!("Resume"), &[]);
    ui::on_click(&resume_all, shell, async |shell| resume(shell, None).await);
    notice.widget.append(&resume_all);
    let widget = notice.widget.clone();
    shell.follow(view, &[Topic::Assistants], shell, async move |shell| {
        if let Ok(assistants) = shell.assistants().await {
            notice.show(&who_is_stopped(&assistants));
        }
    });
    widget
}

fn who_is_stopped(assistants: &[AssistantEntry]) -> String {
    let stopped = assistants.iter().filter(|assistant| assistant.stopped);
    let names: Vec<String> = stopped
        .map(|assistant| words::profile(&assistant.name))
        .collect();
    if names.is_empty() {
        String::new()
    } else if names.len() == assistants.len() {
        tr!("All assistants are stopped").to_owned()
    } else {
        tr!(
            "Stopped: {names}",
            names = protocol::text::shorten(&names.join(", "), 120)
        )
    }
}
