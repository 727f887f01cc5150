//! What the machine has to offer: memory, disk, a place for data and locks.

use std::{
    fs::{File, TryLockError},
    io::{self, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use sysinfo::{Disks, MemoryRefreshKind, System};

use crate::error::{Error, Result};

/// The bytes that this process could still have, where the system says.
pub(crate) fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let container = system.cgroup_limits().map(|it| it.total_memory);
    Some(system.available_memory().min(container.unwrap_or(u64::MAX))).filter(|&free| free > 0)
}

/// The free bytes on the disk that holds `folder`, where the system says.
pub(crate) fn free_disk(folder: &Path) -> Option<u64> {
    let (folder, disks) = (
        folder.canonicalize().ok()?,
        Disks::new_with_refreshed_list().ok()?,
    );
    // Windows spells a drive in two ways, and only one is canonical.
    let holds = |root: &Path| root.canonicalize().is_ok_and(|it| folder.starts_with(it));
    let holders = disks.iter().filter(|it| holds(it.mount_point()));
    let nearest = holders.max_by_key(|it| it.mount_point().as_os_str().len());
    nearest.map(|disk| disk.available_space())
}

pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("tristone"))
}

pub(crate) fn tables_folder() -> Option<PathBuf> {
    Some(data_folder()?.join("tables"))
}

/// Keeps a second run out for as long as the file is open.
pub(crate) fn lock(path: &Path) -> Result<File> {
    let refuse = |cause: &dyn std::fmt::Display| Error::File(format!("{path:?}: {cause}"));
    match open_as_sole_writer(path) {
        Ok(file) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(refuse(&"another run is at this work already")),
        Err(TryLockError::Error(cause)) => Err(refuse(&cause)),
    }
}

/// Opens or makes a file, to read and to add to. Others may read it meanwhile, and a second writer gets
/// `WouldBlock`.
#[cfg(unix)]
pub(crate) fn open_as_sole_writer(path: &Path) -> Result<File, TryLockError> {
    let opened = File::options()
        .create(true)
        .read(true)
        .append(true)
        .open(path);
    let file = opened.map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

/// Here a lock would keep readers out too, and a handle that appends cannot shorten its file.
#[cfg(windows)]
pub(crate) fn open_as_sole_writer(path: &Path) -> Result<File, TryLockError> {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ_AND_DELETE: u32 = 1 | 4;
    const SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.create(true).read(true).write(true);
    (options.share_mode(SHARE_READ_AND_DELETE).open(path)).map_err(|error| {
        match error.raw_os_error() {
            Some(SHARING_VIOLATION) => TryLockError::WouldBlock,
            _ => TryLockError::Error(error),
        }
    })
}

/// Drops the end of a sole writer's file, and makes the next write follow what is left.
pub(crate) fn shorten(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::End(0)).map(drop)
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use super::*;

    #[test]
    fn a_sole_writer_admits_readers_and_no_second_writer() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let open = || open_as_sole_writer(&path);
        fs::write(&path, "whole\nto").unwrap();
        let mut file = open().unwrap();
        shorten(&mut file, 6).unwrap();
        file.write_all(b"next\n").unwrap();
        assert!(matches!(open(), Err(TryLockError::WouldBlock)));
        assert_eq!(fs::read_to_string(&path).unwrap(), "whole\nnext\n");
    }
}
