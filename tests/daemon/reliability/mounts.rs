//! File systems of the tests' own. They need root.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

/// Unmounts when it is dropped.
pub struct Mount {
    pub point: PathBuf,
    command: Vec<String>,
}

impl Mount {
    pub fn tmpfs(point: PathBuf) -> Option<Self> {
        Self::new(
            point,
            &["mount", "-t", "tmpfs", "-o", "size=4m,mode=700", "none"],
        )
    }

    /// On a loop device, with its image in `folder`.
    pub fn ext4(point: PathBuf, folder: &Path) -> Option<Self> {
        let image = tempfile::NamedTempFile::new_in(folder)
            .unwrap()
            .into_temp_path()
            .keep()
            .unwrap();
        let image = image.to_str().unwrap();
        run(&["mkfs.ext4", "-q", image, "128M"])
            .then(|| Self::new(point, &["mount", "-o", "loop", image]))
            .flatten()
    }

    /// Ignores letter case. Through FUSE on a loop device, with its image in `folder`.
    pub fn exfat(point: PathBuf, folder: &Path) -> Option<Self> {
        let image = folder.join("exfat.img");
        File::create(&image).unwrap().set_len(16 << 20).unwrap();
        let image = image.to_str().unwrap();
        let mount = ["mount", "-t", "exfat-fuse", "-o", "loop", image];
        run(&["mkfs.exfat", image])
            .then(|| Self::new(point, &mount))
            .flatten()
    }

    /// FUSE, showing `source`.
    pub fn bindfs(point: PathBuf, source: &Path) -> Option<Self> {
        fs::create_dir_all(source).unwrap();
        Self::new(point, &["bindfs", source.to_str().unwrap()])
    }

    fn new(point: PathBuf, command: &[&str]) -> Option<Self> {
        fs::create_dir_all(&point).unwrap();
        let command: Vec<String> = command
            .iter()
            .map(|word| word.to_string())
            .chain([point.display().to_string()])
            .collect();
        run(&command).then(|| Self { point, command })
    }

    pub fn unmount(&self) {
        eventually("the file system to be free", || {
            run(&["umount", self.point.to_str().unwrap()]).then_some(())
        });
    }

    pub fn mount(&self) {
        assert!(run(&self.command));
    }

    pub fn remount(&self, option: &str) {
        assert!(run(&[
            "mount",
            "-o",
            &format!("remount,{option}"),
            self.point.to_str().unwrap()
        ]));
    }

    /// Takes all the room that is left, until the file that it returns is removed.
    pub fn fill(&self) -> PathBuf {
        let filler = self.point.join(".filler");
        assert!(
            std::io::copy(&mut std::io::repeat(1), &mut File::create(&filler).unwrap()).is_err()
        );
        filler
    }

    /// Stops ext4 at once, and drops all that is not on its device yet, as a power cut does.
    #[expect(unsafe_code, reason = "no safe wrapper for this call exists")]
    pub fn cut_power(&self) {
        const EXT4_IOC_SHUTDOWN: libc::Ioctl = 0x8004_587d;
        let folder = File::open(&self.point).unwrap();
        let no_log_flush = 2_u32;
        // SAFETY: the call only reads the one number, which outlives it.
        assert_eq!(
            unsafe {
                libc::ioctl(
                    folder.as_raw_fd(),
                    EXT4_IOC_SHUTDOWN,
                    &raw const no_log_flush,
                )
            },
            0
        );
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        run(&["umount", "--lazy", self.point.to_str().unwrap()]);
    }
}

/// A FUSE mount whose server never answers, like a lost network share. Dropping it fails all that
/// waits, and unmounts.
pub struct SilentMount {
    point: PathBuf,
    device: Option<File>,
}

impl SilentMount {
    /// Hides what `point` holds.
    pub fn over(point: &Path) -> Option<Self> {
        let device = File::options()
            .read(true)
            .write(true)
            .open("/dev/fuse")
            .ok()?;
        let mut mount = Command::new("mount");
        mount.args([
            "--internal-only",
            "--no-canonicalize",
            "--no-mtab",
            "-t",
            "fuse",
        ]);
        mount
            .args(["-o", "fd=0,rootmode=40000,user_id=0,group_id=0", "silent"])
            .arg(point);
        let output = mount.stdin(device.try_clone().ok()?).output().ok()?;
        output.status.success().then(|| Self {
            point: point.to_owned(),
            device: Some(device),
        })
    }
}

impl Drop for SilentMount {
    fn drop(&mut self) {
        // First, or unmounting would wait for an answer too. The kernel does the same if the test
        // is killed.
        self.device = None;
        run(&[
            "umount",
            "--lazy",
            "--internal-only",
            "--no-canonicalize",
            self.point.to_str().unwrap(),
        ]);
    }
}

fn run(command: &[impl AsRef<std::ffi::OsStr>]) -> bool {
    Command::new(&command[0])
        .args(&command[1..])
        .output()
        .is_ok_and(|output| output.status.success())
}
