//! Fetching one file whose size and hash are known, from where the last try ended.

#![expect(clippy::disallowed_methods, reason = "it handles a model's files")]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use reqwest::StatusCode;
use reqwest::blocking::{Client, Response};
use reqwest::header::{CONTENT_RANGE, RANGE};
use storage::{Digest, model_files};

use super::network::{self, STALL};

/// The extension of a file that isn't whole yet. The file is named by its hash, so that no other
/// file's bytes are added to it.
pub const PARTIAL_EXTENSION: &str = "part";
/// A download gives up after this many tries in a row that bring no new byte.
const FRUITLESS_TRIES: u32 = 3;
const PAUSE: Duration = Duration::from_millis(300);

pub struct Published<'a> {
    pub url: String,
    pub bytes: u64,
    pub sha256: &'a str,
}

enum Failure {
    /// Another connection may do better.
    Dropped(io::Error),
    /// What is saved can't be continued.
    BadStart,
    Final(io::Error),
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Final(cause)
    }
}

impl Failure {
    fn of_network(cause: &(dyn std::error::Error + 'static)) -> Self {
        let cause = network::explained(cause);
        if cause.kind() == io::ErrorKind::TimedOut {
            Self::Final(cause)
        } else {
            Self::Dropped(cause)
        }
    }
}

fn not_published() -> io::Error {
    io::Error::other("what arrived is not the published file")
}

impl Published<'_> {
    pub fn is_at(&self, path: &Path) -> bool {
        let digest = model_files::open(path).and_then(|file| Digest::of_file(&file));
        digest.is_ok_and(|digest| digest.revision.to_string() == self.sha256)
    }

    /// The file gets its name only once it is whole and sound. Until then it is kept in `folder`,
    /// also after a failure. `reached` is told how far the transfer is. Returns how many bytes an
    /// earlier run had not brought.
    pub fn fetch(
        &self,
        client: &Client,
        folder: &Path,
        path: &Path,
        reached: &dyn Fn(u64),
    ) -> io::Result<u64> {
        let partial = folder.join(self.sha256).with_extension(PARTIAL_EXTENSION);
        let file = File::options().create(true).append(true).open(&partial)?;
        let saved = self.complete(client, &file, &partial, reached);
        if file.metadata()?.len() == 0 {
            fs::remove_file(&partial)?;
        }
        let saved = saved?;
        file.sync_all()?;
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::rename(&partial, path)?;
        Ok(self.bytes.saturating_sub(saved))
    }

    /// Returns how many of the bytes in `file` were of use.
    fn complete(
        &self,
        client: &Client,
        file: &File,
        partial: &Path,
        reached: &dyn Fn(u64),
    ) -> io::Result<u64> {
        let mut saved = file.metadata()?.len();
        loop {
            if self.fill(client, file, reached)? && self.is_at(partial) {
                return Ok(saved);
            }
            file.set_len(0)?;
            if saved == 0 {
                return Err(not_published());
            }
            // The fault may lie in what an earlier run left, so try once more from the start.
            saved = 0;
        }
    }

    /// False if the server has no more to add to what `file` holds.
    fn fill(&self, client: &Client, file: &File, reached: &dyn Fn(u64)) -> io::Result<bool> {
        let mut saved = file.metadata()?.len();
        let mut fruitless = 0;
        let mut last_growth = Instant::now();
        while saved < self.bytes {
            let outcome = self.append(client, file, saved, reached);
            let length = file.metadata()?.len();
            if length > saved {
                fruitless = 0;
                last_growth = Instant::now();
            } else {
                fruitless += 1;
            }
            saved = length;
            match outcome {
                Ok(()) => {}
                Err(Failure::BadStart) => return Ok(false),
                // The next try may stall, and all of this must end within a minute.
                Err(Failure::Dropped(_))
                    if fruitless < FRUITLESS_TRIES && last_growth.elapsed() < STALL / 2 =>
                {
                    std::thread::sleep(PAUSE * fruitless);
                }
                Err(Failure::Dropped(cause) | Failure::Final(cause)) => return Err(cause),
            }
        }
        Ok(true)
    }

    /// One request, for all that follows the first `saved` bytes.
    fn append(
        &self,
        client: &Client,
        mut file: &File,
        saved: u64,
        reached: &dyn Fn(u64),
    ) -> Result<(), Failure> {
        let mut request = client.get(&self.url);
        if saved > 0 {
            request = request.header(RANGE, format!("bytes={saved}-"));
        }
        let response = request
            .send()
            .map_err(|cause| Failure::of_network(&cause.without_url()))?;
        let mut at = self.start_of(&response, saved)?;
        let mut body = response.take(self.bytes - at);
        let mut buffer = vec![0; 64 << 10];
        while at < self.bytes {
            reached(at);
            let length = body
                .read(&mut buffer)
                .map_err(|cause| Failure::of_network(&cause))?;
            if length == 0 {
                return Err(Failure::Dropped(io::Error::other(
                    "the connection ended before the file did",
                )));
            }
            // A server that knows no ranges sends the saved bytes again.
            let repeated = saved.saturating_sub(at).min(length as u64) as usize;
            file.write_all(&buffer[repeated..length])?;
            at += length as u64;
        }
        Ok(())
    }

