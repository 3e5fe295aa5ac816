use std::io::{BufReader, Cursor};
use std::path::Path;

use kyber_simd::backend::{Depth, with_wiped_stack};

use crate::age_file::{Encryption, MAX_RECIPIENTS, Recipient};
use crate::args::Encrypt;
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::{Outputs, Target};
use crate::read::{Problem, Records, Request, Result, Source, Want, age_keys};
use crate::transfer;

pub fn run(args: &Encrypt) -> Result<()> {
    let paths = args.recipients.iter().chain([&args.input]).map(|path| Some(path.as_path()));
    let inputs = Inputs::declare(&paths.collect::<Vec<_>>())?;
    let mut recipients = Vec::new();
    for path in &args.recipients {
        let mut keys = open_keys(path, args)?;
        while let Some(record) = keys.next()? {
            if recipients.len() == MAX_RECIPIENTS {
                let cause =
                    format!("there are over {MAX_RECIPIENTS} recipients, which is the limit");
                return Err(Problem::new(cause)
                    .remedy("encrypt the file once for each group")
                    .in_file(&keys.name));
            }
            recipients.push(Recipient::new(&record, &keys.name)?);
        }
    }

    let source = input::source(&args.input)?;
    let target = Target { path: &args.output, is_secret: false, is_binary: !args.armor };
    let outputs = Outputs::create(&[target], &inputs, args.force)?;
    // The rest may take hours, and does not need the file key.
    let mut encryption =
        with_wiped_stack(Depth::COMMAND, || Encryption::new(&recipients, args.armor))?;
    let (name, estimate) = (&input::name(&args.input), source.size);
    let input =
        transfer::Input { name, reader: &mut BufReader::new(source.into_reader()), estimate };
    transfer::run(input, &mut |piece, is_last, out| encryption.add(piece, is_last, out), outputs)
}

/// The keys in a file, or the one that the argument spells, as age's users are used to.
fn open_keys(path: &Path, args: &Encrypt) -> Result<Records> {
    let request = Request {
        want: Want::Recipients,
        algorithm: None,
        default_algorithm: args.named.algorithm,
        backend: Machine::named(None)?.backend,
        // An encrypted private key beside the public one stays locked.
        passphrase: &mut || Ok(None),
    };
    let text = path.as_os_str().as_encoded_bytes();
    if age_keys::is_recipient(text) && !path.exists() {
        return Records::open(
            "the key after -r",
            Source::new(Cursor::new(text.to_vec()), None),
            request,
        );
    }
    input::records_for(path, request)
}
