//! Word, OpenDocument and EPUB files, written by their specifications.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::{findings, found, read, wait_for_index, world_with};
use crate::support::*;

/// What each of the three documents says.
const TEXT: &str = "Boiler\n\nService it in spring & autumn.\n\n- Valve\n- Pump\n\nCosts\n\n\
    Part\tPrice\nSeal\t12 €\n\nBy Okafor.\n";

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, text) in members {
        let member = archive.new_file(*name);
        let deflated = member.compression_method(CompressionMethod::DEFLATE);
        let (mut entry, checks) = deflated.start().unwrap();
        let mut writer = checks.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(text.as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

fn docx() -> Vec<u8> {
    let paragraph = |properties: &str, text: &str| {
        format!("<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>")
    };
    let cell = |text: &str| format!("<w:tc>{}</w:tc>", paragraph("", text));
    let item = r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="3"/></w:numPr>"#;
    let body = [
        paragraph(r#"<w:pStyle w:val="berschrift1"/>"#, "Boiler"),
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Ser</w:t></w:r>\
         <w:r><w:t>vice it in </w:t></w:r><w:del><w:r><w:delText>winter</w:delText></w:r></w:del>\
         <w:r><w:instrText>PAGE</w:instrText></w:r>\
         <w:ins><w:r><w:t>spring &amp; autumn.</w:t></w:r></w:ins></w:p>"
            .to_owned(),
        paragraph(item, "Valve"),
        paragraph(item, "Pump"),
        paragraph(r#"<w:pStyle w:val="Heading2"/>"#, "Costs"),
        format!("<w:tbl><w:tr>{}{}</w:tr>", cell("Part"), cell("Price")),
        format!("<w:tr>{}{}</w:tr></w:tbl>", cell("Seal"), cell("12 €")),
    ];
    let styles = r#"<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/>
        </w:style></w:styles>"#;
    let document = format!(
        "<w:document><w:body>{}</w:body></w:document>",
        body.concat()
    );
    archive(&[
        ("word/document.xml", &document),
        ("word/styles.xml", styles),
        ("word/footnotes.xml", &paragraph("", "By Okafor.")),
    ])
}

fn odt() -> Vec<u8> {
    let content = r#"<office:document-content><office:body><office:text>
        <text:tracked-changes><text:deletion><text:p>winter</text:p></text:deletion>
        </text:tracked-changes>
        <text:h text:outline-level="1">Boiler</text:h>
        <text:p>Ser<text:span>vice</text:span><text:s/>it<text:note><text:note-citation>1
        </text:note-citation><text:note-body><text:p>By Okafor.</text:p></text:note-body>
        </text:note> in spring &amp; autumn.<office:annotation><text:p>winter</text:p>
        </office:annotation></text:p>
        <text:list><text:list-item><text:p>Valve</text:p></text:list-item>
        <text:list-item><text:p>Pump</text:p></text:list-item></text:list>
        <text:h text:outline-level="2">Costs</text:h>
        <table:table><table:table-row><table:table-cell><text:p>Part</text:p></table:table-cell>
        <table:table-cell><text:p>Price</text:p></table:table-cell></table:table-row>
        <table:table-row><table:table-cell><text:p>Seal</text:p></table:table-cell>
        <table:table-cell><text:p>12 €</text:p></table:table-cell></table:table-row></table:table>
        </office:text></office:body></office:document-content>"#;
    archive(&[("content.xml", content)])
}

fn epub(encrypted: &str) -> Vec<u8> {
    let container = r#"<container><rootfile full-path="OPS/book.opf"/></container>"#;
    let listing = r#"<package><manifest><item id="b" href="a.xhtml"/>
        <item id="a" href="../Text/first%20part.xhtml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/></spine></package>"#;
    let first = "\u{feff}<html><head><title>winter</title><style>p {}</style></head><body>
        <h1>Boiler</h1><p>Ser<i>vice</i> it in\r\n   spring &amp;&nbsp;autumn&#46;</p>
        <ul><li><p>Valve</p></li><li>Pump</li></ul></body></html>";
    let second = "<html><body><h2>Costs</h2><table><tr><th>Part</th><th>Price</th></tr>
        <tr><td>Seal</td><td>12 &euro;</td></tr></table><p>By Okafor.<br></p></body></html>";
    let encryption = format!(r#"<encryption><CipherReference URI="{encrypted}"/></encryption>"#);
    archive(&[
        ("META-INF/container.xml", container),
        ("META-INF/encryption.xml", &encryption),
        ("OPS/a.xhtml", second),
        ("OPS/book.opf", listing),
        ("Text/first part.xhtml", first),
    ])
}

#[test]
fn each_kind_is_read_outlined_and_found_but_never_written() {
    let names = ["a.docx", "b.ODT", "c.epub"];
    let contents = [docx(), odt(), epub("OPS/font.otf")];
    let files: Vec<(&str, &[u8])> = (0..3).map(|at| (names[at], &contents[at][..])).collect();
    let (world, peer) = world_with(&files);
    for (name, content) in files {
        let page = peer.act(read(name, json!({}))).unwrap();
        assert_eq!(page["content"], TEXT, "{name}");
        assert_eq!(page["extracted"], true);
        assert_eq!(page["revision"], sha256(content));
        let section = peer.act(read(name, json!({"heading": "Boiler#Costs"})));
        let costs = &TEXT[TEXT.find("Costs").unwrap()..];
        assert_eq!(section.unwrap()["content"], costs);
        let outline = peer.act(json!({"action": "outline", "path": name}));
        let headings = &outline.unwrap()["headings"];
        assert_eq!(column(headings, "text"), ["Boiler", "Costs"]);

        let edits = json!([{"find": "Boiler", "replace": "x"}]);
        for change in [
            json!({"action": "edit", "edits": edits}),
            json!({"action": "append", "content": "x"}),
            json!({"action": "write", "content": "x", "revision": page["revision"]}),
        ] {
            let call = with(&change, json!({"path": name}));
            peer.act(call).refused("InvalidRequest");
        }
        assert_eq!(std::fs::read(world.vault().join(name)).unwrap(), content);
    }

    wait_for_index(&peer);
    for action in ["search", "memory_search"] {
        let mut paths = found(&peer, action, "service spring");
        paths.sort();
        assert_eq!(paths, names);
        assert!(found(&peer, action, "winter").is_empty());
    }
}

#[test]
fn a_document_without_text_says_why() {
    let bomb = archive(&[("word/document.xml", &" ".repeat(24 << 20))]);
    // The last header of the member has the size that it unpacks to.
    let mut liar = bomb.clone();
    let header = liar.windows(4).rposition(|bytes| bytes == b"PK\x01\x02");
    liar[header.unwrap() + 24..][..4].copy_from_slice(&100_u32.to_le_bytes());
    let (_world, peer) = world_with(&[
        ("bomb.docx", &bomb),
        ("cut.odt", &odt()[..200]),
        ("empty.odt", &archive(&[("content.xml", "<text/>")])),
        ("liar.docx", &liar),
        ("locked.epub", &epub("OPS/a.xhtml")),
        ("text.docx", b"Only text"),
    ]);
    for (name, error, reason) in [
        ("bomb.docx", "TooLarge", "unpacks to far more"),
        ("cut.odt", "InvalidRequest", "is broken"),
        ("empty.odt", "InvalidRequest", "has no text"),
        ("liar.docx", "TooLarge", "unpacks to far more"),
        ("locked.epub", "InvalidRequest", "is locked"),
        ("text.docx", "InvalidRequest", "is broken"),
    ] {
        let message = peer.act(read(name, json!({}))).refused(error);
        assert!(
            message.contains(reason) && !message.contains("PDF"),
            "{message}"
        );
    }
    wait_for_index(&peer);
    assert_eq!(findings(&peer, "no_text", json!({})).len(), 6);
}
