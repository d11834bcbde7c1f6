//! A minimal init, for when the program is a container's first process.
//!
//! PID 1 ignores every signal that it has no handler for and inherits every orphan, and its exit kills all other
//! processes. So it runs the real command as a child, and only looks after those three things.

use std::{
    env,
    io::{self, PipeReader},
    os::unix::process::CommandExt,
    process::{Child, Command, ExitCode},
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use rustix::{
    io::{FdFlags, fcntl_setfd},
    process::{Pid, Signal, WaitOptions, WaitStatus, kill_process, setsid, wait},
};
use signal_hook::{
    consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM},
    iterator::Signals,
};

/// How long the local Postgres has to shut down after the command has ended.
const MAX_SHUTDOWN_WAIT: Duration = Duration::from_secs(20);

/// Runs this program again with the same arguments, and gives its exit code.
pub fn run() -> Result<ExitCode> {
    let mut signals = Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    // All that the command starts inherits the writing end, so the pipe closes when the last of them has ended.
    let (descendants, inherited) = io::pipe()?;
    fcntl_setfd(&inherited, FdFlags::empty())?;
    let command = spawn_command().context("cannot run the command as a child of PID 1")?;
    drop(inherited);

    let status = forward_signals_until_exit(&mut signals, Pid::from_child(&command))?;
    wait_until_closed(descendants);
    // A shell reports death by a signal in the same way.
    let code = status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal));
    Ok(code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

#[allow(unsafe_code)]
fn spawn_command() -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1));
    // In a session of its own it gets Ctrl-C once, from this process, and can still read the terminal.
    // SAFETY: between fork and exec the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
    command.spawn()
}

fn forward_signals_until_exit(signals: &mut Signals, command: Pid) -> Result<WaitStatus> {
    loop {
        for signal in signals.wait().filter(|&signal| signal != SIGCHLD).filter_map(Signal::from_named_raw) {
            kill_process(command, signal)?;
        }
        // This reaps orphans too. One SIGCHLD can stand for several exits.
        while let Some((ended, status)) = wait(WaitOptions::NOHANG)? {
            if ended == command {
                return Ok(status);
            }
        }
    }
}

fn wait_until_closed(mut pipe: PipeReader) {
    let (sender, closed) = mpsc::channel();
    thread::spawn(move || sender.send(io::copy(&mut pipe, &mut io::sink())));
    _ = closed.recv_timeout(MAX_SHUTDOWN_WAIT);
}
