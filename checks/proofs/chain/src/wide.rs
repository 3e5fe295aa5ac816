//! The contracts of a batch's kernels, under the names of `kyber-simd`'s `wide/`. A vector holds nothing, and a
//! polynomial has only its bounds and its scale.

use kyber_core::Backend;
use kyber_core::backend::{HashFunction, N, NttPoly};

pub use crate::contracts::Scale;
use crate::contracts::*;
use crate::marks::{ANYTHING, bounds_of, marked, require, require_hash, require_proved};

pub trait Lanes: Copy {
    const WIDTH: usize = 1;
    type Vector: Copy + Default;
}

pub use Lanes as Wide;

#[derive(Clone, Copy)]
pub struct Token;

impl Lanes for Token {
    type Vector = ();
}

/// A polynomial keeps its scale through the inverse NTT, which takes away only the 1/128.
impl Scale {
    pub const ONE: Self = Self::One;

    pub fn for_compression(d: usize) -> Self {
        Self::ForCompression(d)
    }
}

#[derive(Clone, Copy)]
pub struct WideNttPoly<L: Wide> {
    pub c: [L::Vector; 0],
    bounds: Bounds,
    scale: Scale,
}

impl<L: Wide> WideNttPoly<L> {
    pub fn filled(_: L::Vector) -> Self {
        Self::new(ANYTHING, Scale::ONE)
    }

    fn new(bounds: Bounds, scale: Scale) -> Self {
        Self { c: [], bounds, scale }
    }

    #[track_caller]
    fn require(&self, allowed: Bounds, scale: Scale) {
        require(self.bounds, allowed);
        assert!(
            self.scale == scale,
            "a kernel gets a polynomial with another scale than it expects"
        );
    }
}

pub struct WidePoly<'a, L: Wide>(&'a mut WideNttPoly<L>);

pub struct PairedPoly<L: Wide>(pub WideNttPoly<L>);

/// The first polynomial has the bounds, and the second the d of the scale.
pub type Multiplicand = [NttPoly; 2];

pub enum Matrix<'a, L: Wide> {
    Distinct(&'a [PairedPoly<L>], Scale),
    Shared(&'a [Multiplicand]),
}

type Words<L> = [<L as Lanes>::Vector];

pub type WideSeed<L> = [<L as Lanes>::Vector; 16];

/// Whether the words are exactly 256 fields of `d` bits.
fn holds<T>(words: &[T], d: usize) -> bool {
    16 * words.len() == N * d
}

pub fn ntt<L: Wide>(_: L, WidePoly(f): WidePoly<'_, L>) {
    f.require(REDUCED, Scale::ONE);
    f.bounds = TRANSFORMED;
}

pub fn noise_ntt<L: Wide>(_: L, words: &Words<L>, f_hat: &mut WideNttPoly<L>) {
    require_proved(|set| words.len() == 32 * set.eta1);
    *f_hat = WideNttPoly::new(TRANSFORMED, Scale::ONE);
}

pub fn inverse_ntt<L: Wide>(_: L, f_hat: &mut WideNttPoly<L>) -> WidePoly<'_, L> {
    require(f_hat.bounds, SHARED_PRODUCT);
    f_hat.bounds = WIDE_INVERSE;
    WidePoly(f_hat)
}

pub fn share_entry<L: Wide>(_: L, entry: &NttPoly, scale: Scale, shared: &mut Multiplicand) {
    let Scale::ForCompression(d) = scale else {
        panic!("no shared matrix is proved without a scale")
    };
    require(bounds_of(entry), DECODED);
    require_proved(|set| d == 1 || d == set.du);
    *shared = [marked(SHARED_ENTRY), NttPoly([d as i16; N])];
}

pub fn multiply<L: Wide>(_: L, k: usize, matrix: Matrix<'_, L>, polys: &mut [WideNttPoly<L>]) {
    polys[..k].iter().for_each(|entry| entry.require(TRANSFORMED, Scale::ONE));
    let (entries, scale, bounds) = match matrix {
        Matrix::Distinct(entries, scale) => {
            entries.iter().for_each(|entry| entry.0.require(DECODED, Scale::ONE));
            (entries.len(), scale, REDUCED)
        }
        Matrix::Shared(entries) => {
            entries.iter().for_each(|entry| require(bounds_of(&entry[0]), SHARED_ENTRY));
            assert!(
                entries.iter().all(|entry| entry[1].0 == entries[0][1].0),
                "a matrix has two scales"
            );
            (entries.len(), Scale::ForCompression(entries[0][1].0[0] as usize), SHARED_PRODUCT)
        }
    };
    let rows = entries / k;
    require_proved(|set| {
        (set.k, rows * k, k + 1) == (k, entries, polys.len())
            && set.products().contains(&Product { rows, scale })
    });
    polys.fill(WideNttPoly::new(ANYTHING, Scale::ONE));
    polys[..rows].fill(WideNttPoly::new(bounds, scale));
}

