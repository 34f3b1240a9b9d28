//! Escape on the list of requests, where the page says that it denies. One that was meant for
//! something else doesn't.

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use gtk::gdk;

/// An Escape this soon after another is a repeat of the one that closed an editor, a review or a
/// menu.
const REPEAT_MILLISECONDS: u32 = 1500;

/// Acts on the key's release, so that holding it denies one request and not the whole queue.
pub fn on_deliberate_escape(
    window: &adw::ApplicationWindow,
    list: &gtk::Box,
    deny: impl Fn() + 'static,
) {
    let keys = gtk::EventControllerKey::new();
    let is_armed = Rc::new(Cell::new(false));
    let last = Cell::new(None);
    // Early, or a toast would take the key.
    keys.set_propagation_phase(gtk::PropagationPhase::Capture);
    let arm = is_armed.clone();
    let list = list.clone();
    keys.connect_key_pressed(move |keys, key, _, _| {
        // The time of the press itself, since a busy window may get to it much later.
        let is_escape = key == gdk::Key::Escape;
        let now = keys.current_event_time();
        let is_repeat = last
            .replace(is_escape.then_some(now))
            .is_some_and(|last| now.wrapping_sub(last) < REPEAT_MILLISECONDS);
        let focus = list.root().and_then(|root| root.focus());
        let is_in_menu =
            focus.is_some_and(|focus| focus.ancestor(gtk::Popover::static_type()).is_some());
        arm.set(is_escape && list.is_mapped() && !is_in_menu && (arm.get() || !is_repeat));
        arm.get().into()
    });
    keys.connect_key_released(move |_, key, _, _| {
        if key == gdk::Key::Escape && is_armed.take() {
            deny();
        }
    });
    window.add_controller(keys);
}
