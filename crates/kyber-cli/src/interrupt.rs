//! Ctrl-C and its kin remove the unfinished files, and never fall between the renames of a commit.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static FILES_TO_REMOVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static WRITING: Mutex<()> = Mutex::new(());

/// While the guard is held, an interrupt waits.
pub fn files_to_remove() -> MutexGuard<'static, Vec<PathBuf>> {
    FILES_TO_REMOVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Holds an interrupt back while records are written, for up to a second: a pipe may be stuck.
pub fn delay() -> MutexGuard<'static, ()> {
    yield_to_interrupt();
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Holds an interrupt back for as long as it takes.
pub fn begin_commit() -> MutexGuard<'static, Vec<PathBuf>> {
    // Ctrl-C also ends the program that feeds our input, which can look like the input's end.
    yield_to_interrupt();
    files_to_remove()
}

/// After an interrupt, waits for the thread that handles it to end the process.
fn yield_to_interrupt() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

fn clean_up_and(exit: impl FnOnce()) {
    let files = files_to_remove();
    for path in files.iter() {
        let _ = fs::remove_file(path);
    }
    let _between_records = (0..100).find_map(|_| {
        WRITING.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(10))).ok()
    });
    exit();
}

#[cfg(unix)]
pub fn install() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use signal_hook::{flag, iterator::Signals, low_level};

    let mut fatal = vec![SIGINT, SIGQUIT, SIGTERM];
    // A handler would defeat `nohup`.
    fatal.extend(is_known_to_be_fatal(SIGHUP).then_some(SIGHUP));
    let mut signals = Signals::new(&fatal)?;
    for signal in fatal {
        flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    // With any handler, a write beyond `ulimit -f` fails as on a full disk, and does not kill.
    flag::register(SIGXFSZ, Arc::default())?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // Dying of the signal, rather than exiting, tells a shell to stop its script too.
            clean_up_and(|| drop(low_level::emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}

/// Whether `signal` is not being ignored. Without `unsafe`, only Linux can say.
#[cfg(unix)]
fn is_known_to_be_fatal(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|mask| mask >> (signal - 1) & 1 == 0)
}

#[cfg(windows)]
pub fn install() -> io::Result<()> {
    /// STATUS_CONTROL_C_EXIT, with which an unhandled Ctrl-C ends a process.
    const STATUS: i32 = 0xc000_013a_u32.cast_signed();
    ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::SeqCst);
        clean_up_and(|| std::process::exit(STATUS));
    })
    .map_err(io::Error::other)
}
