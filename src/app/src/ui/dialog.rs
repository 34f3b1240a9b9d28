//! Messages and questions. In a confirmation, Enter and Escape both take the way that changes
//! nothing.

use std::cell::Cell;

use adw::ResponseAppearance;
use adw::prelude::*;
use protocol::text;
use tokio::sync::oneshot;

const AGREE: &str = "agree";
const CANCEL: &str = "cancel";
const BODY_CHARS: usize = 900;

pub struct Dialog(adw::MessageDialog);

impl Dialog {
    pub fn new(parent: &impl IsA<gtk::Window>, heading: &str, body: &str) -> Self {
        let body = text::printable(&text::shorten(body, BODY_CHARS));
        let heading = &text::printable_line(heading);
        let dialog = adw::MessageDialog::new(Some(parent), Some(heading), Some(&body));
        dialog.set_close_response(CANCEL);
        dialog.set_default_response(Some(CANCEL));
        super::name(&dialog, heading);
        Self(dialog)
    }

    pub fn tell(self) {
        self.0.add_response(CANCEL, tr!("_Close"));
        self.present();
    }

    /// Asks before something that widens a permission or can't be taken back.
    pub async fn confirm(self, verb: &'static str) -> bool {
        self.offer(verb, ResponseAppearance::Destructive).await
    }

    /// Asks for a line of text. `None` is Cancel.
    pub async fn ask(self, purpose: &str, draft: &str, verb: &'static str) -> Option<String> {
        let entry = super::entry(purpose, "");
        entry.set_text(draft);
        entry.set_activates_default(true);
        self.0.set_extra_child(Some(&entry));
        self.0.set_default_response(Some(AGREE));
        if !self.offer(verb, ResponseAppearance::Suggested).await {
            return None;
        }
        Some(entry.text().into())
    }

    /// Offers several ways on, and returns the position of the one taken.
    pub async fn choose(self, verbs: &[&str]) -> Option<usize> {
        self.0.add_response(CANCEL, tr!("_Cancel"));
        for (position, verb) in verbs.iter().enumerate() {
            self.0.add_response(&position.to_string(), verb);
        }
        self.response().await?.parse().ok()
    }

    async fn offer(&self, verb: &'static str, appearance: ResponseAppearance) -> bool {
        self.0.add_response(CANCEL, tr!("_Cancel"));
        self.0.add_response(AGREE, verb);
        self.0.set_response_appearance(AGREE, appearance);
        self.response()
            .await
            .is_some_and(|response| response == AGREE)
    }

    async fn response(&self) -> Option<String> {
        let (sender, answer) = oneshot::channel();
        let sender = Cell::new(Some(sender));
        self.0.connect_response(None, move |_, response| {
            if let Some(sender) = sender.take() {
                // Nobody waits for the answer once the window has closed.
                let _ = sender.send(response.to_owned());
            }
        });
        self.present();
        answer.await.ok()
    }

    /// libadwaita builds each button twice, for a wide and a narrow dialog, and names it like
    /// "_Close Close".
    fn present(&self) {
        for button in super::parts_of::<gtk::Button>(&self.0) {
            if let Some(label) = button.label() {
                super::name(&button, &label.replace('_', ""));
            }
            super::silence_while_unmapped(&button);
        }
        self.0.present();
    }
}

/// `None` if the user cancels, or is told that the folder won't do.
pub async fn choose_folder(window: &impl IsA<gtk::Window>) -> Option<String> {
    let action = gtk::FileChooserAction::SelectFolder;
    let chooser =
        gtk::FileChooserNative::new(Some(tr!("Vault Folder")), Some(window), action, None, None);
    chooser.set_modal(true);
    let response = chooser.run_future().await;
    let chosen = chooser.file();
    chooser.destroy();
    if response != gtk::ResponseType::Accept {
        return None;
    }
    let path = chosen?
        .path()
        .and_then(|path| path.into_os_string().into_string().ok());
    if path.is_none() {
        Dialog::new(
            window,
            tr!("Folder Not Usable"),
            tr!("Choose a local folder whose name is UTF-8 text."),
        )
        .tell();
    }
    path
}
