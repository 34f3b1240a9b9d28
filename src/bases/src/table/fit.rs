//! Cutting values so that one row fits a reply.

use protocol::text::shorten;
use serde_json::Value as Json;

/// Room for the quotes or brackets and the ellipsis of a value that was cut.
const MARK_CHARS: usize = 6;

pub fn chars(value: &impl serde::Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| json.chars().count())
}

/// Cuts the longest of `values` until together they take `room` characters at most. Says whether it
/// had to.
pub fn fit<'a>(values: impl IntoIterator<Item = &'a mut Json>, mut room: usize) -> bool {
    let mut sized: Vec<_> = values
        .into_iter()
        .map(|value| (chars(value) + 1, value))
        .collect();
    sized.sort_by_key(|(size, _)| *size);
    let count = sized.len();
    let mut was_cut = false;
    for (position, (size, value)) in sized.into_iter().enumerate() {
        let share = room / (count - position);
        if size > share {
            cut(value, share.saturating_sub(MARK_CHARS));
            was_cut = true;
        }
        room -= size.min(share);
    }
    was_cut
}

fn cut(value: &mut Json, room: usize) {
    let mut used = 0;
    let mut fits = |size: usize| {
        used += size;
        used <= room
    };
    match value {
        Json::Array(items) => {
            items.truncate(
                items
                    .iter()
                    .take_while(|item| fits(chars(item) + 1))
                    .count(),
            );
            items.push("…".into());
        }
        Json::String(text) => {
            *text = shorten(
                text,
                text.chars().take_while(|c| fits(chars(c) - 2)).count(),
            )
            .into_owned()
        }
        _ => {
            *value = value.to_string().into();
            cut(value, room);
        }
    }
}
