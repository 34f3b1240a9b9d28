use proptest::prelude::*;

use super::*;

fn active(format: ActiveFormat, text: &str) -> BTreeSet<Active> {
    format.active_content(text, &Dataview::new(&|_| Ok(Value::Null)))
}

/// Each address, and each kind of code.
fn found(format: ActiveFormat, text: &str) -> Vec<String> {
    let word = |active| match active {
        Active::Embed(address) => address,
        Active::Code { kind, .. } => kind,
        Active::PropertyAddress { name, address } => format!("{name}: {address}"),
        Active::ImageProperty(name) => format!("shows {name}"),
    };
    active(format, text).into_iter().map(word).collect()
}

#[test]
fn a_remote_image_is_found_in_every_spelling() {
    for text in [
        "![](https://e.org/a)",
        "\u{feff}![a [b] c]( <https://e.org/a> \"title\")",
        "[![badge](https://e.org/a)](https://other.org)",
        "![](//e.org/a)",
        "![](https&#58;//e.org/a)",
        "![](&#x68;ttps\\://e.org/a)",
        "> ![x](\r\n> https://e.org/a)",
        "![x][Pic 1]\n\n[pic  1]: https://e.org/a",
        "![pic]\n\n> [pic]:\n> <https://e.org/a>",
        "![<b c=\"]\">](https://e.org/a)",
        "![<b c=\"[\">](https://e.org/a)",
        "%% ![](https://e.org/a) %%",
        "- item\n\n\t\t![](https://e.org/a)",
        "````ad-note\n![](https://e.org/a)\n````",
        "<IMG alt='>' SRC = https://e.org/a>",
        "> <img\n> src=\"ht\ntps://e.org/a\">",
        "<img/src=\"https:\\\\e.org\\a\">",
        "<img srcset=\"a.png 1x, https://e.org/a\">",
        "a <b c=\"\n\n<video poster='https&colon;//e.org/a'>",
        "<div style=\"background: URL('https://e.org/a')\">",
        "<style>@import 'https://e.org/a';</style>",
        "<svg><image xlink:href=\"https://e.org/a\"/></svg>",
        "```cardlink\nurl: https://other.org\nimage: https://e.org/a\n```",
        "---\nbanner: https://e.org/a\n---\n",
    ] {
        assert_eq!(
            found(ActiveFormat::Note, text),
            ["https://e.org/a"],
            "{text}"
        );
    }
}

#[test]
fn code_that_a_plugin_runs_is_named() {
    for (text, kind) in [
        ("```dataviewjs\ndv.span(1)\n```", "dataviewjs code"),
        (
            "> [!note]\r\n> ~~~~ DataviewJS\r\n> dv.span(1)",
            "dataviewjs code",
        ),
        ("1. ```js-engine\n   return 1\n   ```", "js-engine code"),
        ("````ad-tip\n```dataviewjs\nx\n```\n````", "dataviewjs code"),
        ("<div>\n```dataviewjs\nx\n```", "dataviewjs code"),
        (
            "> ```tasks\n> done\n\n```dataviewjs\nx\n```",
            "dataviewjs code",
        ),
        ("Now `$= dv.current()`.", "inline dataviewjs code"),
        ("```\n$= dv.current()\n```", "inline dataviewjs code"),
        (
            "`= \"!\" + \"[](\" + this.a + \")\"`",
            "a dataview query that makes an embed",
        ),
        (
            "```tasks\nfilter by \\\n function task.x\n```",
            "JavaScript in a tasks query",
        ),
        ("```text\n<%* await x() %>\n```", "Templater code"),
        ("&lt;%+ tp.x() %>", "Templater code"),
        ("<iframe src=\"a.html\"></iframe>", "an HTML iframe"),
        ("<b onClick=go()>", "an HTML script"),
        (
            "<p style=\"background: \\75rl(x)\">",
            "a style with escapes, which can hide an address",
        ),
        (
            "---\nexcalidraw-onload-script: go()\n---\n",
            "an Excalidraw script",
        ),
    ] {
        let mut kinds = found(ActiveFormat::Note, text);
        kinds.retain(|kind| !kind.starts_with("shows "));
        kinds.dedup();
        assert_eq!(kinds, [kind], "{text}");
    }
}

