//! Long work, which leaves the GIL free and stops on Ctrl-C.
//!
//! Python runs signal handlers only on its main thread. So the work gets a thread of its own, and the
//! caller's waits for it.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use gridrule::{Error, Stop};
use pyo3::prelude::*;

use crate::errors::exception;

const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// Enough that the library need not grow it.
const STACK: usize = 16 << 20;

pub fn long<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    asking(py, |_| work(), |_| Ok(()))
}

/// The work may have a text answered on the caller's thread. It gets `None` once it is being stopped,
/// which an exception from `answer` does too.
pub fn asking<T: Send, Answer: Send>(
    py: Python,
    work: impl FnOnce(&dyn Fn(&str) -> Option<Answer>) -> Result<T, Error> + Send,
    answer: impl Fn(String) -> PyResult<Answer> + Send,
) -> PyResult<T> {
    let (stop, (to_caller, questions), (to_worker, answers)) =
        (&Stop::default(), channel(), channel());
    let worker = move || {
        let ask =
            |text: &str| to_caller.send(text.to_owned()).ok().and_then(|()| answers.recv().ok());
        stop.around(|| work(&ask))
    };
    let wait = move || loop {
        match questions.recv_timeout(BETWEEN_LOOKS) {
            Ok(text) => drop(to_worker.send(answer(text).inspect_err(|_| stop.request())?)),
            Err(RecvTimeoutError::Timeout) => {
                Python::attach(|py| py.check_signals()).inspect_err(|_| stop.request())?
            }
            Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
        }
    };
    let made = py.detach(|| {
        std::thread::scope(|scope| {
            let worker =
                std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker)?;
            let waited = wait();
            // This closes the channels, so that a worker that waits for an answer goes on.
            drop(wait);
            let made = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            waited.map(|()| made.expect("only an exception stops the work"))
        })
    });
    made?.map_err(exception)
}
