//===- Privates.cpp - The private and firstprivate clauses ----------------===//

#include "Frontend/Lower/Lowering.h"

#include "IR/Messages.h"

namespace accc::frontend::lowering {

ExprRef Lowering::bound(const Operand &Bound) {
  return Bound.Value ? Out.stable(ir::cast(ir::Type::I64, scalar(Bound.Value)))
                     : ir::i64(0);
}

/// Points the pointer of \p Item at a private array that holds its range.
void Lowering::privateRange(const Section &Item, bool CopiesIn) {
  const ValueDecl *Pointer = variableNamedBy(Item.Base.Value);
  QualType Element = Pointer->getType().getNonReferenceType()->getPointeeType();
  const Range &Extent = Item.Ranges.front();
  if (!Extent.Second.Value ||
      (Item.Ranges.size() > 1 && Element->isPointerType()))
    return refuse(msg::PrivateRange(Item.Text), msg::GiveOneRange());
  // Naming the pointer finds the lengths in its type.
  if (Element->isVariablyModifiedType())
    scalar(Item.Base.Value);
  ExprRef First = bound(Extent.First), Count = bound(Extent.Second);
  if (Site.Compute.Pragma.InclusiveRanges)
    Count = Count - First + 1;
  std::string Name = Pointer->getNameAsString();
  ExprRef Own =
      Out.allocate(Name, Count * sizeOf(Element),
                   bytesOf(Context, Context.getBaseElementType(Element)));
  if (CopiesIn) {
    ExprRef Original = capture(
        {.Kind = ir::Capture::Value, .Text = Item.Base.Text, .HostCopy = true},
        ir::Type::Ptr);
    forEachIndex(Count, [&](const ExprRef &Index) {
      copy({Element, advance(Own, Index, Element), Name},
           {Element, advance(Original, First + Index, Element), Name});
    });
  }
  write(newVariable(Pointer),
        {advance(Own, ir::unary(ir::Op::Neg, First), Element)});
}

void Lowering::privatize(const Section &Item, bool CopiesIn) {
  const ValueDecl *Variable = variableNamedBy(Item.Base.Value);
  if (!Variable)
    return refuse(msg::PrivateMember(Item.Text), msg::UseLocalVariable());
  QualType Ty = Variable->getType().getNonReferenceType();
  if (Ty->isPointerType() && !Item.Ranges.empty())
    return privateRange(Item, CopiesIn);
  // A copy that nothing changes is the original.
  if (constant(Variable))
    return;
  if (!Ty.isTriviallyCopyableType(Context))
    return refuse(msg::PrivateObject(Item.Text), msg::DeclareObjectInside());
  const Expr *Use = Item.Base.Value->IgnoreParenImpCasts();
  if (CopiesIn) {
    startingCopy(Variable, Use);
    return;
  }
  if (Ty->isVariablyModifiedType() && !Current->Variables.contains(Variable))
    captureSizes(Ty, Variable->getNameAsString());
  newVariable(Variable);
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

/// Each gang has its own copy of the construct's private arrays, but the region
/// has only one. So an array that serves \p Loop alone joins \p Privates.
/// Returns false if the iterations of \p Loop may still collide in another.
bool Lowering::separateGangs(const Stmt *Loop, std::vector<Section> &Privates) {
  const Directive &Compute = Site.Compute.Pragma;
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
      if (IsPrivate && !InnermostLoop &&
          Mentions == countMentions(Site.Compute.Governed, Variable))
        Privates.push_back(Item);
      else
        AreApart = false;
    }
  }
  return AreApart;
}

} // namespace accc::frontend::lowering
