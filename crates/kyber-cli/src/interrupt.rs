//! A fatal signal waits for a commit or a record to be finished, and gives the terminal its echo back.
//! There is nothing to clean up, since an unfinished file has no name.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{io, thread};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static COMMITTING: Mutex<()> = Mutex::new(());
static WRITING: Mutex<()> = Mutex::new(());
/// How the terminal was before a prompt turned its echo off.
static BEFORE_PROMPT: Mutex<Option<system::Terminal>> = Mutex::new(None);

/// Starts to watch for signals, unless that has been done.
pub fn install() -> io::Result<()> {
    static ONCE: Once = Once::new();
    let mut result = Ok(());
    ONCE.call_once(|| result = system::install());
    result
}

/// Holds an interrupt back while records are written, for up to a second: a pipe may be stuck.
pub fn delay() -> MutexGuard<'static, ()> {
    yield_to_interrupt();
    lock(&WRITING)
}

/// Holds an interrupt back for as long as it takes.
pub fn begin_commit() -> io::Result<MutexGuard<'static, ()>> {
    // Ctrl-C also ends the program that feeds our input, which can look like the input's end.
    yield_to_interrupt();
    system::hold_unwatched_signals()?;
    Ok(lock(&COMMITTING))
}

/// Runs `ask`, which changes the terminal's settings while it waits.
pub fn at_prompt<T>(ask: impl FnOnce() -> T) -> io::Result<T> {
    *lock(&BEFORE_PROMPT) = system::Terminal::save();
    install()?;
    let answer = ask();
    // The prompt turns Ctrl-C into a signal, which must win over the error that it also returns.
    yield_to_interrupt();
    *lock(&BEFORE_PROMPT) = None;
    Ok(answer)
}

/// After an interrupt, waits for the thread that handles it to end the process.
fn yield_to_interrupt() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

fn finish_and(exit: impl FnOnce()) {
    let _between_commits = lock(&COMMITTING);
    let _between_records = (0..100).find_map(|_| {
        WRITING.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(10))).ok()
    });
    lock(&BEFORE_PROMPT).iter().for_each(system::Terminal::restore);
    exit();
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
mod system {
    use std::fs::{self, File};
    use std::sync::Arc;
    use std::{io, thread};

    use rustix::termios::{self, OptionalActions, Termios};
    use signal_hook::consts::signal::*;
    use signal_hook::{flag, iterator::Signals, low_level};

    use super::{INTERRUPTED, finish_and};

    /// What ends a program from outside, and can be caught.
    const FATAL: [i32; 10] =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF];

    pub fn install() -> io::Result<()> {
        // A handler would defeat `nohup`, a shell's `&` and a profiler. Without `unsafe`, only Linux
        // says which signals are taken.
        let watched = match taken_signals() {
            Some(taken) => {
                FATAL.into_iter().filter(|signal| taken >> (signal - 1) & 1 == 0).collect()
            }
            None => vec![SIGTERM],
        };
        let mut signals = Signals::new(&watched)?;
        for signal in watched {
            flag::register(signal, Arc::clone(&INTERRUPTED))?;
        }
        // With any handler, a write beyond `ulimit -f` fails as on a full disk, and does not kill.
        flag::register(SIGXFSZ, Arc::default())?;
        thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                // Dying of the signal, rather than exiting, tells a shell to stop its script too.
                finish_and(|| drop(low_level::emulate_default_handler(signal)));
            }
        })?;
        Ok(())
    }

    /// A commit is the command's last work, so a signal that is not watched can be dropped from now on.
    pub fn hold_unwatched_signals() -> io::Result<()> {
        FATAL.into_iter().try_for_each(|signal| flag::register(signal, Arc::default()).map(drop))
    }

    /// A bit for each signal that is ignored or has a handler.
    fn taken_signals() -> Option<u128> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let mask = |name| {
            let digits = status.lines().find_map(|line| line.strip_prefix(name))?;
            u128::from_str_radix(digits.trim(), 16).ok()
        };
        Some(mask("SigIgn:")? | mask("SigCgt:")?)
    }

    pub struct Terminal(File, Termios);

    impl Terminal {
        pub fn save() -> Option<Self> {
            let file = File::open("/dev/tty").ok()?;
            termios::tcgetattr(&file).ok().map(|settings| Self(file, settings))
        }

        /// Also discards what has been typed, so that the shell does not show half a passphrase.
        pub fn restore(&self) {
            let _ = termios::tcflush(&self.0, termios::QueueSelector::IFlush);
            let _ = termios::tcsetattr(&self.0, OptionalActions::Now, &self.1);
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::sync::atomic::Ordering;

    use super::{INTERRUPTED, finish_and};

    pub fn install() -> io::Result<()> {
        /// STATUS_CONTROL_C_EXIT, with which an unhandled Ctrl-C ends a process.
        const STATUS: i32 = 0xc000_013a_u32.cast_signed();
        ctrlc::set_handler(|| {
            INTERRUPTED.store(true, Ordering::SeqCst);
            finish_and(|| std::process::exit(STATUS));
        })
        .map_err(io::Error::other)
    }

    pub fn hold_unwatched_signals() -> io::Result<()> {
        Ok(())
    }

    /// Windows's shells set the console's mode anew after each command.
    pub enum Terminal {}

    impl Terminal {
        pub fn save() -> Option<Self> {
            None
        }

        pub fn restore(&self) {}
    }
}
