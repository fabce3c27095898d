//===- HostPrinter.cpp - A launcher as C ----------------------------------===//

#include "CodeGen/HostPrinter.h"

#include "CodeGen/Printer.h"
#include "IR/Build.h"
#include "IR/Calls.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"
#include "Schedule/Builtins.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace accc::ir;
using namespace accc::schedule;
using llvm::formatv;

namespace accc::codegen {
namespace {

class HostPrinter : public Printer {
public:
  HostPrinter(const Region &R, const Plan &P) : R(R), P(P) {
    for (const Transfer &T : P.Transfers)
      Arrays.insert(T.Memory);
  }

  std::string print(const std::string &Name) {
    // The declarations come first, but are known only after the statements.
    braces("", [&] { body(); });
    std::string Statements = std::exchange(Out, {}).substr(2);
    braces(
        "static int " + Name +
            "(accc_region *region, const accc_int *captures)",
        [&] { declarations(); }, "");
    return Out + Statements;
  }

private:
  std::string typeName(Type Ty) const override {
    static constexpr const char *Names[] = {
        "unsigned char",   "signed char", "unsigned char", "short",
        "unsigned short",  "int",         "unsigned",      "accc_int",
        "__UINT64_TYPE__", "float",       "double",        "accc_int"};
    return Names[static_cast<int>(Ty)];
  }

  std::string nonFinite(Type Ty, double Value) const override {
    return formatv("({0}){1}{2}", typeName(Ty), std::signbit(Value) ? "-" : "",
                   std::isnan(Value) ? "__builtin_nan(\"\")"
                                     : "__builtin_inf()");
  }

  std::string entryOf(const Array *Memory) {
    Arrays.insert(Memory);
    return formatv("arrays[{0}]", llvm::find(Arrays, Memory) - Arrays.begin());
  }

  std::string tableOf(const Array *Memory) {
    Tables.insert(Memory);
    return "(accc_int)" + nameOf(Memory);
  }

  /// An expression for what \p Fill, a call, puts at `&accc_value`.
  Text filled(Type Ty, const std::string &Fill) const {
    return {formatv("({{ {0} accc_value = 0; {1}; accc_value; })", typeName(Ty),
                    Fill)};
  }

  /// The same for a call of the runtime. One that fails gives 0, which an
  /// earlier read of the same place may have ruled out as a divisor.
  Text fetched(Type Ty, const std::string &Call) const {
    return filled(Ty, Call + "; if (accc_failed(region)) return 0");
  }

  /// With the value of \p E in `accc_in`.
  Text with(const ExprRef &E, const Text &Inside) {
    return {formatv("({{ {0} accc_in = {1}; {2}; })", typeName(E->Ty), expr(E),
                    Inside.Code)};
  }

  Text deepExtremum(const ExprRef &E) override {
    return {
        formatv("({{ {0} accc_a = {1}, accc_b = {2}; {3}(accc_a, accc_b); })",
                typeName(E->Ty), expr(E->Ops[0]), expr(E->Ops[1]), macroOf(E))};
  }

  Text load(const ExprRef &E) {
    const Array *Memory = E->Memory;
    unsigned Size = sizeOf(E->Ty);
    if (Memory && Memory->Kind != Storage::Constant)
      return with(
          E->Ops[0],
          fetched(E->Ty,
                  formatv("accc_fetch(region, &{0}, accc_in, &accc_value, {1})",
                          entryOf(Memory), Size)));
    std::string Base = Memory ? tableOf(Memory) + " + " : "";
    return with(E->Ops[0],
                filled(E->Ty, formatv("__builtin_memcpy(&accc_value, (const "
                                      "void *)({0}accc_in), {1})",
                                      Base, Size)));
  }

