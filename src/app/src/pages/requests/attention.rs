//! Telling the daemon that the user is looking at the requests, so that no banner covers them.
//!
//! The sign is a name on the bus. The bus takes it away if the app crashes.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use gtk::gio;

use crate::shell::Shell;

struct Attention {
    bus_name: String,
    window: adw::ApplicationWindow,
    list: gtk::Box,
    ownership: RefCell<Option<gio::OwnerId>>,
}

/// Holds the name while `list` is in view and its window has the focus.
pub fn announce(shell: &Shell, list: &gtk::Box) {
    let bus_name = format!("{}.RequestsInView", shell.link.bus_name());
    if !gio::dbus_is_name(&bus_name) || gio::dbus_is_unique_name(&bus_name) {
        return;
    }
    let attention = Rc::new(Attention {
        bus_name,
        window: shell.window.clone(),
        list: list.clone(),
        ownership: RefCell::default(),
    });
    let shown = attention.clone();
    list.connect_map(move |_| shown.set(shown.window.is_active()));
    let hidden = attention.clone();
    list.connect_unmap(move |_| hidden.set(false));
    shell.window.connect_is_active_notify(move |window| {
        attention.set(window.is_active() && attention.list.is_mapped());
    });
}

impl Attention {
    fn set(&self, is_looking: bool) {
        let mut ownership = self.ownership.borrow_mut();
        if is_looking {
            ownership.get_or_insert_with(|| self.own_name());
        } else if let Some(owner) = ownership.take() {
            gio::bus_unown_name(owner);
        }
    }

    fn own_name(&self) -> gio::OwnerId {
        let flags = gio::BusNameOwnerFlags::NONE;
        gio::bus_own_name(
            gio::BusType::Session,
            &self.bus_name,
            flags,
            |_, _| (),
            |_, _| (),
            |_, _| (),
        )
    }
}
