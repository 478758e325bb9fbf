//! Runs the user's program on one input, and leaves nothing of it running.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::group::Group;
use crate::cli::signals::Interruption;

/// How much of each end of standard error is kept.
const ERROR_BYTES: usize = 4096;
/// How long to wait for the pipes to close, in case a process has left the group and holds them.
const DRAIN: Duration = Duration::from_secs(1);

#[derive(PartialEq)]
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
    /// Whether it took any of its input.
    pub has_read_input: bool,
}

impl Ran {
    pub fn has_exited(&self) -> bool {
        matches!(self.end, End::Exited(_))
    }

    pub fn has_succeeded(&self) -> bool {
        matches!(self.end, End::Exited(status) if status.success())
    }

    /// Whether it ended well and printed nothing.
    pub fn is_silent(&self) -> bool {
        self.has_succeeded() && self.stdout.trim_ascii().is_empty()
    }
}

pub struct Runner {
    pub timeout: Duration,
    pub interruption: Interruption,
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
    /// More than `most` bytes on standard output, or in `answer_file`, is a flood.
    pub fn run(
        &self,
        mut command: Command,
        input: &str,
        most: usize,
        answer_file: Option<&Path>,
    ) -> io::Result<Ran> {
        // Keeping the program's end of the pipe open too shows afterwards what it left unread.
        let (mut unread, mut stdin) = io::pipe()?;
        command.stdin(unread.try_clone()?).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut group, started) = (Group::start(&mut command)?, Instant::now());
        let Child { stdout, stderr, .. } = &mut group.leader;
        let (Some(stdout), Some(stderr)) = (stdout.take(), stderr.take()) else {
            unreachable!("both are piped")
        };
        let (text, (open, closed)) = (input.to_owned(), mpsc::channel());
        thread::spawn(move || stdin.write_all(text.as_bytes()));
        let stdout = Collected::from(stdout, open.clone(), move |bytes| bytes.len() <= most);
        let stderr = Collected::from(stderr, open, |bytes| {
            if bytes.len() > 2 * ERROR_BYTES {
                bytes.drain(ERROR_BYTES..bytes.len() - ERROR_BYTES);
            }
            true
        });
        let is_flooded = || {
            let file = answer_file.and_then(|path| path.metadata().ok());
            stdout.with(|bytes| bytes.len() > most)
                || file.is_some_and(|file| file.len() > most as u64)
        };
        let end = loop {
            if self.interruption.has_come() {
                break End::Interrupted;
            } else if let Some(status) = group.leader.try_wait()? {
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
        let left = io::copy(&mut unread, &mut io::sink()).unwrap_or(0);
        Ok(Ran {
            end: if is_flooded() { End::Flooded } else { end },
            stdout: stdout.with(std::mem::take),
            stderr: stderr.with(std::mem::take),
            has_read_input: input.is_empty() || left < input.len() as u64,
        })
    }
}
