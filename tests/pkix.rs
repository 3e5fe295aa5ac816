//! SPKI and PKCS#8, against files that are put together here byte by byte.

use kyber_simd::pkix::{self, MlKemParameterSet};
use kyber_simd::{
    Algorithm, DecapsulationKey, EncapsulationKey, Error, MlKem512, MlKem768, MlKem1024, Seed, kem,
};

fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let value = parts.concat();
    let header = match u16::try_from(value.len()).unwrap().to_be_bytes() {
        [0, low @ ..0x80] => vec![tag, low],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [header, value].concat()
}

/// 2.16.840.1.101.3.4.4.`arc`
fn identifier(arc: u8, parameters: &[u8]) -> Vec<u8> {
    tlv(0x30, &[&[6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 4, arc], parameters])
}

fn pkcs8(version: u8, arc: u8, private_key: &[u8], rest: &[u8]) -> Vec<u8> {
    tlv(0x30, &[&[2, 1, version], &identifier(arc, &[]), &tlv(4, &[private_key]), rest])
}

fn spki(identifier: &[u8], unused_bits: u8, key: &[u8]) -> Vec<u8> {
    tlv(0x30, &[identifier, &tlv(3, &[&[unused_bits], key])])
}

fn key<P: MlKemParameterSet>(seed: &[u8]) -> DecapsulationKey<P> {
    kem().key_from_seed(&Seed::from_bytes(seed).unwrap())
}

fn seed_and_expanded(seed: &[u8], expanded: &[u8]) -> Vec<u8> {
    tlv(0x30, &[&tlv(4, &[seed]), &tlv(4, &[expanded])])
}

fn check_all_forms<P: MlKemParameterSet>(arc: u8) {
    // A bare seed may start as each of the tagged forms does.
    for start in [[0x80, 62], [4, 62], [0x30, 62]] {
        let seed = [&start[..], &[9; 62]].concat();
        let dk = key::<P>(&seed);
        let (expanded, ek) = (dk.to_expanded_bytes(), dk.encapsulation_key());
        let expanded = expanded.as_bytes();
        let (seed_only, priv_only) = (tlv(0x80, &[&seed]), tlv(4, &[expanded]));
        let forms = [
            (seed_only.clone(), &seed_only),
            (seed_and_expanded(&seed, expanded), &seed_only),
            (seed.clone(), &seed_only),
            (tlv(4, &[&seed]), &seed_only),
            (priv_only.clone(), &priv_only),
            (tlv(4, &[expanded, ek.as_bytes()]), &priv_only),
            (expanded.to_vec(), &priv_only),
        ];
        for (form, written) in forms {
            let file = pkcs8(0, arc, &form, &[]);
            assert_eq!(pkix::algorithm_of(&file), Ok(P::ALGORITHM));
            let read = kem::<P>().key_from_pkcs8_der(&file).unwrap();
            assert_eq!(read.to_expanded_bytes().as_bytes(), expanded);
            assert_eq!(*read.to_pkcs8_der(), pkcs8(0, arc, written, &[]));
            let again = kem::<P>().key_from_pkcs8_pem(&read.to_pkcs8_pem()).unwrap();
            assert_eq!(again.to_pkcs8_der(), read.to_pkcs8_der());
        }
        assert_eq!(ek.to_spki_der(), spki(&identifier(arc, &[]), 0, ek.as_bytes()));
        assert_eq!(EncapsulationKey::from_spki_der(&ek.to_spki_der()).as_ref(), Ok(ek));
        assert_eq!(EncapsulationKey::from_spki_pem(&ek.to_spki_pem()).as_ref(), Ok(ek));
        assert_eq!(pkix::algorithm_of(ek.to_spki_pem()), Ok(P::ALGORITHM));
    }
}

#[test]
fn seven_forms_are_read_and_two_are_written() {
    check_all_forms::<MlKem512>(1);
    check_all_forms::<MlKem768>(2);
    check_all_forms::<MlKem1024>(3);
}

fn verdict(file: &[u8]) -> Result<(), Error> {
    kem::<MlKem768>().key_from_pkcs8_der(file).map(drop)
}

#[test]
fn a_file_must_agree_with_itself() {
    let (dk, other) = (key::<MlKem768>(&[1; 64]), key::<MlKem768>(&[2; 64]));
    let (expanded, seed_only) = (dk.to_expanded_bytes(), tlv(0x80, &[&[1; 64]]));
    let expanded = expanded.as_bytes();
    let attributes =
        tlv(0xa0, &[&tlv(0x30, &[&[6, 3, 0x55, 0x1d, 15], &[0x31, 4, 3, 2, 5, 0x20]])]);
    assert_eq!(verdict(&pkcs8(0, 2, &seed_only, &attributes)), Ok(()));
    for (owner, expected) in [(&dk, Ok(())), (&other, Err(Error::InconsistentKey))] {
        let ek = owner.encapsulation_key().as_bytes();
        let rest = [attributes.clone(), tlv(0x81, &[&[0], ek])].concat();
        assert_eq!(verdict(&pkcs8(1, 2, &seed_only, &rest)), expected);
        assert_eq!(verdict(&pkcs8(0, 2, &tlv(4, &[expanded, ek]), &[])), expected);
    }

    // ŝ, ek, H(ek) and z. Without a seed, nothing else states z.
    for offset in [0, 1151, 2320, 2340, 2399] {
        let mut altered = expanded.to_vec();
        altered[offset] ^= 0x10;
        let both = seed_and_expanded(&[1; 64], &altered);
        assert_eq!(verdict(&pkcs8(0, 2, &both, &[])), Err(Error::InconsistentKey));
        let expected = if offset == 2399 { Ok(()) } else { Err(Error::InconsistentKey) };
        assert_eq!(verdict(&pkcs8(0, 2, &altered, &[])), expected);
    }
    let short = seed_and_expanded(&[1; 64], &expanded[..2399]);
    assert_eq!(verdict(&pkcs8(0, 2, &short, &[])), Err(Error::InconsistentKey));
}

