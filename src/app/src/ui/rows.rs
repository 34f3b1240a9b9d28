//! A list that shows its items a part at a time. A reload keeps the rows whose items are unchanged.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use client::{Failure, Result};
use protocol::{ErrorKind, Revision};
use serde::Serialize;

use super::words;

const STEP: usize = 50;
const SPINNER_DELAY: Duration = Duration::from_millis(400);

pub struct Rows {
    pub widget: gtk::Overlay,
    pub list: gtk::ListBox,
    status: adw::StatusPage,
    blank: gtk::Label,
    spinner: gtk::Spinner,
    more: gtk::Button,
    wanted: Rc<Cell<usize>>,
    /// Each row by the digest of the item it was built from.
    built: RefCell<HashMap<Revision, Vec<gtk::ListBoxRow>>>,
}

impl Rows {
    pub fn new(name: &str) -> Self {
        let list = gtk::ListBox::builder()
            .selection_mode(gtk::SelectionMode::None)
            .visible(false)
            .build();
        list.add_css_class("boxed-list");
        super::name(&list, name);
        let status = adw::StatusPage::builder()
            .vexpand(true)
            .visible(false)
            .build();
        let more = super::pill(tr!("Show More"), &[]);
        more.set_visible(false);
        let spinner = gtk::Spinner::builder()
            .spinning(true)
            .visible(false)
            .valign(gtk::Align::Start)
            .build();
        spinner.set_height_request(32);
        spinner.set_margin_top(24);
        spinner.set_can_target(false);
        let blank = super::label("", &["dim-label"]);
        blank.set_visible(false);
        let content = super::column(12, &[&list, &blank, &more, &status]);
        let widget = gtk::Overlay::builder().child(&content).build();
        widget.add_overlay(&spinner);
        widget.set_measure_overlay(&spinner, true);
        Self {
            widget,
            list,
            status,
            blank,
            spinner,
            more,
            wanted: Rc::new(Cell::new(STEP)),
            built: RefCell::default(),
        }
    }

    /// How many rows the user has asked to see.
    pub fn wanted(&self) -> usize {
        self.wanted.get()
    }

    /// For a list whose items are limited elsewhere.
    pub fn want_all(&self) {
        self.wanted.set(usize::MAX);
    }

    pub fn rewind(&self) {
        self.wanted.set(STEP);
    }

    pub fn on_more(&self, reload: impl Fn() + 'static) {
        let wanted = self.wanted.clone();
        self.more.connect_clicked(move |_| {
            wanted.set(wanted.get() + 2 * STEP);
            reload();
        });
    }

    /// A row whose item is unchanged stays, and with it the keyboard focus.
    pub fn show<T: Serialize, R: IsA<gtk::ListBoxRow>>(
        &self,
        items: &[T],
        more: bool,
        build: impl Fn(&T) -> R,
    ) {
        let mut old = self.built.take();
        let mut built = HashMap::<_, Vec<_>>::new();
        let mut rows = Vec::new();
        for item in items.iter().take(self.wanted()) {
            let key = Revision::of(&serde_json::to_vec(item).unwrap_or_default());
            let row = old
                .get_mut(&key)
                .and_then(Vec::pop)
                .unwrap_or_else(|| build(item).upcast());
            built.entry(key).or_default().push(row.clone());
            rows.push(row);
        }
        let lost_focus = self.arrange(&rows, old.into_values().flatten());
        self.built.replace(built);
        self.list.set_visible(!rows.is_empty());
        self.more.set_visible(more || items.len() > rows.len());
        self.status.set_visible(false);
        self.blank.set_visible(false);
        if let Some(position) = lost_focus
            && let Some(row) = rows.get(position).or(rows.last())
        {
            row.grab_focus();
        }
    }

    /// Puts `rows` in order in the list. If that takes the focus from a row, returns its position.
    fn arrange(
        &self,
        rows: &[gtk::ListBoxRow],
        outdated: impl Iterator<Item = gtk::ListBoxRow>,
    ) -> Option<usize> {
        let mut lost_focus = None;
        for row in outdated {
            if super::release_focus(&row) {
                lost_focus = usize::try_from(row.index()).ok();
            }
            self.list.remove(&row);
        }
        for (position, row) in rows.iter().enumerate() {
            if row.parent().is_some() && row.index() != position as i32 {
                if super::release_focus(row) {
                    lost_focus = Some(position);
                }
                self.list.remove(row);
            }
            if row.parent().is_none() {
                self.list.insert(row, position as i32);
            }
        }
        lost_focus
    }

    /// For a list among others on its page, where a whole status page would be too much.
    pub fn compact(name: &str) -> Self {
        let rows = Self::new(name);
        rows.status.add_css_class("compact");
        rows.status.set_vexpand(false);
        rows
    }

    pub fn clear(&self) {
        self.show(&[], false, |(): &()| gtk::ListBoxRow::new());
    }

    /// Says why, if there are no rows.
    pub fn when_empty(&self, icon: &str, title: &str, description: &str) {
        super::explain(&self.status, icon, title, description);
        self.status.set_visible(self.built.borrow().is_empty());
    }

    /// Says why in one line, if there are no rows.
    pub fn when_blank(&self, words: &str) {
        self.blank.set_text(words);
        self.blank.set_visible(self.built.borrow().is_empty());
    }

    /// Waits for a load that fills this list. A slow load gets a spinner, and dims the rows that
    /// it will replace.
    pub async fn await_load(&self, load: impl Future<Output = Result<()>>) {
        let show_busy = |busy: bool| {
            self.spinner.set_visible(busy);
            self.list.set_opacity(if busy { 0.5 } else { 1.0 });
            self.list
                .update_state(&[gtk::accessible::State::Busy(busy)]);
        };
        let loaded = super::when_slow(SPINNER_DELAY, load, || show_busy(true)).await;
        show_busy(false);
        if let Err(failure) = loaded {
            self.fail(&failure);
        }
    }

    pub fn fail(&self, failure: &Failure) {
        self.clear();
        let (title, description) = match words::kind(failure) {
            Some(ErrorKind::Disabled) => (
                tr!("Turned Off"),
                tr!("Turn this on in the Vault page.").to_owned(),
            ),
            Some(ErrorKind::NotInitialized) => (
                tr!("No Vault Yet"),
                tr!("Initialize one in the Vault page.").to_owned(),
            ),
            _ => (tr!("Could Not Load"), words::failure(failure)),
        };
        self.when_empty("dialog-information-symbolic", title, &description);
    }
}
