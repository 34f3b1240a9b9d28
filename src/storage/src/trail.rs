//! Where a path really leads, and through which symlinks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The kernel's own limit.
const MOST_LINKS: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub place: PathBuf,
    pub target: PathBuf,
}

#[derive(Debug)]
pub struct Trail {
    pub links: Vec<Link>,
    /// Free of symlinks. It need not exist: a folder that is made later must be guarded too.
    pub end: PathBuf,
}

impl Trail {
    pub fn follow(path: &Path) -> io::Result<Self> {
        let parts_reversed =
            |path: &Path| path.iter().rev().map(OsString::from).collect::<Vec<_>>();
        let mut ahead = parts_reversed(&std::path::absolute(path)?);
        let mut trail = Self {
            links: Vec::new(),
            end: PathBuf::new(),
        };
        while let Some(part) = ahead.pop() {
            if part == ".." {
                trail.end.pop();
            } else if part != "." {
                trail.end.push(part);
                let Ok(target) = fs::read_link(&trail.end) else {
                    continue;
                };
                if trail.links.len() == MOST_LINKS {
                    return Err(io::Error::other("too many levels of symbolic links"));
                }
                ahead.extend(parts_reversed(&target));
                trail.links.push(Link {
                    place: trail.end.clone(),
                    target,
                });
                trail.end.pop();
            }
        }
        Ok(trail)
    }
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "the tests use real files")]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn it_follows_links_as_the_kernel_does_and_goes_on_past_what_exists() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("real/deep")).unwrap();
        symlink("./real/deep", root.join("near")).unwrap();
        symlink(root.join("near"), root.join("far")).unwrap();

        let trail = Trail::follow(&root.join("far/../not/yet")).unwrap();
        assert_eq!(trail.end, root.join("real/not/yet"));
        let places: Vec<_> = trail.links.into_iter().map(|link| link.place).collect();
        assert_eq!(places, [root.join("far"), root.join("near")]);

        symlink("loop", root.join("loop")).unwrap();
        assert!(Trail::follow(&root.join("loop")).is_err());
    }
}
