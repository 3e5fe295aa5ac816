//! Opens a file's encrypted keys. All are checked against the limits before a passphrase is asked for.

use super::record::{Body, Form};
use super::{Problem, Record, Result, foreign};
use crate::unlock_key::{Encrypted, Refusal, Work};

pub fn unlock(
    records: &mut [Record],
    passphrase: &mut dyn FnMut() -> Result<Option<Vec<u8>>>,
) -> Result<()> {
    let (mut work, mut locked) = (Work::default(), Vec::new());
    for record in records.iter_mut().filter(|record| record.is_locked()) {
        let key = Encrypted::parse(&record.bytes().map_err(|problem| record.blame(problem))?);
        let key = key.and_then(|key| work.add(&key).map(|()| key));
        let refuse = |Refusal(why)| record.blame(foreign::other_encryption(&why));
        locked.push((key.map_err(refuse)?, record));
    }
    let Some(memory) = locked.iter().map(|(key, _)| key.memory()).max() else { return Ok(()) };
    let Some(passphrase) = passphrase()? else { return Ok(()) };
    // Running out of memory inside scrypt would abort the program, so it is asked for here first.
    if Vec::<u8>::new().try_reserve_exact(memory as usize).is_err() {
        let cause = format!("scrypt needs {} MiB for the key, and memory is short", memory >> 20);
        return Err(
            Problem::new(cause).remedy("raise the limit on memory, or use a larger machine")
        );
    }
    for (key, record) in locked {
        let wrong = Problem::new("wrong passphrase, or the encrypted key is damaged").remedy(
            "try again; a --passphrase-file gives its first line, with any spaces but no CR",
        );
        record.body = Body::Bytes(key.open(&passphrase).ok_or_else(|| record.blame(wrong))?);
        record.form = Form::Der;
    }
    Ok(())
}
