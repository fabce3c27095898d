//===- Nvidia.cpp - What only NVIDIA's GPUs can do ------------------------===//

#include "CodeGen/OpenCL/Nvidia.h"

#include "llvm/Support/FormatVariadic.h"

using accc::ir::Type;
using llvm::formatv;

namespace accc::codegen {

const char *const ShuffleMacros = R"(#if ACCC_NVIDIA >= 70
#define ACCC_HAS_SHUFFLES() 1
ACCC_DEVICE uint accc_shuffle(uint value, int item) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(item));
  return value;
}
#define ACCC_SHUFFLE(value, item) (sizeof(value) == 4 ? accc_shuffle(value, item) : \
  upsample(accc_shuffle((ulong)(value) >> 32, item), accc_shuffle(value, item)))
#else
#define ACCC_HAS_SHUFFLES() 0
#define ACCC_SHUFFLE(value, item) (value)
#endif
)";

const char *const FenceMacros = R"(#if ACCC_NVIDIA > 0
#define ACCC_HAS_FENCES() 1
#define ACCC_FENCE() asm volatile("membar.gl;" : : : "memory")
#else
#define ACCC_HAS_FENCES() 0
#define ACCC_FENCE()
#endif
)";

// The upper half of a word tells that the lower one has come. Other devices run
// these only for ACCC_WAYS.
const char *const PostFunctions = R"(#if ACCC_NVIDIA > 0
#define ACCC_WRITE_WORD(place, word) *(volatile __global ulong *)(place) = word
#define ACCC_READ_WORD(place) *(volatile __global ulong *)(place)
#elif defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ACCC_WRITE_WORD(place, word) atom_add((volatile __global ulong *)(place), word)
#define ACCC_READ_WORD(place) ACCC_WRITE_WORD(place, 0UL)
#endif
#ifdef ACCC_READ_WORD
ACCC_DEVICE void accc_post(__global void *place, uint value) {
  ACCC_WRITE_WORD(place, 1UL << 32 | value);
}
ACCC_DEVICE uint accc_await(const __global void *place) {
  ulong word;
  do word = ACCC_READ_WORD(place); while (word == 0);
  return (uint)word;
}
#endif
)";

const char *const MatrixMacros = R"(#if ACCC_NVIDIA >= 90
#define ACCC_HAS_MATRIX_UNITS() 1
#define ACCC_MULTIPLY_TILES(s0, s1, s2, s3, a0, a1, b) \
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 " \
               "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
               : "+d"(s0), "+d"(s1), "+d"(s2), "+d"(s3) : "d"(a0), "d"(a1), "d"(b))
#elif ACCC_NVIDIA >= 80
#define ACCC_HAS_MATRIX_UNITS() 1
#define ACCC_MULTIPLY_HALF(s0, s1, a, b) \
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 " \
               "{%0, %1}, {%2}, {%3}, {%0, %1};" : "+d"(s0), "+d"(s1) : "d"(a), "d"(b))
#define ACCC_MULTIPLY_TILES(s0, s1, s2, s3, a0, a1, b) \
  { ACCC_MULTIPLY_HALF(s0, s1, a0, b); ACCC_MULTIPLY_HALF(s2, s3, a1, b); }
#else
#define ACCC_HAS_MATRIX_UNITS() 0
#define ACCC_MULTIPLY_TILES(s0, s1, s2, s3, a0, a1, b)
#endif
)";

const char *const CopyMacros = R"(#if ACCC_NVIDIA >= 80
#ifndef __CUDACC__
#define ACCC_LOCAL_OFFSET(place) (size_t)(place)
#endif
#define ACCC_COPY_AHEAD(to, from) \
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" \
               : : "r"((uint)ACCC_LOCAL_OFFSET(&to)), "l"(&from) : "memory")
#define ACCC_END_COPIES() asm volatile("cp.async.commit_group;")
#define ACCC_AWAIT_COPIES(left) asm volatile("cp.async.wait_group " #left ";" : : : "memory")
#else
#define ACCC_COPY_AHEAD(to, from) to = from
#define ACCC_END_COPIES()
#define ACCC_AWAIT_COPIES(left)
#endif
)";

// NVVM 7 merges the loads of `c ? x[i] : y[j]`. If y is restrict and only read,
// it takes the result for a load of constant memory, and misses the stores to
// x. An empty asm on x's value keeps the two loads apart.
std::string mutableValueOf(Type Ty, const std::string &Name) {
  constexpr char Helper[] = R"(ACCC_DEVICE {0} accc_mutable_{0}({0} value) {{
  {1} hidden = value;
#if ACCC_NVIDIA > 0
  asm("" : "+{2}"(hidden));
#endif
  return ({0})hidden;
}
)";
  const char *Register = Ty == Type::F32   ? "f"
                         : Ty == Type::F64 ? "d"
                         : sizeOf(Ty) == 8 ? "l"
                                           : "r";
  return formatv(Helper, Name, sizeOf(Ty) < 4 ? "int" : Name, Register).str();
}

std::string atomicAddOf(Type Ty) {
  constexpr char Helper[] =
      R"(ACCC_DEVICE {0} accc_atomic_add_{0}(__global {0} *place, {0} value) {{
#if ACCC_NVIDIA >= {5}
  {0} old;
  asm volatile("atom.global.add.{3} %0, [%1], %2;"
               : "={4}"(old) : "l"(place), "{4}"(value) : "memory");
  return old;
#else
  volatile __global {1} *word = (volatile __global {1} *)place;
  {1} seen = *word, expected;
  do {{
    expected = seen;
    seen = {2}(word, expected, as_{1}(as_{0}(expected) + value));
  } while (seen != expected);
  return as_{0}(seen);
#endif
}
)";
  return Ty == Type::F32 ? formatv(Helper, "float", "uint", "atomic_cmpxchg",
                                   "f32", "f", 20)
                               .str()
                         : formatv(Helper, "double", "ulong", "atom_cmpxchg",
                                   "f64", "d", 60)
                               .str();
}

} // namespace accc::codegen
