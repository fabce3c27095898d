//===- Helpers.cpp - The definitions that kernels use ---------------------===//

#include "CodeGen/OpenCL/Helpers.h"

#include "CodeGen/OpenCL/Checks.h"
#include "CodeGen/OpenCL/Links.h"
#include "CodeGen/OpenCL/Numerics.h"
#include "CodeGen/OpenCL/Nvidia.h"
#include "CodeGen/Quotient.h"
#include "IR/Intrinsics.h"

#include "llvm/Support/FormatVariadic.h"

using namespace accc::ir;
using llvm::formatv;

namespace accc::codegen {

std::string openclType(Type Ty) {
  // OpenCL's bool can be neither stored nor passed.
  static constexpr const char *Names[] = {"uchar",  "char",  "uchar",  "short",
                                          "ushort", "int",   "uint",   "long",
                                          "ulong",  "float", "double", "long"};
  return Names[static_cast<int>(Ty)];
}

static std::string textOf(Helper Wanted) {
  switch (Wanted) {
  case Helper::None:
    return "";
  case Helper::Doubles:
    return "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  case Helper::WideAtomics:
    return "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n";
  case Helper::NoFusing:
    return "#pragma OPENCL FP_CONTRACT OFF\n#define ACCC_NO_FMA\n";
  case Helper::Links:
    return linkMacros();
  case Helper::Checks:
    return checkMacros();
  case Helper::Unroll:
    return R"(#define ACCC_PRAGMA(text) _Pragma(#text)
#define ACCC_UNROLL(count) ACCC_PRAGMA(unroll count)
)";
  // A CPU that runs a GPU's kernels would take minutes to build them unrolled.
  // PoCL 3.1 can also vectorize a team's strided loop wrongly.
  case Helper::NoUnrollOnCpu:
    return R"(#if defined(__x86_64__) || defined(__aarch64__)
#undef ACCC_UNROLL
#define ACCC_UNROLL(count) ACCC_PRAGMA(clang loop unroll(disable) vectorize(disable))
#endif
)";
  case Helper::Restrict:
    return R"(#ifdef ACCC_OVERLAP
#define ACCC_RESTRICT
#else
#define ACCC_RESTRICT restrict
#endif
)";
  case Helper::Shared:
    return R"(#ifdef ACCC_OVERLAP
#define ACCC_SHARED __attribute__((may_alias))
#else
#define ACCC_SHARED
#endif
)";
  case Helper::MinMax:
    return R"(#define ACCC_MIN(a, b) ((b) < (a) ? (b) : (a))
#define ACCC_MAX(a, b) ((a) < (b) ? (b) : (a))
)";
  case Helper::WarpBarrier:
    return R"(#ifdef ACCC_NVIDIA
#define ACCC_WARP_BARRIER() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define ACCC_WARP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif
)";
  // LLVM would merge the barriers that begin or end two branches, and PoCL 3.1
  // may then send every work-item the first one's way through them. PoCL 7,
  // with its newer LLVM, goes wrong only if they are kept apart.
  case Helper::Barriers:
    return R"(#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ < 19 && (defined(__x86_64__) || defined(__aarch64__))
#define ACCC_UNIQUE __asm__ volatile("" :: "i"(__LINE__))
#define barrier(fences) do { ACCC_UNIQUE; barrier(fences); ACCC_UNIQUE; } while (0)
#endif
)";
  // Intel's CPU runtime widens an int that comes from a work-item's number, so
  // that it no longer wraps, when it puts work-items into vector lanes.
  case Helper::Kernel:
    return R"(#ifdef cl_intel_vec_len_hint
#define __kernel __kernel __attribute__((intel_vec_len_hint(1)))
#endif
)";
  // It also reorders the floating sums of a loop unasked.
  case Helper::InOrder:
    return R"x(#ifdef cl_intel_vec_len_hint
#define ACCC_IN_ORDER _Pragma("clang loop vectorize(disable)")
#else
#define ACCC_IN_ORDER
#endif
)x";
  case Helper::WideVectors:
    return R"(#ifdef __AVX512F__
