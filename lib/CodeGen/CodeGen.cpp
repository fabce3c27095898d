//===- CodeGen.cpp - Two programs, a launcher, and their accc_plan --------===//

#include "CodeGen/CodeGen.h"

#include "CodeGen/Launcher.h"
#include "CodeGen/OpenCL/OpenCLPrinter.h"
#include "CodeGen/Quotient.h"
#include "CodeGen/ThreadsPrinter.h"
#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Sorts.h"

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

} // namespace

static ProgramText printKernels(const Region &R, const Plan &P,
                                const Program &Device) {
  Preamble Helpers;
  if (Needs(Device).Doubles)
    Helpers.require(Helper::Doubles);
  if (!P.FuseMultiplyAdd)
    Helpers.require(Helper::NoFusing);
  Names Taken;
  std::string Function = R.Function.substr(0, R.Function.find_first_of("<("));
  ProgramText Result;
  for (const Kernel &K : Device.Kernels)
    Result.Kernels.push_back(
        OpenCLPrinter(K, P.MayOverlap, &Device == &P.Gpu, P.Approximate,
                      Helpers)
            .print(Taken.fresh(Function + "_line" +
                               std::to_string(K.Where.Line))));
  Result.Preamble = Helpers.text();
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

static std::string effectsOf(const Program &Device, bool AsksDevice) {
  bool Prints = llvm::any_of(Device.Kernels, [](const Kernel &K) {
    return anyCall(K.Stmts, trait::Prints);
  });
  return joinFlags(
      {{Prints, "ACCC_PRINTS"}, {AsksDevice, "ACCC_ASKS_DEVICE_TYPE"}});
}

/// Adds the tables of a program to \p Host, and returns its accc_program.
static std::string embed(const Program &Device, const ProgramText &Printed,
                         const std::string &Symbol, bool AsksDevice,
                         std::string &Host) {
  Host += printLines(Symbol + "_head", Printed.Preamble);
  std::string Rows;
  for (auto [Index, K] : llvm::enumerate(Device.Kernels)) {
    std::string Lines = formatv("{0}_source{1}", Symbol, Index);
    Host += printLines(Lines, Printed.Kernels[Index].whole());
    Rows += formatv("  {{{0}, {1}, {2}, {3}, {4}, {5}},\n",
                    quoted(Printed.Kernels[Index].Name), Lines,
                    K.Way.empty() ? "0" : quoted(K.Way), int(K.IsSpare),
                    K.MostItems, K.localBytes());
  }
  if (!Rows.empty())
    Host += formatv("static const accc_kernel {0}_kernels[] = {{\n{1}};\n",
                    Symbol, Rows);
  Needs Asked(Device);
  return formatv("{{{0}_head, {1}, {2}, {3}, {4}, {5}}", Symbol,
                 Rows.empty() ? "0" : Symbol + "_kernels",
                 Device.Kernels.size(), effectsOf(Device, AsksDevice),
                 Asked.Items, Asked.LocalBytes);
}

/// Adds the threads' kernels to \p Host, and returns their table; or a null.
static std::string embedTasks(const Region &R, const Plan &P,
                              const ProgramText &OnCpu,
                              const std::string &Symbol, std::string &Host) {
  if (P.Tasks.empty())
    return "0";
  std::string Rows;
  Host += "ACCC_MAY_NOT_VECTORIZE\n";
  for (auto [K, Named] : llvm::zip(P.Tasks, OnCpu.Kernels)) {
    TaskText Task = printTask(R, P, K, Symbol + "_" + Named.Name);
    Host += Task.Definitions;
    Rows += "  " + Task.Row + ",\n";
  }
  Host += formatv("#line 1 \"<accc>\"\n"
                  "static const accc_task {0}_tasks[] = {{\n{1}};\n",
                  Symbol, Rows);
  return Symbol + "_tasks";
}

static bool computesFloats(const Region &R) {
  return anyOperation(R.Stmts, roundsOrRaises) ||
         llvm::any_of(R.Entry, [](const Input &In) {
           return anyNode(In.Value, roundsOrRaises);
         });
}

static std::string flagsOf(const Region &R, const Plan &P) {
  Needs Asked(P.Gpu);
  bool Rows = llvm::any_of(
      P.Transfers, [](auto &T) { return T.Memory->Kind == Storage::Rows; });
  const Array *Linked = linkedDataIn(R.Stmts);
  bool Counts = llvm::any_of(P.Tasks, [](const Kernel &K) {
    return !K.Stmts.empty() && asEffect(K.Stmts.back(), Intrinsic::TellWork);
  });
  return joinFlags(
      {{Asked.Doubles, "ACCC_NEEDS_FP64"},
       {Asked.WideAtomics, "ACCC_NEEDS_ATOMICS64"},
       {Rows, "ACCC_NEEDS_ADDRESSES"},
       {computesFloats(R), "ACCC_FLOAT_FLAGS"},
       {P.Undoable, "ACCC_UNDOABLE"},
       {Linked, "ACCC_FOLLOWS_LINKS"},
       {arraysWritten(R.Stmts).contains(Linked), "ACCC_WRITES_LINKED"},
       {Counts, "ACCC_COUNTS_WORK"},
       {P.MayOverlap, "ACCC_MAY_OVERLAP"},
       {P.Repeats, "ACCC_REPEATS"},
       {P.SumsFloats, "ACCC_SUMS_FLOATS"},
       {!P.Offloaded, "ACCC_SEQUENTIAL"}});
}

Code generate(const Region &R, const Plan &P, const std::string &Symbol,
              const std::string &Otherwise, bool AsksDevice) {
  Code Result = {printKernels(R, P, P.Gpu), printKernels(R, P, P.Cpu)};
  std::string &Host = Result.Host;
  std::string Gpu = embed(P.Gpu, Result.Gpu, Symbol + "_gpu", AsksDevice, Host);
  std::string Cpu = embed(P.Cpu, Result.Cpu, Symbol + "_cpu", AsksDevice, Host);
  std::string Functions;
  std::string Tasks = embedTasks(R, P, Result.Cpu, Symbol, Functions);
  Functions += printLauncher(R, P, Symbol);
  for (auto [Ty, Name] : {std::pair(Type::F32, "accc_quotient_float("),
                          {Type::F64, "accc_quotient_double("}})
    if (Functions.find(Name) != std::string::npos)
      Host += quotientFunction(Ty, false);
  Host += Functions;
  Host += formatv(
      "static void *{0}_cache;\n"
      "static const accc_plan {0} = {{\n"
      "  {0}_launch, 0, {1},\n  {2},\n  {3},\n  &{0}_cache, {4}, {5}};\n",
      Symbol, flagsOf(R, P), Gpu, Cpu, Tasks,
      Otherwise.empty() ? "0" : "&" + Otherwise);
  return Result;
}

} // namespace accc::codegen
