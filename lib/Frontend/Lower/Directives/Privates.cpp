//===- Privates.cpp - Private copies of the host's variables --------------===//

#include "Frontend/Lower/Directives/Privates.h"

#include "Frontend/Lower/Directives/Directives.h"
#include "Frontend/Lower/Statements.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

/// A variable of the region's own that starts with the host's value.
static Place startingCopy(Lowering &L, const ValueDecl *Variable,
                          const Expr *Use) {
  QualType Ty = Variable->getType().getNonReferenceType();
  bool IsRead = !L.Around.isConfined(Variable) ||
                Ty->isVariablyModifiedType() || !L.Uses.mayChange(Variable) ||
                mayRead(L.Site.Compute.Governed, Variable);
  Place Original = IsRead ? L.Host.object(Variable, Use, true) : Place();
  Place Own = newVariable(L, Variable);
  if (IsRead && isAggregate(Ty))
    L.Mem.copy(Own, Original);
  else if (IsRead)
    L.Mem.write(Own, L.Mem.read(Original));
  if (Own.Variable && !L.Uses.mayChange(Variable))
    L.Out.markFixed(Own.Variable);
  return Own;
}

/// Points the pointer of \p Item at a private array that holds its range.
static void privateRange(Lowering &L, const Section &Item, bool CopiesIn) {
  const ValueDecl *Pointer = variableNamedBy(Item.Base.Value);
  QualType Element = Pointer->getType().getNonReferenceType()->getPointeeType();
  const Range &Extent = Item.Ranges.front();
  if (!Extent.Second.Value ||
      (Item.Ranges.size() > 1 && Element->isPointerType()))
    return L.Obstacles.refuse(msg::PrivateRange(Item.Text),
                              msg::GiveOneRange());
  // Naming the pointer finds the lengths in its type.
  if (Element->isVariablyModifiedType())
    L.scalar(Item.Base.Value);
  ExprRef First = firstOf(L, Extent), Count = lengthOf(L, Extent, First);
  std::string Name = Pointer->getNameAsString();
  ExprRef Own =
      L.Out.allocate(Name, Count * L.Mem.sizeOf(Element),
                     bytesOf(L.Context, L.Context.getBaseElementType(Element)));
  if (CopiesIn) {
    ExprRef Original = L.Host.capture(
        {.Kind = ir::Capture::Value, .Text = Item.Base.Text, .HostCopy = true},
        ir::Type::Ptr);
    L.Out.forEachIndex(Count, [&](const ExprRef &Index) {
      L.Mem.copy(
          {Element, L.Mem.advance(Own, Index, Element), Name},
          {Element, L.Mem.advance(Original, First + Index, Element), Name});
    });
  }
  L.Mem.write(newVariable(L, Pointer),
              {L.Mem.advance(Own, ir::unary(ir::Op::Neg, First), Element)});
}

void privatize(Lowering &L, const Section &Item, bool CopiesIn) {
  const ValueDecl *Variable = variableNamedBy(Item.Base.Value);
  if (!Variable)
    return L.Obstacles.refuse(msg::PrivateMember(Item.Text),
                              msg::UseLocalVariable());
  QualType Ty = Variable->getType().getNonReferenceType();
  if (Ty->isPointerType() && !Item.Ranges.empty())
    return privateRange(L, Item, CopiesIn);
  // A copy that nothing changes is the original.
  if (L.Constants.find(Variable))
    return;
  if (!Ty.isTriviallyCopyableType(L.Context))
    return L.Obstacles.refuse(msg::PrivateObject(Item.Text),
                              msg::DeclareObjectInside());
  const Expr *Use = Item.Base.Value->IgnoreParenImpCasts();
  if (CopiesIn) {
    startingCopy(L, Variable, Use);
    return;
  }
  if (Ty->isVariablyModifiedType() && !L.frame().Variables.contains(Variable))
    L.Host.captureSizes(Ty, Variable->getNameAsString());
  newVariable(L, Variable);
}

