//! A row with a switch that shows a setting.

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use gtk::glib;

pub struct Toggle {
    pub row: adw::ActionRow,
    switch: gtk::Switch,
    /// Set while the app moves the switch, which is not the user's wish.
    showing: Rc<Cell<bool>>,
}

impl Toggle {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let row = super::row(title, subtitle);
        let switch = gtk::Switch::builder().valign(gtk::Align::Center).build();
        row.add_suffix(&switch);
        row.set_activatable_widget(Some(&switch));
        // One stop for Tab, on the widget whose state a screen reader can tell.
        row.set_focusable(false);
        Self {
            row,
            switch,
            showing: Rc::default(),
        }
    }

    pub fn show(&self, on: bool) {
        self.showing.set(true);
        self.switch.set_active(on);
        self.showing.set(false);
    }

    pub fn on_flip<P: 'static>(&self, page: &Rc<P>, work: impl AsyncFn(&Rc<P>, bool) + 'static) {
        let page = page.clone();
        let work = Rc::new(work);
        let showing = self.showing.clone();
        self.switch.connect_active_notify(move |switch| {
            if !showing.get() {
                let page = page.clone();
                let work = work.clone();
                let on = switch.is_active();
                glib::spawn_future_local(async move { work(&page, on).await });
            }
        });
    }
}