  Text call(const ExprRef &E) {
    const std::string &Name = E->Callee;
    if (Name == builtin::ReadBegin || Name == builtin::ReadEnd)
      return {entryOf(E->Ops[0]->Memory) + "." + Name};
    if (Name == builtin::Peek)
      return with(
          E->Ops[0],
          fetched(E->Ty,
                  formatv("accc_read(region, \"\", accc_in, &accc_value, "
                          "{0}, ACCC_PEEK{1})",
                          sizeOf(E->Ty),
                          E->Ty == Type::Ptr ? " | ACCC_POINTER" : "")));
    if (Name == builtin::OffsetOf)
      return {entryOf(E->Ops[0]->Memory) + ".offset"};
    std::string Args = arguments(E->Ops), Code;
    // The compiler is not to know the value, or it would branch on it.
    if (Name == "accc_hidden")
      return with(E->Ops[0], {"__asm__(\"\" : \"+r\"(accc_in)); accc_in"});
    if (Name == "clz")
      Code = formatv("({0} ? __builtin_clzll({0}) - {1} : {2})",
                     expr(E->Ops[0], Prefix), 64 - 8 * sizeOf(E->Ty),
                     8 * sizeOf(E->Ty));
    else if (Name == "popcount")
      Code = "__builtin_popcountll(" + Args + ")";
    else if (Name == OnDeviceCall)
      Code = "accc_on_device(region, " + Args + ")";
    else if (isMathFunction(Name))
      Code = formatv(
          "__builtin_{0}{1}({2})", Name,
          E->Ops[0]->Ty == Type::F32 && E->Ty != Type::Bool ? "f" : "", Args);
    else
      Code = Name + "(region" + (Args.empty() ? "" : ", ") + Args + ")";
    if (E->Ty == Type::Bool)
      return {Code + " != 0", Comparison};
    return {"(" + typeName(E->Ty) + ")" + Code, Prefix};
  }

  Text special(const ExprRef &E) override {
    switch (E->Kind) {
    case Op::Capture:
      return {formatv("captures[{0}]", E->Int)};
    case Op::Load:
      return load(E);
    case Op::AddressOf:
      return {"&" + entryOf(E->Memory), Prefix};
    case Op::Call:
      return call(E);
    default:
      return with(
          E->Ops[0],
          filled(E->Ty,
                 "__builtin_memcpy(&accc_value, &accc_in, sizeof accc_in)"));
    }
  }

  void launch(const Effect &Call) {
    const Kernel &K = Running->Kernels[Call.Args[0]->Int];
    llvm::ArrayRef<ExprRef> Args = Call.Args;
    size_t Count = K.Arrays.size() + K.Scalars.size();
    braces("", [&] {
      line("accc_grid grid = {{{{{0}}, {{{1}}};", arguments(Args.slice(1, 3)),
           arguments(Args.slice(4, 3)));
      braces(
          "accc_arg args[] =",
          [&] {
            for (const Array *Memory : K.Arrays)
              line("{{&{0}, 0},", entryOf(Memory));
            for (const Var *V : K.Scalars)
              line("{{&{0}, sizeof {0}},", nameOf(V));
            if (!Count)
              line("{{0, 0}");
          },
          "};");
      line("accc_launch(region, {0}, {1}, &grid, args, {2});", Args[0]->Int,
           K.Where.Line, Count);
    });
  }

  void effect(const Effect &Call) {
    llvm::ArrayRef<ExprRef> Args = Call.Args;
    if (Call.Callee == builtin::Launch)
      launch(Call);
    else if (Call.Callee == builtin::Decline)
      line("return accc_decline(region, {0});", quoted(Call.Text));
    else if (Call.Callee == builtin::ChooseWay)
      line("{0} = accc_choose_way(region, {1}, {2});", expr(Args[0]),
           quoted(Call.Text), arguments(Args));
    else if (Call.Callee == builtin::Scratch)
      line("accc_scratch(region, {0});", arguments(Args));
    else if (Call.Callee == builtin::TouchRow)
      line("accc_touch_row(region, {0}, {1});",
           llvm::find(Arrays, Args[0]->Memory) - Arrays.begin(),
           arguments(Args.drop_front()));
    else
      line("{0}(region, {1});", Call.Callee, arguments(Args));
  }

  void special(const Stmt &S) override {
    if (const auto *Call = S.as<Effect>())
      effect(*Call);
    if (const auto *Write = S.as<Store>())
      braces("", [&] {
        line("{0} accc_new = {1};", typeName(Write->Place->Ty),
             expr(Write->Value));
        line("accc_put(region, &{0}, {1}, &accc_new, sizeof accc_new);",
             entryOf(Write->Place->Memory), expr(Write->Place->Ops[0]));
      });
  }

  std::string beforeLoop(const Stmt &) override { return ""; }

