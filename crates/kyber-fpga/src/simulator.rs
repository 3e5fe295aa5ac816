//! The other end of the pipes is `fpga/sim/main.cpp`, which describes the framing.

use std::format;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::Transport;
use crate::packet::BEAT;

/// A transport to the core's Verilator simulation, which runs as a child process until this is dropped.
///
/// It is for trying and testing the core. The child process does not wipe its memory.
#[derive(Debug)]
pub struct Simulator {
    child: Child,
    replies: ChildStdout,
    cycles: u64,
}

impl Simulator {
    /// Starts `command`, which names a program that `fpga/sim/build` has built.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| {
            let program = command.get_program().display();
            io::Error::new(error.kind(), format!("cannot start the simulation {program}: {error}"))
        })?;
        let replies = child.stdout.take().expect("the output is piped");
        Ok(Self { child, replies, cycles: 0 })
    }

    /// How many clock cycles the last command took, from the first beat of its request to the last of its reply.
    pub const fn cycles(&self) -> u64 {
        self.cycles
    }

    /// The pipes are not buffered, so no secret is copied on this side of them.
    fn exchange_frames(&mut self, request: &[u8], reply: &mut [u8]) -> io::Result<usize> {
        let requests = self.child.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        requests.write_all(&((request.len() / BEAT) as u64).to_le_bytes())?;
        requests.write_all(request)?;

        self.cycles = self.read_number()?;
        let len = self.read_number()?.saturating_mul(BEAT as u64);
        let Some(room) = usize::try_from(len).ok().and_then(|len| reply.get_mut(..len)) else {
            // What is left in the pipe could be taken for the next reply.
            self.child.kill()?;
            self.child.wait()?;
            let cause = format!("a reply of {len} bytes is too long for its buffer");
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        };
        self.replies.read_exact(room)?;
        Ok(room.len())
    }

    fn read_number(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.replies.read_exact(&mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }
}

impl Transport for Simulator {
    type Error = io::Error;

    fn exchange(&mut self, request: &[u8], reply: &mut [u8]) -> io::Result<usize> {
        if request.is_empty() || !request.len().is_multiple_of(BEAT) {
            let cause = format!("a request of {} bytes is not one or more beats", request.len());
            return Err(io::Error::new(ErrorKind::InvalidInput, cause));
        }
        self.exchange_frames(request, reply).map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe | ErrorKind::UnexpectedEof => {
                io::Error::new(error.kind(), "the simulation has stopped")
            }
            _ => error,
        })
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        // Waiting closes the simulation's input, at which it finishes its files and ends.
        let _ = self.child.wait();
    }
}