#[test]
fn links_local_embeds_and_shown_code_are_inert() {
    for text in [
        "[a](https://e.org) <https://e.org> https://e.org <a href=\"https://e.org\">a</a>",
        "![[a.png]] ![](a.png) [b](https://e.org) ![](data:image/png;base64,AA) <img \
         src=\"a.png\">",
        "[![badge](a.png)](https://e.org) \\![a](https://e.org)",
        "![[a.png]] [site][1]\n\n[1]: https://e.org",
        "`![](https://e.org/a)` and `<script>`",
        "```html\n<img src=\"https://e.org/a\"><script>x</script>\n```",
        "````md\n```dataviewjs\nx\n```\n````",
        "```js\nfetch('https://e.org')\n```",
        "```dataview\nLIST FROM \"Books\" WHERE a < 3 AND !done\n```\n`= this.file.name`\n\
         ```tasks\nnot done\n```",
        "5 <% of all, a<b, <span style=\"color: red\">c</span>, dataviewjs",
    ] {
        assert_eq!(found(ActiveFormat::Note, text), [""; 0], "{text}");
    }
}

#[test]
fn code_differs_by_all_of_its_text_but_not_by_its_line_ends() {
    let of = |text: &str| active(ActiveFormat::Note, text);
    assert_eq!(
        of("```dataviewjs\na\nb\n```\n"),
        of("Intro\r\n\r\n```dataviewjs\r\na\r\nb\r\n```\r\nMore")
    );
    assert_ne!(
        of("```dataviewjs\na\n    ```\nb\n```"),
        of("```dataviewjs\na\n    ```\nc\n```")
    );
    assert_ne!(
        of("![](https://e.org/a(1)b)"),
        of("![](https://e.org/a(1)c)")
    );
    assert_ne!(of("<script>a</script>"), of("<script>b</script>"));
}

#[test]
fn canvases_bases_and_properties_are_read_in_their_own_format() {
    let canvas = r#"{"nodes": [{"type": "link", "url": "https://a.org"}, {"text": "\u0021[](https://b.org)"}]}"#;
    assert_eq!(
        found(ActiveFormat::Canvas, canvas),
        ["https://a.org", "https://b.org"]
    );
    assert_eq!(
        found(ActiveFormat::Note, "---\nCover: [https://a.org/x]\n---\n"),
        ["cover: https://a.org/x"]
    );
    assert_eq!(
        found(
            ActiveFormat::Base,
            "views:\n- {type: cards, image: note.Cover}"
        ),
        ["shows cover"]
    );
    assert_eq!(
        found(
            ActiveFormat::Note,
            "```base\nformulas: {a: image(formula.b), b: art}\n```"
        ),
        ["shows art", "shows b", "shows formula"]
    );
    let built = found(
        ActiveFormat::Base,
        "formulas:\n  a: image('https://a.org/' + secret)",
    );
    assert_eq!(
        built[..2],
        [
            "https://a.org/",
            "a base formula that puts the address of an image together"
        ]
    );
    assert!(
        found(
            ActiveFormat::Base,
            "formulas:\n  a: link('https://a.org/' + id)"
        )
        .is_empty()
    );
}

#[test]
fn tangled_text_is_read_to_its_end() {
    for piece in [
        "![](",
        "![a]:",
        "<a b=\"",
        "<a ",
        "<style>",
        "<%",
        "```tasks\n",
        "[",
        "&#",
        "`=",
        "\n ",
    ] {
        let text = format!("![]{}\n\n![](https://e.org/a)", piece.repeat(20_000));
        assert!(!active(ActiveFormat::Note, &text).is_empty(), "{piece}");
    }
}

proptest! {
    #![proptest_config(testing::seeded(300))]

    #[test]
    fn an_image_in_a_paragraph_of_its_own_is_found_after_any_prose(
        before in r#"([!\[\]()<>\\&#;:"'=%$ \né]|img|https://a|<a |<!--){0,30}"#,
    ) {
        let all = found(
            ActiveFormat::Note,
            &format!("{before}\n\n![](https://e.org/a)\n\n<img src=https://e.org/b>"),
        );
        prop_assert!(
            all.iter().any(|it| it == "https://e.org/a")
                && all.iter().any(|it| it == "https://e.org/b")
        );
    }
}
