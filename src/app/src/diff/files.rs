//! The files of a request or a run: a list, and the chosen file's diff beside it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use adw::prelude::*;
use gtk::pango;
use protocol::{Amendment, FileDiff, text};

use super::panes::Panes;
use super::tally::{Lines, Tally};
use crate::ui::{self, Rows, words};

/// Makes the button that ends a file's row, if it has one.
type Control = Box<dyn Fn(usize, &FileDiff) -> Option<gtk::Widget>>;

pub struct Files {
    pub widget: adw::Flap,
    rows: Rows,
    files: Vec<File>,
    editable: bool,
    control: Control,
    on_amend: Box<dyn Fn()>,
    heading: gtk::Label,
    tally: Tally,
    body: adw::Bin,
    chosen: Cell<usize>,
    /// Built when first looked at, and kept for their edits.
    panes: RefCell<BTreeMap<usize, Rc<Panes>>>,
}

struct File {
    diff: Rc<FileDiff>,
    skipped: Cell<bool>,
    lines: Cell<Lines>,
    /// Only for a file whose row has been built.
    tally: RefCell<Option<Tally>>,
}

impl Files {
    pub fn new(
        files: Vec<FileDiff>,
        editable: bool,
        control: impl Fn(usize, &FileDiff) -> Option<gtk::Widget> + 'static,
        on_amend: impl Fn() + 'static,
    ) -> Rc<Self> {
        let rows = Rows::new(tr!("Files"));
        rows.list.set_css_classes(&["navigation-sidebar"]);
        rows.list.set_selection_mode(gtk::SelectionMode::Browse);
        let sidebar = ui::scrolled(&rows.widget);
        sidebar.set_width_request(260);
        sidebar.set_hexpand(false);
        sidebar.add_css_class("background");

        let list_button = gtk::ToggleButton::builder()
            .icon_name("sidebar-show-symbolic")
            .tooltip_text(tr!("Files"))
            .build();
        list_button.add_css_class("flat");
        ui::name(&list_button, tr!("Files"));
        let heading = one_line("", &["heading"]);
        let tally = Tally::new("heading");
        let body = adw::Bin::new();
        let previous = ui::icon_button("go-up-symbolic", tr!("Previous Change"));
        let next = ui::icon_button("go-down-symbolic", tr!("Next Change"));
        let steps = ui::line(0, &[&previous, &next]);
        let bar = ui::line(6, &[&list_button, &heading, &tally.widget, &steps]);
        bar.add_css_class("toolbar");
        let content = ui::column(0, &[&bar, &ui::rule(), &body]);
        content.set_hexpand(true);
        content.set_width_request(360);
        let widget = adw::Flap::builder()
            .flap(&sidebar)
            .content(&content)
            .separator(&ui::rule())
            .vexpand(true)
            .build();
        widget
            .bind_property("reveal-flap", &list_button, "active")
            .bidirectional()
            .sync_create()
            .build();
        let flap = widget.downgrade();
        ui::on_narrow(&widget, move |narrow| {
            let policy = if narrow {
                adw::FlapFoldPolicy::Always
            } else {
                adw::FlapFoldPolicy::Auto
            };
            if let Some(flap) = flap.upgrade() {
                flap.set_fold_policy(policy);
            }
        });

        let files = files.into_iter().map(|diff| File {
            lines: Cell::new(Lines {
                added: diff.change.added,
                removed: diff.change.removed,
            }),
            diff: Rc::new(diff),
            skipped: Cell::default(),
            tally: RefCell::default(),
        });
        let this = Rc::new(Self {
            widget,
            rows,
            files: files.collect(),
            editable,
            control: Box::new(control),
            on_amend: Box::new(on_amend),
            heading,
            tally,
            body,
            chosen: Cell::default(),
            panes: RefCell::default(),
        });
        this.connect(&previous, &next);
        this.list();
        this.rows
            .list
            .select_row(this.rows.list.row_at_index(0).as_ref());
        this
    }

    fn connect(self: &Rc<Self>, previous: &gtk::Button, next: &gtk::Button) {
        for (button, keys, forward) in [(previous, "<Alt>Up", false), (next, "<Alt>Down", true)] {
            let step = async move |files: &Rc<Self>| {
                if let Some(panes) = files.panes.borrow().get(&files.chosen.get()) {
                    panes.step(forward);
                }
            };
            ui::on_click(button, self, step);
            ui::shortcut(&self.widget, keys, ui::starter(self, step));
        }
        self.rows
            .on_more(ui::starter(self, async |files| files.list()));
        let files = Rc::downgrade(self);
        self.rows.list.connect_row_selected(move |_, row| {
            if let Some(files) = files.upgrade()
                && let Some(row) = row
            {
                files.choose(row.index() as usize);
            }
        });
        let close = ui::starter(self, async |files| {
            files.widget.set_reveal_flap(!files.widget.is_folded())
        });
        self.rows.list.connect_row_activated(move |_, _| close());
    }

