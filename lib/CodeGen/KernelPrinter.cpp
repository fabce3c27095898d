//===- KernelPrinter.cpp - A kernel as OpenCL C 1.2 -----------------------===//

#include "CodeGen/KernelPrinter.h"

#include "CodeGen/Checks.h"
#include "CodeGen/Spellings.h"
#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace accc::ir;
using llvm::formatv;

namespace accc::codegen {

KernelPrinter::KernelPrinter(const schedule::Kernel &K, bool MayOverlap,
                             bool ForGpu, Preamble &Helpers)
    : K(K), ForGpu(ForGpu), Helpers(Helpers), Written(arraysWritten(K.Stmts)) {
  std::optional<Type> Last;
  forEachNode(K.Stmts, [&](const ExprRef &E) {
    if (!E->Memory)
      return;
    Elements.try_emplace(E->Memory, E->Ty);
    if (MayOverlap && isProgramMemory(E->Memory))
      MayMixTypes |= std::exchange(Last, E->Ty).value_or(E->Ty) != E->Ty;
  });
  findUnscoped(K.Stmts, {});
}

void KernelPrinter::findUnscoped(Stmts List,
                                 llvm::DenseSet<const void *> Visible) {
  for (const Stmt &S : List) {
    if (const auto *Fresh = S.as<Declare>()) {
      Visible.insert(Fresh->Variable);
      // Local memory can only be declared at the top.
      if (Fresh->Memory && Fresh->Memory->Kind != Storage::Group)
        Visible.insert(Fresh->Memory);
    }
    auto Use = [&](const Var *V) {
      if (V && !Visible.contains(V))
        TopVars.insert(V);
    };
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        Use(Node->Variable);
        if (Node->Memory && !Visible.contains(Node->Memory))
          TopArrays.insert(Node->Memory);
      });
    if (!S.is<For>())
      Use(varSetBy(S));
    for (const Body *Inner : bodiesOf(S)) {
      llvm::DenseSet<const void *> Inside = Visible;
      Inside.insert(varSetBy(S));
      findUnscoped(*Inner, std::move(Inside));
    }
  }
}

std::string KernelPrinter::typeName(const Var *V) const {
  return typeName(V->Ty) + (V->Lanes > 1 ? std::to_string(V->Lanes) : "");
}

std::string KernelPrinter::nonFinite(Type Ty, double Value) const {
  return formatv("({0}){1}{2}", typeName(Ty), std::signbit(Value) ? "-" : "",
                 std::isnan(Value) ? "fabs(NAN)" : "INFINITY");
}

std::string KernelPrinter::spaceOf(const Array *Memory) const {
  if (llvm::is_contained(K.Arrays, Memory))
    return Written.contains(Memory) ? "__global " : "__global const ";
  if (Memory->Kind == Storage::Group)
    return "__local ";
  return Memory->Kind == Storage::Constant ? "__constant " : "";
}

std::string KernelPrinter::pointeeName(const Array *Memory, Type Ty) const {
  if (!Written.contains(Memory))
    return typeName(Ty);
  // A union or a memcpy may have written these bytes as another type.
  if (Elements.at(Memory) != Ty)
    return Helpers.require(TypedHelper::AnyAlias, Ty);
  return MayMixTypes && isProgramMemory(Memory)
             ? Helpers.require(TypedHelper::SharedAlias, Ty)
             : typeName(Ty);
}

Printer::Text KernelPrinter::place(const ExprRef &Load, int64_t Lanes,
                                   bool IsAligned) {
  const Array *Memory = Load->Memory;
  std::string Element = pointeeName(Memory, Load->Ty);
  Text Plain = uncheckedPlace(Load, Element);
  if (!K.Checked.contains(Memory))
    return Plain;
  bool IsRow = Memory->Kind == Storage::Rows;
  return {formatv("ACCC_{0}{1}({2}, {3}, {4}, {5}{6})",
                  Load == Target ? "WRITE"
                  : IsAligned    ? "READ_ANY"
                                 : "READ",
                  IsRow ? "_ROW" : "", nameOf(Memory), Element, Lanes,
                  IsRow ? expr(Load->Ops[1]->Ops[0]) + ", " : "", Plain.Code)};
}

