// The source is OpenCL C 1.2. These definitions make it CUDA too, whose compiler reports registers and spills.

#ifdef __CUDACC__
typedef unsigned int uint;
typedef unsigned long ulong;
#define __kernel extern "C" __global__
#define __global
#define __constant __constant__ const
#define restrict __restrict__
#define get_global_id(dimension) (blockIdx.x * blockDim.x + threadIdx.x)
#define mul_hi __umulhi
#define ALWAYS_INLINE static __device__ __forceinline__
#else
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
