//! How each step of the first start looks.

use adw::prelude::*;

use crate::APP_ID;
use crate::ui::{self, Rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Step {
    Vault,
    Privacy,
    Assistants,
}

impl Step {
    /// The buttons stay in view below the list, however long that is.
    pub fn build(self, rows: &Rows, buttons: &[&gtk::Button]) -> gtk::Box {
        let (icon, title, meaning) = match self {
            Self::Vault => (
                APP_ID,
                tr!("Welcome to Jarvis Vault"),
                tr!(
                    "Choose the notes that your assistants may work with. They will ask before they change anything."
                ),
            ),
            Self::Privacy => (
                "changes-prevent-symbolic",
                tr!("Keep Anything Private?"),
                tr!(
                    "No assistant can see a hidden folder. They can read all the rest, and may send what they read to their provider."
                ),
            ),
            Self::Assistants => (
                "system-users-symbolic",
                tr!("Connect Your Assistants"),
                tr!(
                    "Then try it: Jarvis Vault will ask to write a sample note, just as an assistant would."
                ),
            ),
        };
        let icon = ui::icon(icon, &[]);
        let title = ui::label(title, &["title-1"]);
        let meaning = ui::label(meaning, &[]);
        icon.set_pixel_size(if self == Self::Vault { 96 } else { 64 });
        for label in [&title, &meaning] {
            label.set_xalign(0.5);
            label.set_justify(gtk::Justification::Center);
        }
        let head = ui::column(
            12,
            &[icon.upcast_ref(), title.upcast_ref(), meaning.upcast_ref()],
        );
        let page = ui::page(&[head.upcast_ref(), rows.widget.upcast_ref()]);
        let bar = gtk::Box::builder()
            .spacing(12)
            .halign(gtk::Align::Center)
            .margin_top(12)
            .margin_bottom(24)
            .build();
        buttons.iter().for_each(|button| bar.append(*button));
        ui::stack_when_narrow(&bar);
        page.append(&bar);
        ui::silence_while_unmapped(&page);
        page
    }
}
