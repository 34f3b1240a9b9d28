//! Giving up everything but memory and standard output, before the first byte of the PDF is looked
//! at.
//!
//! A seccomp filter needs no privilege, namespace or helper, so it works under the hardened unit
//! too.

#![expect(unsafe_code, reason = "no safe wrappers exist")]

use std::collections::BTreeMap;
use std::io;

use memmap2::Mmap;
use rustix::process::{DumpableBehavior, Resource, Rlimit, Signal};
use seccompiler::SeccompCmpArgLen::Dword;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::limits;

/// What the allocator, hash maps and exiting need.
const HARMLESS_CALLS: [libc::c_long; 9] = [
    libc::SYS_brk,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_getrandom,
    libc::SYS_futex,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

/// Gives the file on standard input. For a process with one thread.
pub fn around_standard_input() -> io::Result<Mmap> {
    // SAFETY: nothing in this process holds a descriptor above the standard three.
    unsafe { close_fds::close_open_fds(3, &[]) };
    // Mapped, since most of a large PDF is images that are never touched. SAFETY: if the file
    // changes meanwhile, this process may crash or err, and the daemon discards its result.
    let file = unsafe { Mmap::map(&io::stdin()) }?;
    let bytes = file.len() as u64;
    let seconds = limits::processor_seconds(file.len() as u64);
    lower(Resource::Cpu, seconds, seconds + 1)?;
    lower(
        Resource::As,
        bytes + limits::MEMORY_BYTES,
        bytes + limits::MEMORY_BYTES,
    )?;
    lower(Resource::Core, 0, 0)?;
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // A core dump that is piped to a program ignores the limit above, and would hold the text.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    install(&filter().map_err(io::Error::other)?)?;
    Ok(file)
}

fn lower(resource: Resource, soft: u64, hard: u64) -> io::Result<()> {
    let ceiling = rustix::process::getrlimit(resource)
        .maximum
        .unwrap_or(u64::MAX);
    let limit = Rlimit {
        current: Some(soft.min(ceiling)),
        maximum: Some(hard.min(ceiling)),
    };
    Ok(rustix::process::setrlimit(resource, limit)?)
}

/// Every other call fails with `EPERM`.
fn filter() -> Result<BpfProgram, BackendError> {
    let only_with = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, Dword, test, value)?])
    };
    let anonymous = libc::MAP_ANONYMOUS as u64;
    let mut allowed: BTreeMap<_, _> = HARMLESS_CALLS
        .into_iter()
        .map(|call| (call, Vec::new()))
        .collect();
    allowed.insert(
        libc::SYS_write,
        vec![only_with(0, SeccompCmpOp::Eq, libc::STDOUT_FILENO as u64)?],
    );
    allowed.insert(
        libc::SYS_mmap,
        vec![only_with(3, SeccompCmpOp::MaskedEq(anonymous), anonymous)?],
    );
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    SeccompFilter::new(
        allowed,
        refusal,
        SeccompAction::Allow,
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}

/// By `prctl`, since systemd 252's `@system-service` lacks the `seccomp` call that the library
/// would make.
fn install(filter: &BpfProgram) -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut().cast(),
    };
    let mode = libc::c_ulong::from(libc::SECCOMP_MODE_FILTER);
    // SAFETY: both `sock_filter` types are the kernel's struct, and the kernel only copies the
    // program.
    match unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "the tests use real files")]
mod tests {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::os::unix::net::UnixDatagram;

    use super::*;

    /// A filter binds only the thread that installs it.
    #[test]
    fn the_filter_leaves_no_file_socket_or_process() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("note");
        std::fs::write(&path, "text").unwrap();
        let mut open = File::options().read(true).write(true).open(&path).unwrap();
        let (sender, results) = std::sync::mpsc::sync_channel(1);
        std::thread::spawn(move || {
            install(&filter().unwrap()).unwrap();
            let tries = [
                File::open(&path).map(drop),
                std::fs::metadata(&path).map(drop),
                std::fs::remove_file(&path),
                open.read(&mut [0]).map(drop),
                open.write(b"x").map(drop),
                UnixDatagram::unbound().map(drop),
                std::process::Command::new("true").status().map(drop),
            ];
            sender
                .send(tries.map(|tried| tried.map_err(|cause| cause.raw_os_error())))
                .unwrap();
            // Closing is refused as well.
            std::mem::forget(open);
        });
        assert_eq!(results.recv().unwrap(), [Err(Some(libc::EPERM)); 7]);
    }
}
