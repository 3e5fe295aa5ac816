//! The choices that change the speed and never the results.

use std::fmt;

/// How a [`GpuBatch`](crate::GpuBatch) is built and launched. `kyber-gpu-bench --sweep` compares the choices.
///
/// They are hints: any release may change the defaults, or run one schedule or reduction in place of another.
///
/// ```
/// let mut options = kyber_gpu::Options::default();
/// options.group_size = 128;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The order of the NTT's butterflies.
    pub schedule: NttSchedule,
    /// The modular arithmetic.
    pub reduction: Reduction,
    /// The work-items in a work-group. It is lowered until the group fits in the device's local memory.
    pub group_size: usize,
    /// The most items in one launch, or `None` for 512 to each compute unit. Either is lowered to fit the
    /// device's memory.
    pub chunk_len: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            schedule: NttSchedule::SlicedDepthFirst,
            reduction: Reduction::Plantard,
            group_size: 64,
            chunk_len: None,
        }
    }
}

/// The NTT schedules of the HI-Kyber paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NttSchedule {
    /// One pass over memory for each layer.
    Plain,
    /// Sliced layer merging (SLM): two passes, over slices that fit in registers.
    SlicedLayers,
    /// Sliced depth-first search (SDFS): the same slices, each in preorder.
    SlicedDepthFirst,
    /// Entire depth-first search (EDFS): the whole tree in preorder.
    EntireDepthFirst,
}

impl NttSchedule {
    /// Every schedule of this version.
    pub const ALL: &'static [Self] =
        &[Self::Plain, Self::SlicedLayers, Self::SlicedDepthFirst, Self::EntireDepthFirst];
}

impl fmt::Display for NttSchedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Plain => "plain",
            Self::SlicedLayers => "sliced-layers",
            Self::SlicedDepthFirst => "sliced-depth-first",
            Self::EntireDepthFirst => "entire-depth-first",
        })
    }
}

/// The two suites of modular arithmetic in that paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reduction {
    /// Montgomery multiplication, with Barrett reduction.
    Montgomery,
    /// Improved Plantard arithmetic.
    Plantard,
}

impl Reduction {
    /// Every suite of this version.
    pub const ALL: &'static [Self] = &[Self::Montgomery, Self::Plantard];
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Montgomery => "montgomery",
            Self::Plantard => "plantard",
        })
    }
}
