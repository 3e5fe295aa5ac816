//! The Keccak lanes of one operation: a group, and a second group that only some CPUs use.

use kyber_core::backend::Plain;

use crate::keccak::{LaneSet, Padding, State};
use crate::single::{Cpu, Group};
use crate::unroll::unroll;

/// The most lanes that two groups have.
pub const MAX_LANES: usize = 8;

pub struct Sponges<'a, C: Cpu> {
    groups: &'a mut [Group<C>; 2],
    /// The lanes that have a job.
    busy: LaneSet,
    /// The lanes that have ever had one, and so must be wiped.
    used: LaneSet,
}

impl<'a, C: Cpu> Sponges<'a, C> {
    pub const FIRST_GROUP: LaneSet = LaneSet::first(C::WAYS);

    /// What the `groups` hold does not matter.
    #[inline(always)]
    pub fn new(groups: &'a mut [Group<C>; 2]) -> Self {
        Self { groups, busy: LaneSet::EMPTY, used: LaneSet::EMPTY }
    }

    #[inline(always)]
    pub fn busy(&self) -> LaneSet {
        self.busy
    }

    /// Gives each of the `lanes` a job, as [`Group::restart`] does.
    #[inline(always)]
    pub fn start(
        &mut self,
        lanes: LaneSet,
        padding: Padding,
        seed: &[u8; 32],
        mut ending: impl FnMut() -> u64,
    ) {
        self.occupy(lanes);
        unroll(
            if C::EXTRA_LANES > 0 { 2 } else { 1 },
            #[inline(always)]
            |group| {
                let lanes = lanes.starting_at(group * C::WAYS) & Self::FIRST_GROUP;
                if !lanes.is_empty() {
                    self.groups[group].restart(lanes, padding, seed, &mut ending);
                }
            },
        );
    }

    /// Gives a lane a job whose state is zero, until input is added to it.
    #[inline(always)]
    pub fn start_empty(&mut self, lane: usize) {
        self.occupy(LaneSet::only(lane));
        self.groups[Self::group_of(lane)].clear(LaneSet::only(lane & (C::WAYS - 1)));
    }

    /// Adds `bytes`, which are whole words, to the start of a lane.
    #[inline(always)]
    pub fn xor<const LEN: usize>(&mut self, lane: usize, bytes: &[u8; LEN]) {
        self.groups[Self::group_of(lane)].xor(LaneSet::only(lane & (C::WAYS - 1)), bytes);
    }

    /// Fills `bytes`, which are whole words, from the start of a lane.
    #[inline(always)]
    pub fn read(&self, lane: usize, bytes: &mut [u8]) {
        let (group, lane) = self.locate(lane);
        group.read(lane, bytes);
    }

    /// The group of a lane, and its number there.
    #[inline(always)]
    pub fn locate(&self, lane: usize) -> (&Group<C>, usize) {
        (&self.groups[Self::group_of(lane)], lane & (C::WAYS - 1))
    }

    #[inline(always)]
    pub fn release(&mut self, lanes: LaneSet) {
        self.busy = self.busy - lanes;
    }

    /// Permutes every busy lane, in the cheapest way.
    #[inline(always)]
    pub fn permute(&mut self, cpu: C) {
        assert!(!self.busy.is_empty(), "a result was asked for before its input was given");
        if let Some(lane) = self.busy.sole() {
            let mut state = State::ZERO;
            self.read(lane, &mut state.0);
            cpu.permute_one(&mut state, &[]);
            self.start_empty(lane);
            self.xor(lane, &state.0);
        } else if C::EXTRA_LANES > 0 && !(self.busy - Self::FIRST_GROUP).is_empty() {
            cpu.permute_both(self.groups);
        } else {
            cpu.permute_group(&mut self.groups[0], self.busy);
        }
    }

    #[inline(always)]
    pub fn wipe(&mut self) {
        self.groups[0].wipe();
        if C::EXTRA_LANES > 0 && !(self.used - Self::FIRST_GROUP).is_empty() {
            self.groups[1].wipe();
        }
    }

    #[inline(always)]
    fn group_of(lane: usize) -> usize {
        usize::from(C::EXTRA_LANES > 0 && lane >= C::WAYS)
    }

    #[inline(always)]
    fn occupy(&mut self, lanes: LaneSet) {
        (self.busy, self.used) = (self.busy | lanes, self.used | lanes);
    }
}
