//! Formulas that would take the daemon down.

use super::*;
use crate::support::Refused;

fn peak_mib(world: &World) -> usize {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", world.daemon_process())).unwrap();
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() / 1024
}

#[test]
fn runaway_formulas_end_in_an_error_with_little_memory() {
    let (world, peer) = library(&[]);
    assert_eq!(value(&peer, "Frank.md", "1"), 1);
    let before = peak_mib(&world);
    for source in [
        "'x'.repeat(1e9)",
        "'x'.repeat(99).split('').reduce(acc + acc, 'x')",
        "'x'.repeat(99).split('').reduce([acc, acc], 1)",
        "'x'.repeat(9e6).split('')",
        r"/^(a|aa)+\1b/.matches('a'.repeat(60))",
    ] {
        peer.act(formula("Frank.md", source)).refused("TooLarge");
    }
    assert!(value(&peer, "Frank.md", &"(".repeat(50_000))["error"].is_string());
    assert!(value(&peer, "Frank.md", "formula.it")["error"].is_string());
    peer.act(inline(&format!("filters: {}1", "!".repeat(300_000))))
        .refused("TooLarge");

    let chain: String = (0..500)
        .map(|n| format!("  f{n}: list(1).map(formula.f{})[0]\n", n + 1))
        .collect();
    peer.act(inline(&format!(
        "filters: formula.f0\nformulas:\n{chain}  f500: 1"
    )))
    .refused("TooLarge");
    assert!(
        peak_mib(&world) < before + 100,
        "from {before} to {} MiB",
        peak_mib(&world)
    );
}
