use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// Files by their relative, `/`-separated paths.
pub type Files = BTreeMap<String, Blob>;

/// A file by a name that was written down. Git may since have changed how the name's accents are encoded.
pub fn find_file<'a>(files: &'a Files, written: &str) -> Option<(&'a String, &'a Blob)> {
    files.get_key_value(written).or_else(|| files.iter().find(|(path, _)| path.nfc().eq(written.nfc())))
}

/// The files in a folder, by their paths from that folder.
pub fn files_under(files: &Files, folder: &str) -> Files {
    let prefix = format!("{folder}/");
    let mut inside = Files::new();
    for (path, blob) in files.range(prefix.clone()..) {
        let Some(rest) = path.strip_prefix(&prefix) else { break };
        inside.insert(rest.to_owned(), blob.clone());
    }
    inside
}

/// A number that stands for the text on every machine. Games' saves hold such numbers, so the rule cannot change.
pub fn short_digest(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// A file's bytes, cheap to clone, compare and hash.
#[derive(Clone, Eq)]
pub struct Blob {
    bytes: Arc<[u8]>,
    hash: u64,
    fingerprint: Arc<OnceLock<String>>,
}

impl Blob {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes.as_ref());
        Self { bytes: bytes.as_ref().into(), hash: hasher.finish(), fingerprint: Arc::default() }
    }

    /// Names this content in stored files. It ignores carriage returns, which git adds and drops.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let mut digest = Sha256::new();
            for piece in self.bytes.split(|&byte| byte == b'\r') {
                digest.update(piece);
            }
            digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
        })
    }
}

impl std::ops::Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes) || (self.hash == other.hash && self.bytes == other.bytes)
    }
}

impl Hash for Blob {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        String::from_utf8_lossy(self).fmt(formatter)
    }
}
