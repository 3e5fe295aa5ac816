// K-PKE (FIPS 203, section 5). The matrix is never stored: each entry is multiplied as it is sampled.

// All of a work-item's private memory. The seeds are here so that they hold no registers while Keccak runs.
typedef struct {
    poly vector[K], sum;
    ulong noise_bits[8 * ETA_1]; // the output of PRF, which is a quarter of the size of the noise that it stands for
    ulong rho[SEED_WORDS];
    ulong noise_seed[SEED_WORDS]; // sigma or r
    ulong m[SEED_WORDS];
    ulong k[SEED_WORDS];
    ulong z[SEED_WORDS];
    ulong hash[SEED_WORDS];
    ulong rejection_mask;
} workspace;

// The host cannot reach private memory, so each kernel ends with this.
INLINE void wipe(volatile workspace *w) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) {
        UNROLLED for (int j = 0; j < K; j++) w->vector[j].pairs[i] = 0;
        w->sum.pairs[i] = 0;
    }
    UNROLLED for (int i = 0; i < 8 * ETA_1; i++) w->noise_bits[i] = 0;
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) {
        w->noise_seed[i] = 0;
        w->m[i] = 0;
        w->k[i] = 0;
        w->z[i] = 0;
        w->hash[i] = 0;
    }
    w->rejection_mask = 0;
}

// The item's own key, or the prepared one that all items share. Each kernel fixes which, and compiles that alone.
typedef struct {
    bool is_prepared;
    __global const prepared_key *prepared;
    __global const word *ek, *s_hat;
    __local queued *queue; // through which the matrix of an item's own key is sampled
} key;

INLINE key own_key(__global const word *ek, __global const word *s_hat, __local queued *queue) {
    key own = {false, 0, ek, s_hat, queue};
    return own;
}

INLINE key shared_key(__global const prepared_key *prepared) {
    key shared = {true, prepared, 0, 0, 0};
    return shared;
}

// The NTT of fresh noise of the width eta_1. Output: |c| < 6.25q.
INLINE void sample_noise_ntt(workspace *w, poly *f, int nonce) {
    prf(w->noise_bits, w->noise_seed, nonce, ETA_1);
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        pair v[QUARTER_PAIRS];
        sample_noise_quarter(v, w->noise_bits, quarter, ETA_1);
        store_quarter(f, quarter, v);
    }
    ntt(f);
}

// K-PKE.KeyGen (Algorithm 13), from w->rho and w->noise_seed.
INLINE void generate_pke_keys(workspace *w, __local queued *queue, __global word *ek, __global word *s_hat) {
    pair v[QUARTER_PAIRS];
    ROLLED for (int i = 0; i < K; i++) {
        sample_noise_ntt(w, &w->vector[i], i);
        ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
            load_quarter(v, &w->vector[i], quarter);
            write_quarter(s_hat + i * POLY_WORDS, quarter, v, 12);
            // Each product takes this RADIX out again. Output: |c| <= 3q/4.
            UNROLLED for (int j = 0; j < QUARTER_PAIRS; j++) v[j] = scaled(v[j], FACTOR(RADIX));
            store_quarter(&w->vector[i], quarter, v);
        }
    }
    ROLLED for (int i = 0; i < K; i++) {
        sample_noise_ntt(w, &w->sum, K + i);
        ROLLED for (int j = 0; j < K; j++)
            add_sampled_product(term_of(&w->sum, &w->vector[j], false), queue, w->rho, j, i);
        ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
            load_quarter(v, &w->sum, quarter); // |c| < 6.25q + K 0.6q < 9q
            write_quarter(ek + i * POLY_WORDS, quarter, v, 12);
        }
    }
    write_words(ek + K * POLY_WORDS, w->rho, SEED_WORDS);
}

// w->sum = row i of the transposed matrix, or t if i = K, times w->vector. Returns 1 if t fails the modulus check.
INLINE uint multiply_row(workspace *w, key ek, int i) {
    uint is_unreduced = 0;
    ROLLED for (int j = 0; j < K; j++) {
        term t = term_of(&w->sum, &w->vector[j], j == 0);
        if (ek.is_prepared) add_prepared_product(t, ek.prepared->rows[i][j]);
        else if (i < K) add_sampled_product(t, ek.queue, w->rho, i, j);
        else is_unreduced |= add_encoded_product(t, ek.ek + j * POLY_WORDS);
    }
    return is_unreduced;
}

// Decapsulation compares its ciphertext, which is secret, as it arises, and never writes it.
typedef enum { WRITE, COMPARE } ciphertext_use;

typedef struct {
    ulong difference; // zero if a compared ciphertext is the same
    uint is_key_unreduced;
} findings;

// Compresses w->sum + the noise of w->noise_bits into c. That is a polynomial of u, or with the message it is v.
INLINE ulong emit(workspace *w, __global word *c, ciphertext_use use, bool adds_message) {
    int d = adds_message ? D_V : D_U;
    ulong difference = 0;
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        pair v[QUARTER_PAIRS], addend[QUARTER_PAIRS];
        load_quarter(v, &w->sum, quarter);
        sample_noise_quarter(addend, w->noise_bits, quarter, ETA_2);
        add_quarter(v, addend);
        if (adds_message) {
            decode_quarter(addend, &w->m[quarter], 1);
            add_quarter(v, addend); // |c| < 5q + 2 + q/2
        }
        if (use == COMPARE) difference |= compare_quarter(c, quarter, v, d);
        else write_quarter(c, quarter, v, d);
    }
    return difference;
}

// K-PKE.Encrypt (Algorithm 14) of w->m with w->noise_seed. Rows 0 to K - 1 give u, and row K gives v.
INLINE findings encrypt(workspace *w, key ek, __global word *c, ciphertext_use use) {
    findings found = {0, 0};
    if (!ek.is_prepared) read_words(w->rho, ek.ek + K * POLY_WORDS, SEED_WORDS);
    ROLLED for (int i = 0; i < K; i++) sample_noise_ntt(w, &w->vector[i], i);
    ROLLED for (int i = 0; i <= K; i++) {
        found.is_key_unreduced |= multiply_row(w, ek, i);
        inverse_ntt(&w->sum);
        prf(w->noise_bits, w->noise_seed, K + i, ETA_2);
        if (i < K) found.difference |= emit(w, c + i * U_WORDS, use, false);
    }
    found.difference |= emit(w, c + K * U_WORDS, use, true);
    return found;
}

// K-PKE.Decrypt (Algorithm 15), into w->m.
INLINE void decrypt(workspace *w, key dk, __global const word *c) {
    poly *u = &w->vector[0];
    pair v[QUARTER_PAIRS], product[QUARTER_PAIRS];
    ROLLED for (int i = 0; i < K; i++) {
        ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
            read_quarter(v, c + i * U_WORDS, quarter, D_U);
            store_quarter(u, quarter, v);
        }
        ntt(u);
        term t = term_of(&w->sum, u, i == 0);
        if (dk.is_prepared) add_prepared_product(t, dk.prepared->s_hat[i]);
        else add_encoded_product(t, dk.s_hat + i * POLY_WORDS);
    }
    inverse_ntt(&w->sum);
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        read_quarter(v, c + K * U_WORDS, quarter, D_V);
        load_quarter(product, &w->sum, quarter);
        UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) v[i] = minus(v[i], product[i]);
        ulong bits;
        encode_quarter(&bits, v, 1);
        w->m[quarter] = bits;
    }
}
