//! What the machine has to offer: memory, disk and a place for data.

use std::{
    fs::{File, TryLockError},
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
    let holders = disks
        .iter()
        .filter(|it| folder.starts_with(it.mount_point()));
    let nearest = holders.max_by_key(|it| it.mount_point().as_os_str().len());
    nearest.map(|disk| disk.available_space())
}

pub(crate) fn tables_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("tristone").join("tables"))
}

/// Keeps a second run out for as long as the file is open.
pub(crate) fn lock(path: &Path) -> Result<File> {
    let refuse = |cause: &dyn std::fmt::Display| Error::File(format!("{path:?}: {cause}"));
    let file = File::create(path).map_err(|cause| refuse(&cause))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(refuse(&"another run is at this work already")),
        Err(TryLockError::Error(cause)) => Err(refuse(&cause)),
    }
}
