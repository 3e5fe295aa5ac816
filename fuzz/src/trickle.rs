//! A file as a slow pipe gives it.

use std::io::{self, Cursor, Read};

pub struct Trickle {
    bytes: Cursor<Vec<u8>>,
    read_size: usize,
}

impl Trickle {
    pub fn new(bytes: &[u8], read_size: usize) -> Self {
        Self { bytes: Cursor::new(bytes.to_vec()), read_size }
    }
}

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.by_ref().take(self.read_size as u64).read(buffer)
    }
}
