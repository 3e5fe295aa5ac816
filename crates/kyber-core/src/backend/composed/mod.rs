//! A backend made of [`PlainKernels`], in which each fused kernel is the plain ones in a row.
//!
//! It is the definition that vector backends are tested against, and it is written for a small stack. It holds one
//! vector, and samples or decodes each entry of a row only when that is multiplied.

mod hasher;
mod sponge;
mod workspace;

use self::sponge::Sponge;
use super::{
    EncodedPoly, HashFunction, Kernels, MatrixUse, Multiplicands, Noise, Ntt, NttPoly, Padding,
    Plain, PlainKernels, Poly, Row, Workspace, portable,
};

/// The [`Kernels`] that are composed of `P`'s. Entry i of its multiplicands is polynomial i.
pub struct Composed<P>(pub P);

impl<P: PlainKernels> Composed<P> {
    /// NTT(SamplePolyCBD(`noise`)). Output: |c| < 6q.
    fn noise_ntt(&self, noise: &Noise, f_hat: &mut NttPoly) {
        let mut f = Poly::ZERO;
        self.0.add_noise(noise, &mut f);
        self.0.ntt(&f, f_hat);
    }

    /// Entry `j` of `row`, which is made in `room` if need be.
    ///
    /// This must stay out of the caller's loop. There the compiler would test the `order` before the loop, also for
    /// a row that has none, and so branch on whatever secret the stack last held in that place.
    #[inline(never)]
    fn entry<'a>(&self, row: &Row<'a>, j: usize, room: &'a mut NttPoly) -> &'a NttPoly {
        match *row {
            Row::Decoded(entries) => return &entries[j],
            Row::Encoded(entries) => self.0.decode(&entries[j], room),
            Row::Unsampled { rho, order, i, .. } => {
                hasher::sample_ntt(&self.0, rho, order.suffix(i, j), room);
            }
        }
        room
    }

    /// Gives `then` the product of `row` and `vector`. Each half has a frame of its own, so that the
    /// polynomials of one are gone before those of the other come.
    #[inline(always)]
    fn with_product(&self, row: Row<'_>, vector: &Multiplicands, then: impl FnOnce(&mut NttPoly)) {
        #[inline(never)]
        fn in_own_frame(product: &mut NttPoly, then: impl FnOnce(&mut NttPoly)) {
            then(product);
        }
        let mut product = NttPoly::ZERO;
        self.inner_product(row, vector, &mut product);
        in_own_frame(&mut product, then);
    }
}

impl<P: PlainKernels> Ntt for Composed<P> {
    fn ntt(&self, f: &Poly, f_hat: &mut NttPoly) {
        self.0.ntt(f, f_hat);
    }

    fn inverse_ntt(&self, f_hat: &NttPoly, f: &mut Poly) {
        self.0.inverse_ntt(f_hat, f);
    }
}

impl<P: PlainKernels> Kernels for Composed<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn hash_public(&self, bytes: &[u8]) -> [u8; 32] {
        let (mut sponge, mut digest) = (Sponge::new(Padding::of(HashFunction::H)), [0; 32]);
        sponge.absorb(&self.0, bytes);
        sponge.squeeze(&self.0, &mut digest);
        digest
    }

    fn with_workspace(&self, k: usize, _: MatrixUse, operation: &mut dyn FnMut(Workspace<'_>)) {
        workspace::with_workspace(&self.0, k, operation);
    }

    fn prepare_multiplicand(&self, g_hat: &NttPoly, vector: &mut Multiplicands, i: usize) {
        vector[i] = *g_hat;
        self.0.scale_multiplicand(&mut vector[i]);
    }

    #[inline(never)]
    fn inner_product(&self, row: Row<'_>, vector: &Multiplicands, h_hat: &mut NttPoly) {
        let mut room = NttPoly::ZERO;
        *h_hat = NttPoly::ZERO;
        for (j, g_hat) in vector[..row.rank()].iter().enumerate() {
            self.0.add_product(self.entry(&row, j, &mut room), g_hat, h_hat);
        }
    }

    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        self.0.decode(bytes, f_hat);
    }

    fn is_reduced(&self, bytes: &EncodedPoly) -> bool {
        portable::is_reduced(bytes)
    }

    fn difference(&self, a: &[u8], b: &[u8]) -> u32 {
        portable::difference(a, b)
    }

    fn prepare_noise(
        &self,
        noise: &Noise,
        vector: &mut Multiplicands,
        i: usize,
        encoded: Option<&mut EncodedPoly>,
    ) {
        self.noise_ntt(noise, &mut vector[i]);
        if let Some(bytes) = encoded {
            self.0.encode(&vector[i], bytes);
        }
        self.0.scale_multiplicand(&mut vector[i]);
    }

    fn prepare_compressed(&self, du: usize, bytes: &[u8], vector: &mut Multiplicands, i: usize) {
        let mut u = Poly::ZERO;
        self.0.decompress(du, bytes, &mut u);
        self.0.ntt(&u, &mut vector[i]);
        self.0.scale_multiplicand(&mut vector[i]);
    }

    fn encode_product(
        &self,
        row: Row<'_>,
        s_hat: &Multiplicands,
        e: &Noise,
        bytes: &mut EncodedPoly,
    ) {
        self.with_product(row, s_hat, |t_hat| {
            let mut e_hat = NttPoly::ZERO;
            self.noise_ntt(e, &mut e_hat);
            self.0.add(&mut t_hat.0, &e_hat.0); // |c| < 7q
            self.0.encode(t_hat, bytes);
        });
    }

    fn compress_product(
        &self,
        row: Row<'_>,
        y_hat: &Multiplicands,
        e: &Noise,
        m: Option<&[u8; 32]>,
        d: usize,
        bytes: &mut [u8],
    ) {
        self.with_product(row, y_hat, |f_hat| {
            let mut f = Poly::ZERO;
            self.0.inverse_ntt(f_hat, &mut f);
            self.0.add_noise(e, &mut f); // |c| < q + 2
            if let Some(m) = m {
                let mut mu = Poly::ZERO;
                self.0.decompress(1, m, &mut mu);
                self.0.add(&mut f.0, &mu.0); // |c| < 1.5q + 3
            }
            self.0.compress(d, &f, bytes);
        });
    }

    fn recover_message(
        &self,
        s_hat: Row<'_>,
        u_hat: &Multiplicands,
        dv: usize,
        c2: &[u8],
        m: &mut [u8; 32],
    ) {
        self.with_product(s_hat, u_hat, |f_hat| {
            let (mut f, mut w) = (Poly::ZERO, Poly::ZERO);
            self.0.inverse_ntt(f_hat, &mut f);
            self.0.decompress(dv, c2, &mut w);
            self.0.subtract(&mut w.0, &f.0); // |c| < 2q
            self.0.compress(1, &w, m);
        });
    }
}
