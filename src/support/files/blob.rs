//! Stores byte strings for the length of a run. Past a small total they go to disk, so that a set of tests needs only
//! as much memory as its largest test.

use std::borrow::Cow;
use std::env::temp_dir;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use sha2::{Digest, Sha256};

const MAX_IN_MEMORY: u64 = 8 << 20;
/// A blob of at most this many bytes stays in memory, since a record of where it is on disk would be no smaller.
const ALWAYS_IN_MEMORY: usize = 64;

static IN_MEMORY: AtomicU64 = AtomicU64::new(0);
/// The temporary file that holds the blobs on disk. It has no name, so it disappears however this process ends.
static SPOOL: Mutex<Option<File>> = Mutex::new(None);

pub type Hash = [u8; 32];

#[derive(Clone, Debug)]
pub struct Blob {
    pub hash: Hash,
    pub length: u64,
    storage: Storage,
}

#[derive(Clone, Debug)]
enum Storage {
    Memory(Arc<[u8]>),
    Spool { offset: u64 },
}

impl Blob {
    /// Stores `bytes`, on disk if much is in memory already. In contrast, `Blob::from` always keeps them in memory.
    pub fn keep(bytes: &[u8]) -> io::Result<Self> {
        let length = bytes.len() as u64;
        if bytes.len() <= ALWAYS_IN_MEMORY || IN_MEMORY.fetch_add(length, Relaxed) + length <= MAX_IN_MEMORY {
            return Ok(bytes.into());
        }
        let offset = with_spool(|spool| {
            let offset = spool.seek(SeekFrom::End(0))?;
            spool.write_all(bytes).map(|()| offset)
        })?;
        Ok(Self { hash: hash(bytes), length, storage: Storage::Spool { offset } })
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.storage {
            Storage::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Storage::Spool { offset } => with_spool(|spool| {
                let mut bytes = vec![0; self.length as usize];
                spool.seek(SeekFrom::Start(*offset))?;
                spool.read_exact(&mut bytes).map(|()| bytes.into())
            }),
        }
    }
}

impl<T: AsRef<[u8]>> From<T> for Blob {
    fn from(bytes: T) -> Self {
        let bytes = bytes.as_ref();
        Self { hash: hash(bytes), length: bytes.len() as u64, storage: Storage::Memory(bytes.into()) }
    }
}

pub fn hash(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}

fn with_spool<T>(work: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
    let done = match &mut *SPOOL.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(spool) => work(spool),
        vacant => tempfile::tempfile().and_then(|spool| work(vacant.insert(spool))),
    };
    done.map_err(|error| {
        let message = format!("cannot keep the tests in {}, which TMPDIR chooses: {error}", temp_dir().display());
        io::Error::new(error.kind(), message)
    })
}
