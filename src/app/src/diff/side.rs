//! One side of a diff: a text view that draws line numbers and tints, for the rows in view only.

use std::cell::{Ref, RefCell};
use std::ops::Range;

use gtk::accessible::Property;
use gtk::prelude::*;
use gtk::subclass::prelude::*;
use gtk::{gdk, glib, graphene};

use super::compare::Marks;
use super::sheet::Sheet;
use crate::ui;

const WORD_TAG: &str = "word";
const SPOKEN_HUNKS: usize = 20;

/// A sign beside the colour, for those who can't tell red from green.
#[derive(Debug, Clone, Copy, Default)]
pub enum Sign {
    Removed,
    #[default]
    Added,
}

impl Sign {
    fn tint(self, alpha: f32) -> gdk::RGBA {
        match self {
            Self::Removed => gdk::RGBA::new(0.93, 0.2, 0.23, alpha),
            Self::Added => gdk::RGBA::new(0.18, 0.76, 0.49, alpha),
        }
    }
}

#[derive(Default)]
pub struct State {
    sign: std::cell::Cell<Sign>,
    hunks: RefCell<Vec<Range<usize>>>,
    continued: RefCell<Vec<usize>>,
}

#[glib::object_subclass]
impl ObjectSubclass for State {
    const NAME: &'static str = "JarvisDiffSide";
    type Type = Side;
    type ParentType = gtk::TextView;
}

impl ObjectImpl for State {}
impl WidgetImpl for State {}

impl TextViewImpl for State {
    fn snapshot_layer(&self, layer: gtk::TextViewLayer, snapshot: gtk::Snapshot) {
        if layer == gtk::TextViewLayer::BelowText {
            self.obj().draw_rows(&snapshot);
        }
    }
}

glib::wrapper! {
    pub struct Side(ObjectSubclass<State>)
        @extends gtk::TextView, gtk::Widget,
        @implements gtk::Accessible, gtk::Buildable, gtk::ConstraintTarget, gtk::Scrollable;
}

impl Side {
    pub fn new(sign: Sign, name: &str) -> Self {
        let side: Self = glib::Object::new();
        side.imp().sign.set(sign);
        side.set_editable(false);
        side.set_monospace(true);
        side.set_accepts_tab(false);
        side.set_wrap_mode(gtk::WrapMode::WordChar);
        side.set_right_margin(8);
        side.set_pixels_above_lines(1);
        side.set_pixels_below_lines(1);
        side.set_bottom_margin(12);
        side.add_css_class("diff-side");
        side.buffer().tag_table().add(
            &gtk::TextTag::builder()
                .name(WORD_TAG)
                .background_rgba(&sign.tint(0.3))
                .build(),
        );
        ui::name(&side, name);
        side
    }

    pub async fn load(&self, sheet: &Sheet) {
        self.imp().continued.replace(sheet.continued.clone());
        let widest = format!("{} + ", sheet.text.lines().count().max(10) * 10);
        self.set_left_margin(self.create_pango_layout(Some(&widest)).pixel_size().0);
        sheet.fill(&self.buffer(), || true).await;
    }

    pub fn hunks(&self) -> Ref<'_, Vec<Range<usize>>> {
        self.imp().hunks.borrow()
    }

    pub fn mark(&self, marks: Marks) {
        let buffer = self.buffer();
        buffer.remove_tag_by_name(WORD_TAG, &buffer.start_iter(), &buffer.end_iter());
        for (row, characters) in marks.words {
            let start = self.start_of(row).offset();
            let [from, to] = [characters.start, characters.end]
                .map(|at| buffer.iter_at_offset(start + at as i32));
            buffer.apply_tag_by_name(WORD_TAG, &from, &to);
        }
        let changed = marks
            .hunks
            .iter()
            .filter(|hunk| !hunk.is_empty())
            .take(SPOKEN_HUNKS);
        let spoken: Vec<_> = changed
            .map(|hunk| tr!("{first} to {last}", first = hunk.start + 1, last = hunk.end))
            .collect();
        let spoken = if spoken.is_empty() {
            tr!("none").to_owned()
        } else {
            spoken.join(", ")
        };
        self.update_property(&[Property::Description(&tr!(
            "Changed lines: {lines}",
            lines = spoken
        ))]);
        self.imp().hunks.replace(marks.hunks);
        self.queue_draw();
    }

    pub fn start_of(&self, row: usize) -> gtk::TextIter {
        self.buffer()
            .iter_at_line(row as i32)
            .unwrap_or_else(|| self.buffer().end_iter())
    }

    /// Where a row begins, in the buffer's pixels. Past the last row, where that one ends.
    pub fn top_of(&self, row: usize) -> f64 {
        let (top, height) = self.line_yrange(&self.start_of(row));
        f64::from(if row as i32 >= self.buffer().line_count() {
            top + height
        } else {
            top
        })
    }

    fn draw_rows(&self, snapshot: &gtk::Snapshot) {
        let view = self.visible_rect();
        let sign = self.imp().sign.get();
        let hunks = self.hunks();
        let continued = self.imp().continued.borrow();
        let [first, last] =
            [view.y(), view.y() + view.height()].map(|y| self.line_at_y(y).0.line() as usize);
        let mut ink = self.style_context().color();
        ink.set_alpha(0.55);
        for row in first..=last {
            let (top, height) = self.line_yrange(&self.start_of(row));
            let band = |height: i32| {
                graphene::Rect::new(0.0, top as f32, view.width() as f32, height as f32)
            };
            let hunk = hunks.get(hunks.partition_point(|hunk| hunk.end <= row && hunk.start < row));
            let changed = hunk.is_some_and(|hunk| hunk.contains(&row));
            if changed {
                snapshot.append_color(&sign.tint(0.15), &band(height));
            } else if hunk.is_some_and(|hunk| hunk.start == row) {
                // The other side has rows here.
                snapshot.append_color(&ink.with_alpha(0.25), &band(1));
            }
            let carried = continued.partition_point(|continued| *continued <= row);
            let number = if continued.binary_search(&row).is_ok() {
                "↳".into()
            } else {
                (row + 1 - carried).to_string()
            };
            let mark = match sign {
                _ if !changed => ' ',
                Sign::Removed => '−',
                Sign::Added => '+',
            };
            let layout = self.create_pango_layout(Some(&format!("{number} {mark} ")));
            snapshot.save();
            snapshot.translate(&graphene::Point::new(
                (self.left_margin() - layout.pixel_size().0) as f32,
                top as f32 + 1.0,
            ));
            snapshot.append_layout(&layout, &ink);
            snapshot.restore();
        }
    }
}
