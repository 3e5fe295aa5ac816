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

INLINE key_status status_of(findings found) {
    return found.is_key_unreduced ? UNREDUCED_KEY : ACCEPTED;
}

// ML-KEM.Encaps_internal (Algorithm 17) and the modulus check, given H(ek) in w->hash.
INLINE void encapsulate_with(workspace *w, key ek, __global const word *randomness, __global sent_record *sent) {
    derive_message(w, randomness);
    write_status(sent->status, status_of(encrypt_message(w, ek, sent->c, WRITE)));
    derive_sent_secret(w, sent->c, sent->secret);
}

// ML-KEM.Decaps_internal (Algorithm 18) and the modulus check, given H(ek) in w->hash and z in w->z.
INLINE void decapsulate_with(workspace *w, key dk, __global word *c, __global received_record *received) {
    decrypt(w, dk, c);
    findings found = encrypt_message(w, dk, c, COMPARE);
    write_status(received->status, status_of(found));
    derive_received_secret(w, found.difference, c, received->secret);
}

// The hash check (section 7.3), given the stored H(ek) in w->hash. Both are public.
INLINE bool is_consistent(workspace *w, __global const word *ek) {
    ulong digest[SEED_WORDS], difference = 0;
    hash_h(digest, ek, EK_WORDS);
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) difference |= digest[i] ^ w->hash[i];
    return difference == 0;
}

// ML-KEM.KeyGen_internal (Algorithm 16). The seed goes back with the key, so the host reads only the output.
__kernel void generate(__global ulong *restrict input, __global ulong *restrict output, uint count AND_LOCAL_MEMORY) {
    if (get_global_id(0) >= count) return;
    __global const seed_record *seed = RECORD(seed_record, input);
    __global generated_record *generated = RECORD(generated_record, output);
    workspace w;
    read_words(w.noise_seed, seed->d, SEED_WORDS);
    read_words(w.z, seed->z, SEED_WORDS);
    write_words(generated->seed.d, w.noise_seed, SEED_WORDS);
    write_words(generated->seed.z, w.z, SEED_WORDS);
    write_words(generated->dk.z, w.z, SEED_WORDS);

    ulong state[LANES];
    expand_key_seed(state, w.noise_seed);
    copy_seed(w.rho, state);
    copy_seed(w.noise_seed, state + SEED_WORDS);
    generate_pke_keys(&w, own_queue(local_memory), generated->dk.ek, generated->dk.s_hat);
    hash_h(w.hash, generated->dk.ek, EK_WORDS);
    write_words(generated->dk.ek_hash, w.hash, SEED_WORDS);
    wipe(&w);
}

__kernel void encapsulate(__global ulong *restrict input, __global ulong *restrict output,
                          uint count AND_LOCAL_MEMORY) {
    if (get_global_id(0) >= count) return;
    __global encapsulation_record *item = RECORD(encapsulation_record, input);
    workspace w;
    hash_h(w.hash, item->ek, EK_WORDS);
    key ek = own_key(item->ek, 0, own_queue(local_memory));
    encapsulate_with(&w, ek, item->randomness, RECORD(sent_record, output));
    wipe(&w);
}

// A key that comes from a typed call has passed the hash check already, and `checks_hash` is then zero.
__kernel void decapsulate(__global ulong *restrict input, __global ulong *restrict output, uint count,
                          uint checks_hash AND_LOCAL_MEMORY) {
    if (get_global_id(0) >= count) return;
    __global decapsulation_record *item = RECORD(decapsulation_record, input);
    __global received_record *received = RECORD(received_record, output);
    workspace w;
    read_words(w.hash, item->dk.ek_hash, SEED_WORDS);
    read_words(w.z, item->dk.z, SEED_WORDS);
    bool is_refused = checks_hash && !is_consistent(&w, item->dk.ek);
    decapsulate_with(&w, own_key(item->dk.ek, item->dk.s_hat, own_queue(local_memory)), item->c, received);
    if (is_refused) write_status(received->status, INCONSISTENT_KEY);
    wipe(&w);
}

__kernel void encapsulate_prepared(__global ulong *restrict input, __global ulong *restrict output, uint count,
                                   __global const prepared_key *restrict ek) {
    if (get_global_id(0) >= count) return;
    workspace w;
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) w.hash[i] = ek->ek_hash[i];
    encapsulate_with(&w, shared_key(ek), RECORD(randomness_record, input)->randomness, RECORD(sent_record, output));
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
    decapsulate_with(&w, shared_key(dk), RECORD(ciphertext_record, input)->c, RECORD(received_record, output));
    wipe(&w);
}
