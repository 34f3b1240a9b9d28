//! A notification, and how much of it a server shows. Users' text in it stays text.

use protocol::{VaultPath, text};

use super::button::Button;

/// GNOME shows six rows of a body, and cuts off the rest.
const ROWS: usize = 6;
/// A row of its banner holds about this much.
const ROW_CHARS: usize = 58;
const TITLE_CHARS: usize = 120;
const FILES_NAMED: usize = 3;

/// What a server can do.
#[derive(Debug, Clone, Copy)]
pub struct Abilities {
    pub markup: bool,
    /// It takes actions, whether or not it draws them.
    pub actions: bool,
    pub draws_buttons: bool,
    pub most_buttons: usize,
}

impl Abilities {
    pub fn of(server_name: &str, capabilities: &[String]) -> Self {
        const DRAW_NO_BUTTONS: [&str; 2] = ["mako", "fnott"];
        const OFFER_ALL_BUTTONS: [&str; 3] = ["dunst", "mako", "fnott"];
        let has = |wanted: &str| capabilities.iter().any(|name| name == wanted);
        Self {
            markup: has("body-markup"),
            actions: has("actions"),
            draws_buttons: has("actions") && !DRAW_NO_BUTTONS.contains(&server_name),
            most_buttons: if OFFER_ALL_BUTTONS.contains(&server_name) {
                usize::MAX
            } else {
                3
            },
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    title: String,
    lines: Vec<String>,
    /// Tells how to do without the buttons. It comes last, and its rows are kept free.
    hint: Option<&'static str>,
    /// A banner gives the focus to its first button, so that must be one that decides nothing.
    pub buttons: Vec<Button>,
}

impl Notice {
    pub fn new(title: &str) -> Self {
        Self {
            title: text::printable_line(&text::shorten(title, TITLE_CHARS)),
            lines: Vec::new(),
            hint: None,
            buttons: Vec::new(),
        }
    }

    pub fn with_hint(mut self, hint: &'static str, abilities: Abilities) -> Self {
        if !abilities.draws_buttons {
            self.hint = Some(hint);
        }
        self
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn free_rows(&self) -> usize {
        let lines = self.lines.iter().map(String::as_str).chain(self.hint);
        ROWS.saturating_sub(lines.map(rows).sum())
    }

    /// Adds all of the lines or none, and leaves `spare_rows` free. Returns whether it did.
    pub fn add_whole(&mut self, lines: &[String], spare_rows: usize) -> bool {
        let lines: Vec<String> = lines.iter().map(|line| as_sentence(line)).collect();
        let needed: usize = lines.iter().map(|line| rows(line)).sum();
        let fits = lines.is_empty() || needed + spare_rows <= self.free_rows();
        if fits {
            self.lines.extend(lines);
        }
        fits
    }

    /// Adds as much of the line as fits into `most_rows`. Returns whether that is all of it.
    pub fn add_start(&mut self, line: &str, most_rows: usize) -> bool {
        let chars = most_rows.min(self.free_rows()) * ROW_CHARS;
        let line = as_sentence(line);
        let fits = line.chars().count() <= chars;
        if fits {
            self.lines.push(line);
        } else if chars > 0 {
            self.lines
                .push(text::shorten(&line, chars - 1).into_owned());
        }
        fits
    }

    pub fn add_line(&mut self, line: &str) {
        self.add_start(line, ROWS);
    }

    /// Names the files that a summary only counts, as far as there is room.
    pub fn add_paths(&mut self, paths: &[VaultPath]) {
        if paths.len() > 1 {
            self.add_start(&tr!("Files: {names}", names = first_names(paths)), 2);
        }
    }

    pub fn body(&self, abilities: Abilities) -> String {
        let lines: Vec<&str> = self
            .lines
            .iter()
            .map(String::as_str)
            .chain(self.hint)
            .collect();
        let body = lines.join("\n");
        if abilities.markup {
            body.replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;")
        } else {
            body
        }
    }

    /// Keys and labels in turn, as the server takes them.
    pub fn actions(&self, abilities: Abilities) -> Vec<&'static str> {
        if !abilities.actions || self.buttons.is_empty() {
            return Vec::new();
        }
        let mut actions = vec!["default", Button::Review.label()];
        for button in &self.buttons {
            actions.extend([button.into(), button.label()]);
        }
        actions
    }
}

pub fn first_names(paths: &[VaultPath]) -> String {
    let (named, rest) = paths.split_at(paths.len().min(FILES_NAMED));
    let names: Vec<&str> = named.iter().map(VaultPath::as_str).collect();
    let names = names.join(", ");
    if rest.is_empty() {
        names
    } else {
        tr_count!(
            "{names} and {count} more",
            "{names} and {count} more",
            rest.len(),
            names = names
        )
    }
}

/// GNOME runs the lines of a body together, so each needs its full stop.
fn as_sentence(line: &str) -> String {
    let mut sentence = text::printable_line(line);
    if !sentence.ends_with(['.', '…', '。']) {
        sentence.push('.');
    }
    sentence
}

fn rows(line: &str) -> usize {
    line.chars().count().div_ceil(ROW_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(line: &str, server: &str, capabilities: &[&str]) -> String {
        let capabilities: Vec<String> = capabilities.iter().map(ToString::to_string).collect();
        let abilities = Abilities::of(server, &capabilities);
        let mut notice = Notice::new("Title").with_hint("The hint.", abilities);
        notice.add_line(line);
        notice.body(abilities)
    }

    #[test]
    fn text_is_escaped_only_where_it_would_be_markup() {
        let markup = body("<b>&amp;.md", "dunst", &["actions", "body-markup"]);
        assert_eq!(markup, "&lt;b&gt;&amp;amp;.md.");
        assert_eq!(body("<b>&amp;.md", "dunst", &["actions"]), "<b>&amp;.md.");
    }

    #[test]
    fn text_stays_on_its_line_and_in_its_order() {
        assert_eq!(
            body("a\nAsked by you\0\u{202e}", "dunst", &["actions"]),
            "a\\nAsked by you\\u{0}\\u{202e}."
        );
    }

    #[test]
    fn a_cut_never_falls_inside_an_entity() {
        assert_eq!(
            body(&"&".repeat(5_000), "dunst", &["actions", "body-markup"]),
            "&amp;".repeat(ROWS * ROW_CHARS - 1) + "…"
        );
    }

    #[test]
    fn a_server_that_draws_no_buttons_gets_the_hint() {
        assert_eq!(body("a", "notify-osd", &[]), "a.\nThe hint.");
        assert_eq!(body("a", "mako", &["actions"]), "a.\nThe hint.");
    }
}