Printer::Text KernelPrinter::uncheckedPlace(const ExprRef &Load,
                                            const std::string &Element) {
  const Array *Memory = Load->Memory;
  std::string Space = spaceOf(Memory), Base = nameOf(Memory);
  std::string Pointer = "(" + Space + Element + " *)";
  bool Typed = Elements.at(Memory) == Load->Ty && !schedule::isEmbedded(Memory);
  if (Memory->Kind == Storage::Rows) {
    // Its own table has the device's addresses in the places of the parent's.
    const ExprRef &Row = Load->Ops[1];
    Base = Memory->Parent->Kind == Storage::Rows
               ? expr(Row, Prefix)
               : formatv("*(__global const long *)({0} + {1})", Base,
                         expr(Row->Ops[0], Product))
                     .str();
    if (K.Checked.contains(Memory))
      Base = formatv("ACCC_READ({0}, long, 1, {1})", nameOf(Memory), Base);
    Typed = false;
  }
  ExprRef Index = inElements(Load->Ops[0], sizeOf(Load->Ty));
  if (!Index)
    return {formatv("*{0}(({1}char *){2} + {3})", Pointer, Space, Base,
                    expr(Load->Ops[0], Product)),
            Prefix};
  if (Index->Kind == Op::Cast && !isFloat(Index->Ops[0]->Ty))
    Index = Index->Ops[0];
  std::string Subscript =
      asInt(Index) ? std::to_string(Index->Int) : expr(Index);
  return {(Typed ? Base : "(" + Pointer + Base + ")") + "[" + Subscript + "]"};
}

std::string KernelPrinter::operand(char Letter, const Use &Call, size_t Index) {
  const ExprRef &E = Call.Args[Index];
  if (Letter == 'q')
    return spaceOf(E->Memory);
  if (Letter == ' ' && Index == 1 && has(Call.Callee, trait::MovesLanes))
    return place(E, Call.Args[0]->Int, has(Call.Callee, trait::Aligned)).Code;
  return Printer::operand(Letter, Call, Index);
}

Printer::Text KernelPrinter::call(const Use &Call) {
  const Spelling &Row = spellingOf(Call.Callee);
  Helpers.require(Row.Needs);
  return spell(Row.OpenCL, Call);
}

std::string KernelPrinter::macroOf(const ExprRef &Extremum) {
  Helpers.require(Helper::MinMax);
  return Printer::macroOf(Extremum);
}

static bool isVector(const ExprRef &E) {
  if (E->Variable)
    return E->Variable->Lanes > 1;
  return E->Callee != Intrinsic::Lane && llvm::any_of(E->Ops, isVector);
}

Printer::Text KernelPrinter::deepExtremum(const ExprRef &E) {
  if (isVector(E))
    return {macroOf(E) + "(" + arguments(E->Ops) + ")"};
  TypedHelper Function =
      E->Kind == Op::Min ? TypedHelper::Min : TypedHelper::Max;
  return {Helpers.require(Function, E->Ty) + "(" + arguments(E->Ops) + ")"};
}

Printer::Text KernelPrinter::special(const ExprRef &E) {
  if (E->Kind == Op::Load)
    return place(E);
  if (E->Kind == Op::Call && E->Ty == Type::Bool)
    return {call(*E).Code + " != 0", Comparison};
  if (E->Kind == Op::Call)
    return call(*E);
  // A narrow operand has been promoted, and must get its size back.
  return {formatv("as_{0}(({1}){2})", typeName(E->Ty), typeName(E->Ops[0]->Ty),
                  expr(E->Ops[0], Prefix))};
}

void KernelPrinter::declare(const Array *Memory) {
  auto Element = Elements.find(Memory);
  if (Element == Elements.end())
    return;
  int64_t Bytes = *asInt(Memory->Bytes), Size = sizeOf(Element->second);
  constexpr int64_t CacheLine = 64;
  line("{0}{1} {2}[{3}] __attribute__((aligned({4})));", spaceOf(Memory),
       typeName(Element->second), nameOf(Memory),
       std::max<int64_t>((Bytes + Size - 1) / Size, 1),
       Bytes > 16 * CacheLine ? CacheLine : 16);
}

static ExprRef targetOf(const Stmt &S) {
  const auto *Call = S.as<Effect>();
  if (!Call)
    return placeWrittenBy(S);
  size_t Index = rowOf(Call->Callee).Operands.find('w');
  return Index < Call->Args.size() ? Call->Args[Index] : nullptr;
}

