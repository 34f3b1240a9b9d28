//! Every crate that goes into a program, under any feature, may be shipped inside an MIT-licensed
//! one.

use std::collections::BTreeSet;
use std::process::Command;

use spdx::{Expression, ParseMode};

/// Each asks at most that its notice is kept, which `scripts/build-debs` sees to.
const PERMISSIVE: [&str; 7] = [
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Zlib",
];
/// Under MPL-2.0, which binds only the crate's own files. We don't change them.
const UNCHANGED_MPL: [&str; 1] = ["option-ext"];

fn acceptable(name: &str, licence: &str) -> bool {
    let allowed =
        |id: &str| PERMISSIVE.contains(&id) || (id == "MPL-2.0" && UNCHANGED_MPL.contains(&name));
    Expression::parse_mode(licence, ParseMode::LAX).is_ok_and(|terms| {
        terms.evaluate(|term| term.license.id().is_some_and(|id| allowed(id.name)))
    })
}

#[test]
fn every_dependency_has_an_acceptable_licence() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args([
        "tree",
        "--locked",
        "--all-features",
        "--edges=no-dev",
        "--prefix=none",
        "--format={p}|{l}|",
    ]);
    let listed = tree
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(
        listed.status.success(),
        "{}",
        String::from_utf8_lossy(&listed.stderr)
    );

    let listed = String::from_utf8(listed.stdout).unwrap();
    let name_and_licence = |line| {
        (
            str::split(line, ' ').next().unwrap(),
            str::split(line, '|').nth(1).unwrap(),
        )
    };
    let crates: BTreeSet<_> = listed.lines().map(name_and_licence).collect();
    assert!(
        ["zbus", "gtk4", "rten-gemm"]
            .iter()
            .all(|wanted| crates.iter().any(|(name, _)| name == wanted))
    );
    let refused: Vec<_> = crates
        .iter()
        .filter(|(name, licence)| !acceptable(name, licence))
        .collect();
    assert!(
        refused.is_empty(),
        "replace these crates, or accept their licences here: {refused:?}"
    );
}

#[test]
fn copyleft_and_unknown_terms_are_refused() {
    for licence in [
        "GPL-3.0-only",
        "MIT AND LGPL-2.1-only",
        "MPL-2.0",
        "LicenseRef-own",
        "",
    ] {
        assert!(!acceptable("some-crate", licence), "{licence}");
    }
    assert!(
        acceptable("some-crate", "GPL-2.0-only OR MIT")
            && acceptable("some-crate", "MIT/Apache-2.0")
    );
}
