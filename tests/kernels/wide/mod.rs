//! The kernels of a batch, with different inputs in every lane.

mod arithmetic;
mod encode;
mod hashing;

use kyber_batch::backend::Vector;
use kyber_batch::backend::wide::{PairedPoly, Wide, WideNttPoly};

use crate::model::Coefficients;

/// Makes a test of each `fn<L: Wide>(lanes: L)`, on every backend in scope that has wide kernels.
/// `tests/batch` asserts which ones do.
macro_rules! test_wide {
    ($($function:ident),+ $(,)?) => {
        mod on_each_backend {$(
            #[test]
            fn $function() {
                use kyber_batch::backend::wide::{Wide, WithWide, with_wide};
                struct Test;
                impl WithWide for Test {
                    type Output = ();
                    fn call<L: Wide>(self, lanes: L) {
                        super::$function(lanes);
                    }
                }
                for backend in kyber_workspace::scope::backends() {
                    println!("{backend}");
                    with_wide(backend, Test);
                }
            }
        )+}
    };
}
pub(crate) use test_wide;

/// Gives `items` out a lane each, and fills the last group by going round.
fn groups<L: Wide, T: Clone>(items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let items: Vec<T> = items.into_iter().collect();
    items
        .chunks(L::WIDTH)
        .map(|group| group.iter().cycle().take(L::WIDTH).cloned().collect())
        .collect()
}

/// Vector i has `value(lane, i)`.
fn vectors<L: Wide>(lanes: L, len: usize, value: impl Fn(usize, usize) -> i16) -> Vec<L::Vector> {
    let vector = |i| lanes.load(&(0..L::WIDTH).map(|lane| value(lane, i)).collect::<Vec<_>>());
    (0..len).map(vector).collect()
}

/// The values of one lane.
fn lane_of<V: Vector>(vectors: &[V], lane: usize) -> Vec<i16> {
    let value = |vector: &V| {
        let mut values = [0; 32];
        vector.store(&mut values);
        values[lane]
    };
    vectors.iter().map(value).collect()
}

fn to_words<L: Wide>(lanes: L, bytes: &[Vec<u8>]) -> Vec<L::Vector> {
    vectors(lanes, bytes[0].len() / 2, |lane, i| i16::from_le_bytes(bytes[lane].as_chunks().0[i]))
}

fn bytes_of<V: Vector>(words: &[V], lane: usize) -> Vec<u8> {
    lane_of(words, lane).into_iter().flat_map(i16::to_le_bytes).collect()
}

fn blank<L: Wide>(lanes: L) -> WideNttPoly<L> {
    WideNttPoly::filled(lanes.splat(0))
}

fn to_wide<L: Wide>(lanes: L, polys: &[Coefficients]) -> WideNttPoly<L> {
    let mut wide = blank(lanes);
    wide.c.copy_from_slice(&vectors(lanes, 256, |lane, i| polys[lane][i]));
    wide
}

fn poly_of<L: Wide>(wide: &WideNttPoly<L>, lane: usize) -> Coefficients {
    lane_of(&wide.c, lane).try_into().unwrap()
}

/// Pairing exchanges the lowest bit of the lane with that of the coefficient.
fn paired(lane: usize, i: usize) -> (usize, usize) {
    (lane & !1 | i & 1, i & !1 | lane & 1)
}

fn to_paired<L: Wide>(lanes: L, polys: &[Coefficients]) -> PairedPoly<L> {
    let value = |(lane, i): (usize, usize)| polys[lane][i];
    let polys: Vec<_> =
        (0..L::WIDTH).map(|lane| std::array::from_fn(|i| value(paired(lane, i)))).collect();
    PairedPoly(to_wide(lanes, &polys))
}

fn entry_of<L: Wide>(entry: &PairedPoly<L>, lane: usize) -> Coefficients {
    let both = [lane & !1, lane | 1].map(|lane| poly_of(&entry.0, lane));
    std::array::from_fn(|i| both[i & 1][paired(lane, i).1])
}
