//! A program together with all that it starts, which are ended as one.

use std::io;
use std::process::{Child, Command};

/// Ends them all when it is dropped. They do not hear Ctrl-C, which would look like a crash.
pub struct Group {
    pub leader: Child,
    #[cfg(windows)]
    _job: Option<win32job::Job>,
}

impl Group {
    #[cfg(not(windows))]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        Ok(Self { leader: command.spawn()? })
    }

    #[cfg(windows)]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;
        use win32job::{ExtendedLimitInfo, Job};

        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
        let leader = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // A program that has already ended cannot join, and has no need to.
        let job =
            job.ok().filter(|job| job.assign_process(leader.as_raw_handle() as isize).is_ok());
        Ok(Self { leader, _job: job })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.leader),
            rustix::process::Signal::KILL,
        );
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
