//! Each operation, from the columns of a table to `kyber-batch` and back.

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::{cell::RefCell, slice};

use kyber_batch::backend::Drawn;
use kyber_batch::backend::parts::{self, KeyParts};
use kyber_batch::{
    Batch, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, ParameterSet, Seed,
    SharedSecret, kem,
};

use crate::table::Rows;
use crate::{PreparedKey, Refusal};

const RANDOMNESS_LEN: usize = 32;
const SECRET_LEN: usize = 32;

/// The tag of a secret key in expanded form.
const EXPANDED: u8 = 0;

/// The methods of [`Kem`](crate::Kem), whatever the algorithm.
pub trait Operations {
    fn generate(&self, rows: Rows<'_>) -> Result<(), Refusal>;
    fn encapsulate(&self, rows: Rows<'_>) -> Result<(), Refusal>;
    fn decapsulate(&self, rows: Rows<'_>) -> Result<(), Refusal>;
    fn public_key(&self, row: Rows<'_>) -> Result<(), Refusal>;
    fn prepare_public_key(&self, row: Rows<'_>) -> Result<PreparedKey, Refusal>;
    fn prepare_secret_key(&self, row: Rows<'_>) -> Result<PreparedKey, Refusal>;
}

/// One batch serves an algorithm and all of its prepared keys.
pub type Shared<P> = Rc<RefCell<Batch<P>>>;

/// A row that is alone skips the batch, which would copy and wipe it several times.
impl<P: ParameterSet> Operations for Shared<P> {
    fn generate(&self, mut rows: Rows<'_>) -> Result<(), Refusal> {
        let (seeds, cells) = (rows.column(Seed::<P>::LEN), rows.column(ExpandedKey::<P>::LEN));

        if let Ok(seed) = &Seed::<P>::from_bytes(seeds) {
            write_keys(slice::from_ref(&kem().key_from_seed(seed)), cells);
            return Ok(());
        }
        let Ok(keys) = self.borrow_mut().generate_with_rng(rows.range.len(), &mut Drawn(seeds));
        write_keys(&keys, cells);
        Ok(())
    }

    fn encapsulate(&self, mut rows: Rows<'_>) -> Result<(), Refusal> {
        let mut randomness = Drawn(rows.column(RANDOMNESS_LEN));
        let keys = rows.column(EncapsulationKey::<P>::LEN);
        if rows.range.len() == 1 {
            let Ok(ref sent) = kem::<P>().encapsulate_encoded_with_rng(keys, &mut randomness);
            return write_unless_refused(rows, slice::from_ref(sent));
        }
        let keys = keys.chunks_exact(EncapsulationKey::<P>::LEN);
        let Ok(results) = self.borrow_mut().encapsulate_encoded_with_rng(keys, &mut randomness);
        write_unless_refused(rows, &results)
    }

    fn decapsulate(&self, mut rows: Rows<'_>) -> Result<(), Refusal> {
        let cells = rows.column(1 + ExpandedKey::<P>::LEN);
        if let ([EXPANDED, dk @ ..], 1) = (&*cells, rows.range.len()) {
            let secret = kem().decapsulate_expanded(dk, &ciphertexts::<P>(&mut rows)[0]);
            let secret = secret.as_ref().map_err(|&error| Refusal::new(rows.range.start, error))?;
            write_secrets(rows, slice::from_ref(secret));
            return Ok(());
        }
        let keys = secret_keys::<P>(cells, rows.range.start)?;
        let secrets = self.borrow_mut().decapsulate(keys.iter().zip(&ciphertexts(&mut rows)));
        write_secrets(rows, &secrets);
        Ok(())
    }

    fn public_key(&self, mut row: Rows<'_>) -> Result<(), Refusal> {
        let keys = secret_keys::<P>(row.column(1 + ExpandedKey::<P>::LEN), 0)?;
        let ek = keys[0].encapsulation_key().as_bytes();
        row.column(ek.len()).copy_from_slice(ek);
        Ok(())
    }

    fn prepare_public_key(&self, mut row: Rows<'_>) -> Result<PreparedKey, Refusal> {
        let ek = EncapsulationKey::from_bytes(row.column(EncapsulationKey::<P>::LEN));
        let ek = ek.as_ref().map_err(|&error| Refusal::new(0, error))?;
        let (batch, key) = (self.clone(), kem::<P>().prepare_encapsulation_key(ek));
        Ok(PreparedKey(Box::new(move |mut rows| {
            let (count, mut randomness) = (rows.range.len(), Drawn(rows.column(RANDOMNESS_LEN)));
            let Ok(sent) =
                batch.borrow_mut().encapsulate_prepared_with_rng(&key, count, &mut randomness);
            write_sent(rows, sent.iter());
        })))
    }

    fn prepare_secret_key(&self, mut row: Rows<'_>) -> Result<PreparedKey, Refusal> {
        let keys = secret_keys::<P>(row.column(1 + ExpandedKey::<P>::LEN), 0)?;
        let (batch, key) = (self.clone(), kem::<P>().prepare_decapsulation_key(&keys[0]));
        Ok(PreparedKey(Box::new(move |mut rows| {
            let secrets =
                batch.borrow_mut().decapsulate_prepared(&key, ciphertexts(&mut rows).iter());
            write_secrets(rows, &secrets);
        })))
    }
}

/// Reads the cells of secret keys. Each has a tag, and then an expanded key or a seed.
#[inline(never)]
fn secret_keys<P: ParameterSet>(
    cells: &[u8],
    first_row: usize,
) -> Result<Vec<DecapsulationKey<P>>, Refusal> {
    let cells = cells.chunks_exact(1 + ExpandedKey::<P>::LEN);
    // Never grown, since that would free a copy of the keys unwiped.
    let mut keys = Vec::with_capacity(cells.len());
    for (row, cell) in (first_row..).zip(cells) {
        let key = match cell[0] {
            EXPANDED => kem().key_from_expanded_bytes(&cell[1..]),
            _ => Seed::from_bytes(&cell[1..][..Seed::<P>::LEN]).map(|s| kem().key_from_seed(&s)),
        };
        keys.push(key.map_err(|error| Refusal::new(row, error))?);
    }
    Ok(keys)
}

/// A batch takes these by reference, which is less code than moving each through its iterators.
#[inline(never)]
fn ciphertexts<P: ParameterSet>(rows: &mut Rows<'_>) -> Vec<Ciphertext<P>> {
    let cells = rows.column(Ciphertext::<P>::LEN).chunks_exact(Ciphertext::<P>::LEN);
    cells.map(parts::ciphertext).collect()
}

#[inline(never)]
fn write_keys<P: ParameterSet>(keys: &[DecapsulationKey<P>], cells: &mut [u8]) {
    for (cell, key) in cells.chunks_exact_mut(ExpandedKey::<P>::LEN).zip(keys) {
        KeyParts::of(key).write_expanded(cell);
    }
}

fn write_unless_refused<P: ParameterSet>(
    rows: Rows<'_>,
    results: &[Result<(Ciphertext<P>, SharedSecret), Error>],
) -> Result<(), Refusal> {
    for (row, result) in rows.range.clone().zip(results) {
        result.as_ref().map_err(|&error| Refusal::new(row, error))?;
    }
    write_sent(rows, results.iter().flatten());
    Ok(())
}

fn write_sent<'a, P: ParameterSet>(
    mut rows: Rows<'_>,
    sent: impl Iterator<Item = &'a (Ciphertext<P>, SharedSecret)>,
) {
    let ciphertexts = rows.column(Ciphertext::<P>::LEN).chunks_exact_mut(Ciphertext::<P>::LEN);
    let secrets = rows.column(SECRET_LEN).as_chunks_mut().0;
    for ((c_cell, secret_cell), (c, secret)) in ciphertexts.zip(secrets).zip(sent) {
        c_cell.copy_from_slice(c.as_bytes());
        *secret_cell = *secret.as_bytes();
    }
}

fn write_secrets(mut rows: Rows<'_>, secrets: &[SharedSecret]) {
    for (cell, secret) in rows.column(SECRET_LEN).as_chunks_mut().0.iter_mut().zip(secrets) {
        *cell = *secret.as_bytes();
    }
}
