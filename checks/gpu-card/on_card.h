// All that card.cu asks of CUDA. on_cpu.h has the same names.

#include <cuda_runtime.h>

// The least time behind each figure.
static const double LEAST_SECONDS = 0.1;

static void require(cudaError_t status, const char *action) {
    if (status != cudaSuccess) fail(std::string("CUDA cannot ") + action + ": " + cudaGetErrorString(status));
}

static void copy(void *target, const void *source, size_t len) {
    require(cudaMemcpy(target, source, len, cudaMemcpyDefault), "copy a buffer");
}

struct Buffer {
    unsigned long long *words = nullptr;
    size_t len;

    explicit Buffer(size_t len) : len(len) {
        require(cudaMalloc(&words, len), "allocate a buffer");
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        cudaFree(words);
    }

    // Repeats `bytes` to the buffer's end. The card does the repeating, by doubling what it has.
    void fill(const Bytes &bytes) {
        copy(words, bytes.data(), std::min(len, bytes.size()));
        for (size_t done = bytes.size(); done < len; done *= 2)
            copy((char *)words + done, words, std::min(done, len - done));
    }

    Bytes download_from(size_t start) const {
        Bytes bytes(len - start);
        copy(bytes.data(), (const char *)words + start, bytes.size());
        return bytes;
    }
};

struct Grid {
    unsigned work_items, group_size;
    size_t local_bytes;
};

template <typename Kernel, typename... Arguments> static void launch(Kernel kernel, Grid grid, Arguments... arguments) {
    // A group gets more than 48 KiB only if it asks.
    if (grid.local_bytes > 48 << 10) {
        auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
        require(cudaFuncSetAttribute(kernel, limit, (int)grid.local_bytes), "give a group its local memory");
    }
    unsigned groups = (grid.work_items + grid.group_size - 1) / grid.group_size;
    kernel<<<groups, grid.group_size, grid.local_bytes>>>(arguments...);
    require(cudaGetLastError(), "launch a kernel");
}

static void finish() {
    require(cudaDeviceSynchronize(), "run a kernel");
}

// The host's default chunk.
static unsigned items_in_a_wave() {
    int multiprocessors = 0;
    require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0), "describe the card");
    return 512 * multiprocessors;
}

template <typename Kernel> static void describe(const char *name, Kernel kernel, Grid grid) {
    cudaFuncAttributes attributes;
    int groups = 0;
    require(cudaFuncGetAttributes(&attributes, kernel), "describe a kernel");
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&groups, kernel, grid.group_size, grid.local_bytes),
            "tell how many groups fit");
    std::printf("%-22s%4d registers, a frame of %zu bytes, %u work-items on a multiprocessor\n", name,
                attributes.numRegs, attributes.localSizeBytes, groups * grid.group_size);
}
