//! One file before and after, side by side and scrolling together. The after side may be edited.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use gtk::{gio, glib};
use protocol::{ChangeKind, FileDiff};

use super::compare::Comparison;
use super::sheet::{self, Sheet};
use super::side::{Side, Sign};
use super::tally::Lines;
use crate::ui;

const TYPING_PAUSE: Duration = Duration::from_millis(120);

pub struct Panes {
    pub widget: gtk::Box,
    pub file: Rc<FileDiff>,
    before: Pane,
    after: Pane,
    /// The side that the user last pointed at scrolls the other.
    before_leads: Cell<bool>,
    /// What the after side read at first. Set once it can be edited.
    untouched: OnceCell<String>,
    /// Counts the edits, so that a comparison of older text is dropped.
    edits: Cell<u64>,
    on_count: Box<dyn Fn(Lines)>,
}

struct Pane {
    widget: gtk::Box,
    title: gtk::Label,
    side: Side,
    scroll: gtk::Adjustment,
}

impl Pane {
    fn new(sign: Sign, title: &str) -> Self {
        let side = Side::new(sign, title);
        let title = ui::tag(title, &["caption-heading", "dim-label", "heading-bar"]);
        let scrolled = ui::scrolled(&side);
        // With `Never`, the text's width would become the least that the window can shrink to.
        scrolled.set_hscrollbar_policy(gtk::PolicyType::External);
        let widget = ui::column(0, &[&title, &scrolled]);
        widget.add_css_class("view");
        Self {
            widget,
            title,
            side,
            scroll: scrolled.vadjustment(),
        }
    }
}

impl Panes {
    /// Whether there is text for each side that the change has.
    pub fn can_show(file: &FileDiff) -> bool {
        match (&file.before, &file.after) {
            (Some(_), Some(_)) => true,
            (None, Some(_)) => matches!(file.change.kind, ChangeKind::Create | ChangeKind::Restore),
            (Some(_), None) => file.change.kind == ChangeKind::Delete,
            (None, None) => false,
        }
    }

    /// `on_count` gets the lines added and removed, whenever the user has typed.
    pub fn new(file: Rc<FileDiff>, editable: bool, on_count: impl Fn(Lines) + 'static) -> Rc<Self> {
        let before = Pane::new(Sign::Removed, tr!("Before"));
        let after = Pane::new(Sign::Added, tr!("After"));
        before.widget.set_visible(file.before.is_some());
        after.widget.set_visible(file.after.is_some());
        let widget = ui::line(1, &[&before.widget, &after.widget]);
        widget.set_homogeneous(true);
        widget.add_css_class("panes");
        ui::stack_when_narrow(&widget);
        let before_leads = Cell::new(file.after.is_none());
        let on_count = Box::new(on_count);
        let panes = Rc::new(Self {
            widget,
            file,
            before,
            after,
            before_leads,
            untouched: OnceCell::new(),
            edits: Cell::new(0),
            on_count,
        });
        panes.link_scrolling(&panes.before, true);
        panes.link_scrolling(&panes.after, false);
        glib::spawn_future_local(panes.clone().load(editable));
        panes
    }

    pub fn retitle(&self, before: &str, after: &str) {
        for (pane, title) in [(&self.before, before), (&self.after, after)] {
            pane.title.set_text(title);
            ui::name(&pane.side, title);
        }
    }

    pub fn is_edited(&self) -> bool {
        self.typed().is_some()
    }

    /// Compares the text, since the buffer's own flag misses a change made through the
    /// accessibility bus.
    fn typed(&self) -> Option<glib::GString> {
        let untouched = self.untouched.get()?;
        let buffer = self.after.side.buffer();
        let typed = buffer.text(&buffer.start_iter(), &buffer.end_iter(), true);
        if typed == *untouched {
            return None;
        }
        Some(typed)
    }

    /// The file as the user has left it, if they have typed.
    pub async fn content(&self) -> Option<String> {
        let typed = self.typed()?;
        let proposed = self.file.after.clone().unwrap_or_default();
        gio::spawn_blocking(move || sheet::amended(&proposed, &typed))
            .await
            .ok()
    }

    /// Goes to the change after or before the cursor, and round again at the end.
    pub fn step(&self, forward: bool) {
        let side = &self.lead_and_follower().0.side;
        let row = side
            .buffer()
            .iter_at_mark(&side.buffer().get_insert())
            .line() as usize;
        let hunks = side.hunks();
        let next = if forward {
            hunks.iter().position(|hunk| hunk.start > row).unwrap_or(0)
        } else {
            let last = hunks.len().saturating_sub(1);
            hunks
                .iter()
                .rposition(|hunk| hunk.start < row)
                .unwrap_or(last)
        };
        self.go_to(next);
    }

