//! Runs the user's program on one input, and leaves nothing of it running.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How much of each end of standard error is kept.
const ERROR_BYTES: usize = 4096;
/// How long to wait for the pipes to close, in case a process has left the group and holds them.
const DRAIN: Duration = Duration::from_secs(1);

pub enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Interrupted,
}

pub struct Ran {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub struct Runner {
    command: Vec<OsString>,
    timeout: Duration,
    /// The signal that has asked gridrule to end, or 0.
    signal: Arc<AtomicUsize>,
}

/// Ends the program and all that it started, however the run ends.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// What a thread has read from a pipe so far.
#[derive(Clone, Default)]
struct Collected(Arc<Mutex<Vec<u8>>>);

impl Collected {
    /// After each read, `keep` may discard bytes, and says whether to go on.
    fn from(
        mut pipe: impl Read + Send + 'static,
        open: Sender<()>,
        keep: impl Fn(&mut Vec<u8>) -> bool + Send + 'static,
    ) -> Self {
        let (collected, mut buffer) = (Self::default(), vec![0; 1 << 16]);
        let shared = collected.clone();
        thread::spawn(move || {
            let _open = open;
            loop {
                let read = match pipe.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => return,
                    Ok(read) => read,
                };
                shared.with(|bytes| bytes.extend(&buffer[..read]));
                if !shared.with(&keep) {
                    return;
                }
            }
        });
        collected
    }

    fn with<T>(&self, work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Runner {
    /// From now on Ctrl-C only sets a flag: the program has a group of its own, so it would not
    /// hear the key, and must be ended first.
    pub fn new(command: Vec<OsString>, timeout: Duration) -> io::Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        #[cfg(unix)]
        let hang_up = [signal_hook::consts::SIGHUP];
        #[cfg(not(unix))]
        let hang_up = [];
        for &number in signal_hook::consts::TERM_SIGNALS.iter().chain(&hang_up) {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        Ok(Self { command, timeout, signal })
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(Ordering::SeqCst) != 0
    }

    /// Ends gridrule as the signal would have, so that a script that runs it stops too.
    pub fn obey_signal(&self) -> io::Result<()> {
        match self.signal.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => signal_hook::low_level::emulate_default_handler(signal as i32),
        }
    }

    /// More than `most` bytes of output is a flood.
    pub fn run(&self, input: &str, most: usize) -> io::Result<Ran> {
        let mut command = Command::new(&self.command[0]);
        command
            .args(&self.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let (mut group, started) = (Group(command.spawn()?), Instant::now());
        let Child { stdin, stdout, stderr, .. } = &mut group.0;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (stdin.take(), stdout.take(), stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let (input, (open, closed)) = (input.to_owned(), mpsc::channel());
        // A program need not read its input, so an error here means nothing.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
        let stdout = Collected::from(stdout, open.clone(), move |bytes| bytes.len() <= most);
        let stderr = Collected::from(stderr, open, |bytes| {
            if bytes.len() > 2 * ERROR_BYTES {
                bytes.drain(ERROR_BYTES..bytes.len() - ERROR_BYTES);
            }
            true
        });
        let is_flooded = || stdout.with(|bytes| bytes.len() > most);
        let end = loop {
            if self.is_interrupted() {
                break End::Interrupted;
            } else if let Some(status) = group.0.try_wait()? {
                break End::Exited(status);
            } else if is_flooded() {
                break End::Flooded;
            } else if started.elapsed() > self.timeout {
                break End::TimedOut;
            }
            let pause = started.elapsed() / 16;
            thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(20)));
        };
        drop(group);
        let _ = closed.recv_timeout(DRAIN);
        Ok(Ran {
            end: if is_flooded() { End::Flooded } else { end },
            stdout: stdout.with(std::mem::take),
            stderr: stderr.with(std::mem::take),
        })
    }
}
