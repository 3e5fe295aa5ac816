//! The core's protocol. A request is a header and then data, and a reply is data and then a status.

use kyber_core::backend::{Family, Parameters, Wiped};
use kyber_core::{Algorithm, ExpandedKey, MlKem1024};

use crate::FpgaError;

/// Carries packets to the core and back.
///
/// A packet is a whole number of beats. Each is eight bytes, the first in bits 7:0 of `tdata`, and the last has
/// `tlast`. Packets hold secrets, so wipe any copy that you make.
pub trait Transport {
    /// Why a packet could not be carried.
    type Error;

    /// Sends `request` as one packet, receives one packet into the start of `reply`, and returns its length in bytes.
    ///
    /// `reply` has room for the longest answer to this request, and a refusal is shorter. The core sends nothing
    /// before it has the whole request.
    ///
    /// Replies are not numbered, so a late one would pass for the answer to the next request. After an error, either
    /// reset the core and discard what it has sent, or fail every later call.
    fn exchange(&mut self, request: &[u8], reply: &mut [u8]) -> Result<usize, Self::Error>;
}

impl<T: Transport + ?Sized> Transport for &mut T {
    type Error = T::Error;

    fn exchange(&mut self, request: &[u8], reply: &mut [u8]) -> Result<usize, Self::Error> {
        T::exchange(self, request, reply)
    }
}

pub(crate) const BEAT: usize = 8;

/// No packet is longer than the largest expanded key and one more beat.
const MAX_PACKET: usize = ExpandedKey::<MlKem1024>::LEN + BEAT;

#[derive(Clone, Copy)]
pub(crate) enum Command {
    KeyGen = 1,
    LoadEk,
    LoadDk,
    Encaps,
    Decaps,
    ExportDk,
    Zeroize,
}

/// Sends a command with its data, and passes the `reply_len` bytes of a successful reply to `read`.
#[inline(always)] // Its locals must be in the frame that the caller wipes.
pub(crate) fn call<T: Transport, Output>(
    transport: &mut T,
    (command, algorithm): (Command, Algorithm),
    data: &[u8],
    reply_len: usize,
    read: impl FnOnce(&[u8]) -> Option<Output>,
) -> Result<Output, FpgaError<T::Error>> {
    let Parameters { k, family, .. } = Parameters::of(algorithm);
    let mut request = Wiped::<[u8; MAX_PACKET]>::ZERO;
    let request = &mut request[..BEAT + data.len()];
    request[..3].copy_from_slice(&[command as u8, k as u8, matches!(family, Family::Kyber).into()]);
    request[BEAT..].copy_from_slice(data);

    let mut reply = Wiped::<[u8; MAX_PACKET]>::ZERO;
    let reply = &mut reply[..reply_len + BEAT];
    let received = transport.exchange(request, reply).map_err(FpgaError::Transport)?;

    let parts = reply.get(..received).and_then(<[u8]>::split_last_chunk::<BEAT>);
    let (data, &status) = parts.ok_or(FpgaError::DamagedReply)?;
    match (u64::from_le_bytes(status), data.len()) {
        (0, len) if len == reply_len => read(data).ok_or(FpgaError::DamagedReply),
        (1, 0) if matches!(command, Command::ExportDk) => Err(FpgaError::Unsupported),
        (3, 0) => Err(FpgaError::NoSuitableKey),
        (1 | 2 | 4 | 5, 0) => Err(FpgaError::DamagedRequest { status: status[0] }),
        _ => Err(FpgaError::DamagedReply),
    }
}
