//! What serving a socket needs of the operating system.

pub use self::system::*;

#[cfg(unix)]
mod system {
    use std::fs::{self, File, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::path::Path;

    use tokio::signal::unix::{SignalKind, signal};
    use tokio::sync::mpsc::UnboundedSender;

    use crate::server::Ending;

    pub fn restrict_to_owner(socket: &Path) -> io::Result<()> {
        fs::set_permissions(socket, Permissions::from_mode(0o600))
    }

    pub fn socket_is_gone(socket: &Path) -> bool {
        !socket.exists()
    }

    pub fn is_linked(file: &File) -> bool {
        file.metadata().is_ok_and(|metadata| metadata.nlink() > 0)
    }

    pub fn stop_on_signals(endings: &UnboundedSender<Ending>) -> io::Result<()> {
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let (mut signals, endings) = (signal(kind)?, endings.clone());
            tokio::spawn(async move { signals.recv().await.map(|()| endings.send(Ending::Stopped)) });
        }
        Ok(())
    }
}

/// A named pipe is no file, and by default only its creator may write to it.
#[cfg(windows)]
mod system {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    use tokio::sync::mpsc::UnboundedSender;

    use crate::server::Ending;

    pub fn restrict_to_owner(_socket: &Path) -> io::Result<()> {
        Ok(())
    }

    pub fn socket_is_gone(_socket: &Path) -> bool {
        false
    }

    pub fn is_linked(_file: &File) -> bool {
        true
    }

    pub fn stop_on_signals(endings: &UnboundedSender<Ending>) -> io::Result<()> {
        let (mut signals, endings) = (tokio::signal::windows::ctrl_c()?, endings.clone());
        tokio::spawn(async move { signals.recv().await.map(|()| endings.send(Ending::Stopped)) });
        Ok(())
    }
}