    pub fn skip(&self, index: usize, skipped: bool) {
        if let Some(file) = self.files.get(index) {
            file.skipped.set(skipped);
        }
        self.show_choice();
        (self.on_amend)();
    }

    pub fn is_amended(&self) -> bool {
        self.files.iter().any(|file| file.skipped.get())
            || self.panes.borrow().values().any(|panes| panes.is_edited())
    }

    pub fn is_all_skipped(&self) -> bool {
        self.files.iter().all(|file| file.skipped.get())
    }

    pub async fn amendments(&self) -> Vec<Amendment> {
        let mut amendments = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let path = file.diff.change.path.to_string();
            let skip = file.skipped.get();
            let panes = self.panes.borrow().get(&index).cloned();
            let mut content = None;
            if !skip && let Some(panes) = panes {
                content = panes.content().await;
            }
            if content == file.diff.after {
                content = None;
            }
            if skip || content.is_some() {
                amendments.push(Amendment {
                    path,
                    content,
                    skip,
                });
            }
        }
        amendments
    }

    fn list(&self) {
        let indices: Vec<usize> = (0..self.files.len()).collect();
        self.rows.show(&indices, false, |index| {
            let row = gtk::ListBoxRow::new();
            if let Some(file) = self.files.get(*index) {
                self.fill_row(&row, *index, file);
            }
            row
        });
    }

    fn fill_row(&self, row: &gtk::ListBoxRow, index: usize, file: &File) {
        let change = &file.diff.change;
        let tally = Tally::new("caption");
        tally.show(file.lines.get());
        tally.widget.set_visible(Panes::can_show(&file.diff));
        let kind = one_line(&words::change(change), &["caption", "dim-label"]);
        kind.set_hexpand(false);
        let detail = ui::line(6, &[&kind, &tally.widget]);
        let names = ui::column(2, &[&one_line(change.path.name(), &[]), &detail]);
        names.set_margin_top(6);
        names.set_margin_bottom(6);
        let content = ui::line(6, &[&names]);
        if let Some(control) = (self.control)(index, &file.diff) {
            content.append(&control);
        }
        row.set_child(Some(&content));
        row.set_tooltip_text(Some(&text::printable_line(change.path.as_str())));
        ui::name(row, &format!("{}, {}", change.path, words::change(change)));
        file.tally.replace(Some(tally));
    }

    fn choose(self: &Rc<Self>, index: usize) {
        let Some(File { diff, .. }) = self.files.get(index) else {
            return;
        };
        self.chosen.set(index);
        ui::release_focus(&self.body);
        if Panes::can_show(diff) {
            let files = Rc::downgrade(self);
            let on_count = move |lines| {
                if let Some(files) = files.upgrade() {
                    files.count(index, lines);
                }
            };
            let build = || Panes::new(diff.clone(), self.editable && diff.editable, on_count);
            let panes = self
                .panes
                .borrow_mut()
                .entry(index)
                .or_insert_with(build)
                .clone();
            self.body.set_child(Some(&panes.widget));
        } else {
            let status = adw::StatusPage::builder()
                .vexpand(true)
                .css_classes(["compact"])
                .build();
            let title = words::change(&diff.change);
            ui::explain(
                &status,
                "text-x-generic-symbolic",
                &title,
                &words::sentence(&text::shorten(&diff.diff, 2_000)),
            );
            self.body.set_child(Some(&status));
        }
        self.show_choice();
    }

    fn count(&self, index: usize, lines: Lines) {
        let Some(file) = self.files.get(index) else {
            return;
        };
        file.lines.set(lines);
        if let Some(tally) = &*file.tally.borrow() {
            tally.show(lines);
        }
        self.show_choice();
        (self.on_amend)();
    }

    fn show_choice(&self) {
        let Some(file) = self.files.get(self.chosen.get()) else {
            return;
        };
        let place = tr!(
            "{number} of {all}",
            number = self.chosen.get() + 1,
            all = self.files.len()
        );
        let change = &file.diff.change;
        let name = match &change.destination {
            Some(destination) => format!("{} → {destination}", change.path),
            None => change.path.to_string(),
        };
        self.heading
            .set_tooltip_text(Some(&text::printable_line(&name)));
        let mut parts = vec![name.as_str()];
        if self.files.len() > 1 {
            parts.push(&place);
        }
        if file.skipped.get() {
            parts.push(tr!("Skipped"));
        }
        self.heading
            .set_text(&text::printable_line(&words::details(&parts)));
        self.tally.show(file.lines.get());
        self.tally.widget.set_visible(Panes::can_show(&file.diff));
        self.body.set_sensitive(!file.skipped.get());
    }
}

fn one_line(words: &str, classes: &[&str]) -> gtk::Label {
    let label = ui::tag(&text::printable_line(words), classes);
    label.set_ellipsize(pango::EllipsizeMode::Middle);
    label.set_max_width_chars(16);
    label.set_hexpand(true);
    label
}
