// The source is OpenCL C 1.2. These definitions make it CUDA too, whose tools count and time the kernels.

#ifdef __CUDACC__
// These are macros because the C library may have types of the same names. A `long` has 32 bits on Windows.
#define ushort unsigned short
#define uint unsigned int
#define ulong unsigned long long
#define __kernel extern "C" __global__
#define __global
#define __local
#define __constant __constant__ const
#define restrict __restrict__
#define get_global_id(dimension) (blockIdx.x * blockDim.x + threadIdx.x)
#define get_local_id(dimension) threadIdx.x
#define mul_hi __umulhi
#define ALWAYS_INLINE static __device__ __forceinline__
// The launch sizes a work-group's local memory. OpenCL passes it as a last parameter, and CUDA has one array for it.
extern __shared__ ushort local_memory[];
#define AND_LOCAL_MEMORY
#else
#define AND_LOCAL_MEMORY , __local ushort *local_memory
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif

#define ALWAYS_UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#ifndef FOR_CPU
// On a GPU an array stays in registers only if every index is a constant, so every function is inlined, and the
// loops over such arrays are unrolled. Other loops stay rolled, to spare registers and the instruction cache.
#define INLINE ALWAYS_INLINE
#define UNROLLED ALWAYS_UNROLLED
#define BY_FOURS _Pragma("unroll 4") // for short bodies that wait for memory
#else
// A CPU has no such registers, and its compiler is several times quicker when it is left to decide.
#define INLINE static
#define UNROLLED
#define BY_FOURS ROLLED
#endif
