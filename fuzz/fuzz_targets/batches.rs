//! Calls of mixed length and validity on one `Batch`, against a loop over the single operations.

#![no_main]

use kyber_batch::{
    Batch, Ciphertext, DecapsulationKey, EncapsulationKey, Error, Kem, ParameterSet, backends,
};
use kyber_fuzz::{Choices, Tally, random_seeds, write_seeds};
use kyber_workspace::subject::KeyPair;
use kyber_workspace::{Exhausted, Stream, Tape, with_parameter_set};

static TALLY: Tally<7> = Tally::new([
    "item accepted",
    "wrong length",
    "unreduced",
    "generator failed",
    "empty call",
    "less than a group",
    "a group or more",
]);

libfuzzer_sys::fuzz_target!(
    init: {
        TALLY.announce();
        write_seeds(random_seeds);
    },
    |input: &[u8]| {
        let choices = &mut Choices(input);
        with_parameter_set!(choices.algorithm(), check(choices));
    }
);

/// Later calls find the scratch as earlier ones left it, failed ones too.
fn check<P: ParameterSet>(choices: &mut Choices<'_>) {
    let backend = choices.pick(&backends().collect::<Vec<_>>());
    let (mut batch, kem) = (Batch::<P>::with_backend(backend), Kem::<P>::with_backend(backend));
    let mut stream = Stream::new(&format!("{:?}", choices.array::<4>()));
    let keys = [(); 2].map(|()| kem.generate_with_rng(&mut stream).unwrap());

    for _ in 0..=choices.below(3) {
        let count = choices.below(2 * batch.lanes() + 4);
        TALLY.count(match count {
            0 => "empty call",
            _ if count < batch.lanes() => "less than a group",
            _ => "a group or more",
        });
        let tape_len =
            if choices.below(4) == 3 { choices.below(64 * count + 1) } else { 64 * count };
        let tape = stream.bytes(tape_len);
        let call = Call { batch: &mut batch, kem, keys: &keys, count, tape: &tape };
        match choices.below(5) {
            0 => call.generate(),
            1 => call.encapsulate_encoded(choices),
            2 => call.encapsulate_prepared(),
            3 => call.decapsulate(choices),
            _ => call.decapsulate_prepared_encoded(choices),
        }
    }
}

struct Call<'a, P: ParameterSet> {
    batch: &'a mut Batch<P>,
    kem: Kem<P>,
    keys: &'a [DecapsulationKey<P>; 2],
    count: usize,
    tape: &'a [u8],
}

impl<P: ParameterSet> Call<'_, P> {
    fn generate(self) {
        let pairs = |keys: Vec<_>| keys.into_iter().map(KeyPair::from).collect();
        agree(
            self.tape,
            |rng| self.batch.generate_with_rng(self.count, rng).map(pairs),
            |rng| {
                (0..self.count)
                    .map(|_| self.kem.generate_with_rng(rng).map(KeyPair::from))
                    .collect()
            },
        );
    }

    fn encapsulate_encoded(self, choices: &mut Choices<'_>) {
        let key = |i: usize| {
            let mut ek = self.keys[i % 2].encapsulation_key().as_bytes().to_vec();
            choices.alter_key(&mut ek);
            choices.resize(&mut ek);
            ek
        };
        let eks: Vec<Vec<u8>> = (0..self.count).map(key).collect();
        let one = |ek: &[u8], rng: &mut Tape<'_>| match counted(EncapsulationKey::from_bytes(ek)) {
            Ok(ek) => self.kem.encapsulate_with_rng(&ek, rng).map(Ok),
            Err(error) => Ok(Err(error)),
        };
        agree(
            self.tape,
            // The filter hides the number of items.
            |rng| self.batch.encapsulate_encoded_with_rng(eks.iter().filter(|_| true), rng),
            |rng| eks.iter().map(|ek| one(ek, rng)).collect(),
        );
    }

    fn encapsulate_prepared(self) {
        let key = self.kem.prepare_encapsulation_key(self.keys[0].encapsulation_key());
        agree(
            self.tape,
            |rng| self.batch.encapsulate_prepared_with_rng(&key, self.count, rng),
            |rng| (0..self.count).map(|_| key.encapsulate_with_rng(rng)).collect(),
        );
    }

    fn decapsulate(self, choices: &mut Choices<'_>) {
        let parse = |c: Vec<u8>| Ciphertext::from_bytes(&c).unwrap();
        let ciphertexts = self.ciphertexts(choices).into_iter().map(parse);
        let pairs: Vec<_> = self.keys.iter().cycle().zip(ciphertexts).collect();
        let expected: Vec<_> = pairs.iter().map(|(dk, c)| self.kem.decapsulate(dk, c)).collect();
        assert_eq!(self.batch.decapsulate(pairs), expected);
    }

    fn decapsulate_prepared_encoded(self, choices: &mut Choices<'_>) {
        let key = self.kem.prepare_decapsulation_key(&self.keys[0]);
        let mut ciphertexts = self.ciphertexts(choices);
        ciphertexts.iter_mut().for_each(|c| choices.resize(c));
        let one = |c: &Vec<u8>| counted(Ciphertext::from_bytes(c)).map(|c| key.decapsulate(&c));
        let expected: Vec<_> = ciphertexts.iter().map(one).collect();
        assert_eq!(self.batch.decapsulate_prepared_encoded(&key, &ciphertexts), expected);
    }

    /// Made for the two keys in turn, and perhaps altered.
    fn ciphertexts(&self, choices: &mut Choices<'_>) -> Vec<Vec<u8>> {
        let eks = self.keys.each_ref().map(DecapsulationKey::encapsulation_key);
        let valid = eks.map(|ek| self.kem.encapsulate_deterministic(ek, &[0; 32]).0);
        let mut ciphertexts: Vec<_> =
            valid.iter().cycle().take(self.count).map(|c| c.as_bytes().to_vec()).collect();
        ciphertexts.iter_mut().for_each(|c| choices.alter(c));
        ciphertexts
    }
}

/// Both give the same results from the same draws, or both fail.
fn agree<T: PartialEq>(
    tape: &[u8],
    batched: impl FnOnce(&mut Tape<'_>) -> Result<Vec<T>, Exhausted>,
    looped: impl FnOnce(&mut Tape<'_>) -> Result<Vec<T>, Exhausted>,
) {
    let (mut batched_tape, mut looped_tape) = (Tape::new(tape), Tape::new(tape));
    let expected = looped(&mut looped_tape);
    assert!(batched(&mut batched_tape) == expected, "the batch and the loop differ");
    assert_eq!(batched_tape.draws, looped_tape.draws);
    if expected.is_err() {
        TALLY.count("generator failed");
    }
}

fn counted<T>(item: Result<T, Error>) -> Result<T, Error> {
    TALLY.count(match item {
        Ok(_) => "item accepted",
        Err(Error::Length { .. }) => "wrong length",
        Err(_) => "unreduced",
    });
    item
}
