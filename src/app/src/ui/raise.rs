//! Bringing the window to the front for a click on a notification, which has no activation token
//! before GNOME 46.

use std::time::Duration;

use adw::prelude::*;
use gtk::glib;

const RAISED_WITHIN: Duration = Duration::from_millis(500);

pub fn raise(window: &adw::ApplicationWindow) {
    let is_gnome = std::env::var("XDG_CURRENT_DESKTOP")
        .is_ok_and(|names| names.split(':').any(|name| name == "GNOME"));
    let (window, was_shown) = (window.clone(), window.is_visible());
    present_now(&window);
    if is_gnome && was_shown {
        // While its message list is open, the shell raises no window. It still puts a new one on
        // top.
        glib::timeout_add_local_once(RAISED_WITHIN, move || {
            if window.is_visible() && !window.is_active() {
                window.hide();
                present_now(&window);
            }
        });
    }
}

/// The shell wants a time later than the user's last input. Its clock is the monotonic one, cut to
/// 32 bits.
fn present_now(window: &adw::ApplicationWindow) {
    window.present_with_time((glib::monotonic_time() / 1000) as u32);
}
