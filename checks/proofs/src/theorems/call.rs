//! Calls a kernel of the subject. `../subject` says which arguments each takes.

use super::Backend;
use crate::word::Word;
use crate::x86::{Access, Executed, Image, Machine};

/// Each buffer is a region of its own, so a kernel that strays from one is refused.
pub enum Argument<Byte> {
    Number(usize),
    Text(&'static str),
    Input(Vec<Byte>),
    /// So many undefined bytes, which the call gives back.
    Output(usize),
    /// An input that it gives back too.
    InPlace(Vec<Byte>),
    /// The name of a kernel, whose arguments follow. A hasher's methods may come one after another.
    Kernel(String),
}

/// The subject takes at most the 64η bytes of one noise polynomial from its stale bytes.
const STALE_BYTES: usize = 64 * 3;

/// Goes on to a further `method` of the hasher.
pub fn then<Byte>(method: &str) -> Argument<Byte> {
    Argument::Kernel(method.into())
}

pub fn input<Bit: Copy>(bits: &[Bit]) -> Argument<[Bit; 8]> {
    Argument::Input(bytes(bits))
}

pub fn in_place<Bit: Copy>(bits: &[Bit]) -> Argument<[Bit; 8]> {
    Argument::InPlace(bytes(bits))
}

fn bytes<Bit: Copy>(bits: &[Bit]) -> Vec<[Bit; 8]> {
    let (bytes, []) = bits.as_chunks() else { panic!("a buffer is whole bytes") };
    bytes.to_vec()
}

/// What has run in the proof of a statement.
pub struct Record {
    /// Each is the backend's name and the kernel's.
    pub kernels: Vec<String>,
    pub steps: u64,
    pub executed: Vec<Executed>,
}

pub struct Call<'a, W: Word> {
    pub machine: Machine<'a, W>,
    pub backend: Backend,
    kernel: &'a str,
    called: Vec<String>,
}

impl<'a, W: Word> Call<'a, W> {
    pub fn new(image: &'a Image, backend: Backend, kernel: &'a str) -> Self {
        Self { machine: Machine::new(image), backend, kernel, called: Vec::new() }
    }

    /// Runs the kernel, and gives the buffers that it could write.
    pub fn run(
        &mut self,
        arguments: impl IntoIterator<Item = Argument<W::Byte>>,
    ) -> Vec<Vec<W::Byte>> {
        let constant =
            |bytes: &[u8]| bytes.iter().copied().map(W::constant_byte).collect::<Vec<_>>();
        let (mut list, mut outputs) = (Vec::new(), Vec::new());
        let stale = Argument::Input(vec![W::UNDEFINED; STALE_BYTES]);
        let first =
            [stale, Argument::Text(self.backend.name), Argument::Kernel(self.kernel.into())];
        for argument in first.into_iter().chain(arguments) {
            let (bytes, access) = match argument {
                Argument::Number(number) => {
                    list.extend([0, number as u64]);
                    continue;
                }
                Argument::Text(text) => (constant(text.as_bytes()), Access::ReadOnly),
                Argument::Input(bytes) => (bytes, Access::ReadOnly),
                Argument::Output(len) => (vec![W::UNDEFINED; len], Access::Writable),
                Argument::InPlace(bytes) => (bytes, Access::Writable),
                Argument::Kernel(kernel) => {
                    let name = constant(kernel.as_bytes());
                    self.called.push(kernel);
                    (name, Access::ReadOnly)
                }
            };
            let (len, address) = (bytes.len() as u64, self.machine.memory.map(bytes, access));
            list.extend([address, len]);
            outputs.extend((access == Access::Writable).then_some(address));
        }
        let bytes: Vec<u8> = list.iter().flat_map(|word| word.to_le_bytes()).collect();
        let address = self.machine.memory.map(constant(&bytes), Access::ReadOnly);
        self.machine.call("call", [address, list.len() as u64 / 2]);
        outputs.into_iter().map(|address| self.machine.memory.unmap(address)).collect()
    }

    pub fn finish(self) -> Record {
        let kernels =
            self.called.iter().map(|kernel| format!("{} {kernel}", self.backend.name)).collect();
        Record {
            kernels,
            steps: self.machine.steps,
            executed: self.machine.executed.into_values().collect(),
        }
    }
}

impl<Bit, W: Word<Byte = [Bit; 8]>> Call<'_, W> {
    /// The same, with each buffer as bits.
    pub fn bits<const COUNT: usize>(
        &mut self,
        arguments: impl IntoIterator<Item = Argument<W::Byte>>,
    ) -> [Vec<Bit>; COUNT] {
        let outputs: Vec<_> = self.run(arguments).into_iter().map(Vec::into_flattened).collect();
        outputs.try_into().ok().expect("the statement names every output")
    }
}
