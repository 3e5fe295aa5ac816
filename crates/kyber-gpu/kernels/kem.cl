// The internal algorithms of the KEM (FIPS 203, section 6), each fused into one kernel.
//
// A launch is a whole number of work-groups, so the work-items from `count` on have nothing to do.

// (K, r) = G(m || H(ek)), from w->m and w->hash; then c = K-PKE.Encrypt(ek, m, r).
INLINE findings encrypt_message(workspace *w, key ek, __global word *c, ciphertext_use use) {
    ulong state[LANES];
    hash_seeds(state, SHA3_512, w->m, w->hash);
    copy_seed(w->k, state);
    copy_seed(w->noise_seed, state + SEED_WORDS);
    return encrypt(w, ek, c, use);
}

// ML-KEM.Encaps_internal (Algorithm 17) and the modulus check, given H(ek) in w->hash.
INLINE void encapsulate_with(workspace *w, key ek, __global const word *randomness, __global sent_record *sent) {
    derive_message(w, randomness);
    sent->is_key_unreduced.value = encrypt_message(w, ek, sent->c, WRITE).is_key_unreduced;
    derive_sent_secret(w, sent->c, sent->secret);
}

// ML-KEM.Decaps_internal (Algorithm 18), given H(ek) in w->hash and z in w->z.
INLINE void decapsulate_with(workspace *w, key dk, __global word *c, __global short_record *secret) {
    decrypt(w, dk, c);
    ulong difference = encrypt_message(w, dk, c, COMPARE).difference;
    derive_received_secret(w, difference, c, secret->bytes);
}

// ML-KEM.KeyGen_internal (Algorithm 16). z needs no processing.
__kernel void generate(__global ulong *restrict input, __global ulong *restrict output, uint count) {
    if (get_global_id(0) >= count) return;
    __global key_record *dk = RECORD(key_record, output);
    workspace w;
    ulong state[LANES];
    read_words(w.noise_seed, RECORD(seed_record, input)->d, SEED_WORDS);
    expand_key_seed(state, w.noise_seed);
    copy_seed(w.rho, state);
    copy_seed(w.noise_seed, state + SEED_WORDS);
    generate_pke_keys(&w, dk->ek, dk->s_hat);
    hash_h(w.hash, dk->ek, EK_WORDS);
    write_words(dk->ek_hash, w.hash, SEED_WORDS);
    wipe(&w);
}

__kernel void encapsulate(__global ulong *restrict input, __global ulong *restrict output, uint count) {
    if (get_global_id(0) >= count) return;
    __global encapsulation_record *item = RECORD(encapsulation_record, input);
    workspace w;
    hash_h(w.hash, item->ek, EK_WORDS);
    encapsulate_with(&w, own_key(item->ek, 0), item->randomness, RECORD(sent_record, output));
    wipe(&w);
}

__kernel void decapsulate(__global ulong *restrict input, __global ulong *restrict output, uint count) {
    if (get_global_id(0) >= count) return;
    __global decapsulation_record *item = RECORD(decapsulation_record, input);
    workspace w;
    read_words(w.hash, item->key.ek_hash, SEED_WORDS);
    read_words(w.z, item->z, SEED_WORDS);
    decapsulate_with(&w, own_key(item->key.ek, item->key.s_hat), item->c, RECORD(short_record, output));
    wipe(&w);
}

__kernel void encapsulate_prepared(__global ulong *restrict input, __global ulong *restrict output, uint count,
                                   __global const prepared_key *restrict ek) {
    if (get_global_id(0) >= count) return;
    workspace w;
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) w.hash[i] = ek->ek_hash[i];
    encapsulate_with(&w, shared_key(ek), RECORD(short_record, input)->bytes, RECORD(sent_record, output));
    wipe(&w);
}

__kernel void decapsulate_prepared(__global ulong *restrict input, __global ulong *restrict output, uint count,
                                   __global const prepared_key *restrict dk) {
    if (get_global_id(0) >= count) return;
    workspace w;
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) {
        w.hash[i] = dk->ek_hash[i];
        w.z[i] = dk->z[i];
    }
    decapsulate_with(&w, shared_key(dk), RECORD(ciphertext_record, input)->c, RECORD(short_record, output));
    wipe(&w);
}
