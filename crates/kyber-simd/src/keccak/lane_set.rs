//! Sets of Keccak lanes.

use core::ops::{BitAnd, BitOr, Sub};

/// A set of up to eight Keccak lanes. As an iterator it gives them in order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LaneSet(u32);

impl LaneSet {
    /// No lane.
    pub const EMPTY: Self = Self(0);

    /// Lanes 0 to `count` − 1.
    #[inline(always)]
    pub const fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    /// The set of one lane.
    #[inline(always)]
    pub const fn only(lane: usize) -> Self {
        Self(1 << lane)
    }

    /// The lanes from `lane` on, numbered from there.
    #[inline(always)]
    pub const fn starting_at(self, lane: usize) -> Self {
        Self(self.0 >> lane)
    }

    /// The lowest `count` lanes of the set, or all if it has fewer.
    #[inline(always)]
    pub fn lowest(mut self, count: usize) -> Self {
        while self.len() > count {
            self.0 ^= 1 << self.0.ilog2();
        }
        self
    }

    /// How many lanes it has.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has none.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has `lane`.
    #[inline(always)]
    pub const fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// The lane of a set that has exactly one.
    #[inline(always)]
    pub fn sole(mut self) -> Option<usize> {
        self.next().filter(|_| self.is_empty())
    }

    /// Bit i is lane i.
    #[inline(always)]
    pub(super) const fn bits(self) -> usize {
        self.0 as usize
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (!self.is_empty()).then_some(self.0.trailing_zeros() as usize & 7);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

impl BitOr for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
