//===- KernelPrinter.cpp - A kernel's body, in any language ---------------===//

#include "CodeGen/KernelPrinter.h"

#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Parts.h"
#include "accc_runtime.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace accc::ir;
using llvm::formatv;

namespace accc::codegen {

KernelPrinter::KernelPrinter(const schedule::Kernel &K, bool MayOverlap)
    : K(K), Written(arraysWritten(K.Stmts)), Where(K.Where) {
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

std::string KernelPrinter::typeOf(const Var *V) const {
  return V->Lanes > 1 ? vectorName(V->Ty, V->Lanes) : typeName(V->Ty);
}

std::string KernelPrinter::pointeeName(const Array *Memory, Type Ty) {
  if (!Written.contains(Memory))
    return typeName(Ty);
  // A union or a memcpy may have written these bytes as another type.
  if (Elements.at(Memory) != Ty)
    return aliasName(Ty, Aliasing::Any);
  return MayMixTypes && isProgramMemory(Memory)
             ? aliasName(Ty, Aliasing::OfArrays)
             : typeName(Ty);
}

std::string KernelPrinter::pointerTo(const Array *Memory) {
  return qualifiersOf(Memory) +
         (Memory->Kind == Storage::Rows
              ? "char"
              : pointeeName(Memory, Elements.at(Memory))) +
         " *";
}

Printer::Text KernelPrinter::place(const ExprRef &Load, int64_t Lanes,
                                   bool IsAligned) {
  const Array *Memory = Load->Memory;
  std::string Element = pointeeName(Memory, Load->Ty);
  if (Memory->Kind == Storage::Linked) {
    ExprRef Pointer = Load->Ops[0];
    int64_t Offset =
        Pointer->Kind == Op::Add ? asInt(Pointer->Ops[1]).value_or(0) : 0;
    if (Offset > 0 && Offset + Lanes * sizeOf(Load->Ty) <= ACCC_LINK_MARGIN)
      Pointer = Pointer->Ops[0];
    else
      Offset = 0;
    return {formatv("ACCC_LINK({0}, {1}, {2}, {3}, {4}, {5})", nameOf(Memory),
                    Element, Lanes, int(Load == Target), expr(Pointer),
                    Offset)};
  }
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
  std::string Space = qualifiersOf(Memory), Base = nameOf(Memory);
  std::string Pointer = "(" + Space + Element + " *)";
  bool Typed = Elements.at(Memory) == Load->Ty && !schedule::isEmbedded(Memory);
  if (Memory->Kind == Storage::Rows) {
    // Its own table has the device's addresses in the places of the parent's.
    const ExprRef &Row = Load->Ops[1];
    Base = Memory->Parent->Kind == Storage::Rows
               ? expr(Row, Prefix)
               : formatv("*({0}{1} *)({2} + {3})", qualifiersOfTable(),
                         typeName(Type::Ptr), Base, expr(Row->Ops[0], Product))
                     .str();
    if (K.Checked.contains(Memory))
      Base = formatv("ACCC_READ({0}, {1}, 1, {2})", nameOf(Memory),
                     typeName(Type::Ptr), Base);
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
    return qualifiersOf(E->Memory);
  if (Letter == ' ' && Index == 1 &&
      (has(Call.Callee, trait::MovesLanes) ||
       Call.Callee == Intrinsic::OpenLink))
    return place(E, Call.Args[0]->Int, has(Call.Callee, trait::Aligned)).Code;
  llvm::StringRef Kind =
      llvm::StringRef(rowOf(Call.Callee).Operands).substr(Index, 1);
  if (Letter == ' ' && (Kind == "r" || Kind == "w"))
    return place(E).Code;
  return Printer::operand(Letter, Call, Index);
}

Printer::Text KernelPrinter::special(const ExprRef &E) {
  if (E->Kind == Op::Load && !E->Memory)
    return {formatv("*({0}{1} *)({2})", qualifiersOfTable(),
                    aliasName(E->Ty, Aliasing::Any), expr(E->Ops[0])),
            Prefix};
  if (E->Kind == Op::Load)
    return loaded(E, place(E));
  if (E->Ty == Type::Bool)
    return {call(*E).Code + " != 0", Comparison};
  return call(*E);
}

void KernelPrinter::declare(const Array *Memory) {
  auto Element = Elements.find(Memory);
  if (Element == Elements.end())
    return;
  int64_t Bytes = *asInt(Memory->Bytes), Size = sizeOf(Element->second);
  constexpr int64_t CacheLine = 64;
  line("{0}{1} {2}[{3}] __attribute__((aligned({4})));", storageOf(Memory),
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

void KernelPrinter::update(const Atomic &Update) {
  const Array *Memory = Update.Place->Memory;
  std::string Place = place(Update.Place).Code;
  std::string Address = "&" + Place;
  if (isParameter(Memory) || Memory->Kind == Storage::Group)
    return atomic(Update, Address);
  line("{0} = {1};", nameOf(Update.Old), Place);
  if (Update.Value)
    line("{0} = {1};", Place, expr(Update.Value));
}

void KernelPrinter::special(const Stmt &S) {
  llvm::SaveAndRestore Writing(Target, targetOf(S));
  if (const auto *Write = S.as<Store>())
    line("{0} = {1};", place(Write->Place).Code, expr(Write->Value));
  else if (const auto *Update = S.as<Atomic>())
    update(*Update);
  else
    line("{0};", call(*S.as<Effect>()).Code);
}

void KernelPrinter::list(Stmts List) {
  llvm::DenseSet<const void *> Declared;
  for (size_t I = 0; I < List.size(); ++I) {
    const Location &Own = List[I].Where;
    llvm::SaveAndRestore Inside(Where, Own.Line ? Own : Where);
    const auto *Fresh = List[I].as<Declare>();
    if (!Fresh) {
      startStatement();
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
      if (Starts)
        startStatement();
      line("{0} {1}{2};", typeOf(V), nameOf(V),
           Starts ? " = " + expr(Set->Value) : "");
      I += Starts;
    }
  }
}

/// The bit of a miss in the array that is number \p Index of the transfers.
static unsigned missBit(unsigned Index) {
  return ACCC_MISS_ARRAY << std::min<unsigned>(Index, ACCC_MISS_ARRAYS);
}

void KernelPrinter::body() {
  for (const Array *Memory : TopArrays)
    if (schedule::isEmbedded(Memory))
      declareConstant(Memory);
    else if (!isParameter(Memory))
      declare(Memory);
  for (const Var *V : TopVars)
    if (!llvm::is_contained(K.Scalars, V))
      line("{0} {1};", typeOf(V), nameOf(V));
  if (K.Checks)
    line("ACCC_START_CHECKS;");
  if (const Array *Linked = linkedDataIn(K.Stmts))
    line("ACCC_START_LINKS({0});", nameOf(Linked));
  for (auto [Memory, Index] : K.Checked)
    line("enum {{ accc_bit_{0} = {1} };", nameOf(Memory), missBit(Index));
  list(K.Stmts);
  if (K.Checks)
    line("ACCC_END_CHECKS;");
}

unsigned lanesOf(const ExprRef &E) {
  if (E->Variable)
    return E->Variable->Lanes;
  if (E->Callee == Intrinsic::Splat || has(E->Callee, trait::MovesLanes))
    return E->Ops[0]->Int;
  unsigned Lanes = 1;
  if (E->Callee != Intrinsic::Lane && E->Kind != Op::Load)
    for (const ExprRef &Operand : E->Ops)
      Lanes = std::max(Lanes, lanesOf(Operand));
  return Lanes;
}

/// \p E without conversions that only change its sign.
static ExprRef sameBits(ExprRef E) {
  while (E->Kind == Op::Cast && !isFloat(E->Ty) && !isFloat(E->Ops[0]->Ty) &&
         sizeOf(E->Ty) == sizeOf(E->Ops[0]->Ty))
    E = E->Ops[0];
  return E;
}

std::optional<SimpleUpdate> asSimpleUpdate(const Atomic &Update) {
  Type Ty = Update.Place->Ty;
  ExprRef Value = sameBits(Update.Value);
  bool Compares = Value->Kind == Op::Min || Value->Kind == Op::Max;
  if (Compares ? Value->Ty != Ty
               : !llvm::is_contained(
                     {Op::Add, Op::Sub, Op::BitAnd, Op::BitOr, Op::BitXor},
                     Value->Kind))
    return std::nullopt;
  bool OldFirst = asVar(sameBits(Value->Ops[0])) == Update.Old;
  ExprRef Other = cast(Ty, Value->Ops[OldFirst]);
  if (asVar(sameBits(Value->Ops[!OldFirst])) != Update.Old ||
      mentions(Other, Update.Old) || (Value->Kind == Op::Sub && !OldFirst))
    return std::nullopt;
  return SimpleUpdate{Value->Kind, Other};
}

} // namespace accc::codegen
