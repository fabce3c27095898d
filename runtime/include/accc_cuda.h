/*===- accc_cuda.h - OpenCL C's words, in CUDA ------------------*- C++ -*-===*\
|*
|* A GPU's kernels have one text. Behind this header it is CUDA C++, for NVRTC
|* and for nvcc. It defines only what accc's kernels use.
|*
\*===----------------------------------------------------------------------===*/

#ifndef ACCC_CUDA_H
#define ACCC_CUDA_H

/* clang-format off */

#if !defined(ACCC_NVIDIA) && defined(__CUDA_ARCH__)
#define ACCC_NVIDIA (__CUDA_ARCH__ / 10)
#endif
#ifndef ACCC_DEVICE_TYPES
#define ACCC_DEVICE_TYPES 0
#endif
#ifdef __CUDACC_RTC__
#define INT_MIN (-2147483647 - 1)
#define LONG_MIN (-9223372036854775807L - 1)
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#else
#include <climits>
#include <cstdio>
#endif
/* Kernels take these to mean a CPU device. */
#undef __x86_64__
#undef __aarch64__
#define __ENDIAN_LITTLE__ 1

#define ACCC_INLINE static __device__ __forceinline__

/*===- Qualifiers: a pointer may lead to any memory -----------------------===*/

#define __kernel extern "C" __global__
#define reqd_work_group_size(x, y, z) launch_bounds(x)
#define __global
#define __local
#define __constant const
#define restrict __restrict__
#define ACCC_DEVICE __device__
#define ACCC_LOCAL __shared__
#define ACCC_CONSTANT static const
#define ACCC_LOCAL_OFFSET(place) __cvta_generic_to_shared(place)

/*===- Types --------------------------------------------------------------===*/

static_assert((char)-1 < 0, "kernels need a signed char, as OpenCL has");
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

template <class T, int Lanes> struct accc_vector;
template <class T> struct alignas(2 * sizeof(T)) accc_vector<T, 2> { T s0, s1; };
template <class T> struct alignas(4 * sizeof(T)) accc_vector<T, 4> { T s0, s1, s2, s3; };
template <class T> struct alignas(8 * sizeof(T)) accc_vector<T, 8> { T s0, s1, s2, s3, s4, s5, s6, s7; };

template <class Vector, class... Lanes> ACCC_INLINE Vector accc_lanes(Lanes... lanes) {
  return {(decltype(Vector::s0))lanes...};
}
#define ACCC_LANES(type) accc_lanes<type>

#define char2 accc_vector<char, 2>
#define char4 accc_vector<char, 4>
#define char8 accc_vector<char, 8>
#define uchar2 accc_vector<uchar, 2>
#define uchar4 accc_vector<uchar, 4>
#define uchar8 accc_vector<uchar, 8>
#define short2 accc_vector<short, 2>
#define short4 accc_vector<short, 4>
#define short8 accc_vector<short, 8>
#define ushort2 accc_vector<ushort, 2>
#define ushort4 accc_vector<ushort, 4>
#define ushort8 accc_vector<ushort, 8>
#define int2 accc_vector<int, 2>
#define int4 accc_vector<int, 4>
#define uint2 accc_vector<uint, 2>
#define uint4 accc_vector<uint, 4>
#define long2 accc_vector<long, 2>
#define long4 accc_vector<long, 4>
#define ulong2 accc_vector<ulong, 2>
#define ulong4 accc_vector<ulong, 4>
#define float2 accc_vector<float, 2>
#define float4 accc_vector<float, 4>
#define double2 accc_vector<double, 2>
#define double4 accc_vector<double, 4>

template <class To, class From> ACCC_INLINE To accc_bits(From value) {
  static_assert(sizeof(To) == sizeof(From), "");
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}
#define as_char accc_bits<char>
#define as_uchar accc_bits<uchar>
#define as_short accc_bits<short>
#define as_ushort accc_bits<ushort>
#define as_int accc_bits<int>
#define as_uint accc_bits<uint>
#define as_long accc_bits<long>
#define as_ulong accc_bits<ulong>
#define as_float accc_bits<float>
#define as_double accc_bits<double>

