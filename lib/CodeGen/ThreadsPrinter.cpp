//===- ThreadsPrinter.cpp - A kernel as C, for the threads ----------------===//
//
// The body is one inline function, which runs one work-item. An entry point for
// each instruction set unpacks the arguments and calls it.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/ThreadsPrinter.h"

#include "CodeGen/KernelPrinter.h"
#include "CodeGen/Spellings.h"
#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Parts.h"
#include "IR/Print.h"
#include "Schedule/Loops/Lanes.h"
#include "Symbolic/Polynomial.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace accc::ir;
using namespace accc::schedule;
using llvm::formatv;

namespace accc::codegen {

/// Whether the innermost \p Loop could go into vectors only behind a test of
/// very many pairs of ranges. Those a constant apart count as one.
static bool needsManyOverlapTests(const For &Loop) {
  constexpr size_t MostPairs = 64;
  if (anyStmt(Loop.Stmts, isLoop))
    return false;
  std::vector<ExprRef> Ranges;
  auto Note = [&](const ExprRef &Place) {
    if (Ranges.size() <= MostPairs + 1 && Place &&
        isProgramMemory(Place->Memory) &&
        llvm::none_of(Ranges, [&](const ExprRef &Old) {
          return Old->Memory == Place->Memory &&
                 sym::distance(Old->Ops[0], Place->Ops[0]);
        }))
      Ranges.push_back(Place);
  };
  forEachStmt(Loop.Stmts, [&](const Stmt &S) { Note(placeWrittenBy(S)); });
  size_t Written = Ranges.size();
  if (Written == 0)
    return false;
  forEachRead(Loop.Stmts, Note);
  return Written * (Written - 1) / 2 + Written * (Ranges.size() - Written) >
         MostPairs;
}

namespace {

class ThreadsPrinter : public KernelPrinter {
public:
  ThreadsPrinter(const Region &R, const Plan &P, const Kernel &K,
                 bool MayOverlap)
      : KernelPrinter(K, MayOverlap), R(R), P(P), MayOverlap(MayOverlap) {
    // C89 declares nothing in a loop's head.
    forEachStmt(K.Stmts, [&](const Stmt &S) {
      if (S.is<For>())
        TopVars.insert(varSetBy(S));
    });
  }

  TaskText print(const std::string &Name, const std::string &Apart = "0") {
    listParameters();
    const char *Rounding = P.FuseMultiplyAdd ? "ACCC_FUSED" : "ACCC_UNFUSED";
    braces(formatv("ACCC_TASK({0}, {1})({2})", Name, Rounding,
                   llvm::join(Parameters, ", ")),
           [&] {
             if (!P.FuseMultiplyAdd)
               line("ACCC_ROUND_EACH_STEP");
             if (P.Approximate != Approximations::None)
               line("ACCC_MAY_USE_RECIPROCALS");
             if (anyCall(K.Stmts, trait::AsksDevice))
               line("accc_region *region = 0;");
             if (const Array *Linked = linkedDataIn(K.Stmts))
               line("enum {{ accc_on_copy = {0} };",
                    int(arraysWritten(R.Stmts).contains(Linked)));
             body();
           });
    const char *Kind = HasVectors ? "ACCC_WIDE" : "ACCC_USUAL";
    line("{0}_ENTRIES({1}, {2}, ({3}))", Kind, Name, Rounding,
         llvm::join(Arguments, ", "));
    return {Out, formatv("{{{0}_TABLE({1}), {2}, {3}}", Kind, Name,
                         stackBytes(), Apart)};
  }

private:
  /// In the order in which the runtime packs the launcher's accc_args.
  void listParameters() {
    unsigned Next = 0;
    auto Add = [&](const std::string &Type, const std::string &Name) {
      Parameters.push_back(Type + " " + Name);
      Arguments.push_back(formatv("ACCC_ARGUMENT({0}, {1})", Type, Next++));
    };
    for (const Array *Memory : K.Arrays)
      Add(pointerTo(Memory),
          (MayOverlap && Memory->Kind != Storage::Scratch ? ""
                                                          : "__restrict ") +
              nameOf(Memory));
    for (const Var *V : K.Scalars)
      Add(typeName(V->Ty), nameOf(V));
    for (const Array *Memory : K.Checked.keys())
      for (const char *Bound :
           {"read_begin", "read_end", "write_begin", "write_end"})
        Add("accc_int", formatv("accc_{0}_{1}", Bound, nameOf(Memory)));
    if (K.Checks)
      Add("char *", "accc_misses");
  }

  int64_t stackBytes() const {
    int64_t Bytes = 0;
    for (const Array *Memory : arraysUsed(K.Stmts))
      if (!isParameter(Memory) && !isEmbedded(Memory))
        Bytes += *asInt(Memory->Bytes);
    return Bytes;
  }

  /// Debuggers and profilers then show the user's lines.
  void startLine() override {
    if (Where.Line == 0)
      return;
    Out += formatv("#line {0}", Where.Line);
    if (std::exchange(File, Where.File) != Where.File)
      Out += " " + quoted(File);
    Out += '\n';
  }

  std::string vectorName(Type Ty, unsigned Lanes) const override {
    return formatv("ACCC_VECTOR({0}, {1})", typeName(Ty), Lanes);
  }

  std::string aliasName(Type Ty, Aliasing) override {
    return "accc_any_" + toString(Ty).str();
  }

  std::string qualifiersOf(const Array *Memory) const override {
    bool IsFixed = isParameter(Memory) ? !Written.contains(Memory)
                                       : Memory->Kind == Storage::Constant;
    return IsFixed ? "const " : "";
  }