    /// Where in the file the body starts.
    fn start_of(&self, response: &Response, saved: u64) -> Result<u64, Failure> {
        match response.status() {
            // A network's login page must not spoil what is saved.
            StatusCode::OK
                if response
                    .content_length()
                    .is_some_and(|bytes| bytes != self.bytes) =>
            {
                Err(not_published().into())
            }
            StatusCode::OK => Ok(0),
            StatusCode::PARTIAL_CONTENT => range_start(response)
                .filter(|&start| start <= saved)
                .ok_or(Failure::BadStart),
            StatusCode::RANGE_NOT_SATISFIABLE => Err(Failure::BadStart),
            status => Err(io::Error::other(format!("the server answered {status}")).into()),
        }
    }
}

fn range_start(response: &Response) -> Option<u64> {
    let range = response.headers().get(CONTENT_RANGE)?.to_str().ok()?;
    let (start, _) = range.strip_prefix("bytes ")?.split_once('-')?;
    start.parse().ok()
}

/// The built program takes only the published models, so a transfer that ends well is tested here.
#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;
    use std::sync::mpsc;

    use protocol::Revision;

    use super::*;

    const TEXT: &str = "0123456789";
    const WHOLE: &str = "200 OK\r\nContent-Length: 10\r\n\r\n0123456789";
    const CUT: &str = "200 OK\r\nContent-Length: 10\r\n\r\n0123";
    const REST: &str =
        "206 Partial Content\r\nContent-Range: bytes 4-9/10\r\nContent-Length: 6\r\n\r\n456789";

    /// Fetches `TEXT` after a run that left `saved`. Returns the bytes that were new, and the
    /// ranges asked for.
    fn fetched(saved: &str, answers: &'static [&str]) -> (u64, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (asked, ranges) = mpsc::channel();
        let folder = tempfile::tempdir().unwrap();
        let sha256 = Revision::of(TEXT.as_bytes()).to_string();
        let file = Published {
            url: format!("http://{}", listener.local_addr().unwrap()),
            bytes: 10,
            sha256: &sha256,
        };
        std::thread::spawn(move || {
            for answer in answers {
                let (mut peer, _) = listener.accept().unwrap();
                let head = BufReader::new(&peer)
                    .lines()
                    .map(Result::unwrap)
                    .take_while(|line| !line.is_empty());
                let range =
                    head.filter_map(|line| Some(line.strip_prefix("range: bytes=")?.to_owned()));
                asked.send(range.collect()).unwrap();
                write!(
                    peer,
                    "HTTP/1.1 {}",
                    answer.replacen("\r\n", "\r\nConnection: close\r\n", 1)
                )
                .unwrap();
            }
        });
        fs::write(folder.path().join(format!("{sha256}.part")), saved).unwrap();
        network::choose_ciphers();
        let client = Client::builder().no_proxy().build().unwrap();
        let path = folder.path().join("file");
        let new = file.fetch(&client, folder.path(), &path, &|_| {}).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), TEXT);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        (new, ranges.try_iter().collect())
    }

    #[test]
    fn the_pieces_make_the_file() {
        assert_eq!(
            fetched("", &[CUT, REST]),
            (10, vec!["".into(), "4-".into()])
        );
        assert_eq!(fetched("0123", &[REST]), (6, vec!["4-".into()]));
        assert_eq!(fetched("012345", &[REST]), (4, vec!["6-".into()]));
        assert_eq!(fetched(TEXT, &[]), (0, vec![]));
    }

    #[test]
    fn a_server_may_ignore_the_range() {
        assert_eq!(
            fetched("012345", &[CUT, WHOLE]),
            (4, vec!["6-".into(), "6-".into()])
        );
    }

    #[test]
    fn what_cannot_be_continued_is_fetched_anew() {
        assert_eq!(
            fetched("xxxx", &[REST, WHOLE]),
            (10, vec!["4-".into(), "".into()])
        );
        assert_eq!(
            fetched("01", &[REST, WHOLE]),
            (10, vec!["2-".into(), "".into()])
        );
        assert_eq!(
            fetched("0123", &["416 Range Not Satisfiable\r\n\r\n", WHOLE]),
            (10, vec!["4-".into(), "".into()])
        );
        assert_eq!(
            fetched("0123456789 and more", &[WHOLE]),
            (10, vec!["".into()])
        );
    }
}
