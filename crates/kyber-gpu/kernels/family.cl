// All that separates round-3 Kyber from ML-KEM (FIPS 203, Appendix C).

// Replaces w->k with `substitute` unless `difference` is zero. That is secret, so the mask passes through a
// volatile, behind which the compiler cannot see that it has two values and make a branch of them.
INLINE void reject_unless_zero(workspace *w, ulong difference, const ulong *substitute) {
    volatile ulong *hidden = &w->rejection_mask;
    *hidden = -((difference | -difference) >> 63);
    ulong mask = *hidden;
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) w->k[i] ^= mask & (w->k[i] ^ substitute[i]);
}

#if FAMILY == ML_KEM

// G(d || k).
INLINE void expand_key_seed(ulong *state, const ulong *d) {
    absorb_seed(state, SHA3_512, d, K, 1);
    permute(state);
}

// The message is the random bytes.
INLINE void derive_message(workspace *w, __global const word *randomness) {
    read_words(w->m, randomness, SEED_WORDS);
}

// The secret is K.
INLINE void derive_sent_secret(workspace *w, __global const word *c, __global word *secret) {
    (void)c;
    write_words(secret, w->k, SEED_WORDS);
}

// Or else J(z || c).
INLINE void derive_received_secret(workspace *w, ulong difference, __global const word *c, __global word *secret) {
    hash_j(w->hash, w->z, c);
    reject_unless_zero(w, difference, w->hash);
    derive_sent_secret(w, c, secret);
}

#elif FAMILY == KYBER

// G(d).
INLINE void expand_key_seed(ulong *state, const ulong *d) {
    absorb_seed(state, SHA3_512, d, 0, 0);
    permute(state);
}

// The message is H(the random bytes).
INLINE void derive_message(workspace *w, __global const word *randomness) {
    hash_h(w->m, randomness, SEED_WORDS);
}

// The secret is J(K || H(c)).
INLINE void derive_sent_secret(workspace *w, __global const word *c, __global word *secret) {
    ulong state[LANES];
    hash_h(w->hash, c, C_WORDS);
    hash_seeds(state, SHAKE256, w->k, w->hash);
    write_words(secret, state, SEED_WORDS);
}

// Or else J(z || H(c)).
INLINE void derive_received_secret(workspace *w, ulong difference, __global const word *c, __global word *secret) {
    reject_unless_zero(w, difference, w->z);
    derive_sent_secret(w, c, secret);
}

#endif