  void startIteration() override {
    if (Running)
      line("if (accc_failed(region)) return 0;");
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
    std::vector<llvm::StringRef> Flags;
    for (auto [Applies, Flag] :
         {std::pair(In.HostCopy, "ACCC_HOST_COPY"),
          {In.Target->Ty == Type::Ptr, "ACCC_POINTER"},
          {Indirect, "ACCC_INDIRECT"},
          {Written, "ACCC_WRITTEN"},
          {Written && In.Target->Ty == Type::F32, "ACCC_HAS_FLOAT"},
          {Written && In.Target->Ty == Type::F64, "ACCC_HAS_DOUBLE"}})
      if (Applies)
        Flags.emplace_back(Flag);
    line("accc_read(region, {0}, {1}, &{2}, sizeof {2}, {3});",
         quoted(In.Target->Name), expr(In.Value->Ops[0]), nameOf(In.Target),
         Flags.empty() ? "0" : llvm::join(Flags, " | "));
  }

  ExprRef holds(const Array *Memory, Type Ty) const {
    bool Found = false;
    forEachNode(R.Stmts, [&](const ExprRef &Node) {
      Found |= Node->Memory == Memory && Node->Ty == Ty;
    });
    return boolean(Found);
  }

  void describe(const Transfer &T) {
    const Array *Memory = T.Memory;
    std::string Entry = entryOf(Memory),
                Flags = Memory->Kind == Storage::Rows ? "ACCC_ROWS" : "0";
    for (auto [Holds, Flag] : {std::pair(T.Overwritten, "ACCC_OVERWRITTEN"),
                               {T.Unsure, "ACCC_UNSURE"},
                               {T.Unknown, "ACCC_UNKNOWN"},
                               {T.Loose, "ACCC_LOOSE"},
                               {boolean(Memory->HostCopy), "ACCC_FIRSTPRIVATE"},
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
    if (Memory->Kind == Storage::Rows) {
      line("{0}.parent = {1};", Entry,
           llvm::find(Arrays, rootOf(Memory)) - Arrays.begin());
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
      line("{0}.flags = {1};", Entry, Flags);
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

  void run(const Program &Device) {
    Running = &Device;
    list(Device.Host);
  }

  void body() {
    line("__builtin_memset(arrays, 0, sizeof arrays);");
    for (const Input &In : R.Entry)
      readInput(In);
    line("cost.parallel_work = {0};", expr(P.ParallelWork));
    line("cost.serial_work = {0};", expr(P.SerialWork));
    line("cost.launches = {0};", expr(P.Launches));
    line("cost.search_work = 0;");
    if (contains<For>(P.Prologue) || contains<While>(P.Prologue))
      line("if (!accc_may_repay(region, &cost)) return 0;");
    list(P.Prologue);
    if (P.SearchWork)
      line("cost.search_work = {0};", expr(use(P.SearchWork)));
    for (const Transfer &T : P.Transfers)
      describe(T);
    line("if (!accc_map(region, arrays, {0}, &cost)) return 0;",
         P.Transfers.size());
    braces("if (accc_runs_gpu_program(region))", [&] { run(P.Gpu); }, "");
    braces("} else", [&] { run(P.Cpu); });
    for (const LastValue &Last : P.LastValues)
      writeBack(Last);
    line("return 1;");
  }

  void declarations() {
    VarSet Vars;
    for (const Input &In : R.Entry)
      Vars.insert(In.Target);
    for (const Body *List : {&P.Prologue, &P.Gpu.Host, &P.Cpu.Host})
      Vars.set_union(varsUsed(*List));
    for (const Program *Device : {&P.Gpu, &P.Cpu})
      for (const Kernel &K : Device->Kernels)
        Vars.insert_range(K.Scalars);
    for (const Array *Table : Tables)
      bytes("static const unsigned char " + nameOf(Table) + "[]",
            Table->Contents);
    for (const Var *V : Vars)
      line("{0} {1} = 0;", typeName(V->Ty), nameOf(V));
    line("accc_array arrays[{0}];", std::max<size_t>(Arrays.size(), 1));
    line("accc_cost cost;");
  }

  const Region &R;
  const Plan &P;
  const Program *Running = nullptr;
  /// The entries of `arrays`; the transfers come first.
  ArraySet Arrays;
  ArraySet Tables;
};

} // namespace

std::string printLauncher(const Region &R, const Plan &P,
                          const std::string &Name) {
  return HostPrinter(R, P).print(Name);
}

} // namespace accc::codegen
