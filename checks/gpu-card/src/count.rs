//! Runs each kernel on one warp of items, between the two kernels that transpose, and judges the outcome.

use kyber_simd::MlKem768;

use crate::Result;
use crate::answers::{self, Answers};
use crate::warp::{Argument, Costs, LANES, Launch, Listing};

/// The most instructions and bytes of traffic that an operation may take. A change that needs more should say why.
const LIMITS: [(&str, usize, usize); 3] = [
    ("generate", 372_000, 50_000),
    ("encapsulate", 393_000, 50_000),
    ("decapsulate", 444_000, 70_000),
];

/// Only ρ, which is public, may stay in a work-item's private memory.
const PUBLIC_BYTES: usize = 32;

pub fn report(listing: &str) -> Result<()> {
    let listing = Listing::parse(listing)?;
    println!("{:32}{:>14}{:>18}", "for each operation", "instructions", "bytes of traffic");
    for answers in answers::of::<MlKem768>() {
        let Costs { instructions, sectors } = run(&listing, &answers, false)?;
        // A sector has as many bytes as a warp has items.
        println!("{:32}{instructions:14}{sectors:18}", answers.kernel);
        let limit = LIMITS.iter().find(|(kernel, ..)| *kernel == answers.kernel);
        if let Some((kernel, most_instructions, most_bytes)) = limit
            && (instructions > *most_instructions || sectors > *most_bytes)
        {
            return Err(format!("{kernel} may take {most_instructions} and {most_bytes}").into());
        }
        if answers.kernel == "decapsulate" {
            let Costs { instructions, sectors } = run(&listing, &answers, true)?;
            println!("{:32}{instructions:14}{sectors:18}", "decapsulate, with the hash check");
        }
    }
    Ok(())
}

fn run(listing: &Listing, answers: &Answers, checks_hash: bool) -> Result<Costs> {
    let (input, expected) = (answers.inputs[..LANES].concat(), answers.outputs[..LANES].concat());
    let words = |records: &[u8]| Argument::Number((records.len() / LANES / 8) as u32);
    let last = match answers.key.is_empty() {
        true => Argument::Number(checks_hash.into()),
        false => Argument::Buffer(&answers.key),
    };
    let steps = [
        ("interleave", 4, input.len(), words(&input)),
        (answers.kernel, 1, expected.len(), last),
        ("deinterleave", 4, expected.len(), words(&expected)),
    ];
    let (mut bytes, mut costs) = (input, Costs::default());
    for (kernel, warps, output_len, last) in steps {
        let ended =
            Launch { kernel, warps, input: &bytes, output_len, last }.run(listing, &mut costs)?;
        if ended.private_bytes_left > PUBLIC_BYTES {
            return Err(
                format!("{kernel} leaves {} private bytes", ended.private_bytes_left).into()
            );
        }
        bytes = ended.output;
    }
    if bytes == expected { Ok(costs) } else { Err(format!("{} is wrong", answers.kernel).into()) }
}