    fn go_to(&self, hunk: usize) {
        for Pane { side, .. } in [&self.before, &self.after] {
            let Some(row) = side.hunks().get(hunk).map(|hunk| hunk.start) else {
                continue;
            };
            side.buffer().place_cursor(&side.start_of(row));
            side.scroll_to_mark(&side.buffer().get_insert(), 0.0, true, 0.0, 0.3);
        }
    }

    async fn load(self: Rc<Self>, editable: bool) {
        let before = self.file.before.clone().unwrap_or_default();
        let after = self.file.after.clone().unwrap_or_default();
        let prepare = move || {
            (
                Sheet::of(&before),
                Sheet::of(&after),
                Comparison::of(&before, &after),
            )
        };
        let Ok((before, after, comparison)) = gio::spawn_blocking(prepare).await else {
            return;
        };
        self.before.side.load(&before).await;
        self.after.side.load(&after).await;
        self.mark(comparison);
        self.go_to(0);
        if editable && after.continued.is_empty() {
            self.after.title.set_text(tr!("After (Editable)"));
            let buffer = self.after.side.buffer();
            let panes = Rc::downgrade(&self);
            self.untouched.get_or_init(|| after.text);
            self.after.side.set_editable(true);
            buffer.connect_changed(move |_| {
                if let Some(panes) = panes.upgrade() {
                    glib::spawn_future_local(panes.recount());
                }
            });
        } else if editable {
            self.after
                .title
                .set_text(tr!("After (Lines Too Long to Edit)"));
        }
    }

    async fn recount(self: Rc<Self>) {
        let edit = self.edits.get() + 1;
        self.edits.set(edit);
        glib::timeout_future(TYPING_PAUSE).await;
        if self.edits.get() != edit {
            return;
        }
        let after = self
            .content()
            .await
            .or_else(|| self.file.after.clone())
            .unwrap_or_default();
        let before = self.file.before.clone().unwrap_or_default();
        if let Ok(comparison) = gio::spawn_blocking(move || Comparison::of(&before, &after)).await
            && self.edits.get() == edit
        {
            (self.on_count)(Lines {
                added: comparison.after.rows(),
                removed: comparison.before.rows(),
            });
            self.mark(comparison);
        }
    }

    fn mark(&self, comparison: Comparison) {
        self.before.side.mark(comparison.before);
        self.after.side.mark(comparison.after);
    }

    fn lead_and_follower(&self) -> (&Pane, &Pane) {
        if self.before_leads.get() {
            (&self.before, &self.after)
        } else {
            (&self.after, &self.before)
        }
    }

    fn link_scrolling(self: &Rc<Self>, pane: &Pane, is_before: bool) {
        let lead = || ui::starter(self, async move |panes| panes.before_leads.set(is_before));
        let pointer = gtk::EventControllerMotion::new();
        let pointed = lead();
        pointer.connect_enter(move |_, _, _| pointed());
        pane.widget.add_controller(pointer);
        let keys = gtk::EventControllerKey::new();
        let pressed = lead();
        keys.set_propagation_phase(gtk::PropagationPhase::Capture);
        keys.connect_key_pressed(move |_, _, _, _| {
            pressed();
            glib::Propagation::Proceed
        });
        pane.widget.add_controller(keys);
        let align = ui::starter(self, async move |panes| {
            if panes.before_leads.get() == is_before {
                panes.align();
            }
        });
        pane.scroll.connect_value_changed(move |_| align());
    }

    /// Brings level the rows at a height that moves from top to bottom with the scroll bar, so both
    /// ends can be reached.
    fn align(&self) {
        let (lead, follower) = self.lead_and_follower();
        let scroll = lead.scroll.value();
        let page = lead.scroll.page_size();
        let level = page * (scroll / (lead.scroll.upper() - page).max(1.0)).min(1.0);
        let y = scroll + level;
        let own = lead.side.hunks();
        let other = follower.side.hunks();
        let row = lead.side.line_at_y(y as i32).0.line() as usize;
        let above = own.partition_point(|hunk| hunk.start <= row).checked_sub(1);
        let twin = match above.and_then(|hunk| own.get(hunk).zip(other.get(hunk))) {
            Some((own, other)) => {
                let top = lead.side.top_of(own.start);
                let bottom = lead.side.top_of(own.end);
                let other_top = follower.side.top_of(other.start);
                let other_bottom = follower.side.top_of(other.end);
                if y < bottom {
                    let share = (y - top) / (bottom - top).max(1.0);
                    other_top + (other_bottom - other_top) * share
                } else {
                    other_bottom + y - bottom
                }
            }
            None => y,
        };
        follower.scroll.set_value(twin - level);
    }
}
