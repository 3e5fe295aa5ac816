//! What each kernel must make of some records, according to the CPU. `kernels/records.cl` has their layout.

use kyber_simd::backend::NttPoly;
use kyber_simd::backend::parts::{self, KeyParts, PreparedPrivateParts};
use kyber_simd::{Ciphertext, DecapsulationKey, ParameterSet, Seed, SharedSecret};
use sha3::{Digest, Sha3_256};

/// Not a whole number of tiles or of work-groups. Among so many keys, several need a fourth block of SHAKE128.
const COUNT: usize = 101;
/// The item with a bad key. It is beyond the first warp, whose items are all ordinary.
const REFUSED: usize = 40;

const ACCEPTED: u8 = 0;
const UNREDUCED_KEY: u8 = 1;
const INCONSISTENT_KEY: u8 = 2;

pub struct Answers {
    pub kernel: &'static str,
    pub inputs: Vec<Vec<u8>>,
    pub outputs: Vec<Vec<u8>>,
    /// The prepared key, if the kernel takes one.
    pub key: Vec<u8>,
}

fn bytes(label: u8, item: usize) -> [u8; 32] {
    Sha3_256::digest([label, item as u8]).into()
}

fn with_status(parts: &[&[u8]], status: u8) -> Vec<u8> {
    [&parts.concat()[..], &[status], &[0; 31]].concat()
}

pub fn of<P: ParameterSet>() -> [Answers; 5] {
    let kem = kyber_simd::kem::<P>();
    let seed = |item| [bytes(b'd', item), bytes(b'z', item)].concat();
    let key = |item| kem.key_from_seed(&Seed::from_bytes(&seed(item)).expect("64 bytes"));
    let keys: Vec<DecapsulationKey<P>> = (0..COUNT).map(key).collect();
    let expanded = |item: usize| keys[item].to_expanded_bytes().as_bytes().to_vec();
    let ek = |item: usize| keys[item].encapsulation_key().as_bytes();
    let send = |ek: &[u8], item| parts::encapsulate(kem, ek, &bytes(b'm', item));
    let sent_record = |(c, secret): (Ciphertext<P>, SharedSecret), status| {
        with_status(&[c.as_bytes(), secret.as_bytes()], status)
    };
    // Every other ciphertext is altered, and so is rejected.
    let received = |key: usize, item: usize| {
        let mut c = send(ek(key), item).0.as_bytes().to_vec();
        c[0] ^= item as u8 & 1;
        let secret = parts::decapsulate(kem, KeyParts::of(&keys[key]), &c);
        (c, with_status(&[secret.as_bytes()], ACCEPTED))
    };
    let answers = |kernel, key: &[u8], record: &dyn Fn(usize) -> (Vec<u8>, Vec<u8>)| {
        let (inputs, outputs) = (0..COUNT).map(record).unzip();
        Answers { kernel, inputs, outputs, key: key.to_vec() }
    };
    let prepared = prepared_key(PreparedPrivateParts::of(&kem.prepare_decapsulation_key(&keys[0])));
    [
        answers("generate", &[], &|item| (seed(item), [seed(item), expanded(item)].concat())),
        answers("encapsulate", &[], &|item| {
            let mut ek = ek(item).to_vec();
            let status = if item == REFUSED { UNREDUCED_KEY } else { ACCEPTED };
            let output = sent_record(send(&ek, item), status);
            if item == REFUSED {
                ek[400..403].fill(0xff);
            }
            ([&bytes(b'm', item)[..], &ek].concat(), output)
        }),
        answers("decapsulate", &[], &|item| {
            let (mut dk, (c, mut output)) = (expanded(item), received(item, item));
            if item == REFUSED {
                // Only z follows H(ek).
                *dk.iter_mut().nth_back(32).expect("a key") ^= 1;
                output = with_status(&[&[0; 32]], INCONSISTENT_KEY);
            }
            ([dk, c].concat(), output)
        }),
        answers("encapsulate_prepared", &prepared, &|item| {
            (bytes(b'm', item).to_vec(), sent_record(send(ek(0), item), ACCEPTED))
        }),
        answers("decapsulate_prepared", &prepared, &|item| received(0, item)),
    ]
}

fn prepared_key(PreparedPrivateParts { public, s_hat, z }: PreparedPrivateParts<'_>) -> Vec<u8> {
    let bytes = |polys: &[NttPoly]| -> Vec<u8> {
        polys.iter().flat_map(|poly| poly.0).flat_map(|c| c.to_le_bytes()).collect()
    };
    [&bytes(public.a_hat_transposed)[..], &bytes(public.t_hat), public.ek_hash, z, &bytes(s_hat)]
        .concat()
}
