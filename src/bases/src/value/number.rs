//! Numbers, read, rounded and written as JavaScript does.

/// Enough to write any float that could be a tie at 100 decimal places.
const TIE_DIGITS: usize = 160;

pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_numeral = text
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    let is_infinity = text.trim_start_matches(['+', '-']) == "Infinity";
    if !is_numeral && !is_infinity {
        return None;
    }
    text.parse().ok()
}

pub fn to_text(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        f64::INFINITY if number < 0.0 => "-Infinity".to_owned(),
        f64::INFINITY => "Infinity".to_owned(),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        ..1e-6 => format!("{number:e}"),
        _ => number.to_string(),
    }
}

/// A half goes up, so -2.5 becomes -2.
pub fn round(number: f64) -> f64 {
    let floor = number.floor();
    if number - floor >= 0.5 {
        floor + 1.0
    } else {
        floor
    }
}

pub fn to_fixed(number: f64, digits: usize) -> String {
    let size = number.abs();
    if !number.is_finite() || size >= 1e21 {
        return to_text(number);
    }
    // Rust takes a tie to the even digit, and JavaScript away from zero.
    let exact = format!("{size:.TIE_DIGITS$}");
    let dropped_digits = &exact[exact.len() - TIE_DIGITS + digits..];
    let is_tie = dropped_digits.trim_end_matches('0') == "5";
    let size = if is_tie { size.next_up() } else { size };
    let sign = if number < 0.0 { "-" } else { "" };
    format!("{sign}{size:.digits$}")
}
