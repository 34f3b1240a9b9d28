//! Leases, by which the kernel tells whether another program has a file open.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;

/// Missing from the `libc` crate; the same on every Linux architecture that Rust supports.
const F_SETSIG: libc::c_int = 10;

/// Whether an editor is in the middle of saving the file in place.
///
/// The kernel grants a read lease only while nobody has the file open, or mapped, for writing.
/// False where it grants none at all: on another user's file, or on some network file systems.
pub fn has_writers(file: &File) -> bool {
    if let Err(cause) = take_lease(file, libc::F_RDLCK) {
        return cause.kind() == io::ErrorKind::WouldBlock && grants_leases(file);
    }
    let writer_waits = control(file, libc::F_GETLEASE, 0).is_ok_and(|lease| lease == libc::F_UNLCK);
    let _ = control(file, libc::F_SETLEASE, libc::F_UNLCK);
    writer_waits
}

/// A file that no other program has open. One that opens it meanwhile waits.
#[derive(Debug)]
pub struct Exclusive<'a>(&'a File);

impl<'a> Exclusive<'a> {
    /// `WouldBlock` while the file is open, or mapped, anywhere else.
    pub fn take(file: &'a File) -> io::Result<Self> {
        take_lease(file, libc::F_WRLCK).map(|()| Self(file))
    }

    /// Empties the file first, so that a crash leaves a first part of `content` and never a mix.
    pub fn rewrite(&self, content: &[u8]) -> io::Result<()> {
        self.0.set_len(0)?;
        self.0.write_all_at(content, 0)
    }
}

impl Drop for Exclusive<'_> {
    fn drop(&mut self) {
        let _ = control(self.0, libc::F_SETLEASE, libc::F_UNLCK);
    }
}

fn take_lease(file: &File, kind: libc::c_int) -> io::Result<()> {
    // A program that arrives during the lease raises a signal. SIGIO would kill us; SIGURG is
    // ignored.
    control(file, F_SETSIG, libc::SIGURG)?;
    control(file, libc::F_SETLEASE, kind).map(drop)
}

#[expect(unsafe_code, reason = "no safe wrapper for leases exists")]
fn control(file: &File, command: libc::c_int, value: libc::c_int) -> io::Result<libc::c_int> {
    // SAFETY: each command of this module takes one integer, and `file` keeps the descriptor open.
    match unsafe { libc::fcntl(file.as_raw_fd(), command, value) } {
        -1 => Err(io::Error::last_os_error()),
        answer => Ok(answer),
    }
}

/// NFS and SMB also answer EAGAIN when it is their server that withholds the lease.
fn grants_leases(file: &File) -> bool {
    const NFS_AND_SMB: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];
    rustix::fs::fstatfs(file).is_ok_and(|about| !NFS_AND_SMB.contains(&(about.f_type as u32)))
}
