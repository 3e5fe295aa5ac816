//! The internal algorithms of the KEM (FIPS 203, section 6).

use kyber_simd::backend::wide::{Wide, WideSeed, differing_lanes};

use super::{PrivateKey, PublicKey, Scheme, Words};

impl<L: Wide> Scheme<L> {
    /// ML-KEM.KeyGen_internal (Algorithm 16). It returns H(ek), and z needs no processing.
    #[inline(never)]
    pub fn generate(
        &mut self,
        d: &WideSeed<L>,
        ek: &mut Words<L>,
        dk_pke: &mut Words<L>,
    ) -> WideSeed<L> {
        self.generate_pke_keys(d, ek, dk_pke);
        self.hasher.h(&[ek])
    }

    /// ML-KEM.Encaps_internal (Algorithm 17). It returns the shared secret.
    #[inline(never)]
    pub fn encapsulate(
        &mut self,
        ek: PublicKey<'_, L>,
        randomness: &WideSeed<L>,
        c: &mut Words<L>,
    ) -> WideSeed<L> {
        let m = self.derive_message(randomness);

        // (K, r) ← G(m ‖ H(ek))
        let ek_hash = match ek {
            PublicKey::Encoded(ek) => &self.hasher.h(&[ek]),
            PublicKey::Prepared(ek) => &ek.ek_hash,
        };
        let [k, r] = &self.hasher.g(&[&m, ek_hash], &[]);

        // c ← K-PKE.Encrypt(ek, m, r)
        self.encrypt(ek, &m, r, c);
        self.derive_sent_secret(k, c)
    }

    /// ML-KEM.Decaps_internal (Algorithm 18). It returns the shared secret, and leaves c′ in `c_again`.
    #[inline(never)]
    pub fn decapsulate(
        &mut self,
        dk: PrivateKey<'_, L>,
        c: &Words<L>,
        c_again: &mut Words<L>,
    ) -> WideSeed<L> {
        let (ek, h, z) = match dk {
            PrivateKey::Encoded { ek, h, z, .. } => (PublicKey::Encoded(ek), h, z),
            PrivateKey::Prepared(dk) => (PublicKey::Prepared(dk), &dk.ek_hash, &dk.z),
        };

        // m′ ← K-PKE.Decrypt(dk_PKE, c)
        let m = self.decrypt(dk, c);

        // (K′, r′) ← G(m′ ‖ h)
        let [k, r] = &self.hasher.g(&[&m, h], &[]);

        // c′ ← K-PKE.Encrypt(ek_PKE, m′, r′); if c ≠ c′, then K′ ← J(z ‖ c)
        self.encrypt(ek, &m, r, c_again);
        let rejected = differing_lanes(self.lanes, c, c_again);
        self.derive_received_secret(rejected, k, z, c)
    }
}
