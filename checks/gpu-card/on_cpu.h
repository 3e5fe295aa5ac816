// Stands in for on_card.h in a dry run. Work-items never wait for each other, so they can run one after another.

static const double LEAST_SECONDS = 0;

// These make the kernels, in their CUDA form, plain C++.
#define __CUDACC__
#define FOR_CPU
#define __global__
#define __device__
#define __constant__
#define __shared__
#define __forceinline__ inline
#define __umulhi(a, b) (unsigned)((unsigned long long)(a) * (b) >> 32)
static struct { unsigned x; } blockIdx, blockDim, threadIdx;

// Each launch has a local memory of its exact size, so that AddressSanitizer sees an overrun.
#define local_memory (*local_memory_of_launch)
unsigned short (*local_memory_of_launch)[];

struct Buffer {
    std::vector<unsigned long long> memory;
    unsigned long long *words = memory.data();

    explicit Buffer(size_t len) : memory(len / 8) {}
    Buffer(const Buffer &) = delete;

    void fill(const Bytes &bytes) {
        for (size_t i = 0; i < 8 * memory.size(); i++) ((char *)words)[i] = bytes[i % bytes.size()];
    }

    Bytes download_from(size_t start) const {
        return Bytes((const char *)words + start, (const char *)(words + memory.size()));
    }
};

struct Grid {
    unsigned work_items, group_size;
    size_t local_bytes;
};

template <typename Kernel, typename... Arguments> static void launch(Kernel kernel, Grid grid, Arguments... arguments) {
    std::vector<unsigned short> memory(grid.local_bytes / 2);
    local_memory_of_launch = (unsigned short(*)[])memory.data();
    blockDim.x = grid.group_size;
    for (blockIdx.x = 0; blockIdx.x * blockDim.x < grid.work_items; blockIdx.x++)
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) kernel(arguments...);
}

static void finish() {}

static unsigned items_in_a_wave() {
    return 40;
}

template <typename Kernel> static void describe(const char *name, Kernel, Grid grid) {
    std::printf("%-22s%zu bytes of local memory for a group of %u\n", name, grid.local_bytes, grid.group_size);
}
