use std::sync::atomic::{AtomicBool, Ordering};

use super::algorithm_of;
use super::pubkey::write_public_keys;
use crate::args::Convert;
use crate::encode::{self, PrivateKeyWriter, not_encryptable};
use crate::engine::Scheme;
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::{Outputs, Target};
use crate::passphrase;
use crate::read::{Kind, Problem, Records, Request, Result, Want, with_set};

pub fn run(args: &Convert) -> Result<()> {
    let machine = Machine::new(&args.compute)?;
    let (style, passphrase_file) = (args.style, args.passphrase.file.as_deref());
    let says_what_to_do = style.encrypt || args.decrypt;
    let choose = "add --encrypt to write it with a passphrase, or --decrypt to write it without";
    if style.encrypt && !style.format.holds_der() {
        return Err(not_encryptable());
    }
    let inputs = Inputs::declare(&[Some(&args.key), passphrase_file])?;

    // The file may be a pipe, which cannot be read again for the new passphrase.
    let mut from_file = None;
    let request = Request {
        want: Want::Keys,
        algorithm: args.named.algorithm,
        default_algorithm: None,
        backend: machine.backend,
        passphrase: &mut || {
            if !says_what_to_do {
                return Err(Problem::usage("the key is encrypted").remedy(choose));
            }
            let passphrase = passphrase::existing(passphrase_file, &input::name(&args.key))?;
            from_file = passphrase_file.map(|_| passphrase.clone());
            Ok(Some(passphrase.bytes))
        },
    };
    let keys = input::records_for(&args.key, request)?;
    let (algorithm, is_secret) = (algorithm_of(&keys), keys.first().kind == Kind::PrivateKey);
    if passphrase_file.is_some() && !says_what_to_do {
        let cause = "--passphrase-file alone would leave the key unencrypted";
        return Err(Problem::usage(cause).remedy("add --encrypt"));
    }
    if is_secret {
        style.check(algorithm, keys.is_single)?;
    } else if style.encrypt || style.expanded {
        let cause = "this is a public key, and --encrypt and --expanded are for private keys";
        return Err(Problem::usage(cause).remedy("leave them out").in_file(&keys.name));
    } else {
        style.format.check(algorithm)?;
    }

    let target = Target { path: &args.output, is_secret, is_binary: style.format.is_binary() };
    let outputs = Outputs::create(&[target], &inputs, args.force)?;
    if !is_secret {
        return with_set!(algorithm, write_public_keys(keys, style.format, machine, outputs));
    }
    let new_passphrase =
        || from_file.map_or_else(|| passphrase::new(passphrase_file), passphrase::check_new);
    let passphrase = style.encrypt.then(new_passphrase).transpose()?;
    let writer = PrivateKeyWriter { style, backend: machine.backend, passphrase };
    with_set!(algorithm, write_private_keys(keys, &writer, machine, outputs))
}

fn write_private_keys<P: Scheme>(
    keys: Records,
    writer: &PrivateKeyWriter,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    let (name, lacks_seed) = (keys.name.clone(), AtomicBool::new(false));
    super::for_each_chunk::<P>(keys, machine, outputs, &|engine, decoder, records| {
        let keys = engine.private_keys(decoder, records.iter())?;
        lacks_seed.fetch_or(keys.iter().any(|key| P::seed(key).is_none()), Ordering::Relaxed);
        let rendered = encode::try_render(keys.iter().zip(records), |(key, record), out| {
            writer.write::<P>(key, out).map_err(|problem| decoder.blame(record, problem))
        });
        Ok(vec![rendered?])
    })?;
    if lacks_seed.into_inner() && !writer.style.expanded {
        let note = "a key that has no seed was written in expanded form, as with --expanded";
        crate::tell("note", format_args!("{name}: {note}"));
    }
    Ok(())
}
