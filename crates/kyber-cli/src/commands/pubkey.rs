use super::algorithm_of;
use crate::args::{KeyFormat, Pubkey};
use crate::engine::Scheme;
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::{Outputs, Target};
use crate::read::{Records, Result, Want, with_set};

pub fn run(args: &Pubkey) -> Result<()> {
    let machine = Machine::new(&args.compute)?;
    let (named, passphrase_file) = (args.named.algorithm, args.passphrase.file.as_deref());
    let inputs = Inputs::declare(&[Some(&args.private), passphrase_file])?;
    let keys =
        input::records(&args.private, Want::KeyHolders, named, machine.backend, passphrase_file)?;
    args.format.check(algorithm_of(&keys))?;

    let target =
        Target { path: &args.output, is_secret: false, is_binary: args.format.is_binary() };
    let outputs = Outputs::create(&[target], &inputs, args.force)?;
    with_set!(algorithm_of(&keys), write_public_keys(keys, args.format, machine, outputs))
}

pub fn write_public_keys<P: Scheme>(
    keys: Records,
    format: KeyFormat,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    super::for_each_chunk::<P>(keys, machine, outputs, &|engine, decoder, records| {
        Ok(vec![format.render_public::<P>(engine.public_halves(decoder, records)?.iter())])
    })
}
