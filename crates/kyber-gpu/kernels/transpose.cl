// Converts between whole records, which the host copies, and the tiles of records.cl. One of these kernels runs
// before each kernel of kem.cl, and the other after it.
//
// Four neighbouring work-items share a record, and each moves every fourth word. So a warp touches 32 consecutive
// bytes of eight records, and 64 consecutive bytes of four rows of a tile. Memory is moved in units of 32 bytes, so
// nothing is wasted on either side, and secrets need not pass through local memory.

enum { MOVERS = 4 };

// Where this work-item's record of `words` words starts, in each layout.
INLINE uint start_in_records(uint words) {
    return (uint)get_global_id(0) / MOVERS * words;
}

INLINE uint start_in_tiles(uint words) {
    uint item = (uint)get_global_id(0) / MOVERS;
    return item / TILE * TILE * words + item % TILE;
}

__kernel void interleave(__global const ulong *restrict records, __global ulong *restrict tiles, uint count,
                         uint words) {
    if (get_global_id(0) / MOVERS >= count) return;
    __global const ulong *source = records + start_in_records(words);
    __global word *target = (__global word *)(tiles + start_in_tiles(words));
    BY_FOURS for (int i = get_global_id(0) % MOVERS; i < (int)words; i += MOVERS) target[i].value = source[i];
}

__kernel void deinterleave(__global const ulong *restrict tiles, __global ulong *restrict records, uint count,
                           uint words) {
    if (get_global_id(0) / MOVERS >= count) return;
    __global const word *source = (__global const word *)(tiles + start_in_tiles(words));
    __global ulong *target = records + start_in_records(words);
    BY_FOURS for (int i = get_global_id(0) % MOVERS; i < (int)words; i += MOVERS) target[i] = source[i].value;
}
