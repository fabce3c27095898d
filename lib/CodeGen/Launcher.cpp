//===- Launcher.cpp - The functions that run a plan -----------------------===//
//
//   _pass     runs some iterations of an inspector, on any thread
//   _search   runs a loop of an inspector that the threads cannot share
//   _launch   reads the inputs, tests, finds the footprints and maps them
//   _replay   goes through the region's accesses, under ACCC_VERIFY
//   _enqueue  launches the kernels, and writes the last values back
//
// Optimizing these would take most of the host compiler's time, and the
// runtime's own work hides the gain. So that is done only for loops that
// compute.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Launcher.h"

#include "CodeGen/Addresses.h"
#include "CodeGen/Fields.h"
#include "CodeGen/HostPrinter.h"
#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Parts.h"
#include "Schedule/Launcher/PrologueLoops.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

using namespace accc::ir;
using namespace accc::schedule;
using llvm::formatv;

namespace accc::codegen {

constexpr char Parameters[] = "accc_region *region, const accc_int *captures";
/// About ten nests. The time to optimize a function grows faster than its size.
constexpr int64_t MostLinesToOptimize = 1000;

constexpr char Unoptimized[] = "ACCC_UNOPTIMIZED\n";

/// Whether \p Device has a loop on the host that launches nothing.
static bool computesOnHost(const Program &Device) {
  return anyStmt(Device.Host, [](const Stmt &S) {
    return isLoop(S) && !hasEffect(S, Intrinsic::Launch);
  });
}

namespace {

/// The function for a loop that the host's threads share.
struct SharedPass {
  std::string Name;
  VarSet Inputs;
};

/// The function for any other loop of the prologue.
struct Search {
  std::string Call;
  /// The labels to which the loop may jump.
  std::vector<unsigned> Exits;
};

class LauncherPrinter : public HostPrinter {
public:
  LauncherPrinter(const Region &R, const Plan &P, const std::string &Symbol)
      : HostPrinter(Symbol), R(R), P(P), OfPrologue(P.Prologue) {
    // The runtime expects the transfers first.
    for (const Transfer &T : P.Transfers)
      Arrays.insert(T.Memory);
    for (const Input &In : R.Entry)
      Prepared.insert(In.Target);
    Prepared.set_union(OfPrologue.Shared);
  }

  std::string print() {
    std::string Replay = P.Replay.empty() ? "" : replayFunction();
    std::string Run = enqueueFunction();
    for (const Stmt *S : OfPrologue.Loops)
      if (const auto *Loop = S->as<For>(); Loop && Loop->Hints.Independent)
        passTask(*Loop);
      else
        searchFunction(*S);
    launchFunction(Replay, Run);
    std::string Functions = std::exchange(Out, {});
    for (const Array *Table : Tables)
      defineTable(Table);
    return Out + Functions;
  }

private:
  /// As a string, since a compiler keeps a node for each number of a list.
  void defineTable(const Array *Table) {
    constexpr size_t PerLine = 1024;
    llvm::StringRef Rest = llvm::toStringRef(Table->Contents).rtrim('\0');
    line("__extension__ static const unsigned char {0}[{1}] "
         "__attribute__((aligned(16))) =",
         nameOfTable(Table), Table->Contents.size() + 1);
    for (; Rest.size() > PerLine; Rest = Rest.drop_front(PerLine))
      line("  {0}", quoted(Rest.take_front(PerLine)));
    line("  {0};", quoted(Rest));
  }

  /// Whether \p Load may lie past the object that it starts from, as the value
  /// at a map's `end()` does. The region guards such a read; the launch cannot.
  bool mayLeaveItsObject(const ExprRef &Load) const {
    const ExprRef &Address = Load->Ops[0];
    if (Address->Kind != Op::Add || Address->Ops[0]->Kind != Op::Capture ||
        !asInt(Address->Ops[1]))
      return false;
    int64_t Offset = Address->Ops[1]->Int;
    auto Bytes = static_cast<int64_t>(R.Captures[Address->Ops[0]->Int].Bytes);
    return Offset < 0 || Offset + sizeOf(Load->Ty) > Bytes;
  }

