//===- CodeGen.cpp - Two programs, a launcher, and their accc_plan --------===//

#include "CodeGen/CodeGen.h"

#include "CodeGen/Checks.h"
#include "CodeGen/KernelPrinter.h"
#include "CodeGen/Launcher.h"
#include "CodeGen/Nvidia.h"
#include "IR/Build.h"
#include "IR/Calls.h"
#include "IR/Intrinsics.h"
#include "Schedule/Builtins.h"

#include "llvm/ADT/StringExtras.h"

using namespace accc::ir;
using namespace accc::schedule;
using llvm::formatv;

namespace accc::codegen {

namespace {

/// What the kernels of a program ask of a device.
struct Needs {
  bool Doubles = false;
  bool WideAtomics = false;
  /// Of the kernels that have no spare.
  unsigned Items = 1;
  int64_t LocalBytes = 0;

  explicit Needs(const Program &Device) {
    for (const Kernel &K : Device.Kernels) {
      forEachNode(K.Stmts,
                  [&](const ExprRef &E) { Doubles |= E->Ty == Type::F64; });
      forEachStmt(K.Stmts, [&](const Stmt &S) {
        const auto *Update = S.as<Atomic>();
        WideAtomics |= Update && sizeOf(Update->Place->Ty) == 8;
      });
      if (K.HasSpare)
        continue;
      Items = std::max(Items, K.MostItems);
      LocalBytes = std::max(LocalBytes, K.localBytes());
    }
  }
};

/// A definition that goes ahead of the kernels, if they or an earlier
/// definition use its name.
struct Definition {
  std::string Name;
  std::string Text;
};

/// The text of a program.
struct Source {
  std::string Head;
  std::vector<std::string> Names;
  std::vector<std::string> Kernels;