  std::string qualifiersOfTable() const override { return "const "; }

  void declareConstant(const Array *Memory) override {
    bytes("static const unsigned char " + nameOf(Memory) + "[]",
          Memory->Contents);
  }

  Text call(const Use &Call) override {
    HasVectors |= has(Call.Callee, trait::MovesLanes);
    return spell(spellingOf(Call.Callee).C, Call);
  }

  /// C has operators for vectors, but no choices and no functions.
  Text text(const ExprRef &E) override {
    bool IsMath = has(E->Callee, trait::Math);
    bool Chooses = llvm::is_contained({Op::Select, Op::Min, Op::Max}, E->Kind);
    unsigned Lanes = IsMath || Chooses ? lanesOf(E) : 1;
    if (Lanes == 1)
      return Printer::text(E);
    if (IsMath)
      return laneByLane(E, Lanes);
    return {formatv("ACCC_VECTOR_{0}({1}, {2}, {3}, {4})",
                    E->Kind == Op::Select ? "SELECT"
                    : E->Kind == Op::Min  ? "MIN"
                                          : "MAX",
                    typeName(E->Ty),
                    typeName(sizeOf(E->Ty) == 8 ? Type::I64 : Type::I32), Lanes,
                    arguments(E->Ops))};
  }

  Text laneByLane(const ExprRef &Call, unsigned Lanes) {
    std::string Vectors = arguments(Call->Ops);
    llvm::SaveAndRestore OneLane(SpellsLane, true);
    return {formatv("ACCC_EACH_LANE({0}, {1}, {2}, {3})", typeName(Call->Ty),
                    Lanes, call(*Call).Code, Vectors)};
  }

  std::string operand(char Letter, const Use &Call, size_t Index) override {
    return SpellsLane ? formatv("ACCC_LANE({0})", Index).str()
                      : KernelPrinter::operand(Letter, Call, Index);
  }

  void atomic(const Atomic &Update, const std::string &Address) override {
    static constexpr std::pair<Op, const char *> Functions[] = {
        {Op::Add, "add"},
        {Op::Sub, "sub"},
        {Op::BitAnd, "and"},
        {Op::BitOr, "or"},
        {Op::BitXor, "xor"}};
    Type Ty = Update.Place->Ty;
    const std::string &Old = nameOf(Update.Old);
    if (!Update.Value)
      return line("ACCC_ATOMIC_READ({0}, {1}, {2});", typeName(Ty), Old,
                  Address);
    if (std::optional<SimpleUpdate> Simple = asSimpleUpdate(Update))
      for (auto [Kind, Name] : Functions)
        if (Kind == Simple->Kind && !isFloat(Ty) && Ty != Type::Bool)
          return line("{0} = __atomic_fetch_{1}({2}, {3}, __ATOMIC_RELAXED);",
                      Old, Name, Address, expr(Simple->Operand));
    line("ACCC_ATOMIC_UPDATE({0}, {1}, {2}, {3});", typeName(Ty), Old, Address,
         expr(Update.Value));
  }

  std::string beforeLoop(const Stmt &S) override {
    if (const For &Loop = *S.as<For>();
        Loop.Hints.Lanes && !callsScalarMath(Loop))
      line(Loop.Hints.Unroll == 1 ? "ACCC_ONE_VECTOR" : "ACCC_VECTOR_SUM");
    else if (MayOverlap && needsManyOverlapTests(Loop))
      line("ACCC_NO_VECTORS");
    return "";
  }

  const Region &R;
  const Plan &P;
  bool MayOverlap;
  std::vector<std::string> Parameters = {"accc_int accc_item", "int accc_wide"},
                           Arguments = {"accc_item", "accc_wide"};
  /// That of the last #line.
  std::string File;
  bool HasVectors = false;
  bool SpellsLane = false;
};

} // namespace

/// Compilers cope with one store that may overlap, by a test before the loop.
/// With more, they neither merge the stores nor move loads past them.
static bool gainsByRestrict(const Kernel &K) {
  int Stores = 0;
  forEachStmt(K.Stmts, [&](const Stmt &S) {
    const auto *Write = S.as<Store>();
    Stores += Write && isProgramMemory(Write->Place->Memory);
  });
  return Stores > 1 && llvm::count_if(K.Arrays, isProgramMemory) > 1;
}

/// The runtime takes the user's word for a range that is not sure, and then
/// does not know that the arrays are apart; see runtime/Region/Separation.h.
static bool isAlwaysTrusted(const Region &R, const Plan &P) {
  return R.Kind != ConstructKind::Kernels && !P.Undoable &&
         llvm::any_of(P.Transfers,
                      [](const Transfer &T) { return asInt(T.Unsure) == 1; });
}

TaskText printTask(const Region &R, const Plan &P, const Kernel &K,
                   const std::string &Name) {
  if (!P.MayOverlap || !gainsByRestrict(K) || isAlwaysTrusted(R, P))
    return ThreadsPrinter(R, P, K, P.MayOverlap).print(Name);
  TaskText Apart = ThreadsPrinter(R, P, K, false).print(Name),
           Task = ThreadsPrinter(R, P, K, true)
                      .print(Name + "_overlapping", "&" + Name + "_apart");
  Task.Definitions += formatv("{0}static const accc_task {1}_apart = {2};\n",
                              Apart.Definitions, Name, Apart.Row);
  return Task;
}

} // namespace accc::codegen
