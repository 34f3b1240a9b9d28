//! How each step of the first start looks.

use adw::prelude::*;

use crate::APP_ID;
use crate::ui::{self, Children, Rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Step {
    Vault,
    Privacy,
    Assistants,
    Done,
}

impl Step {
    /// Adds the step's page to `steps`. Its buttons stay in view below the list, however long the
    /// list is.
    pub fn add_to(self, steps: &gtk::Stack, rows: &Rows, buttons: Children) {
        let icon = ui::icon(self.icon(), &[]);
        icon.set_pixel_size(if self == Self::Vault { 96 } else { 64 });
        let title = ui::centered(self.title(), &["title-1"]);
        let head = ui::column(12, &[&icon, &title, &ui::centered(self.meaning(), &[])]);
        let bar = ui::line(12, buttons);
        bar.set_halign(gtk::Align::Center);
        bar.set_margin_top(12);
        bar.set_margin_bottom(24);
        ui::stack_when_narrow(&bar);
        let content = ui::column(24, &[&head, &rows.widget]);
        let page = ui::page(&[&content]);
        if self == Self::Done {
            // At the bottom, the toast of the sample request would cover the button.
            content.append(&bar);
        } else {
            page.append(&bar);
        }
        ui::silence_while_unmapped(&page);
        steps.add_named(&page, Some(self.into()));
    }

    fn icon(self) -> &'static str {
        match self {
            Self::Vault => APP_ID,
            Self::Privacy => "changes-prevent-symbolic",
            Self::Assistants => "system-users-symbolic",
            Self::Done => "emblem-ok-symbolic",
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Vault => tr!("Welcome to Jarvis Vault"),
            Self::Privacy => tr!("Keep Anything Private?"),
            Self::Assistants => tr!("Connect Your Assistants"),
            Self::Done => tr!("Now Ask Your Assistant"),
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::Vault => tr!(
                "Choose the notes that your assistants may work with. They will ask before they \
                change anything."
            ),
            Self::Privacy => tr!(
                "No assistant can see a hidden folder. They can read all the rest, and may send \
                what they read to their provider."
            ),
            Self::Assistants => tr!(
                "Then try it: Jarvis Vault will ask to write a sample note, just as an assistant \
                would."
            ),
            Self::Done => tr!(
                "Restart it if it is running, and say one of these. Its requests come as \
                notifications, so this window can be closed."
            ),
        }
    }
}
