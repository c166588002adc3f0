//! Random secrets and hashes.

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use crate::error::{Context, Result, blocking};

/// One pass over 46 MiB. The allocator gives a block this large back to the system, while it
/// would keep one of the default 19 MiB for each thread.
const HASH_MEMORY_KIB: u32 = 46 * 1024;

const HASHING_FAILED: &str = "can't hash a password";

/// One hash at a time, so that a flood of sign-ins takes only that memory and one core.
static HASHING_SLOTS: Semaphore = Semaphore::const_new(1);

/// 128 random bits in hexadecimal.
pub(crate) fn token() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

/// 63 random bits, since TOML and SQL have no larger integers.
pub(crate) fn seed() -> i64 {
    rand::random_range(0..=i64::MAX)
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub(crate) async fn hash_password(password: String) -> Result<String> {
    let params = Params::new(HASH_MEMORY_KIB, 1, 1, None).context(HASHING_FAILED)?;
    let hash = in_hashing_slot(move || Argon2::from(params).hash_password(password.as_bytes())).await?;
    Ok(hash.context(HASHING_FAILED)?.to_string())
}

pub(crate) async fn is_password(password: String, hash: &str) -> Result<bool> {
    let hash = PasswordHash::new(hash).context("a stored password is damaged")?;
    in_hashing_slot(move || Argon2::default().verify_password(password.as_bytes(), &hash).is_ok()).await
}

async fn in_hashing_slot<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let slot = HASHING_SLOTS.acquire().await.context(HASHING_FAILED)?;
    // The thread holds the slot, since it goes on when the visitor hangs up.
    blocking(move || {
        let _slot = slot;
        work()
    })
    .await
}
