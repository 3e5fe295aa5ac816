//! ML-KEM-768 in this library or, with one of the features, in another. All use their own types for keys.

cfg_select! {
    feature = "ml-kem" => {
        use ml_kem::ml_kem_768::{Ciphertext, DecapsulationKey};
        use ml_kem::{Decapsulate, SharedKey};

        pub fn generate(seed: &[u8; 64]) -> DecapsulationKey {
            DecapsulationKey::from_seed((*seed).into())
        }

        pub fn encapsulate(key: &DecapsulationKey, m: &[u8; 32]) -> (Ciphertext, SharedKey) {
            key.encapsulation_key().encapsulate_deterministic(m.into())
        }

        pub fn decapsulate(key: &DecapsulationKey, c: &Ciphertext) -> SharedKey {
            key.decapsulate(c)
        }
    }
    feature = "libcrux-ml-kem" => {
        use libcrux_ml_kem::mlkem768::{self, MlKem768Ciphertext, MlKem768KeyPair};

        pub fn generate(seed: &[u8; 64]) -> MlKem768KeyPair {
            mlkem768::generate_key_pair(*seed)
        }

        pub fn encapsulate(key: &MlKem768KeyPair, m: &[u8; 32]) -> (MlKem768Ciphertext, [u8; 32]) {
            mlkem768::encapsulate(key.public_key(), *m)
        }

        pub fn decapsulate(key: &MlKem768KeyPair, c: &MlKem768Ciphertext) -> [u8; 32] {
            mlkem768::decapsulate(key.private_key(), c)
        }
    }
    _ => {
        use kyber_simd::{Ciphertext, DecapsulationKey, MlKem768, Seed, SharedSecret, kem};

        type Key = DecapsulationKey<MlKem768>;

        #[inline]
        pub fn generate(seed: &[u8; 64]) -> Key {
            let Ok(seed) = &Seed::from_bytes(seed) else { unreachable!() };
            kem().key_from_seed(seed)
        }

        #[inline]
        pub fn encapsulate(key: &Key, m: &[u8; 32]) -> (Ciphertext<MlKem768>, SharedSecret) {
            kem().encapsulate_deterministic(key.encapsulation_key(), m)
        }

        #[inline]
        pub fn decapsulate(key: &Key, c: &Ciphertext<MlKem768>) -> SharedSecret {
            kem().decapsulate(key, c)
        }
    }
}
