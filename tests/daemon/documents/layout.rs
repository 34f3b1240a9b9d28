//! From drawn glyphs to text that reads and searches well.

use super::generated::{Pdf, line};
use super::{read, world_with};
use crate::support::json;

const LEFT: [&str; 4] = [
    "The tenant shall pay the rent on the",
    "first day of each month, and keep the",
    "garden tidy. Either party may termi-",
    "nate this lease by giving the other a",
];
const RIGHT: [&str; 4] = [
    "notice of three months. The deposit",
    "is held in a separate account, and is",
    "paid back within thirty days after the",
    "keys have come back to the landlord.",
];

fn texts_of(pages: &[String]) -> Vec<String> {
    let (_world, peer) = world_with(&[(
        "a.pdf",
        &pages
            .iter()
            .fold(Pdf::new(), |pdf, page| pdf.page(page))
            .bytes(),
    )]);
    let text = |page| {
        peer.act(read("a.pdf", json!({"page": page}))).unwrap()["content"]
            .as_str()
            .unwrap()
            .trim()
            .to_owned()
    };
    (1..=pages.len()).map(text).collect()
}

#[test]
fn two_columns_are_read_one_after_the_other_however_they_are_drawn() {
    let column = |x, texts: [&str; 4]| {
        (0..)
            .zip(texts)
            .map(|(row, text)| line(x, 100 + 12 * row, text))
            .collect::<Vec<_>>()
    };
    let left = column(72, LEFT);
    let right = column(260, RIGHT);
    let title = line(200, 60, "A lease for a small house");
    let footer = line(72, 740, "Page one");
    let across: String = left
        .iter()
        .zip(&right)
        .map(|(left, right)| format!("{left}{right}"))
        .collect();
    let left = left.concat();
    let right = right.concat();
    let pages = [
        format!("{title}{left}{right}{footer}"),
        format!("{title}{across}{footer}"),
        format!("{footer}{right}{left}{title}"),
        format!("0 0.7 -0.7 0 600 0 cm {title}{across}{footer}"),
    ];
    let body = format!("{} {}", LEFT.join(" "), RIGHT.join(" ")).replace("- ", "");
    assert_eq!(
        texts_of(&pages),
        [format!("A lease for a small house\n\n{body}\n\nPage one").as_str(); 4]
    );
}

#[test]
fn a_table_is_read_by_rows() {
    let rows = [
        ("Rent for the flat", "1,200"),
        ("Heating and hot water", "90"),
        ("Use of the garage", "45"),
    ];
    let row = |(row, (item, sum)): (u32, _)| {
        line(72, 100 + 12 * row, item) + &line(300, 100 + 12 * row, sum)
    };
    let text = "Rent for the flat\t1,200\nHeating and hot water\t90\nUse of the garage\t45";
    assert_eq!(texts_of(&[(0..).zip(rows).map(row).collect()]), [text]);
}

#[test]
fn words_come_out_as_someone_would_type_them() {
    let shown = |operators: &str| format!("BT /F 10 Tf 72 700 Td {operators} ET");
    let cases = [
        (shown(r"(\001nd a wa\002e) Tj"), "find a waffle"),
        (shown("[(ker)20(ned)-250(gap)] TJ"), "kerned gap"),
        (shown("1.5 Tc (WIDE TITLE) Tj"), "WIDE TITLE"),
        (shown(r"[(caf)-100(\264)440(e)] TJ"), "café"),
        (shown("(bold) Tj 0.3 0 Td (bold) Tj"), "bold"),
        (shown("(Anglo-) Tj 0 -12 Td (Saxon) Tj"), "Anglo-Saxon"),
        (shown("(1200) Tj /F 6 Tf 4 Ts (3) Tj"), "1200³"),
        (shown("3 Tr (recognized) Tj"), "recognized"),
        (
            shown("/Span <</ActualText <FEFF03A9>>> BDC (W) Tj EMC"),
            "Ω",
        ),
        (
            shown(
                "/Span <</ActualText <FEFF05DD>>> BDC (m) Tj EMC /Span <</ActualText \
                 <FEFF05D9>>> BDC (y) Tj EMC",
            ),
            "ים",
        ),
    ];
    let (pages, texts): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    assert_eq!(texts_of(&pages), texts);
}

#[test]
fn wrapped_lines_are_joined_at_any_line_spacing() {
    let page = |step: u32| {
        let lines = LEFT
            .iter()
            .chain(&RIGHT[..3])
            .chain(&["end.", "A new paragraph starts on this line."]);
        (0..)
            .zip(lines)
            .map(|(row, text)| line(72, 100 + step * row, text))
            .collect::<String>()
    };
    let body = format!("{} {} end.", LEFT.join(" "), RIGHT[..3].join(" ")).replace("- ", "");
    let expected = format!("{body}\n\nA new paragraph starts on this line.");
    assert_eq!(
        texts_of(&[16, 18, 20, 24, 35].map(page)),
        [expected.as_str(); 5]
    );
}

#[test]
fn the_space_after_a_paragraph_is_no_line_spacing() {
    let rows = [
        (100, RIGHT[2]),
        (112, RIGHT[3]),
        (136, LEFT[0]),
        (148, LEFT[1]),
    ];
    let page = rows.map(|(y, text)| line(72, y, text)).concat();
    assert_eq!(
        texts_of(&[page]),
        [format!(
            "{} {}\n\n{} {}",
            RIGHT[2], RIGHT[3], LEFT[0], LEFT[1]
        )]
    );
}

/// Draws a line of full-width glyphs that stand for `text`.
fn ideographs(y: u32, text: &str) -> String {
    let glyph = |(place, c): (u32, char)| {
        let code = u32::from(c);
        format!(
            "/Span <</ActualText <FEFF{code:04X}>>> BDC {} EMC\n",
            line(72 + 10 * place, y, "@")
        )
    };
    (0..).zip(text.chars()).map(glyph).collect()
}

#[test]
fn radicals_come_out_as_the_characters_of_the_pages_language() {
    let cases = [
        (
            "\u{2f64}\u{2f3e}\u{2eda}\u{2faf}\u{2ed3}\u{2ed4}",
            "用户页面长门",
        ),
        ("這個\u{2f64}\u{2f3e}", "這個用戶"),
        ("江\u{2f3e}の\u{2ec4}", "江戸の西"),
    ];
    assert_eq!(
        texts_of(&cases.map(|(drawn, _)| ideographs(100, drawn))),
        cases.map(|(_, typed)| typed)
    );
}

#[test]
fn a_chinese_word_is_whole_across_loosely_spaced_lines() {
    let page = ideographs(100, "请在下面的表格里填写您现在的\u{2f64}")
        + &ideographs(122, "\u{2f3e}名称。");
    assert_eq!(
        texts_of(&[page]),
        ["请在下面的表格里填写您现在的用户名称。"]
    );
}