pub fn encode<L: Wide>(
    _: L,
    f_hat: &WideNttPoly<L>,
    addend: Option<&WideNttPoly<L>>,
    words: &mut Words<L>,
) {
    f_hat.require(if addend.is_some() { REDUCED } else { TRANSFORMED }, Scale::ONE);
    addend.inspect(|addend| addend.require(TRANSFORMED, Scale::ONE));
    require_proved(|_| holds(words, 12));
}

pub fn decode<L: Wide>(_: L, words: &Words<L>, entry: &mut PairedPoly<L>) {
    require_proved(|_| holds(words, 12));
    entry.0 = WideNttPoly::new(DECODED, Scale::ONE);
}

pub fn decompress<'a, L: Wide>(
    _: L,
    du: usize,
    words: &Words<L>,
    room: &'a mut WideNttPoly<L>,
) -> WidePoly<'a, L> {
    require_proved(|set| set.du == du && holds(words, du));
    *room = WideNttPoly::new(CANONICAL, Scale::ONE);
    WidePoly(room)
}

pub fn compress_u<L: Wide>(
    _: L,
    du: usize,
    u: &WidePoly<'_, L>,
    noise: &Words<L>,
    words: &mut Words<L>,
) {
    u.0.require(WIDE_INVERSE, Scale::ForCompression(du));
    require_proved(|set| (set.du, 32 * set.eta2) == (du, noise.len()) && holds(words, du));
}

pub fn compress_v<L: Wide>(
    _: L,
    (du, dv): (usize, usize),
    v: &WidePoly<'_, L>,
    noise: &Words<L>,
    _: &WideSeed<L>,
    words: &mut Words<L>,
) {
    v.0.require(WIDE_INVERSE, Scale::ForCompression(du));
    require_proved(|set| {
        (set.du, set.dv, 32 * set.eta2) == (du, dv, noise.len()) && holds(words, dv)
    });
}

pub fn recover_message<L: Wide>(
    _: L,
    dv: usize,
    c2: &Words<L>,
    w: &WidePoly<'_, L>,
    _: &mut WideSeed<L>,
) {
    w.0.require(WIDE_INVERSE, Scale::ForCompression(1));
    require_proved(|set| set.dv == dv && holds(c2, dv));
}

pub struct Sponge<L>(L);

impl<L: Wide> Sponge<L> {
    pub fn new(lanes: L) -> Self {
        Self(lanes)
    }

    pub fn hash(
        &mut self,
        function: HashFunction,
        parts: &[&Words<L>],
        suffix: &[u8],
        output: &mut Words<L>,
    ) {
        let words: usize = parts.iter().map(|part| part.len()).sum();
        require_hash(function, 2 * words + suffix.len(), 2 * output.len());
    }

    pub fn wipe(&mut self) {}
}

#[derive(Clone)]
pub struct Candidates;

impl Candidates {
    pub const EMPTY: Self = Self;
}

#[expect(dead_code, reason = "the scheme fills these in")]
pub struct MatrixSampler<'a, L: Wide> {
    pub lanes: L,
    pub sponge: &'a mut Sponge<L>,
    pub candidates: &'a mut [Candidates],
}

impl<L: Wide> MatrixSampler<'_, L> {
    /// Rejection sampling is not proved. It is trusted to give coefficients below q.
    pub fn sample(&mut self, _: &Words<L>, _: [u8; 2], entry: &mut PairedPoly<L>) {
        entry.0 = WideNttPoly::new(CANONICAL, Scale::ONE);
    }
}

// The rest take any bytes, and so have no precondition.

pub fn zero_vector<L: Wide>(_: L) -> L::Vector {
    L::Vector::default()
}

pub fn differing_lanes<L: Wide>(lanes: L, _: &Words<L>, _: &Words<L>) -> L::Vector {
    zero_vector(lanes)
}

pub fn select_lanes<L: Wide>(
    _: L,
    _: L::Vector,
    _: &WideSeed<L>,
    otherwise: &WideSeed<L>,
) -> WideSeed<L> {
    *otherwise
}

pub fn splat_seed<L: Wide>(_: L, _: &[u8; 32], _: &mut WideSeed<L>) {}

pub fn declassify_seed<L: Wide>(_: L, _: Backend, _: &mut WideSeed<L>) {}

pub fn wipe_vectors<L: Wide>(_: L, _: &mut Words<L>) {}
