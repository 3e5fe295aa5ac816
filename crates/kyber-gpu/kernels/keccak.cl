// Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is a[x + 5y], and the state never leaves its 50 registers.

enum { LANES = 25, ROUNDS = 24 };

__constant ulong ROUND_CONSTANTS[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

// For 0 < bits < 64.
INLINE ulong rotate_left(ulong lane, int bits) {
    return lane << bits | lane >> (64 - bits);
}

INLINE void permute(ulong *a) {
    ROLLED for (int r = 0; r < ROUNDS; r++) {
        // Theta
        ulong parity[5];
        ALWAYS_UNROLLED for (int x = 0; x < 5; x++) parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        ALWAYS_UNROLLED for (int i = 0; i < LANES; i++) a[i] ^= parity[(i + 4) % 5] ^ rotate_left(parity[(i + 1) % 5], 1);

        // Rho and pi. The walk that gives each lane its rotation (Algorithm 2) is also the one along which it moves.
        ulong b[LANES];
        b[0] = a[0];
        ALWAYS_UNROLLED for (int t = 0, x = 1, y = 0; t < LANES - 1; t++) {
            int next_y = (2 * x + 3 * y) % 5;
            b[y + 5 * next_y] = rotate_left(a[x + 5 * y], (t + 1) * (t + 2) / 2 % 64);
            x = y;
            y = next_y;
        }

        // Chi and iota
        ALWAYS_UNROLLED for (int i = 0; i < LANES; i++) {
            int row = i - i % 5;
            a[i] = b[i] ^ (~b[row + (i + 1) % 5] & b[row + (i + 2) % 5]);
        }
        a[0] ^= ROUND_CONSTANTS[r];
    }
}
