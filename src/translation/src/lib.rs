//! The words of the app and the notifications in the user's language, through gettext.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use gettextrs::LocaleCategory;

const DOMAIN: &str = "jarvis-vault";

thread_local! {
    static STAYS_ENGLISH: Cell<bool> = const { Cell::new(false) };
}

/// `tr!("Deny")` is a `&'static str`, and `tr!("From {name}", name = who)` a `String`.
#[macro_export]
macro_rules! tr {
    ($text:literal) => {
        $crate::translate($text)
    };
    ($text:literal, $($name:ident = $value:expr),+ $(,)?) => {
        $crate::fill($crate::translate($text), &[$((stringify!($name), $value.to_string())),+])
    };
}

/// The singular or a plural, with `{count}` filled in.
#[macro_export]
macro_rules! tr_count {
    ($one:literal, $many:literal, $count:expr $(, $name:ident = $value:expr)* $(,)?) => {{
        let count: usize = $count;
        let values = [("count", count.to_string()) $(, (stringify!($name), $value.to_string()))*];
        $crate::fill(&$crate::plural($one, $many, count), &values)
    }};
}

/// Takes the language from the environment, and the catalogs from `share/locale` beside the
/// program's `bin`. Call it before any thread starts. Where it fails, the words stay English.
pub fn start() {
    gettextrs::setlocale(LocaleCategory::LcMessages, "");
    if let Ok(program) = std::env::current_exe()
        && let Some(prefix) = program.ancestors().nth(2)
    {
        let _ = gettextrs::bindtextdomain(DOMAIN, prefix.join("share/locale"));
    }
    let _ = gettextrs::bind_textdomain_codeset(DOMAIN, "UTF-8");
}

/// Words something for a program or a model, which read English whatever the user's language is.
pub fn in_english<T>(word: impl FnOnce() -> T) -> T {
    let before = STAYS_ENGLISH.replace(true);
    let worded = word();
    STAYS_ENGLISH.set(before);
    worded
}

/// Each translation is kept for the life of the process, so that it can stand wherever a literal
/// can.
pub fn translate(text: &'static str) -> &'static str {
    static KNOWN: Mutex<BTreeMap<&str, &str>> = Mutex::new(BTreeMap::new());
    if STAYS_ENGLISH.get() {
        return text;
    }
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known
        .entry(text)
        .or_insert_with(|| gettextrs::dgettext(DOMAIN, text).leak())
}

pub fn plural(one: &str, many: &str, count: usize) -> String {
    if STAYS_ENGLISH.get() {
        return if count == 1 { one } else { many }.to_owned();
    }
    gettextrs::dngettext(DOMAIN, one, many, u32::try_from(count).unwrap_or(u32::MAX))
}

/// In one pass, so that braces in a value stay as they are.
pub fn fill(template: &str, values: &[(&str, String)]) -> String {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let value_of =
            |(name, rest)| Some((&values.iter().find(|(known, _)| *known == name)?.1, rest));
        match part.split_once('}').and_then(value_of) {
            Some((value, rest)) => filled.extend([value, rest]),
            None => filled.extend(["{", part]),
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_is_never_read_as_a_placeholder() {
        assert_eq!(tr!("{a} in {b} {c", a = "{b}.md", b = 2), "{b}.md in 2 {c");
    }

    #[test]
    fn english_has_a_singular() {
        assert_eq!(
            [0, 1].map(|files| tr_count!("{count} file", "{count} files", files)),
            ["0 files", "1 file"]
        );
    }
}
