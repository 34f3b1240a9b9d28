//! Fetching a model from Hugging Face. Nothing else in the project uses the network.

#![expect(clippy::disallowed_methods, reason = "it handles a model's files")]

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use reqwest::blocking::Client;
use storage::model_files::{CHECKSUMS, PARTS, RERANKER};

use super::fetch::{PARTIAL_EXTENSION, Published};
use super::network;
use super::offers::Source;
use crate::{Problem, Result};

const HUB: &str = "https://huggingface.co";
/// Hugging Face's own clients take a mirror from it too.
const HUB_VARIABLE: &str = "HF_ENDPOINT";
const LINE_PAUSE: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Hidden,
    Bar,
    Lines,
}

struct Part {
    file: Published<'static>,
    /// In the model's folder.
    name: PathBuf,
}

/// Makes `folder` hold just these models, and returns how many bytes were fetched. A file that is
/// already sound is kept.
pub fn install(
    folder: &Path,
    embedder: &Source,
    reranker: Option<&Source>,
    progress: Progress,
) -> Result<u64> {
    let hub = std::env::var(HUB_VARIABLE)
        .ok()
        .filter(|hub| !hub.is_empty())
        .unwrap_or_else(|| HUB.to_owned());
    let client = network::client()
        .map_err(|cause| Problem::io("download the model", format!("{cause}.")))?;
    let saving = |cause| Problem::io(format!("save the model in {}", folder.display()), cause);
    let _lock = lock(folder).map_err(saving)?;
    let mut all = parts(&hub, embedder, "");
    if let Some(reranker) = reranker {
        all.extend(parts(&hub, reranker, RERANKER));
    }
    let missing: Vec<_> = all
        .iter()
        .filter(|part| !part.file.is_at(&folder.join(&part.name)))
        .collect();
    let bytes = missing.iter().map(|part| part.file.bytes).sum();

    let bar = show_progress(progress, bytes);
    let fetched = fetch_all(&client, folder, &missing, &bar);
    bar.finish_and_clear();
    let new_bytes = fetched?;

    remove_partial_files(folder).map_err(saving)?;
    if reranker.is_none() && folder.join(RERANKER).exists() {
        fs::remove_dir_all(folder.join(RERANKER)).map_err(saving)?;
    }
    let checksums: String = all
        .iter()
        .map(|part| format!("{}  {}\n", part.file.sha256, part.name.display()))
        .collect();
    storage::save_private(&folder.join(CHECKSUMS), checksums.as_bytes()).map_err(saving)?;
    Ok(new_bytes)
}

fn parts(hub: &str, source: &Source, inner: &str) -> Vec<Part> {
    let hub = hub.trim_end_matches('/');
    let mut parts = Vec::new();
    for (name, pinned) in PARTS.into_iter().zip(&source.parts) {
        let file = Published {
            url: format!(
                "{hub}/{}/resolve/{}/{name}",
                source.repository, source.commit
            ),
            bytes: pinned.bytes,
            sha256: pinned.sha256,
        };
        let name = Path::new(inner).join(name);
        parts.push(Part { file, name });
    }
    parts
}

/// The bar counts the bytes, whether or not it is drawn.
fn show_progress(progress: Progress, total: u64) -> ProgressBar {
    let target = if progress == Progress::Bar {
        ProgressDrawTarget::stderr()
    } else {
        ProgressDrawTarget::hidden()
    };
    let style = ProgressStyle::with_template(
        "downloading {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left",
    );
    let bar = ProgressBar::with_draw_target(Some(total), target);
    let bar = bar.with_style(style.unwrap_or(ProgressStyle::default_bar()));
    if progress == Progress::Lines {
        let bar = bar.clone();
        std::thread::spawn(move || {
            while !bar.is_finished() {
                let line = serde_json::json!({"downloaded": bar.position(), "total": total});
                let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
                std::thread::sleep(LINE_PAUSE);
            }
        });
    }
    bar
}

/// Returns how many bytes an earlier run had not brought.
fn fetch_all(client: &Client, folder: &Path, parts: &[&Part], bar: &ProgressBar) -> Result<u64> {
    let mut done_bytes = 0;
    let mut new_bytes = 0;
    for Part { file, name } in parts {
        let reached = |at| bar.set_position(done_bytes + at);
        let fetched = file.fetch(client, folder, &folder.join(name), &reached);
        new_bytes += fetched.map_err(|cause| failed(&file.url, &cause))?;
        done_bytes += file.bytes;
    }
    Ok(new_bytes)
}

/// Two downloads would add to the same partial file.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let handle = File::open(folder)?;
    match handle.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another download into it is running."))
        }
        // Where the file system has no locks, the hashes still keep a spoilt file out.
        _ => Ok(handle),
    }
}

fn failed(url: &str, cause: &io::Error) -> Problem {
    let variables = network::proxy_variables().join(", ");
    let proxies = if variables.is_empty() {
        variables
    } else {
        format!(" A proxy is set in {variables}.")
    };
    Problem::io(
        format!("download {url}"),
        format!("{cause}.{proxies} Run this again to go on where it stopped."),
    )
}

/// Removes the partial files of a model that is no longer wanted.
fn remove_partial_files(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let path = entry.path();
        if path.extension() == Some(PARTIAL_EXTENSION.as_ref()) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
