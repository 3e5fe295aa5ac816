//! Streams one long file to an output, in bounded memory.
//!
//! A piece is read, converted and written, and each of those stages serves one piece at a time. Two threads each take a
//! piece through all three, so that it stays in one core's cache, and one does the input and output while the other runs
//! the cipher. A thread locks the next stage before it leaves the last, which keeps the pieces in order.

use std::io::{self, BufRead, Read};
use std::sync::{Mutex, MutexGuard};
use std::{slice, thread};

use kyber_simd::backend::{Depth, with_wiped_stack};

use crate::age_file::CHUNK;
use crate::output::Outputs;
use crate::progress::{Progress, Unit};
use crate::read::{Problem, Result};

/// A piece and its result fit the second-level cache.
const PIECE: usize = 4 * CHUNK;

/// Appends the result of a piece to the vector. The flag says that it is the last piece.
pub type Convert<'a> = &'a mut (dyn FnMut(&[u8], bool, &mut Vec<u8>) + Send);

pub struct Input<'a> {
    /// What messages call it.
    pub name: &'a str,
    pub reader: &'a mut (dyn BufRead + Send),
    /// About how long it is, for the progress bar.
    pub estimate: Option<u64>,
}

/// The input and the output are emptied once they have failed or finished, so that no later piece gets past them.
struct Stages<'a, 'b> {
    input: Mutex<Option<Input<'a>>>,
    convert: Mutex<Convert<'b>>,
    output: Mutex<Option<(Outputs, Progress)>>,
}

/// Converts all of `input`, and commits the one output.
pub fn run(input: Input<'_>, convert: Convert<'_>, outputs: Outputs) -> Result<()> {
    let progress = Progress::new(Unit::Bytes, input.estimate, outputs.has_terminal());
    let stages = Stages {
        input: Mutex::new(Some(input)),
        convert: Mutex::new(convert),
        output: Mutex::new(Some((outputs, progress))),
    };
    thread::scope(|scope| {
        let work = || with_wiped_stack(Depth::COMMAND, || stages.work());
        let helper = thread::Builder::new().spawn_scoped(scope, work)?;
        stages.work().and(helper.join().expect("no stage panics"))
    })?;
    let (outputs, _progress) = lock(&stages.output).take().expect("no stage has failed");
    outputs.commit()
}

impl Stages<'_, '_> {
    fn work(&self) -> Result<()> {
        let (mut piece, mut result) = (Vec::with_capacity(PIECE), Vec::new());
        loop {
            piece.clear();
            result.clear();

            let mut reading = lock(&self.input);
            let Some(input) = reading.take() else { return Ok(()) };
            let is_last = read_piece(input.reader, &mut piece)
                .map_err(|error| Problem::from(error).in_file(input.name))?;
            *reading = (!is_last).then_some(input);

            let mut converting = lock(&self.convert);
            drop(reading);
            converting(&piece, is_last, &mut result);

            let mut writing = lock(&self.output);
            drop(converting);
            let Some((mut outputs, mut progress)) = writing.take() else { return Ok(()) };
            outputs.write(slice::from_ref(&result))?;
            progress.advance(piece.len());
            *writing = Some((outputs, progress));
        }
    }
}

/// Says whether the input ends with this piece.
fn read_piece(reader: &mut dyn BufRead, piece: &mut Vec<u8>) -> io::Result<bool> {
    Ok(reader.take(PIECE as u64).read_to_end(piece)? < PIECE || reader.fill_buf()?.is_empty())
}

fn lock<T>(stage: &Mutex<T>) -> MutexGuard<'_, T> {
    stage.lock().expect("no stage panics")
}