  void readInput(const Input &In) {
    if (In.Value->Kind != Op::Load) {
      assign({In.Target, In.Value});
      return;
    }
    bool Written = llvm::any_of(
        R.Results, [&](auto &Last) { return Last.Source == In.Target; });
    bool Indirect = llvm::any_of(R.Entry, [&](const Input &Earlier) {
      return Earlier.Value->Kind != Op::Capture &&
             mentions(In.Value, Earlier.Target);
    });
    const ExprRef &Address = In.Value->Ops[0];
    bool IsWhole = Address->Kind == Op::Capture &&
                   R.Captures[Address->Int].Bytes == sizeOf(In.Target->Ty);
    bool IsPointerVariable = In.Target->Ty == Type::Ptr && IsWhole;
    std::string Flags = joinFlags(
        {{In.HostCopy, "ACCC_HOST_COPY"},
         {IsPointerVariable && !In.HostCopy && !Written, "ACCC_VARIABLE"},
         {IsWhole && R.Captures[Address->Int].IsVariable, "ACCC_WHOLE"},
         {In.Target->Ty == Type::Ptr, "ACCC_POINTER"},
         {Indirect || mayLeaveItsObject(In.Value), "ACCC_INDIRECT"},
         {Written, "ACCC_WRITTEN"},
         {Written && In.Target->Ty == Type::F32, "ACCC_HAS_FLOAT"},
         {Written && In.Target->Ty == Type::F64, "ACCC_HAS_DOUBLE"}});
    line("accc_read(region, {0}, {1}, &{2}, sizeof {2}, {3});",
         quoted(In.Target->Name), expr(Address), nameOf(In.Target), Flags);
  }

  ExprRef holds(const Array *Memory, Type Ty) const {
    bool Found = false;
    forEachNode(R.Stmts, [&](const ExprRef &Node) {
      Found |= Node->Memory == Memory && Node->Ty == Ty;
    });
    return boolean(Found);
  }

  /// Its size, or 0 if there is none.
  unsigned narrowestStore(const Array *Memory) const {
    unsigned Bytes = 0;
    forEachStmt(R.Stmts, [&](const Stmt &S) {
      if (ExprRef Place = placeWrittenBy(S); Place && Place->Memory == Memory)
        Bytes = std::gcd(Bytes, sizeOf(Place->Ty));
    });
    return Bytes;
  }

  void describeFields(const Array *Memory) {
    Fields Used = fieldsOf(R.Stmts, Memory);
    line("{0}.fields.stride = {1};", entryOf(Memory), Used.Stride);
    line("{0}.fields.read = {1:x}UL;", entryOf(Memory), Used.Read);
    line("{0}.fields.written = {1:x}UL;", entryOf(Memory), Used.Written);
  }

  void describe(const Transfer &T) {
    const Array *Memory = T.Memory;
    bool HoldsRows =
        Memory->Parent && llvm::any_of(P.Transfers, [&](auto &Other) {
          return Other.Memory->Parent == Memory;
        });
    std::string Entry = entryOf(Memory),
                Flags = Memory->Kind == Storage::Rows ? "ACCC_ROWS" : "0";
    for (auto [Holds, Flag] :
         {std::pair(T.Overwritten, "ACCC_OVERWRITTEN"),
          {T.Unsure, "ACCC_UNSURE"},
          {T.Unknown, "ACCC_UNKNOWN"},
          {T.Loose, "ACCC_LOOSE"},
          {T.Gapless, "ACCC_GAPLESS"},
          {T.Guessed, "ACCC_GUESSED"},
          {T.Rounded, "ACCC_ROUNDED"},
          {boolean(T.Steers), "ACCC_STEERS"},
          {boolean(T.IsSpeculated), "ACCC_SPECULATED"},
          {boolean(HoldsRows), "ACCC_HOLDS_ROWS"},
          {boolean(Memory->HostCopy), "ACCC_FIRSTPRIVATE"},
          {boolean(usesAddressesIn(R.Stmts, Memory)), "ACCC_USES_ADDRESSES"},
          {boolean(storesPointersIn(R.Stmts, Memory)), "ACCC_STORES_POINTERS"},
          {holds(Memory, Type::F32), "ACCC_HAS_FLOAT"},
          {holds(Memory, Type::F64), "ACCC_HAS_DOUBLE"}})
      if (asInt(Holds) != 0)
        Flags = (Flags == "0" ? "" : Flags + " | ") +
                (asInt(Holds)
                     ? Flag
                     : formatv("({0} ? {1} : 0)", expr(Holds, LogicalOr), Flag)
                           .str());
    line("{0}.name = {1};", Entry, quoted(Memory->Name));
    line("{0}.element_bytes = {1};", Entry, Memory->ElementBytes);
    line("{0}.index_bytes = {1};", Entry, Memory->IndexBytes);
    if (unsigned Bytes = narrowestStore(Memory))
      line("{0}.store_bytes = {1};", Entry, Bytes);
    if (linkedDataIn(R.Stmts))
      describeFields(Memory);
    if (Memory->Kind == Storage::Rows) {
      line("{0}.parent = {1};", Entry, indexOf(rootOf(Memory)));
      if (Memory->Parent == rootOf(Memory)) {
        auto [Offset, Stride] = slotsOf(R.Stmts, Memory);
        line("{0}.slot_offset = {1};", Entry, Offset);
        line("{0}.slot_stride = {1};", Entry, Stride);
      }
    } else {
      line("{0}.address = {1};", Entry,
           Memory->Base ? expr(Memory->Base) : tableOf(Memory));
    }
    for (auto [Field, Value] : {std::pair("read_begin", T.ReadBegin),
                                {"read_end", T.ReadEnd},
                                {"write_begin", T.WriteBegin},
                                {"write_end", T.WriteEnd}})
      if (asInt(Value) != 0)
        line("{0}.{1} = {2};", Entry, Field, expr(Value));
    if (Flags != "0")
      line("{0}.flags |= {1};", Entry, Flags);
  }

