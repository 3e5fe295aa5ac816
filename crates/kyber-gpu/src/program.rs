//! The text that the driver compiles.

use kyber_simd::backend::{Family, Parameters};

use crate::Options;

/// In the order of `kernels/program.cl`.
pub const FILES: [(&str, &str); 14] = [
    ("prelude.cl", include_str!("../kernels/prelude.cl")),
    ("parameters.cl", include_str!("../kernels/parameters.cl")),
    ("records.cl", include_str!("../kernels/records.cl")),
    ("field.cl", include_str!("../kernels/field.cl")),
    ("poly.cl", include_str!("../kernels/poly.cl")),
    ("ntt.cl", include_str!("../kernels/ntt.cl")),
    ("encode.cl", include_str!("../kernels/encode.cl")),
    ("keccak.cl", include_str!("../kernels/keccak.cl")),
    ("hash.cl", include_str!("../kernels/hash.cl")),
    ("sample.cl", include_str!("../kernels/sample.cl")),
    ("pke.cl", include_str!("../kernels/pke.cl")),
    ("family.cl", include_str!("../kernels/family.cl")),
    ("kem.cl", include_str!("../kernels/kem.cl")),
    ("transpose.cl", include_str!("../kernels/transpose.cl")),
];

/// The whole program. The compiler's messages keep the names and line numbers of the files.
pub fn source(parameters: Parameters, options: Options, is_for_gpu: bool) -> String {
    let family = match parameters.family {
        Family::MlKem => "ML_KEM",
        Family::Kyber => "KYBER",
    };
    let constant = |name: String| name.to_uppercase().replace('-', "_");
    let definitions = [
        ("K", parameters.k.to_string()),
        ("FAMILY", family.to_owned()),
        ("SCHEDULE", constant(options.schedule.to_string())),
        ("REDUCTION", constant(options.reduction.to_string())),
    ];
    let definitions = definitions.map(|(name, value)| format!("#define {name} {value}\n"));
    let files = FILES.map(|(name, text)| format!("#line 1 \"{name}\"\n{text}"));
    let target = if is_for_gpu { "" } else { "#define FOR_CPU\n" };
    definitions.concat() + target + &files.concat()
}