  std::string whole() const { return Head + llvm::join(Kernels, ""); }
};

} // namespace

/// Those that apply, as an expression of C.
static std::string
joinFlags(llvm::ArrayRef<std::pair<bool, const char *>> All) {
  std::vector<llvm::StringRef> Flags;
  for (auto [Applies, Flag] : All)
    if (Applies)
      Flags.emplace_back(Flag);
  return Flags.empty() ? "0" : llvm::join(Flags, " | ");
}

static std::vector<Definition> definitions(bool ForGpu) {
  std::string Unroll = "#define ACCC_UNROLL(count) ACCC_PRAGMA(unroll count)\n";
  // A CPU that runs a GPU's kernels would take minutes to build them unrolled.
  // PoCL 3.1 can also vectorize a team's strided loop wrongly.
  if (ForGpu)
    Unroll =
        "#if defined(__x86_64__) || defined(__aarch64__)\n"
        "#define ACCC_UNROLL(count) "
        "ACCC_PRAGMA(clang loop unroll(disable) vectorize(disable))\n#else\n" +
        Unroll + "#endif\n";
  std::vector<Definition> All = {
      {"ACCC_UNROLL", "#define ACCC_PRAGMA(text) _Pragma(#text)\n" + Unroll},
      {"ACCC_RESTRICT", "#ifdef ACCC_OVERLAP\n#define ACCC_RESTRICT\n#else\n"
                        "#define ACCC_RESTRICT restrict\n#endif\n"},
      {"accc_shared_",
       "#ifdef ACCC_OVERLAP\n#define ACCC_SHARED __attribute__((may_alias))\n"
       "#else\n#define ACCC_SHARED\n#endif\n"},
      {"ACCC_M", MinMaxMacros},
      {"ACCC_WARP_BARRIER",
       "#ifdef ACCC_NVIDIA\n#define ACCC_WARP_BARRIER() "
       "asm volatile(\"bar.warp.sync 0xffffffff;\" ::: \"memory\")\n#else\n"
       "#define ACCC_WARP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)\n#endif\n"},
      // LLVM would merge the barriers that begin or end two branches, and PoCL
      // 3.1 may then send every work-item the first one's way through them.
      // PoCL 7, with its newer LLVM, goes wrong only if they are kept apart.
      {"barrier(",
       "#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ < 19 && "
       "(defined(__x86_64__) || defined(__aarch64__))\n"
       "#define ACCC_UNIQUE __asm__ volatile(\"\" :: \"i\"(__LINE__))\n"
       "#define barrier(fences) "
       "do { ACCC_UNIQUE; barrier(fences); ACCC_UNIQUE; } while (0)\n#endif\n"},
      // Intel's CPU runtime widens an int that comes from a work-item's number,
      // so that it no longer wraps, when it puts work-items into vector lanes.
      {"__kernel",
       "#ifdef cl_intel_vec_len_hint\n"
       "#define __kernel __kernel __attribute__((intel_vec_len_hint(1)))\n"
       "#endif\n"},
      // It also reorders the floating sums of a loop unasked.
      {"ACCC_IN_ORDER",
       "#ifdef cl_intel_vec_len_hint\n"
       "#define ACCC_IN_ORDER _Pragma(\"clang loop vectorize(disable)\")\n"
       "#else\n#define ACCC_IN_ORDER\n#endif\n"},
      {"ACCC_WIDE_VECTORS",
       "#ifdef __AVX512F__\n#define ACCC_WIDE_VECTORS 1\n#else\n"
       "#define ACCC_WIDE_VECTORS 0\n#endif\n"},
      {"ACCC_VECTORIZE",
       "#ifdef __clang__\n"
       "#define ACCC_VECTORIZE _Pragma(\"clang loop vectorize(enable)\")\n"
       "#else\n#define ACCC_VECTORIZE\n#endif\n"},
      {"ACCC_NO_VECTORS",
       "#if defined(__x86_64__) || defined(__aarch64__)\n"
       "#define ACCC_NO_VECTORS _Pragma(\"clang loop vectorize(disable)\")\n"
       "#else\n#define ACCC_NO_VECTORS\n#endif\n"},
      {"ACCC_SHIFT_OF", "#ifdef __ENDIAN_LITTLE__\n#define "
                        "ACCC_SHIFT_OF(byte, size) (8 * (byte))\n"
                        "#else\n#define ACCC_SHIFT_OF(byte, size) (32 - 8 "
                        "* ((byte) + (size)))\n#endif\n"},
      {"ACCC_ON_DEVICE",
       "#define ACCC_ON_DEVICE(type) \\\n"
       "  ((uint)(type) < 32 && (ACCC_DEVICE_TYPES >> (type) & 1))\n"},
      {builtin::Shuffle, ShuffleMacros},
      {builtin::Fence, FenceMacros},
      {builtin::MultiplyTiles, MatrixMacros},
      {builtin::CopyAhead, CopyMacros},
      {"accc_atomic_add_float", atomicHelpers(Type::F32)},
      {"accc_atomic_add_double", atomicHelpers(Type::F64)}};
  for (Type Ty : {Type::I8, Type::U8, Type::I16, Type::U16, Type::I32,
                  Type::U32, Type::I64, Type::U64, Type::F32, Type::F64})
    for (auto [Prefix, Text] :
         {std::pair("accc_any_",
                    "typedef {0} __attribute__((may_alias)) {1};\n"),
          {"accc_shared_", "typedef {0} ACCC_SHARED {1};\n"},
          {"accc_min_", "{0} {1}({0} a, {0} b) {{ return b < a ? b : a; }\n"},
          {"accc_max_",
           "{0} {1}({0} a, {0} b) {{ return a < b ? b : a; }\n"}}) {
      std::string Name = Prefix + openclType(Ty);
      All.push_back({Name, formatv(Text, openclType(Ty), Name)});
    }
  return All;
}

static std::vector<std::string> kernelNames(const Region &R,
                                            const Program &Device) {
  Names Taken;
  std::vector<std::string> All;
  All.reserve(Device.Kernels.size());
  std::string Function = R.Function.substr(0, R.Function.find_first_of("<("));
  for (const Kernel &K : Device.Kernels)
    All.push_back(
        Taken.fresh(Function + "_line" + std::to_string(K.Where.Line)));
  return All;
}

static Source printKernels(const Region &R, const Plan &P,
                           const Program &Device) {
  Source Result = {.Names = kernelNames(R, Device)};
  for (auto [K, Name] : llvm::zip(Device.Kernels, Result.Names))
    Result.Kernels.push_back("\n" +
                             (K.Way.empty() ? "" : "// Way: " + K.Way + "\n") +
                             KernelPrinter(K, P.MayOverlap).print(Name));
  std::string Kernels = llvm::join(Result.Kernels, "");
  std::string &Head = Result.Head;
  Needs Asked(Device);
  if (Asked.Doubles)
    Head += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  if (Asked.WideAtomics)
    Head += "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n";
  if (!P.FuseMultiplyAdd)
    Head += "#pragma OPENCL FP_CONTRACT OFF\n";
  if (P.HasChecks)
    Head += checkMacros();
  for (const Definition &D : definitions(&Device == &P.Gpu))
    if (llvm::StringRef(Kernels).contains(D.Name) ||
        llvm::StringRef(Head).contains(D.Name))
      Head += D.Text;
  return Result;
}

/// A string for each line, since C limits the length of one.
static std::string printLines(const std::string &Name, llvm::StringRef Text) {
  std::string Table = "static const char *const " + Name + "[] = {\n";
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    Table += "  " + quoted(Line.str() + "\n") + ",\n";
    Text = Rest;
  }
  return Table + "  0};\n";
}

