//! Putting widgets together, in a wide window or a narrow one.

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use gtk::glib::markup_escape_text;
use protocol::text;

const NARROW_PIXELS: i32 = 640;

/// Widgets of any type, in the order in which they are shown.
pub type Children<'a> = &'a [&'a dyn AsRef<gtk::Widget>];

pub fn column(spacing: i32, children: Children) -> gtk::Box {
    let column = line(spacing, children);
    column.set_orientation(gtk::Orientation::Vertical);
    column
}

pub fn line(spacing: i32, children: Children) -> gtk::Box {
    let line = gtk::Box::new(gtk::Orientation::Horizontal, spacing);
    for child in children {
        line.append(child.as_ref());
    }
    line
}

pub fn rule() -> gtk::Separator {
    gtk::Separator::new(gtk::Orientation::Horizontal)
}

/// A scrolling column of a readable width.
pub fn page(children: Children) -> gtk::Box {
    let content = column(24, children);
    content.set_margin_top(24);
    content.set_margin_bottom(24);
    let clamp = adw::Clamp::builder()
        .child(&content)
        .maximum_size(680)
        .margin_start(12)
        .margin_end(12)
        .build();
    column(0, &[&scrolled(&clamp)])
}

pub fn scrolled(child: &impl IsA<gtk::Widget>) -> gtk::ScrolledWindow {
    let window = gtk::ScrolledWindow::builder()
        .child(child)
        .hscrollbar_policy(gtk::PolicyType::Never)
        .vexpand(true)
        .build();
    if let Some(viewport) = window.child().and_downcast::<gtk::Viewport>() {
        viewport.set_scroll_to_focus(true);
    }
    window
}

pub fn group(title: &str, description: &str, children: Children) -> adw::PreferencesGroup {
    let group = adw::PreferencesGroup::new();
    retitle_group(&group, title);
    describe_group(&group, description);
    for child in children {
        group.add(child.as_ref());
    }
    group
}

pub fn retitle_group(group: &adw::PreferencesGroup, title: &str) {
    group.set_title(&markup_escape_text(&text::printable_line(title)));
}

pub fn describe_group(group: &adw::PreferencesGroup, description: &str) {
    let markup = markup_escape_text(&text::printable_line(description));
    group.set_description(Some(&markup));
}

/// Tells `adapt` whether the window is narrow, as `widget` comes into view and as the window is
/// resized.
pub fn on_narrow<W: IsA<gtk::Widget>>(widget: &W, adapt: impl Fn(bool) + 'static) {
    let adapt = Rc::new(adapt);
    let watch = Rc::new(Cell::new(None));
    let started = watch.clone();
    widget.connect_map(move |widget| {
        let Some(surface) = widget.native().and_then(|native| native.surface()) else {
            return;
        };
        adapt(surface.width() < NARROW_PIXELS);
        let adapt = adapt.clone();
        let handler =
            surface.connect_width_notify(move |surface| adapt(surface.width() < NARROW_PIXELS));
        started.set(Some((surface, handler)));
    });
    widget.connect_unmap(move |_| {
        if let Some((surface, handler)) = watch.take() {
            surface.disconnect(handler);
        }
    });
}

/// Turns a line into a column while the window is narrow.
pub fn stack_when_narrow(line: &gtk::Box) {
    let weak_line = line.downgrade();
    on_narrow(line, move |narrow| {
        let orientation = if narrow {
            gtk::Orientation::Vertical
        } else {
            gtk::Orientation::Horizontal
        };
        if let Some(line) = weak_line.upgrade() {
            line.set_orientation(orientation);
        }
    });
}
