//! The command's reader of keys and ciphertexts, in every encoding.

#![no_main]

use std::io::Cursor;

use der::{Encode, asn1::OctetStringRef};
use kyber_cli::read::{
    self, Decoder, Kind, Record, Records, Request, Result, Set, Source, Want, age_keys, bech32,
};
use kyber_fuzz::fixtures::{
    ML_DSA_65, base64, base64url, certificate, counting_seed, hex, jwk, pem, spki, wrap,
};
use kyber_fuzz::{Choices, Tally, Trickle, key_files, oracle, write_seeds};
use kyber_hybrid::XWing;
use kyber_simd::{Algorithm, MlKem768, kem};
use kyber_workspace::subject::KeyPair;
use kyber_workspace::with_parameter_set;
use pkcs5::{pbes2::Parameters, scrypt};
use pkcs8::EncryptedPrivateKeyInfoRef;

static TALLY: Tally<16> = Tally::new([
    "pem",
    "der",
    "raw",
    "hex",
    "base64",
    "base64url",
    "jwk",
    "age",
    "X-Wing",
    "public key",
    "certificate",
    "private key",
    "ciphertext",
    "decrypted",
    "locked",
    "refused",
]);

const PASSPHRASE: &[u8] = b"passphrase";

/// An input starts with this many bytes of [`Options`]. The file follows.
const HEADER: usize = 5;

/// Decoding costs a key generation, so only the first records of a file get that far.
const MAX_DECODED: u64 = 4;

libfuzzer_sys::fuzz_target!(
    init: {
        TALLY.announce();
        write_seeds(seeds);
    },
    |input: &[u8]| {
        if let Some((header, file)) = input.split_at_checked(HEADER) {
            check(&Options::from(&mut Choices(header)), file);
        }
    }
);

struct Options {
    algorithm: Option<read::Algorithm>,
    want: Want,
    has_passphrase: bool,
    has_size: bool,
    is_default_algorithm: bool,
    read_size: usize,
    /// A short input is repeated, to reach the limits on look-ahead and on the size of a record.
    min_len: usize,
}

impl From<&mut Choices<'_>> for Options {
    fn from(choices: &mut Choices<'_>) -> Self {
        use Want::*;
        let algorithm = read::Algorithm::all().nth(choices.below(8));
        let want = choices.pick(&[
            Anything,
            Ciphertexts,
            KeyHolders,
            Keys,
            PrivateKeys,
            PublicKeys,
            Identities,
            Recipients,
        ]);
        let flags = choices.byte();
        let [has_passphrase, has_size, is_default_algorithm] =
            [1, 2, 4].map(|bit| flags & bit != 0);
        let read_size = 1 + choices.below(256);
        let min_len = match choices.byte() {
            0xa5 => 300 << 10,
            0x5a => 1100 << 10,
            _ => 0,
        };
        Self { algorithm, want, has_passphrase, has_size, is_default_algorithm, read_size, min_len }
    }
}

/// The verdict on a file must not depend on how a pipe cuts it up.
fn check(options: &Options, file: &[u8]) {
    let file = file.repeat(1 + options.min_len / file.len().max(1));
    let size = options.has_size.then_some(file.len() as u64);
    let trickle = || Trickle::new(&file, options.read_size);
    let sources = [Source::new(Cursor::new(file.clone()), size), Source::new(trickle(), size)];
    let [whole, trickled] = sources.map(|source| {
        let mut found = Vec::new();
        let verdict = read_all(options, source, &mut found).map_err(|problem| problem.to_string());
        (found, verdict)
    });
    assert_eq!(whole, trickled);
    if let (_, Err(message)) = whole {
        TALLY.count("refused");
        assert!(message.starts_with("file: "), "{message:?} names no file");
        let is_plain = |c: char| c == '\n' || !c.is_control();
        assert!(message.chars().all(is_plain), "{message:?} could drive a terminal");
    }

    let [whole, trickled] =
        [Source::new(Cursor::new(file.clone()), size), Source::new(trickle(), size)]
            .map(|source| kyber_cli::first_line::FirstLine::of(source).ok().map(|line| line.bytes));
    assert_eq!(whole, trickled);
}

fn read_all(options: &Options, source: Source, found: &mut Vec<Vec<u8>>) -> Result<()> {
    let request = Request {
        want: options.want,
        algorithm: options.algorithm.filter(|_| !options.is_default_algorithm),
        default_algorithm: options.algorithm.filter(|_| options.is_default_algorithm),
        backend: kem::<MlKem768>().backend(),
        passphrase: &mut || Ok(options.has_passphrase.then(|| PASSPHRASE.to_vec())),
    };
    let mut records = Records::open("file", source, request)?;
    TALLY.count(records.encoding);
    let is_single = records.is_single;
    while let Some(record) = records.next()? {
        assert_eq!(record.number, found.len() as u64 + 1);
        found.push(match records.algorithm {
            _ if record.number > MAX_DECODED => Vec::new(),
            Some(read::Algorithm::XWing) if !record.is_locked() => {
                decode::<XWing>(&record).inspect(|_| TALLY.count("X-Wing"))?
            }
            Some(read::Algorithm::Lattice(algorithm)) if !record.is_locked() => {
                with_parameter_set!(algorithm, decode(&record))?
            }
            _ => {
                assert!(record.is_locked() && !options.has_passphrase);
                TALLY.count("locked");
                Vec::new()
            }
        });
    }
    assert!(!found.is_empty());
    assert_eq!(is_single, found.len() == 1);
    Ok(())
}