  void writeBack(const LastValue &Last) {
    const ExprRef &Value = Last.Value;
    if (Value->Memory) {
      line("accc_write_from(region, {0}, &{1}, {2}, {3});", expr(Last.Address),
           entryOf(Value->Memory), expr(Value->Ops[0]), sizeOf(Value->Ty));
      return;
    }
    const std::string &Name = nameOf(Value->Variable);
    line("accc_write(region, {0}, &{1}, sizeof {1});", expr(Last.Address),
         Name);
  }

  void declare(const Var *V) {
    line("{0} {1} = 0;", typeName(V->Ty), nameOf(V));
  }

  /// Prints a function that _launch calls, and returns the call. Of \p Used, it
  /// gets the values that _launch has, and declares the others.
  std::string function(llvm::StringRef Suffix, const VarSet &Used,
                       int64_t MostLines, llvm::function_ref<void()> Inside) {
    std::string Head = formatv("static int {0}{1}({2}, accc_array *arrays",
                               Symbol, Suffix, Parameters),
                Call =
                    formatv("{0}{1}(region, captures, arrays", Symbol, Suffix);
    for (const Var *V : Used)
      if (Prepared.contains(V)) {
        Head += ", " + typeName(V->Ty) + " " + nameOf(V);
        Call += ", " + nameOf(V);
      }
    std::string Before = std::exchange(Out, {});
    braces(Head + ")", [&] {
      for (const Var *V : Used)
        if (!Prepared.contains(V))
          declare(V);
      Inside();
      line("return 1;");
    });
    bool IsLong = llvm::count(Out, '\n') > MostLines;
    Out = Before + (IsLong ? Unoptimized : "") + Out;
    return Call + ")";
  }

  std::string replayFunction() {
    return function("_replay", varsUsed(P.Replay), 0, [&] { list(P.Replay); });
  }

  std::string enqueueFunction() {
    VarSet Used;
    for (const Program *Device : {&P.Gpu, &P.Cpu}) {
      Used.set_union(varsUsed(Device->Host));
      for (const Kernel &K : Device->Kernels)
        Used.insert_range(K.Scalars);
    }
    for (const LastValue &Last : P.LastValues)
      for (const ExprRef &Part : {Last.Address, Last.Value})
        forEachNode(Part, [&](const ExprRef &E) {
          if (E->Variable)
            Used.insert(E->Variable);
        });
    auto Run = [&](const Program &Device) {
      llvm::SaveAndRestore Inside(Running, &Device);
      list(Device.Host);
    };
    bool Computes = computesOnHost(P.Gpu) || computesOnHost(P.Cpu);
    return function("_enqueue", Used, Computes ? MostLinesToOptimize : 0, [&] {
      braces("if (accc_runs_gpu_program(region))", [&] { Run(P.Gpu); }, "");
      braces("} else", [&] { Run(P.Cpu); });
      for (const LastValue &Last : P.LastValues)
        writeBack(Last);
    });
  }

