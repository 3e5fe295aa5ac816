//! Memory as separate regions. Each has 4 GiB of addresses to itself, so no access can stray into a neighbour.

use std::ops::Range;

use super::image::{BASE, Image};
use crate::refusal::refuse;
use crate::word::Word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    Writable,
}

struct Region<W: Word> {
    start: u64,
    bytes: Vec<W::Byte>,
    access: Access,
}

pub struct Memory<'a, W: Word> {
    constants: &'a [u8],
    /// Region i has the addresses whose upper half is i. The first is empty, and the second has the image's variables.
    regions: Vec<Region<W>>,
}

impl<'a, W: Word> Memory<'a, W> {
    pub fn new(Image { constants, variables, .. }: &'a Image) -> Self {
        let nothing = Region { start: 0, bytes: Vec::new(), access: Access::ReadOnly };
        let bytes = variables.iter().copied().map(W::constant_byte).collect();
        let start = BASE + constants.len() as u64;
        Self {
            constants,
            regions: vec![nothing, Region { start, bytes, access: Access::Writable }],
        }
    }

    /// Makes a region of `bytes`, and gives its address.
    pub fn map(&mut self, bytes: Vec<W::Byte>, access: Access) -> u64 {
        let start = (self.regions.len() as u64) << 32;
        self.regions.push(Region { start, bytes, access });
        start
    }

    /// Moves the region at `address` up by `offset` bytes, and gives its new address.
    pub fn move_up(&mut self, address: u64, offset: u64) -> u64 {
        let (region, _) = self.locate(address, 0);
        self.regions[region].start += offset;
        address + offset
    }

    /// Takes away the bytes of the region that was mapped at `address`. Its addresses are never used again.
    pub fn unmap(&mut self, address: u64) -> Vec<W::Byte> {
        match self.regions.get_mut((address >> 32) as usize) {
            Some(region) if address as u32 == 0 => std::mem::take(&mut region.bytes),
            _ => refuse("memory is freed that was never allocated"),
        }
    }

    pub fn read(&self, address: u64, bytes: &mut [W::Byte]) {
        let from_base = self.constants.get(address.wrapping_sub(BASE) as usize..);
        if let Some(constants) = from_base.and_then(|rest| rest.get(..bytes.len())) {
            bytes
                .iter_mut()
                .zip(constants)
                .for_each(|(byte, &value)| *byte = W::constant_byte(value));
        } else if !bytes.is_empty() {
            let (region, range) = self.locate(address, bytes.len());
            bytes.copy_from_slice(&self.regions[region].bytes[range]);
        }
    }

    pub fn read_all(&self, address: u64, len: usize) -> Vec<W::Byte> {
        let mut bytes = vec![W::UNDEFINED; len];
        self.read(address, &mut bytes);
        bytes
    }

    pub fn write(&mut self, address: u64, bytes: &[W::Byte]) {
        if !bytes.is_empty() {
            let (region, range) = self.locate(address, bytes.len());
            if self.regions[region].access == Access::ReadOnly {
                refuse("an input is overwritten");
            }
            self.regions[region].bytes[range].copy_from_slice(bytes);
        }
    }

    pub fn read_word(&self, address: u64, len: usize) -> W {
        let bytes = &mut [W::UNDEFINED; 8][..len];
        self.read(address, bytes);
        W::from_bytes(bytes)
    }

    pub fn write_word(&mut self, address: u64, word: W) {
        let bytes = &mut [W::UNDEFINED; 8][..word.width() as usize / 8];
        word.write_bytes(bytes);
        self.write(address, bytes);
    }

    fn locate(&self, address: u64, len: usize) -> (usize, Range<usize>) {
        let number = (address >> 32) as usize;
        if let Some(region) = self.regions.get(number)
            && let Some(offset) = address.checked_sub(region.start)
            && offset as usize + len <= region.bytes.len()
        {
            return (number, offset as usize..offset as usize + len);
        }
        refuse("an access is outside every buffer")
    }
}
