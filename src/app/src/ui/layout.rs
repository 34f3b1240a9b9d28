//! Putting widgets together, in a wide window or a narrow one.

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;

const NARROW_PIXELS: i32 = 640;

pub fn column(spacing: i32, children: &[&gtk::Widget]) -> gtk::Box {
    let column = line(spacing, children);
    column.set_orientation(gtk::Orientation::Vertical);
    column
}

pub fn line(spacing: i32, children: &[&gtk::Widget]) -> gtk::Box {
    let line = gtk::Box::new(gtk::Orientation::Horizontal, spacing);
    children.iter().for_each(|child| line.append(*child));
    line
}

pub fn rule() -> gtk::Separator {
    gtk::Separator::new(gtk::Orientation::Horizontal)
}

/// A scrolling column of a readable width.
pub fn page(children: &[&gtk::Widget]) -> gtk::Box {
    let content = column(24, children);
    content.set_margin_top(24);
    content.set_margin_bottom(24);
    let clamp = adw::Clamp::builder()
        .child(&content)
        .maximum_size(680)
        .margin_start(12)
        .margin_end(12)
        .build();
    column(0, &[scrolled(&clamp).upcast_ref()])
}

pub fn scrolled(child: &impl IsA<gtk::Widget>) -> gtk::ScrolledWindow {
    let window = gtk::ScrolledWindow::builder()
        .child(child)
        .hscrollbar_policy(gtk::PolicyType::Never)
        .build();
    window.set_vexpand(true);
    if let Some(viewport) = window.child().and_downcast::<gtk::Viewport>() {
        viewport.set_scroll_to_focus(true);
    }
    window
}

pub fn group(title: &str, description: &str, children: &[&gtk::Widget]) -> adw::PreferencesGroup {
    let [title, description] = [title, description].map(gtk::glib::markup_escape_text);
    let group = adw::PreferencesGroup::builder()
        .title(title)
        .description(description)
        .build();
    children.iter().for_each(|child| group.add(*child));
    group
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
    let layout = line.downgrade();
    on_narrow(line, move |narrow| {
        let orientation = if narrow {
            gtk::Orientation::Vertical
        } else {
            gtk::Orientation::Horizontal
        };
        layout
            .upgrade()
            .inspect(|layout| layout.set_orientation(orientation));
    });
}