static std::string effectsOf(const Program &Device) {
  bool Prints = false, Asks = false;
  for (const Kernel &K : Device.Kernels) {
    Prints |= anyStmt(K.Stmts, [](const Stmt &S) {
      return asEffect(S, "printf") != nullptr;
    });
    forEachNode(K.Stmts,
                [&](const ExprRef &E) { Asks |= E->Callee == OnDeviceCall; });
  }
  return joinFlags({{Prints, "ACCC_PRINTS"}, {Asks, "ACCC_ASKS_DEVICE_TYPE"}});
}

/// Adds the tables of a program to \p Host, and returns its accc_program.
static std::string embed(const Program &Device, const Source &Printed,
                         const std::string &Symbol, std::string &Host) {
  Host += printLines(Symbol + "_head", Printed.Head);
  std::string Rows;
  for (auto [Index, K] : llvm::enumerate(Device.Kernels)) {
    std::string Lines = formatv("{0}_source{1}", Symbol, Index);
    Host += printLines(Lines, Printed.Kernels[Index]);
    Rows += formatv(
        "  {{{0}, {1}, {2}, {3}, {4}, {5}},\n", quoted(Printed.Names[Index]),
        Lines, K.Way.empty() ? "0" : quoted(K.Way),
        int(K.Way.starts_with("spare")), K.MostItems, K.localBytes());
  }
  if (!Rows.empty())
    Host += formatv("static const accc_kernel {0}_kernels[] = {{\n{1}};\n",
                    Symbol, Rows);
  Needs Asked(Device);
  return formatv("{{{0}_head, {1}, {2}, {3}, {4}, {5}}", Symbol,
                 Rows.empty() ? "0" : Symbol + "_kernels",
                 Device.Kernels.size(), effectsOf(Device), Asked.Items,
                 Asked.LocalBytes);
}

static bool computesFloats(const Region &R) {
  bool Found = llvm::any_of(R.Entry, [](const Input &In) {
    return anyNode(In.Value, roundsOrRaises);
  });
  forEachNode(R.Stmts, [&](const ExprRef &E) { Found |= roundsOrRaises(*E); });
  return Found;
}

static std::string flagsOf(const Region &R, const Plan &P) {
  Needs Asked(P.Gpu);
  bool Rows = llvm::any_of(
      P.Transfers, [](auto &T) { return T.Memory->Kind == Storage::Rows; });
  return joinFlags({{Asked.Doubles, "ACCC_NEEDS_FP64"},
                    {Asked.WideAtomics, "ACCC_NEEDS_ATOMICS64"},
                    {Rows, "ACCC_NEEDS_ADDRESSES"},
                    {computesFloats(R), "ACCC_FLOAT_FLAGS"},
                    {P.Undoable, "ACCC_UNDOABLE"},
                    {P.MayOverlap, "ACCC_MAY_OVERLAP"},
                    {P.Repeats, "ACCC_REPEATS"},
                    {!P.Offloaded, "ACCC_SEQUENTIAL"}});
}

Code generate(const Region &R, const Plan &P, const std::string &Symbol) {
  Source ForGpu = printKernels(R, P, P.Gpu), ForCpu = printKernels(R, P, P.Cpu);
  Code Result = {ForGpu.whole(), ForCpu.whole(), MinMaxMacros};
  std::string &Host = Result.Host;
  std::string Gpu = embed(P.Gpu, ForGpu, Symbol + "_gpu", Host);
  std::string Cpu = embed(P.Cpu, ForCpu, Symbol + "_cpu", Host);
  Host += printLauncher(R, P, Symbol);
  Host += formatv("static void *{0}_cache;\n"
                  "static const accc_plan {0} = {{\n"
                  "  {0}_launch, 0, {1},\n  {2},\n  {3},\n  &{0}_cache};\n",
                  Symbol, flagsOf(R, P), Gpu, Cpu);
  return Result;
}

} // namespace accc::codegen