#define ACCC_WIDE_VECTORS 1
#else
#define ACCC_WIDE_VECTORS 0
#endif
)";
  case Helper::Vectorize:
    return R"x(#ifdef __clang__
#define ACCC_VECTORIZE _Pragma("clang loop vectorize(enable)")
#else
#define ACCC_VECTORIZE
#endif
)x";
  case Helper::NoVectors:
    return R"x(#if defined(__x86_64__) || defined(__aarch64__)
#define ACCC_NO_VECTORS _Pragma("clang loop vectorize(disable)")
#else
#define ACCC_NO_VECTORS
#endif
)x";
  case Helper::ShiftOf:
    return R"(#ifdef __ENDIAN_LITTLE__
#define ACCC_SHIFT_OF(byte, size) (8 * (byte))
#else
#define ACCC_SHIFT_OF(byte, size) (32 - 8 * ((byte) + (size)))
#endif
)";
  case Helper::OnDevice:
    return R"(#define ACCC_ON_DEVICE(type) \
  ((uint)(type) < 32 && (ACCC_DEVICE_TYPES >> (type) & 1))
)";
  case Helper::Shuffles:
    return ShuffleMacros;
  case Helper::Fences:
    return FenceMacros;
  case Helper::Posts:
    return PostFunctions;
  case Helper::MatrixUnits:
    return MatrixMacros;
  case Helper::Copies:
    return CopyMacros;
  }
  llvm_unreachable("a helper has no text");
}

void Preamble::require(Helper Wanted) {
  Plain.insert(Wanted);
  if (Wanted == Helper::WarpBarrier)
    require(Helper::Barriers);
  if (Wanted == Helper::NoUnrollOnCpu)
    require(Helper::Unroll);
}

std::string Preamble::require(TypedHelper Wanted, Type Ty) {
  static constexpr std::pair<const char *, const char *> Forms[] = {
      {"accc_atomic_add_", nullptr},
      {"accc_mutable_", nullptr},
      {"accc_any_", "typedef {0} __attribute__((may_alias)) {1};\n"},
      {"accc_shared_", "typedef {0} ACCC_SHARED {1};\n"},
      {"accc_min_",
       "ACCC_DEVICE {0} {1}({0} a, {0} b) {{ return b < a ? b : a; }\n"},
      {"accc_max_",
       "ACCC_DEVICE {0} {1}({0} a, {0} b) {{ return a < b ? b : a; }\n"}};
  auto [Prefix, Form] = Forms[static_cast<int>(Wanted)];
  // These share their names in OpenCL C.
  Ty = Ty == Type::Bool ? Type::U8 : Ty == Type::Ptr ? Type::I64 : Ty;
  std::string Name = Prefix + openclType(Ty);
  std::string &Text = Typed[{Wanted, Ty}];
  if (Wanted == TypedHelper::AtomicAdd)
    Text = atomicAddOf(Ty);
  else if (Wanted == TypedHelper::Mutable)
    Text = mutableValueOf(Ty, openclType(Ty));
  else
    Text = formatv(Form, openclType(Ty), Name).str();
  if (Wanted == TypedHelper::SharedAlias)
    require(Helper::Shared);
  return Name;
}

void Preamble::define(Intrinsic Callee, Type Result) {
  Functions.insert(Callee == Intrinsic::Quotient
                       ? quotientFunction(Result, true)
                       : numericFunction(Callee, Result));
}

std::string Preamble::text() const {
  // What CUDA spells in ways that no definition of OpenCL's words can give.
  std::string Text = R"(#ifndef __CUDACC__
#define ACCC_DEVICE
#define ACCC_LOCAL __local
#define ACCC_CONSTANT __constant
#define ACCC_LANES(type) (type)
#endif
)";
  for (Helper Each : Plain)
    Text += textOf(Each);
  for (const std::string &Each : llvm::make_second_range(Typed))
    Text += Each;
  for (const std::string &Each : Functions)
    Text += Each;
  return Text;
}

} // namespace accc::codegen