fn decode<P: Set>(record: &Record) -> Result<Vec<u8>> {
    let decoder = Decoder::<P>::new("file", kem::<MlKem768>().backend());
    let bytes = match record.kind {
        Kind::Ciphertext => decoder.ciphertext(record)?.as_ref().to_vec(),
        Kind::PrivateKey => {
            let key = decoder.private_key(record)?;
            P::expanded(&key).or(P::seed(&key).map(Vec::from)).unwrap()
        }
        Kind::PublicKey | Kind::Certificate => {
            let key = decoder.public_key(record)?;
            assert!(match P::ALGORITHM {
                read::Algorithm::Lattice(set) => oracle::of(set).accepts_public_key(key.as_ref()),
                read::Algorithm::XWing => x_wing::EncapsulationKey::try_from(key.as_ref()).is_ok(),
            });
            key.as_ref().to_vec()
        }
    };
    TALLY.count(&record.kind.to_string());
    if record.is_encrypted {
        TALLY.count("decrypted");
    }
    Ok(bytes)
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (index, algorithm) in [(0, Algorithm::MlKem512), (4, Algorithm::Kyber768)] {
        let KeyPair { ek, dk } = key_files::pair(algorithm);
        let c = oracle::of(algorithm).encapsulate(&ek, &[0; 32]).c;
        let mut binary = vec![counting_seed(), dk.clone(), ek.repeat(2), c.repeat(2)];
        let others = [jwk(&ek, None).to_string(), base64url(&ek)];
        let blocks = match algorithm {
            Algorithm::MlKem512 => ml_kem_blocks(algorithm),
            _ => vec![("KYBER768 PUBLIC KEY", ek), ("KYBER768 PRIVATE KEY", dk)],
        };
        let mut texts: Vec<String> = blocks.iter().map(|(label, der)| pem(label, der)).collect();
        let neighbours: Vec<String> = texts.windows(2).map(|two| two.join("text\r\n")).collect();
        texts.extend(neighbours);
        texts.extend(others.iter().map(|other| format!("{}{other}", texts[0])).collect::<Vec<_>>());
        texts.extend(others.map(|other| other.replace("ML-KEM-768", algorithm.name())));
        binary.extend(blocks.into_iter().map(|(_, der)| der));
        texts.extend(binary.iter().flat_map(|bytes| [hex(bytes) + "\n", wrap(&base64(bytes), 76)]));

        let utf16 = |text: &String| {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        };
        binary.extend(texts.iter().step_by(9).map(utf16));
        for file in binary.into_iter().chain(texts.into_iter().map(String::into_bytes)) {
            seeds.extend([0, 3].map(|flags| [&[index, 0, flags, 100, 0], &file[..]].concat()));
        }
    }
    seeds.extend(x_wing_files().map(|file| [&[6, 0, 0, 100, 0], &file[..]].concat()));
    seeds
}

fn x_wing_files() -> [Vec<u8>; 6] {
    let key = XWing::new().key_from_seed(&kyber_hybrid::Seed::from_bytes(&[0x99; 32]).unwrap());
    let (seed, public) = (key.seed().as_bytes(), key.encapsulation_key());
    let recipient = bech32::encode(age_keys::RECIPIENT, public.as_ref());
    let identity = bech32::encode(age_keys::IDENTITY, seed);
    [
        [b"# public key: ", &recipient[..], b"\n", &identity].concat(),
        wrap(str::from_utf8(&recipient).unwrap(), 72).into_bytes(),
        (public.to_spki_pem() + &key.to_pkcs8_pem()).into_bytes(),
        key.to_pkcs8_der().to_vec(),
        hex(seed).into_bytes(),
        public.as_ref().to_vec(),
    ]
}

fn ml_kem_blocks(algorithm: Algorithm) -> Vec<(&'static str, Vec<u8>)> {
    let ([public, other], private) = (key_files::public(algorithm), key_files::private(algorithm));
    let (salt, iv) = ([1; 8], [2; 16]);
    let cheap_scrypt = scrypt::Params::new(1, 1, 1).unwrap();
    let schemes = [
        Parameters::generate_pbkdf2_sha256_aes256cbc(1, &salt, iv).unwrap(),
        Parameters::generate_scrypt_aes256cbc(cheap_scrypt, &salt, iv).unwrap(),
    ];
    let encrypted = schemes.map(|scheme| {
        let ciphertext = scheme.encrypt(PASSPHRASE, &private[0]).unwrap();
        let encrypted_data = OctetStringRef::new(&ciphertext).unwrap();
        let info =
            EncryptedPrivateKeyInfoRef { encryption_algorithm: scheme.into(), encrypted_data };
        ("ENCRYPTED PRIVATE KEY", info.to_der().unwrap())
    });
    let issuer = spki(ML_DSA_65, &[0; 32]);
    let chain = [&issuer, &public].map(|key| ("CERTIFICATE", certificate(key)));
    let private = private.into_iter().map(|der| ("PRIVATE KEY", der));
    let public = [public, other].map(|der| ("PUBLIC KEY", der));
    chain.into_iter().chain(encrypted).chain(private).chain(public).collect()
}
