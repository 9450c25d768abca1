//! A server's folder: its lock, its token and its store.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridtick_core::{Error, ErrorKind, Result, message};

/// In characters, of a token that a user puts there.
const SHORTEST_TOKEN: usize = 16;

pub(crate) struct Folder {
    pub token: String,
    pub store: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let cannot =
            |error| Error::io("cannot keep a server's state here", error).in_file(path.display());
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).map_err(cannot)?;
        let lock = private(&path.join("lock")).map_err(cannot)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::new("another server is using this folder")
                .in_file(path.display())
                .with_help(message!("stop that one, or give " [state] " another folder")),
            TryLockError::Error(error) => cannot(error),
        })?;
        // SQLite gives its journal the permissions that the store has.
        let store = path.join("store.sqlite");
        private(&store).map_err(cannot)?;
        let token = path.join("token");
        Ok(Self {
            token: token_in(&token).map_err(|error| error.in_file(token.display()))?,
            store,
            _lock: lock,
        })
    }
}

/// Opens a file, and makes it for its owner alone if it is not there.
fn private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// So many random bytes, in hexadecimal.
pub(crate) fn random_text<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|error| {
        Error::new(format!("the system gives no random numbers: {error}")).with_kind(ErrorKind::Io)
    })?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

fn token_in(path: &Path) -> Result<String> {
    if !path.exists() {
        let (token, draft) = (random_text::<32>()?, path.with_extension("new"));
        let write = || {
            _ = fs::remove_file(&draft);
            let mut file = private(&draft)?;
            file.write_all(token.as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, path)
        };
        write().map_err(|error| Error::io("cannot write it", error))?;
    }
    let unreadable = |error| Error::io("cannot read it", error);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).map_err(unreadable)?) & 0o007 != 0 {
        return Err(Error::new("any user of this machine can use the token")
            .with_help("delete it to get a new one, or `chmod 600` it"));
    }
    let token = fs::read_to_string(path).map_err(unreadable)?.trim().to_owned();
    if token.len() < SHORTEST_TOKEN || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        let cause = format!(
            "expected a token of {SHORTEST_TOKEN} or more characters of ASCII, with no spaces"
        );
        return Err(Error::new(cause).with_help("delete it to get a new one"));
    }
    Ok(token)
}