  /// The member of accc_pass for entry \p Index of a shared loop's reductions.
  static std::string endOfRange(size_t Index) {
    return formatv("ranges[{0}].{1}", Index / 2, Index % 2 ? "end" : "begin");
  }

  void passTask(const For &Loop) {
    SharedPass &Pass = Passes[&Loop];
    Pass.Name = formatv("{0}_pass{1}", Symbol, Passes.size());
    Type Ty = Loop.Counter->Ty;
    Body Piece = {{For{Loop.Counter, cast(Ty, use(&PieceBegin)),
                       cast(Ty, use(&PieceEnd)), Loop.Stmts}}};
    forEachStmt(Loop.Stmts, [&](const Stmt &S) {
      if (S.is<Leave>() && leaves(Piece))
        Piece = {{Block{S.as<Leave>()->Label, Piece}}};
    });
    VarSet Own = varsWritten(Piece);
    Pass.Inputs = varsRead(Loop.Stmts);
    Pass.Inputs.set_subtract(Own);
    const auto &Ends = Loop.Hints.Reductions;
    for (const ReductionClause &End : Ends) {
      Own.remove(End.Variable);
      Pass.Inputs.remove(End.Variable);
    }
    braces(formatv("ACCC_TASK({0}, ACCC_UNFUSED)(accc_pass *accc_piece)",
                   Pass.Name),
           [&] {
             line("ACCC_ROUND_EACH_STEP");
             line("accc_region *region = accc_piece->region;");
             line("accc_int {0} = accc_piece->begin, {1} = accc_piece->end;",
                  nameOf(&PieceBegin), nameOf(&PieceEnd));
             for (auto [Index, V] : llvm::enumerate(Pass.Inputs))
               line("{0} {1} = *(const {0} *)accc_piece->inputs[{2}];",
                    typeName(V->Ty), nameOf(V), Index);
             for (auto [Index, End] : llvm::enumerate(Ends))
               line("accc_int {0} = accc_piece->{1};", nameOf(End.Variable),
                    endOfRange(Index));
             for (const Var *V : Own)
               declare(V);
             list(Piece);
             for (auto [Index, End] : llvm::enumerate(Ends))
               line("accc_piece->{0} = {1};", endOfRange(Index),
                    nameOf(End.Variable));
           });
    line("ACCC_USUAL_ENTRIES({0}, ACCC_UNFUSED, ((accc_pass *)accc_item))",
         Pass.Name);
    line("static const accc_task {0}_task = {{ACCC_USUAL_TABLE({0}), 0, 0};",
         Pass.Name);
  }

  void sharePass(const For &Loop, const SharedPass &Pass) {
    const auto &Ends = Loop.Hints.Reductions;
    std::string Inputs;
    for (const Var *V : Pass.Inputs)
      Inputs += "&" + nameOf(V) + ", ";
    braces("", [&] {
      line("const void *accc_inputs[] = {{{0}0};", Inputs);
      line("accc_pass accc_all = {{region, accc_inputs, {0}, {1}, {2}, {{{{0, "
           "0}, {{0, 0}}};",
           expr(Loop.Begin), expr(Loop.End), Ends.size() / 2);
      for (auto [Index, End] : llvm::enumerate(Ends))
        line("accc_all.{0} = {1};", endOfRange(Index), nameOf(End.Variable));
      line("accc_share_pass(&accc_all, &{0}_task);", Pass.Name);
      for (auto [Index, End] : llvm::enumerate(Ends))
        line("{0} = accc_all.{1};", nameOf(End.Variable), endOfRange(Index));
    });
  }

  void searchFunction(const Stmt &Loop) {
    ClosedLoop Closed(Loop, &Exit);
    VarSet Used = varsUsed(Closed.Stmts), Outputs = varsWritten(Closed.Stmts);
    Outputs.remove_if(
        [&](const Var *V) { return !Prepared.contains(V) && V != &Exit; });
    std::string Name = formatv("{0}_search{1}", Symbol, Searches.size() + 1);
    std::string Head = Parameters + std::string(", accc_array *arrays"),
                Arguments = "region, captures, arrays";
    for (const Var *V : Used)
      if (Outputs.contains(V)) {
        Head += formatv(", {0} *accc_at_{1}", typeName(V->Ty), nameOf(V));
        Arguments += ", &" + nameOf(V);
      } else if (Prepared.contains(V)) {
        Head += formatv(", {0} {1}", typeName(V->Ty), nameOf(V));
        Arguments += ", " + nameOf(V);
      }
    bool CallsRuntime = false;
    forEachNode(Loop, [&](const ExprRef &E) {
      CallsRuntime |= E->Callee == Intrinsic::Peek && asInt(E->Ops[2]) == 1;
    });
    // Unrolling gains nothing among such calls.
    if (CallsRuntime)
      line("ACCC_COMPACT");
    braces(formatv("static int {0}({1})", Name, Head), [&] {
      for (const Var *V : Used)
        if (Outputs.contains(V))
          line("{0} {1} = *accc_at_{1};", typeName(V->Ty), nameOf(V));
        else if (!Prepared.contains(V))
          declare(V);
      list(Closed.Stmts);
      for (const Var *V : Outputs)
        line("*accc_at_{0} = {0};", nameOf(V));
      line("return 1;");
    });
    Searches[&Loop] = {Name + "(" + Arguments + ")",
                       {Closed.Exits.begin(), Closed.Exits.end()}};
  }

