//! What the tool costs a model on every turn.

use std::process::Command;

use crate::cli::{Shell, in_project, python, succeeded};
use crate::support::{json, report};

/// The tool has about 3.4, so this errs on the strict side.
const BYTES_A_TOKEN: f64 = 3.3;

fn tokens(texts: [&str; 2]) -> [usize; 2] {
    let counter = Command::new(python())
        .arg(in_project("tests/daemon/mcp/tokens.py"))
        .args(texts)
        .output();
    let counts: Vec<usize> = succeeded(counter.unwrap())
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect();
    counts.try_into().unwrap_or_else(|_| {
        report(
            "NOT RUN with the real tokenizer, which could not be downloaded. The counts \
             are estimates.",
        );
        texts.map(|text| (text.len() as f64 / BYTES_A_TOKEN) as usize)
    })
}

#[test]
fn the_tool_fits_its_tokens() {
    let shell = Shell::with(&[]);
    shell.ok("config memory-enabled on");
    for (name, limits, most) in [
        ("agent", "", 1_500),
        ("plan", "--mode plan", 1_500),
        ("ask", "--mode ask", 1_500),
        ("voice", "--preset voice", 700),
    ] {
        shell.ok(&format!("assistant add {name} {limits}"));
        let peer = shell.world.connect();
        peer.call("Session.Identify", &json!({"assistant": name}).to_string())
            .unwrap();
        let definition = peer.call("Session.GetToolDefinition", &()).unwrap();
        let [tool, guidance] = tokens([
            &definition["tools"].to_string(),
            definition["guidance"].as_str().unwrap(),
        ]);
        report(&format!(
            "{name}: the tool has {tool} tokens, and the guidance {guidance}"
        ));
        assert!(tool <= most, "{name}: {tool} tokens are more than {most}");
    }
}
