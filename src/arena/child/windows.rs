//! Children on Windows: a job object for each.

use std::{
    io::{self, ErrorKind, Write},
    os::windows::{io::AsRawHandle, process::CommandExt},
    process::{Child, ChildStdin, Command},
    sync::{
        LazyLock,
        mpsc::{self, SyncSender, TrySendError},
    },
    thread,
};

use win32job::{ExtendedLimitInfo, Job, JobError};

/// Keeps the console's Ctrl-C from the engine, where it would look like a crash.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const WRITES_IN_FLIGHT: usize = 256;

/// The job of this process, which its children are born into. Their own jobs come a moment later,
/// when they may have started others already, or this process may have been killed.
static WHOLE_RUN: LazyLock<Result<Job, JobError>> = LazyLock::new(|| {
    let job = deadly_job()?;
    job.assign_current_process()?;
    Ok(job)
});

/// The system kills its processes when its handle closes, however this process ends.
fn deadly_job() -> Result<Job, JobError> {
    Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
}

pub(super) struct Warden {
    _job: Job,
}

impl Warden {
    pub fn spawn(mut command: Command) -> io::Result<(Child, Warden)> {
        (WHOLE_RUN.as_ref()).map_err(|error| io::Error::other(error.to_string()))?;
        let job = deadly_job()?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // This fails for a child that has ended already, and its last words will say why.
        let _ = job.assign_process(child.as_raw_handle() as isize);
        Ok((child, Warden { _job: job }))
    }
}

/// A pipe has no mode that fails instead of waiting, so a thread does the waiting.
pub(super) struct Queue(SyncSender<Vec<u8>>);

pub(super) fn never_blocking(mut stdin: ChildStdin) -> io::Result<Queue> {
    let (sender, writes) = mpsc::sync_channel::<Vec<u8>>(WRITES_IN_FLIGHT);
    thread::Builder::new().spawn(move || writes.iter().try_for_each(|it| stdin.write_all(&it)))?;
    Ok(Queue(sender))
}

impl Write for Queue {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.try_send(bytes.into()) {
            Ok(()) => Ok(bytes.len()),
            Err(TrySendError::Full(_)) => Err(ErrorKind::WouldBlock.into()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