  void callSearch(const Search &Function) {
    auto Call = [&] { line("if (!{0}) return 0;", Function.Call); };
    if (Function.Exits.empty())
      return Call();
    braces("", [&] {
      line("int {0} = -1;", nameOf(&Exit));
      Call();
      for (auto [Index, Label] : llvm::enumerate(Function.Exits))
        stmt({If{eq(use(&Exit), i32(static_cast<int64_t>(Index))),
                 {{Leave{Label}}},
                 {}}});
    });
  }

  void list(Stmts List) override {
    for (const Stmt &S : List)
      if (auto Pass = Passes.find(S.as<For>()); Pass != Passes.end())
        sharePass(*Pass->first, Pass->second);
      else if (auto Found = Searches.find(&S); Found != Searches.end())
        callSearch(Found->second);
      else
        stmt(S);
  }

  void prepare() {
    line("__builtin_memset(arrays, 0, sizeof arrays);");
    for (const Input &In : R.Entry)
      readInput(In);
    line("cost.parallel_work = {0};", expr(P.ParallelWork));
    line("cost.serial_work = {0};", expr(P.SerialWork));
    line("cost.launches = {0};", expr(P.Launches));
    line("cost.search_work = {0};",
         P.LeastSearchWork ? expr(P.LeastSearchWork) : "0");
    line("cost.threads_work = {0};", expr(P.ThreadsWork));
    line("cost.one_thread_work = {0};", expr(P.OneThreadWork));
    line("cost.shares_search = {0};", int(P.SharesSearch));
    line("if (!accc_may_repay(region, &cost)) return 0;");
    // The region may have moved to the threads.
    for (const Input &In : R.Entry)
      if (In.Value->Callee == Intrinsic::Room)
        readInput(In);
    list(P.Prologue);
  }

  void launchFunction(const std::string &Replay, const std::string &Run) {
    // The declarations come first, but are known only after the statements.
    std::string Before = std::exchange(Out, {});
    braces("", [&] {
      prepare();
      if (!Replay.empty())
        line("if (accc_replay_begin(region)) {0};", Replay);
      if (P.SearchWork)
        line("cost.search_work = {0};", expr(use(P.SearchWork)));
      for (const Transfer &T : P.Transfers)
        describe(T);
      line("if (!accc_map(region, arrays, {0}, &cost)) return 0;",
           P.Transfers.size());
      line("return {0};", Run);
    });
    std::string Statements = std::exchange(Out, Before).substr(2);
    Out += Unoptimized;
    braces(
        formatv("static int {0}_launch({1})", Symbol, Parameters),
        [&] {
          for (const Var *V : Prepared)
            declare(V);
          line("accc_array arrays[{0}];", std::max<size_t>(Arrays.size(), 1));
          line("accc_cost cost;");
        },
        "");
    Out += Statements;
  }

  const Region &R;
  const Plan &P;
  const PrologueLoops OfPrologue;
  /// The variables of _launch.
  VarSet Prepared;
  std::map<const For *, SharedPass> Passes;
  /// The iterations that such a function is to run.
  const Var PieceBegin = {"begin", Type::I64}, PieceEnd = {"end", Type::I64};
  std::map<const Stmt *, Search> Searches;
  const Var Exit = {"way_out", Type::I32};
};

} // namespace

std::string printLauncher(const Region &R, const Plan &P,
                          const std::string &Symbol) {
  return LauncherPrinter(R, P, Symbol).print();
}

} // namespace accc::codegen
