//===- OwnReductions.cpp - A construct's own reduction clause -------------===//

#include "Frontend/Lower/Variables/OwnReductions.h"

#include "Frontend/Lower/Variables/Roles.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;
using accc::ir::ReductionOp;

namespace accc::frontend::lowering {

/// Whether \p Ty is numbers that code outside their class can name.
static bool isPlainNumbers(QualType Ty) {
  const Type *Element = Ty->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record)
    return Element->isArithmeticType() && !Element->isEnumeralType() &&
           !Ty->isIncompleteType();
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return !Record->isUnion() && (!Class || Class->isCLike()) &&
         llvm::all_of(Record->fields(), [](const FieldDecl *Field) {
           return Field->getIdentifier() && !Field->isBitField() &&
                  isPlainNumbers(Field->getType());
         });
}

bool startsAtIdentity(const LoweringSite &Site, const Clause &Reduction,
                      const Section &Item) {
  const Directive &Compute = Site.Compute.Pragma;
  // On a `parallel loop`, the clause is the loop's.
  if (!Reduction.Operator ||
      (Compute.Combined && Compute.Kind != DirectiveKind::Serial))
    return false;
  QualType Ty = Item.Base.Value->getType();
  if (Ty->isPointerType() && !Item.Ranges.empty() &&
      Item.Ranges[0].Second.Value)
    Ty = Ty->getPointeeType();
  if (!isPlainNumbers(Ty))
    return false;
  Role Own = roleOf(Site, Item);
  using enum ReductionOp;
  bool Chooses = llvm::is_contained({Min, Max, And, Or}, *Reduction.Operator);
  return Own.IsRead || Own.IsOverwritten ||
         (Chooses ? Own.IsSet && !Own.IsTested
                  : Own.IsSet || Own.IsTested || Own.MayChoose) ||
         llvm::any_of(Own.Operators, [&](std::optional<ReductionOp> Operator) {
           return Operator != Reduction.Operator;
         });
}

} // namespace accc::frontend::lowering
