// Checks field.cl, poly.cl and ntt.cl against the `%` operator, and against the bounds in their comments.

enum { ITEMS = 256 };

static int mod(long x) {
    return (int)((x % Q + Q) % Q);
}

static bool is_below(int x, int hundredths_of_q) {
    return 100 * (x < 0 ? -x : x) < hundredths_of_q * Q;
}

static bool is_right(int found, long expected, int hundredths_of_q) {
    return mod(found) == mod(expected) && is_below(found, hundredths_of_q);
}

// 17^BitRev7(i).
static int zeta(int i) {
    int power = 1;
    for (int bit = 0; bit < 7; bit++) power = mod(power * power * (i >> bit & 1 ? 17L : 1L));
    return power;
}

// Together, the items try every input.
static bool check_reductions(int item) {
    bool ok = true;
    ROLLED for (int x = item + 1 - (1 << 19); x < 1 << 19; x += ITEMS) {
        ok &= is_right(centred(x), x, 51) && canonical(x) == (uint)mod(x);
        int product = times_wide(x, INVERSE_SCALE);
        ok &= mod(product * 128) == mod((long)x * RADIX) && is_below(product, 52);
    }
    int z = zeta(item / 2), sign = item % 2 ? -1 : 1;
    ROLLED for (int x = 0; x < 1 << 19; x += x < 1 << 15 ? 1 : 61) {
        ok &= is_right(times(sign * x, ZETAS[item / 2]), (long)sign * x * z, x <= 1 << 15 ? 76 : 500);
    }
    return ok;
}

static bool check_compression(int item) {
    bool ok = true;
    ROLLED for (int d = 1; d < 12; d++) {
        ROLLED for (int x = item - (1 << 15); x <= 1 << 15; x += ITEMS)
            ok &= (int)compress(x, d) == ((mod(x) << (d + 1)) + Q) / (2 * Q) % (1 << d);
        ROLLED for (int y = item; y < 1 << d; y += ITEMS) ok &= decompress((uint)y, d) == (2 * y * Q + (1 << d)) / (2 << d);
    }
    return ok;
}

// Every coefficient is +-`magnitude`. Over the items, the signs take each pattern that butterflies can add up.
static void fill(poly *f, int *model, int item, int magnitude) {
    ROLLED for (int i = 0; i < N; i++) {
        model[i] = popcount((i | 1) & item) % 2 ? -magnitude : magnitude;
        f->coefficients[i] = (short)model[i];
    }
}

// FIPS 203, Algorithm 9.
static void model_ntt(int *f) {
    ROLLED for (int len = 128, i = 1; len >= 2; len /= 2) {
        ROLLED for (int start = 0; start < N; start += 2 * len) {
            long z = zeta(i++);
            ROLLED for (int j = start; j < start + len; j++) {
                int t = mod(z * f[j + len]);
                f[j + len] = mod(f[j] - t);
                f[j] = mod(f[j] + t);
            }
        }
    }
}

static bool check_ntt(int item) {
    poly f;
    int model[N];
    fill(&f, model, item, Q - 1);
    ntt(&f);
    model_ntt(model);
    bool ok = true;
    ROLLED for (int i = 0; i < N; i++) ok &= is_right(f.coefficients[i], model[i], 625);
    return ok;
}

// A row of K equal products, with the longest factors of encryption, and then of key generation.
static bool check_products(int item) {
    poly a, b, sum;
    int model[N];
    bool ok = true;
    ROLLED for (int i = 0; i < N; i++) a.coefficients[i] = (short)(4095 - (i % 2 ? item / 16 : item % 16));
    ROLLED for (int is_scaled = 0; is_scaled < 2; is_scaled++) {
        fill(&b, model, item, is_scaled ? 3 * Q / 4 : 7 * Q - 1);
        ROLLED for (int j = 0; j < K; j++)
            ROLLED for (int i = 0; i < PAIRS; i++) add_pair_product(term_of(&sum, &b, j == 0), i, unpack(a.pairs[i]));
        ROLLED for (int i = 0; i < N; i += 2) {
            long a0 = a.coefficients[i], a1 = a.coefficients[i + 1], b0 = model[i], b1 = model[i + 1];
            long gamma = 17L * zeta(i / 2) * zeta(i / 2) % Q;
            ok &= mod(sum.coefficients[i] * RADIX) == mod(K * (a0 * b0 + a1 * b1 * gamma));
            ok &= mod(sum.coefficients[i + 1] * RADIX) == mod(K * (a0 * b1 + a1 * b0));
        }
        ROLLED for (int i = 0; i < N; i++) ok &= is_below(sum.coefficients[i], K * (is_scaled ? 60 : 140));
    }
    return ok;
}

static bool check_inverse_ntt(int item) {
    poly f;
    int input[N], output[N];
    fill(&f, input, item, 6 * Q - 1);
    inverse_ntt(&f);
    bool ok = true;
    ROLLED for (int i = 0; i < N; i++) {
        output[i] = f.coefficients[i];
        ok &= is_below(output[i], 500);
    }
    model_ntt(output);
    ROLLED for (int i = 0; i < N; i++) ok &= output[i] == mod(input[i] * RADIX);
    return ok;
}

// The host looks for the five kernels by name, and this test launches the first.
__kernel void generate(__global ulong *input, __global ulong *output, uint count AND_LOCAL_MEMORY) {
    (void)input;
    (void)local_memory;
    if (get_global_id(0) >= count) return;
    int item = (int)get_global_id(0);
    __global word *passed = (__global word *)RECORD(generated_record, output);
    passed[0].value = check_reductions(item);
    passed[1].value = check_compression(item);
    passed[2].value = check_ntt(item);
    passed[3].value = check_products(item);
    passed[4].value = check_inverse_ntt(item);
}

__kernel void encapsulate(void) {}
__kernel void decapsulate(void) {}
__kernel void encapsulate_prepared(void) {}
__kernel void decapsulate_prepared(void) {}