void KernelPrinter::special(const Stmt &S) {
  llvm::SaveAndRestore Writing(Target, targetOf(S));
  if (const auto *Write = S.as<Store>())
    line("{0} = {1};", expr(Write->Place), expr(Write->Value));
  else if (const auto *Update = S.as<Atomic>())
    atomic(*Update);
  else
    line("{0};", call(*S.as<Effect>()).Code);
}

void KernelPrinter::list(Stmts List) {
  llvm::DenseSet<const void *> Declared;
  for (size_t I = 0; I < List.size(); ++I) {
    const auto *Fresh = List[I].as<Declare>();
    if (!Fresh) {
      stmt(List[I]);
    } else if (Fresh->Memory) {
      if (!TopArrays.contains(Fresh->Memory) &&
          Declared.insert(Fresh->Memory).second)
        declare(Fresh->Memory);
    } else if (const Var *V = Fresh->Variable;
               !TopVars.contains(V) && Declared.insert(V).second) {
      const Assign *Set =
          I + 1 < List.size() ? List[I + 1].as<Assign>() : nullptr;
      bool Starts = Set && Set->Target == V;
      line("{0} {1}{2};", typeName(V), nameOf(V),
           Starts ? " = " + expr(Set->Value) : "");
      I += Starts;
    }
  }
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

std::string KernelPrinter::beforeLoop(const Stmt &S) {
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
  return typeName(Loop.Counter) + " ";
}

std::string KernelPrinter::signature(const std::string &Name) {
  std::vector<std::string> Parameters;
  Parameters.reserve(K.Arrays.size() + K.Scalars.size());
  // Compilers keep what lies behind a restrict pointer in registers across a
  // barrier, and so would miss another work-item's store.
  bool Exchanges = anyStmt(K.Stmts, [](const Stmt &S) {
    return asEffect(S, Intrinsic::GlobalBarrier) != nullptr;
  });
  for (const Array *Memory : K.Arrays)
    Parameters.push_back(
        formatv("{0}char *{1}{2}, long {3}", spaceOf(Memory),
                Exchanges && Written.contains(Memory) ? "" : "ACCC_RESTRICT ",
                Identifiers.of(&Memory->Base, Memory->Name + "_buffer"),
                Identifiers.of(&Memory->Bytes, Memory->Name + "_offset")));
  for (const Var *V : K.Scalars)
    Parameters.push_back(typeName(V) + " " + nameOf(V));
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

void KernelPrinter::declareChecks() {
  Helpers.require(Helper::Checks);
  line("ACCC_START_CHECKS;");
  for (auto [Memory, Index] : K.Checked)
    line("enum {{ accc_bit_{0} = {1} };", nameOf(Memory), missBit(Index));
}

void KernelPrinter::declarePointers() {
  for (const Array *Memory : K.Arrays) {
    std::string Pointer = spaceOf(Memory) +
                          (Memory->Kind == Storage::Rows
                               ? "char"
                               : pointeeName(Memory, Elements.at(Memory))) +
                          " *";
    line("{0}{1} = ({0})({2} + {3});", Pointer, nameOf(Memory),
         Identifiers.of(&Memory->Base, ""), Identifiers.of(&Memory->Bytes, ""));
  }
}

void KernelPrinter::declareTop() {
  for (const Array *Memory : TopArrays)
    if (schedule::isEmbedded(Memory))
      bytes("__constant uchar " + nameOf(Memory) + "[]", Memory->Contents);
    else if (!llvm::is_contained(K.Arrays, Memory))
      declare(Memory);
  for (const Var *V : TopVars)
    if (!llvm::is_contained(K.Scalars, V))
      line("{0} {1};", typeName(V), nameOf(V));
}

KernelText KernelPrinter::print(const std::string &Name) {
  KernelText Result = {Name, K.Where.Line};
  Helpers.require(Helper::Kernel);
  Helpers.require(Helper::Restrict);
  if (!K.Way.empty())
    line("// Way: {0}", K.Way);
  line("// {0}, line {1}", quoted(K.Where.File), K.Where.Line);
  if (K.Items)
    line("__kernel __attribute__((reqd_work_group_size({0}, 1, 1)))", K.Items);
  else
    line("__kernel");
  braces(signature(Name), [&] {
    declarePointers();
    Result.Head = std::exchange(Out, {});
    declareTop();
    if (K.Checks)
      declareChecks();
    list(K.Stmts);
    if (K.Checks)
      line("ACCC_END_CHECKS;");
  });
  Result.Body = Out;
  return Result;
}

} // namespace accc::codegen
