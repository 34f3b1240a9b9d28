//! Arabic and Hebrew. A PDF holds where letters stand, and text holds the order in which they are
//! read.

fn reads_leftwards(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !c.is_numeric()
}

fn reads_rightwards(c: char) -> bool {
    c.is_alphanumeric() && !reads_leftwards(c)
}

pub fn is_right_to_left(piece: &str) -> bool {
    piece.contains(reads_leftwards) && !is_left_to_right(piece)
}

fn is_left_to_right(piece: &str) -> bool {
    piece.contains(reads_rightwards)
}

pub fn is_mostly_right_to_left(text: &str) -> bool {
    !text.is_ascii()
        && text.matches(reads_leftwards).count() > text.matches(reads_rightwards).count()
}

/// `pieces` come from left to right. Each is one glyph's text, and keeps its own order.
pub fn to_logical_order(pieces: &mut [&str]) {
    if is_mostly_right_to_left(&pieces.concat()) {
        pieces.reverse();
        reverse_runs(pieces, is_left_to_right, is_right_to_left);
    } else {
        reverse_runs(pieces, is_right_to_left, is_left_to_right);
    }
}

/// A run starts and ends with a member, and may hold spaces and punctuation.
fn reverse_runs(pieces: &mut [&str], is_member: fn(&str) -> bool, ends_run: fn(&str) -> bool) {
    for stretch in pieces.split_mut(|piece| ends_run(piece)) {
        let first = stretch.iter().position(|piece| is_member(piece));
        let last = stretch.iter().rposition(|piece| is_member(piece));
        if let (Some(first), Some(last)) = (first, last) {
            stretch[first..=last].reverse();
        }
    }
}
