//! What a notification says. The caller's text goes only into the body, escaped.

use protocol::{DEFAULT_ASSISTANT, Effect, Error, OpenRequest, text};

const LINE_CHARS: usize = 300;
const WARNINGS_SHOWN: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Button {
    Allow,
    Deny,
    /// A click on the notification itself is `default`, and must never allow.
    #[strum(serialize = "review", serialize = "default")]
    Review,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub title: String,
    lines: Vec<String>,
    /// Keys and labels, in turn.
    pub actions: Vec<&'static str>,
}

/// What a server can do.
#[derive(Debug, Clone, Copy)]
pub struct Abilities {
    pub markup: bool,
    pub buttons: bool,
}

impl Notice {
    pub fn request(request: &OpenRequest, excerpt: Vec<String>) -> Self {
        let has = |effect| request.effects.contains(&effect);
        let title = match () {
            () if request.action == "authorize" => tr!("Allow an action outside your vault?"),
            () if has(Effect::HighRisk) => tr!("Allow a far-reaching change to your vault?"),
            () if has(Effect::Memory) => tr!("Allow a change to the assistant’s memory?"),
            () if request.effects == [Effect::Read] => tr!("Allow reading your vault?"),
            () => tr!("Allow a change to your vault?"),
        };
        let mut lines = vec![request.summary.clone()];
        let (shown, rest) = request
            .warnings
            .split_at(request.warnings.len().min(WARNINGS_SHOWN));
        lines.extend(
            shown
                .iter()
                .map(|warning| tr!("Warning: {warning}", warning = warning)),
        );
        lines.extend(
            (!rest.is_empty())
                .then(|| tr_count!("{count} more warning", "{count} more warnings", rest.len())),
        );
        lines.extend(excerpt);
        lines.push(asker(request));
        // GNOME runs the lines together.
        lines
            .iter_mut()
            .filter(|line| !line.ends_with('.'))
            .for_each(|line| line.push('.'));
        // A banner gives the focus to its first button, so Space must find one that decides
        // nothing.
        let review = tr!("Review");
        let actions = vec![
            "default",
            review,
            "review",
            review,
            "deny",
            tr!("Deny"),
            "allow",
            tr!("Allow once"),
        ];
        Self {
            title: title.into(),
            lines,
            actions,
        }
    }

    pub fn more(count: usize) -> Self {
        let title = tr_count!(
            "{count} more request is waiting",
            "{count} more requests are waiting",
            count
        );
        Self {
            title,
            lines: Vec::new(),
            actions: vec!["default", tr!("Review"), "review", tr!("Review")],
        }
    }

    pub fn too_late() -> Self {
        let why =
            tr!("The request had already expired, been withdrawn, or been answered elsewhere.");
        Self {
            title: tr!("Your answer came too late").into(),
            lines: vec![why.into()],
            actions: Vec::new(),
        }
    }

    pub fn not_done(error: Error) -> Self {
        let why = tr!("You allowed it, but {cause}", cause = error.message);
        Self {
            title: tr!("The change failed").into(),
            lines: vec![why],
            actions: Vec::new(),
        }
    }

    pub fn add_line(&mut self, line: &str) {
        self.lines.push(line.to_owned());
    }

    /// The remark goes first, since a server may show only the start of a body.
    pub fn with_remark(mut self, remark: Option<&String>) -> Self {
        self.lines.splice(..0, remark.cloned());
        self
    }

    pub fn body(&self, abilities: Abilities) -> String {
        let hint = (!abilities.buttons && !self.actions.is_empty()).then(|| {
            tr!("To answer, open Jarvis Vault or run “jarvis-vault watch” in a terminal.")
        });
        let lines = self.lines.iter().map(String::as_str).chain(hint);
        let lines: Vec<_> = lines
            .map(|line| text::printable_line(&text::shorten(line, LINE_CHARS)))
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
}

fn asker(request: &OpenRequest) -> String {
    let name = match request.assistant.as_str() {
        DEFAULT_ASSISTANT => tr!("{program}, unnamed", program = request.program),
        name => name.to_owned(),
    };
    match &request.vault {
        Some(vault) => tr!(
            "From {name}, in the vault “{vault}”",
            name = name,
            vault = vault
        ),
        None => tr!("From {name}", name = name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(line: &str, markup: bool, buttons: bool) -> String {
        Notice::more(2)
            .with_remark(Some(&line.to_owned()))
            .body(Abilities { markup, buttons })
    }

    #[test]
    fn text_is_escaped_only_where_it_would_be_markup() {
        assert_eq!(body("<b>&amp;.md", true, true), "&lt;b&gt;&amp;amp;.md");
        assert_eq!(body("<b>&amp;.md", false, true), "<b>&amp;.md");
    }

    #[test]
    fn text_stays_on_its_line_and_in_its_order() {
        assert_eq!(
            body("a\nAsked by you\0\u{202e}", true, true),
            "a\\nAsked by you\\u{0}\\u{202e}"
        );
    }

    #[test]
    fn a_cut_never_falls_inside_an_entity() {
        assert_eq!(
            body(&"&".repeat(5_000), true, true),
            "&amp;".repeat(LINE_CHARS) + "…"
        );
    }

    #[test]
    fn a_server_without_buttons_is_told_how_to_answer() {
        assert!(body("a", true, false).starts_with("a\nTo answer, open Jarvis Vault"));
    }
}
