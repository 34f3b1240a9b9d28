//! Faults from outside, by strace, so that the daemon needs no switch for them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    FailOnce,
    /// So that taking the change back fails too.
    FailFromThenOn,
    Kill,
}

pub struct Tracer {
    strace: Child,
    daemon: u32,
    threads: Vec<String>,
    log: PathBuf,
}

impl Tracer {
    /// Strikes at the `nth` `call` of the threads that serve requests. `None` where tracing is not
    /// allowed.
    pub fn attach(world: &World, fault: Fault, call: &str, nth: usize) -> Option<Self> {
        // A `write` may also be the runtime's wake-up, which retries on this one error.
        let error = if call == "write" { "EAGAIN" } else { "EIO" };
        let action = match fault {
            Fault::FailOnce => format!("error={error}:when={nth}"),
            Fault::FailFromThenOn if call == "write" => {
                format!("error={error}:when={nth}..{}", nth + 20)
            }
            Fault::FailFromThenOn => format!("error={error}:when={nth}+"),
            Fault::Kill => format!("signal=KILL:when={nth}"),
        };
        let daemon = world.daemon_process();
        // So that there is a thread, and it won't end for being idle.
        world.connect().act(json!({"action": "status"})).unwrap();
        // While it is busy, the next request would get a new one.
        wait_for_rest(daemon);
        let threads = serving_threads(daemon);
        let log = world.home().join("strace.log");
        let mut command = Command::new("strace");
        command
            .args([
                format!("--trace=?{call}"),
                format!("--inject=?{call}:{action}"),
            ])
            .arg("-o")
            .arg(&log);
        command.args(threads.iter().map(|thread| format!("--attach={thread}")));
        let mut strace = command.stderr(Stdio::piped()).spawn().ok()?;
        let lines = BufReader::new(strace.stderr.as_mut().unwrap())
            .lines()
            .take(threads.len());
        let attached = lines
            .filter(|line| line.as_ref().unwrap().ends_with("attached"))
            .count();
        let tracer = Self {
            strace,
            daemon,
            threads,
            log,
        };
        if attached == 0 {
            tracer.finish();
            return None;
        }
        Some(tracer)
    }

    /// Whether the daemon has started a thread since, whose calls are not struck.
    pub fn has_missed_a_thread(&self) -> bool {
        serving_threads(self.daemon)
            .iter()
            .any(|thread| !self.threads.contains(thread))
    }

    /// Lets go of the daemon, and gives the call that was struck, if there were that many.
    pub fn finish(mut self) -> Option<String> {
        // A call that strace leaves half struck gives ENOSYS, at which the runtime's wake-up
        // panics.
        wait_for_rest(self.daemon);
        let _ = kill_process(Pid::from_child(&self.strace), Signal::INT);
        self.strace.wait().unwrap();
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        let killed = log
            .contains("SIGKILL")
            .then(|| log.lines().rfind(|line| !line.contains("+++")));
        killed
            .flatten()
            .or(log.lines().find(|line| line.contains("(INJECTED)")))
            .map(str::to_owned)
    }
}

fn serving_threads(daemon: u32) -> Vec<String> {
    let tasks = fs::read_dir(format!("/proc/{daemon}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let serves = |task: &fs::DirEntry| {
        fs::read_to_string(task.path().join("comm")).is_ok_and(|it| it == "serve\n")
    };
    tasks
        .filter(serves)
        .map(|task| task.file_name().into_string().unwrap())
        .collect()
}

/// Until each serving thread is asleep or gone.
fn wait_for_rest(daemon: u32) {
    let rests = |thread: &String| {
        fs::read_to_string(format!("/proc/{thread}/stat")).map_or(true, |it| it.contains(") S "))
    };
    eventually("the serving threads to rest", || {
        serving_threads(daemon).iter().all(rests).then_some(())
    });
}
