//! A PDF's `annotations`.

use super::generated::{Pdf, line};
use super::world_with;
use crate::support::*;

/// The corners around a line of [`line`], in the order that Acrobat writes them.
fn quad(left: u32, right: u32, y: u32) -> String {
    let top = 792 - y + 9;
    let bottom = 792 - y - 3;
    format!("{left} {top} {right} {top} {left} {bottom} {right} {bottom} ")
}

#[test]
fn outline_gives_the_highlighted_words_in_the_order_of_the_text() {
    let text = [
        line(72, 100, "Rent is due"),
        line(125, 100, "on the first work-"),
        line(72, 112, "ing day"),
        line(108, 112, "of each month."),
        line(72, 200, "No pets."),
    ];
    let wrapped = quad(124, 300, 100) + &quad(70, 106, 112);
    let annotations = format!(
        "<</Subtype/Underline/Rect[70 589 300 601]>>\
         <</Subtype/Text/Rect[10 10 30 30]/Contents(Ask Ann)>>\
         <</Subtype/Link/Rect[0 0 600 700]/Contents(A link)>>\
         <</Subtype/Highlight/Rect[70 600 300 710]/QuadPoints[{wrapped}]/Contents<FEFF00E9>>>"
    );
    let pdf = Pdf::with_texts(&["Lease"])
        .page(&text.concat())
        .annotated(&annotations)
        .bookmarks(&[("Lease", 1, &[])]);
    let (_world, peer) = world_with(&[("Lease.pdf", &pdf.bytes())]);

    let call = json!({"action": "outline", "path": "Lease.pdf"});
    let wanted = json!([
        {"page": 2, "text": "on the first working day", "comment": "é"},
        {"page": 2, "text": "No pets."},
        {"page": 2, "text": "", "comment": "Ask Ann"}
    ]);
    assert_eq!(peer.act(call.clone()).unwrap()["annotations"], wanted);
    for size in [json!({"limit": 2}), json!({"replyBytes": 200})] {
        let paged = with(&call, size);
        assert_eq!(peer.all_pages(paged.clone(), "annotations"), wanted);
        assert_eq!(
            column(&peer.all_pages(paged, "headings"), "text"),
            ["Lease"]
        );
    }
}
