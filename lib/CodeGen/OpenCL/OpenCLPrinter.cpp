//===- OpenCLPrinter.cpp - A kernel as OpenCL C 1.2 -----------------------===//

#include "CodeGen/OpenCL/OpenCLPrinter.h"

#include "CodeGen/Spellings.h"
#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "Schedule/FastMath.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace accc::ir;
using llvm::formatv;

namespace accc::codegen {

std::string OpenCLPrinter::nonFinite(Type Ty, double Value) const {
  return formatv("({0}){1}{2}", typeName(Ty), std::signbit(Value) ? "-" : "",
                 std::isnan(Value) ? "fabs(NAN)" : "INFINITY");
}

std::string OpenCLPrinter::qualifiersOf(const Array *Memory) const {
  if (isParameter(Memory))
    return Written.contains(Memory) ? "__global " : "__global const ";
  if (Memory->Kind == Storage::Group)
    return "__local ";
  return Memory->Kind == Storage::Constant ? "__constant " : "";
}

std::string OpenCLPrinter::aliasName(Type Ty, Aliasing Wanted) {
  return Helpers.require(Wanted == Aliasing::Any ? TypedHelper::AnyAlias
                                                 : TypedHelper::SharedAlias,
                         Ty);
}

std::string OpenCLPrinter::storageOf(const Array *Memory) const {
  return Memory->Kind == Storage::Group ? "ACCC_LOCAL " : "";
}

/// The CUDA driver reads these comments, for the sake of NVIDIA's tools.
void OpenCLPrinter::startStatement() {
  if (Where.Line == 0 || (Told.Line == Where.Line && Told.File == Where.File))
    return;
  std::string File = Told.File == Where.File ? "" : quoted(Where.File) + ", ";
  Told = Where;
  line("// {0}line {1}", File, Where.Line);
}

void OpenCLPrinter::declareConstant(const Array *Memory) {
  bytes("ACCC_CONSTANT uchar " + nameOf(Memory) + "[]", Memory->Contents);
}

Printer::Text OpenCLPrinter::call(const Use &Call) {
  const Spelling &Row = spellingOf(Call.Callee);
  Helpers.require(Row.Needs);
  Helpers.define(Call.Callee, Call.Result);
  return spell(Row.OpenCL, Call);
}

Printer::Text OpenCLPrinter::loaded(const ExprRef &Load, Text Place) {
  auto IsWritten = [&](const Array *Each) { return Written.contains(Each); };
  if (!ForGpu || !isParameter(Load->Memory) || !IsWritten(Load->Memory) ||
      llvm::all_of(K.Arrays, IsWritten))
    return Place;
  return {Helpers.require(TypedHelper::Mutable, Load->Ty) + "(" + Place.Code +
          ")"};
}

Printer::Text OpenCLPrinter::text(const ExprRef &E) {
  llvm::StringRef Name = schedule::approximationOf(*E, Approximate);
  // A function does not widen a scalar beside a vector, as an operator does.
  if (Name.empty() || lanesOf(E->Ops.front()) != lanesOf(E->Ops.back()))
    return KernelPrinter::text(E);
  return {formatv("native_{0}({1})", Name, arguments(E->Ops))};
}

std::string OpenCLPrinter::macroOf(const ExprRef &Extremum) {
  Helpers.require(Helper::MinMax);
  return Printer::macroOf(Extremum);
}

Printer::Text OpenCLPrinter::deepExtremum(const ExprRef &E) {
  if (lanesOf(E) > 1)
    return {macroOf(E) + "(" + arguments(E->Ops) + ")"};
  TypedHelper Function =
      E->Kind == Op::Min ? TypedHelper::Min : TypedHelper::Max;
  return {Helpers.require(Function, E->Ty) + "(" + arguments(E->Ops) + ")"};
}

Printer::Text OpenCLPrinter::reinterpreted(const ExprRef &Bitcast) {
  const ExprRef &Value = Bitcast->Ops[0];
  // A narrow operand has been promoted, and must get its size back.
  return {formatv("as_{0}(({1}){2})", typeName(Bitcast->Ty),
                  typeName(Value->Ty), expr(Value, Prefix))};
}

/// Whether the innermost \p Loop has a subscript such as `i * 5 % 16`. The loop
/// vectorizer of LLVM 15, which PoCL uses, can take that for one that never
/// wraps.
static bool hasWrappingSubscript(const For &Loop) {
  VarSet Varying = varsWritten(Loop.Stmts);
  Varying.insert(Loop.Counter);
  bool Wraps = false, Indexes = false;
  forEachNode(Loop.Stmts, [&](const ExprRef &E) {
    Indexes |= E->Kind == Op::Load;
    bool Masks =
        (E->Kind == Op::Rem || E->Kind == Op::BitAnd) && asInt(E->Ops[1]);
    bool Narrows =
        E->Kind == Op::Cast && sizeOf(E->Ty) < 4 && E->Ty != Type::Bool;
    Wraps |= (Masks || Narrows) && !readsMemory(E) && mentions(E, Varying);
  });
  return Wraps && Indexes && !contains<For>(Loop.Stmts);
}

/// Whether \p Loop builds a floating value on its own last one.
static bool accumulates(const For &Loop) {
  return anyStmt(Loop.Stmts, [&](const Stmt &S) {
    if (const auto *Set = S.as<Assign>())
      return isFloat(Set->Target->Ty) && mentions(Set->Value, Set->Target);
    const auto *Write = S.as<Store>();
    return Write && isFloat(Write->Place->Ty) &&
           !mentions(Write->Place, Loop.Counter);
  });
}

std::string OpenCLPrinter::beforeLoop(const Stmt &S) {
  const For &Loop = *S.as<For>();
  auto Say = [&](Helper Macro, const std::string &Hint) {
    Helpers.require(Macro);
    line("{0}", Hint);
  };
  if (!Loop.Hints.Lanes && accumulates(Loop))
    Say(Helper::InOrder, "ACCC_IN_ORDER");
  if (Loop.Hints.Unroll)
    Say(ForGpu ? Helper::NoUnrollOnCpu : Helper::Unroll,
        formatv("ACCC_UNROLL({0})", Loop.Hints.Unroll));
  else if (hasWrappingSubscript(Loop))
    Say(Helper::NoVectors, "ACCC_NO_VECTORS");
  else if (Loop.Hints.Lanes)
    Say(Helper::Vectorize, "ACCC_VECTORIZE");
  return typeName(Loop.Counter->Ty) + " ";
}

std::string OpenCLPrinter::signature(const std::string &Name) {
  std::vector<std::string> Parameters;
  Parameters.reserve(K.Arrays.size() + K.Scalars.size());
  // Compilers keep what lies behind a restrict pointer in registers across a
  // barrier, and NVIDIA's even across a store.
  for (const Array *Memory : K.Arrays)
    Parameters.push_back(
        formatv("{0}char *{1}{2}, long {3}", qualifiersOf(Memory),
                ForGpu && Written.contains(Memory) ? "" : "ACCC_RESTRICT ",
                Identifiers.of(&Memory->Base, Memory->Name + "_buffer"),
                Identifiers.of(&Memory->Bytes, Memory->Name + "_offset")));
  for (const Var *V : K.Scalars)
    Parameters.push_back(typeName(V->Ty) + " " + nameOf(V));
  std::string List = llvm::join(Parameters, ",\n    ");
  if (K.Checks) {
    List +=
        std::string("\n#ifdef ACCC_CHECKED\n    ") + (List.empty() ? "" : ", ");
    for (const Array *Memory : K.Checked.keys())
      List += "ACCC_BOUNDS(" + nameOf(Memory) + "), ";
    List += "ACCC_MISSES\n#endif\n";
  }
  return "void " + Name + "(\n    " + List + ")";
}

KernelText OpenCLPrinter::print(const std::string &Name) {
  KernelText Result = {Name, K.Where.Line};
  Helpers.require(Helper::Kernel);
  Helpers.require(Helper::Restrict);
  if (K.Checks)
    Helpers.require(Helper::Checks);
  if (linkedDataIn(K.Stmts))
    Helpers.require(Helper::Links);
  if (!K.Way.empty())
    line("// Way: {0}", K.Way);
  line("// {0}, line {1}", quoted(K.Where.File), K.Where.Line);
  if (K.Items)
    line("__kernel __attribute__((reqd_work_group_size({0}, 1, 1)))", K.Items);
  else
    line("__kernel");
  braces(signature(Name), [&] {
    for (const Array *Memory : K.Arrays)
      line("{0}{1} = ({0})({2} + {3});", pointerTo(Memory), nameOf(Memory),
           Identifiers.of(&Memory->Base, ""),
           Identifiers.of(&Memory->Bytes, ""));
    Result.Head = std::exchange(Out, {});
    body();
  });
  Result.Body = Out;
  return Result;
}

} // namespace accc::codegen