#[test]
fn each_fault_has_its_error() {
    let dk = key::<MlKem768>(&[1; 64]);
    let (file, ek) = (dk.to_pkcs8_der(), dk.encapsulation_key());
    let wrong = Error::WrongAlgorithm { expected: Algorithm::MlKem768, found: Algorithm::MlKem512 };
    assert_eq!(verdict(&pkcs8(0, 1, &[1; 64], &[])), Err(wrong));
    assert_eq!(verdict(&pkcs8(0, 4, &[1; 64], &[])), Err(Error::NotMlKem));
    assert_eq!(pkix::algorithm_of(pkcs8(0, 4, &[1; 64], &[])), Err(Error::NotMlKem));
    assert_eq!(verdict(&pkcs8(0, 2, &tlv(0x81, &[&[1; 64]]), &[])), Err(Error::MalformedKeyFile));
    assert_eq!(verdict(&ek.to_spki_der()), Err(Error::WrongKeyKind));
    assert_eq!(verdict(&[&file[..], &[0]].concat()), Err(Error::MalformedKeyFile));
    assert!((0..file.len()).all(|len| verdict(&file[..len]) == Err(Error::MalformedKeyFile)));

    let public = |file: Vec<u8>| EncapsulationKey::<MlKem768>::from_spki_der(&file).unwrap_err();
    let plain = identifier(2, &[]);
    assert_eq!(public(file.to_vec()), Error::WrongKeyKind);
    assert_eq!(public(spki(&identifier(1, &[]), 0, ek.as_bytes())), wrong);
    assert_eq!(public(spki(&identifier(2, &[5, 0]), 0, ek.as_bytes())), Error::MalformedKeyFile);
    assert_eq!(public(spki(&plain, 1, &[0; 1184])), Error::MalformedKeyFile);
    assert_eq!(public(spki(&plain, 0, &[0xff; 1184])), Error::UnreducedKey);
    assert_eq!(public(spki(&plain, 0, &[0; 800])), Error::Length { expected: 1184, found: 800 });
}

#[test]
fn an_encrypted_key_is_named_as_such() {
    let pbes2 = tlv(0x30, &[&[6, 9, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 5, 13], &[0x30, 0]]);
    let der = tlv(0x30, &[&pbes2, &tlv(4, &[&[7; 96]])]);
    assert_eq!(verdict(&der), Err(Error::EncryptedKeyFile));
    assert_eq!(pkix::algorithm_of(&der), Err(Error::EncryptedKeyFile));

    let pem = key::<MlKem768>(&[1; 64]).to_pkcs8_pem().replace("PRIVATE", "ENCRYPTED PRIVATE");
    assert_eq!(kem::<MlKem768>().key_from_pkcs8_pem(&pem).err(), Some(Error::EncryptedKeyFile));
    assert_eq!(pkix::algorithm_of(&pem), Err(Error::EncryptedKeyFile));
}

/// They are wrapped in another crate's type, which has not always hidden its contents.
#[test]
fn debug_shows_no_private_key_file() {
    let [one, other] = [1, 2].map(|byte| {
        let dk = key::<MlKem768>(&[byte; 64]);
        format!("{:?} {:?}", dk.to_pkcs8_der(), dk.to_pkcs8_pem())
    });
    assert_eq!(one, other);
}

#[test]
fn pem_may_be_untidy_but_holds_one_block() {
    let dk = key::<MlKem768>(&[1; 64]);
    let (ek, pem) = (dk.encapsulation_key(), dk.encapsulation_key().to_spki_pem());
    let untidy = [
        format!("\u{feff}{}", pem.replace('\n', "\r\n")),
        format!("My key:\n  {}Regards", pem.replace('\n', " \n  ")),
        pem.replacen("MII", "MI\nI", 1).trim().to_owned(),
    ];
    for text in untidy {
        assert_eq!(EncapsulationKey::from_spki_pem(&text).as_ref(), Ok(ek));
    }
    let empty = "-----BEGIN PUBLIC KEY-----\n-----END PUBLIC KEY-----";
    for text in [&pem.repeat(2), &pem[..900], &pem[1..], empty, ""] {
        let error = EncapsulationKey::<MlKem768>::from_spki_pem(text).unwrap_err();
        assert_eq!(error, Error::MalformedKeyFile);
    }
    let private = EncapsulationKey::<MlKem768>::from_spki_pem(&dk.to_pkcs8_pem());
    assert_eq!(private, Err(Error::WrongKeyKind));
}