static size_t countMentions(const Stmt *S, const ValueDecl *Variable) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S))
    return variableNamedBy(Name) == Variable;
  size_t Count = 0;
  if (S)
    for (const Stmt *Child : S->children())
      Count += countMentions(Child, Variable);
  return Count;
}

/// How often \p S reads a number from an element or a member of \p Variable.
static size_t countReads(const Stmt *S, const ValueDecl *Variable) {
  if (!S)
    return 0;
  size_t Count = 0;
  for (const Stmt *Child : S->children())
    Count += countReads(Child, Variable);
  const auto *Read = dyn_cast<ImplicitCastExpr>(S);
  if (!Read || Read->getCastKind() != CK_LValueToRValue ||
      Read->getType()->isPointerType())
    return Count;
  const Expr *Part = Read->IgnoreParenImpCasts();
  while (isa<ArraySubscriptExpr, MemberExpr>(Part))
    Part = cast<Expr>(*Part->child_begin())->IgnoreParenImpCasts();
  return Count + (variableNamedBy(Part) == Variable);
}

bool separateGangs(Lowering &L, const Stmt *Loop,
                   std::vector<Section> &Privates) {
  const Directive &Compute = L.Site.Compute.Pragma;
  bool AreApart = true;
  for (const Clause &C : Compute.Clauses) {
    bool IsPrivate = C.Kind == ClauseKind::Private && !Compute.Combined;
    if (!IsPrivate && C.Kind != ClauseKind::FirstPrivate)
      continue;
    for (const Section &Item : C.Sections) {
      const ValueDecl *Variable = variableNamedBy(Item.Base.Value);
      if (!Variable ||
          (Item.Ranges.empty() && Variable->getType()->isScalarType()))
        continue;
      size_t Mentions = countMentions(Loop, Variable);
      if (Mentions == countReads(Loop, Variable))
        continue;
      if (IsPrivate && !L.Loops.isInLoop() &&
          Mentions == countMentions(L.Site.Compute.Governed, Variable))
        Privates.push_back(Item);
      else
        AreApart = false;
    }
  }
  return AreApart;
}

Place PrivateCopies::outer(const ValueDecl *Variable, const Expr *Use) {
  if (!L.Stack.isAtRoot())
    return L.Host.object(Variable, Use, false);
  if (auto Made = Copies.find(Variable); Made != Copies.end())
    return Made->second;
  QualType Ty = Variable->getType();
  if (!isa<VarDecl>(Variable) || !Ty->isScalarType() ||
      !hasDeviceType(L.Context, Ty))
    return L.Host.object(Variable, Use, false);
  bool IsFirstPrivate = isFirstPrivateByDefault(L.Site, L.Uses, Variable);
  bool NeedsNoWriteBack =
      L.Around.isConfined(Variable) &&
      (!L.Uses.mayChange(Variable) || !L.Around.isReadAfter(Variable));
  if (!IsFirstPrivate && !NeedsNoWriteBack)
    return L.Host.object(Variable, Use, false);
  Place Own;
  llvm::SaveAndRestore At(L.Out.Here, L.Region.Where);
  L.Out.into(IsFirstPrivate && L.Uses.mayChange(Variable) ? GangPrologue
                                                          : L.Out.Prologue,
             [&] { Own = startingCopy(L, Variable, Use); });
  return Copies[Variable] = Own;
}

llvm::DenseMap<Holder, const ValueDecl *>
PrivateCopies::implicitFirstPrivates() const {
  llvm::DenseMap<Holder, const ValueDecl *> Scalars;
  for (const auto &[Variable, Copy] : Copies)
    if (isFirstPrivateByDefault(L.Site, L.Uses, Variable))
      Scalars[Copy.Variable ? Holder(Copy.Variable) : Copy.Address->Memory] =
          Variable;
  return Scalars;
}

} // namespace accc::frontend::lowering
