//! ML-KEM and round-3 Kyber have the same sizes, so only their types keep them apart.
//!
//! Each call below compiles where `A` and `B` are one algorithm, and must not where they differ.

macro_rules! does_not_mix {
    ($($name:ident: $call:literal,)+) => {$(
        #[doc = does_not_mix!(@example "", "MlKem768", $call)]
        #[doc = does_not_mix!(@example "compile_fail", "Kyber768", $call)]
        mod $name {}
    )+};
    (@example $mode:literal, $other:literal, $call:literal) => {
        concat!(
            "```", $mode, "\n",
            "use kyber_batch::{*, MlKem768 as A, ", $other, " as B};\n",
            "fn mix(kem: Kem<A>, batch: &mut Batch<A>, own: &DecapsulationKey<A>,\n",
            "       other: &DecapsulationKey<B>, other_kem: Kem<B>, c: &Ciphertext<B>) {\n",
            "    let _ = ", $call, ";\n",
            "}\n```",
        )
    };
}

does_not_mix! {
    seed: "kem.key_from_seed(other.seed().unwrap())",
    public_key: "kem.encapsulate(other.encapsulation_key())",
    prepared_ciphertext: "kem.prepare_decapsulation_key(own).decapsulate(c)",
    batched_public_key: "batch.encapsulate([other.encapsulation_key()])",
    batched_ciphertext: "batch.decapsulate([(own, c)])",
    batched_prepared_key: "batch.decapsulate_prepared(&other_kem.prepare_decapsulation_key(other), [c])",
}
