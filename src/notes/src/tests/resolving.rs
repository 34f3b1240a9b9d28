use super::path;
use crate::{Resolver, link_key};

const FILES: [&str; 12] = [
    "Map.md",
    "a/Map.md",
    "a/deep/Plan.md",
    "b/Plan.md",
    "long/er/Plan.md",
    "a/Only.md",
    "Cafe\u{301}.md",
    "img/cat.png",
    "v1.2.md",
    "x/Twin.md",
    "x/twin.md",
    "LICENSE",
];

#[test]
fn links_resolve_in_obsidians_order() {
    let resolver: Resolver = FILES.into_iter().map(path).collect();
    let cases = [
        ("only", "z.md", Some("a/Only.md")),
        ("Only.MD", "z.md", Some("a/Only.md")),
        ("CAFÉ", "z.md", Some("Cafe\u{301}.md")),
        ("Map", "a/n.md", Some("Map.md")),
        ("./Map", "a/n.md", Some("a/Map.md")),
        ("../Map.md", "a/deep/n.md", Some("a/Map.md")),
        ("./Only", "z.md", None),
        ("/a/Map", "z.md", Some("a/Map.md")),
        ("/Only", "a/n.md", None),
        ("Plan", "a/n.md", Some("a/deep/Plan.md")),
        ("Plan", "z.md", Some("b/Plan.md")),
        ("er/Plan", "z.md", Some("long/er/Plan.md")),
        ("r/Plan", "z.md", None),
        ("cat.png", "z.md", Some("img/cat.png")),
        ("cat", "z.md", None),
        ("v1.2", "z.md", Some("v1.2.md")),
        ("twin", "z.md", Some("x/twin.md")),
        ("x/Twin", "z.md", Some("x/Twin.md")),
        ("LICENSE", "z.md", None),
    ];
    for (target, source, expected) in cases {
        let source = path(source);
        let found = resolver.resolve(target, &source).map(|path| path.as_str());
        assert_eq!(found, expected, "{target} from {source}");
        assert!(
            found.is_none_or(|found| link_key(found) == link_key(target)),
            "{target}"
        );
    }
}

#[test]
fn a_removed_file_gives_way_to_the_next() {
    let mut resolver: Resolver = FILES.into_iter().map(path).collect();
    resolver.remove(&path("Map.md"));
    assert_eq!(
        resolver.resolve("Map", &path("z.md")),
        Some(&path("a/Map.md"))
    );
    assert!(resolver.is_unique(&path("a/Map.md")));
    resolver.insert(path("c/MAP.md"));
    assert_eq!(resolver.with_key("map").count(), 2);
    assert!(!resolver.is_unique(&path("a/Map.md")));
}

#[test]
fn many_files_of_one_name_resolve_as_few_do() {
    let few = [
        "a/b/N.md",
        "a/c/d/n.md",
        "ab/x/N.md",
        "e/b/N.md",
        "e/B/n.md",
        "zz/y/b/N.md",
    ];
    let far = (0..40).map(|number| format!("a/b/far away/{number}/N.md"));
    let few: Resolver = few.into_iter().map(path).collect();
    let mut many = few.clone();
    for file in far {
        many.insert(path(&file));
    }
    for removed in ["none.md", "a/b/N.md", "e/b/N.md"] {
        let mut few = few.clone();
        few.remove(&path(removed));
        let mut many = many.clone();
        many.remove(&path(removed));
        for source in ["s.md", "a/s.md", "ab/s.md", "e/s.md", "zz/s.md", "q/s.md"].map(path) {
            for target in ["N", "n", "b/N", "B/n", "d/N", "no/N"] {
                let expected = few.resolve(target, &source);
                assert_eq!(
                    many.resolve(target, &source),
                    expected,
                    "{target} from {source}"
                );
            }
        }
    }
    assert_eq!(
        many.resolve("7/N", &path("s.md")),
        Some(&path("a/b/far away/7/N.md"))
    );
}