/*===- Work-items ---------------------------------------------------------===*/

#define ACCC_ALONG(name, sizes) \
  ACCC_INLINE size_t name(int axis) { return axis == 0 ? sizes.x : axis == 1 ? sizes.y : sizes.z; }
ACCC_ALONG(get_local_id, threadIdx)
ACCC_ALONG(get_local_size, blockDim)
ACCC_ALONG(get_group_id, blockIdx)
ACCC_ALONG(get_num_groups, gridDim)
ACCC_INLINE size_t get_global_id(int axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
ACCC_INLINE size_t get_global_size(int axis) { return get_num_groups(axis) * get_local_size(axis); }

/* It orders all of a group's memory. */
#define barrier(fences) __syncthreads()

/*===- Atomics ------------------------------------------------------------===*/

#define ACCC_ATOMIC(name, function, type, as) \
  ACCC_INLINE type name(volatile type *place, type value) { return function((as *)place, (as)value); }
#define ACCC_ATOMICS(name, function) ACCC_ATOMIC(name, function, int, int) ACCC_ATOMIC(name, function, uint, uint)
ACCC_ATOMICS(atomic_add, atomicAdd)
ACCC_ATOMICS(atomic_sub, atomicSub)
ACCC_ATOMICS(atomic_min, atomicMin)
ACCC_ATOMICS(atomic_max, atomicMax)
ACCC_ATOMICS(atomic_and, atomicAnd)
ACCC_ATOMICS(atomic_or, atomicOr)
ACCC_ATOMICS(atomic_xor, atomicXor)
ACCC_ATOMIC(atom_add, atomicAdd, long, unsigned long long)
ACCC_ATOMIC(atom_add, atomicAdd, ulong, unsigned long long)
template <class T> ACCC_INLINE T atom_sub(T *place, ulong value) { return atom_add(place, (T)-value); }
ACCC_INLINE uint atomic_cmpxchg(volatile uint *place, uint expected, uint value) {
  return atomicCAS((uint *)place, expected, value);
}
ACCC_INLINE ulong atom_cmpxchg(volatile ulong *place, ulong expected, ulong value) {
  return atomicCAS((unsigned long long *)place, expected, value);
}

/*===- Numbers ------------------------------------------------------------===*/

ACCC_INLINE uint clz(uint value) { return __clz(value); }
ACCC_INLINE ulong clz(ulong value) { return __clzll(value); }
ACCC_INLINE uint popcount(uint value) { return __popc(value); }
ACCC_INLINE ulong popcount(ulong value) { return __popcll(value); }
ACCC_INLINE ulong mul_hi(ulong a, ulong b) { return __umul64hi(a, b); }
ACCC_INLINE ulong upsample(uint high, uint low) { return (ulong)high << 32 | low; }

ACCC_INLINE bool accc_isnormal(float x) { return isfinite(x) && fabsf(x) >= 0x1p-126f; }
ACCC_INLINE bool accc_isnormal(double x) { return isfinite(x) && fabs(x) >= 0x1p-1022; }
#undef isnormal
#define isnormal accc_isnormal

#define native_divide __fdividef
#define native_sin __sinf
#define native_cos __cosf
#define native_tan __tanf
#define native_exp __expf
#define native_exp10 __exp10f
#define native_log __logf
#define native_log2 __log2f
#define native_log10 __log10f
#define ACCC_APPROXIMATE(name, instruction) ACCC_INLINE float name(float x) { \
  asm(instruction ".approx.f32 %0, %0;" : "+f"(x)); return x; }
ACCC_APPROXIMATE(native_sqrt, "sqrt")
ACCC_APPROXIMATE(native_exp2, "ex2")

/* clang-format on */

#endif /* ACCC_CUDA_H */
