//===- SharedPointers.cpp - Copies of a shared_ptr, without the count -----===//
//
// A region that changes none of the program's shared_ptrs leaves each count as
// it was, and none falls to zero meanwhile. So its own copies need not count.
// Normalize/Borrowers.h holds it to that.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

bool modelSharedCount(Lowering &L) {
  Frame &Call = L.frame();
  if (isMethodOfStandard(Call.Function, "_Sp_counted_base")) {
    L.Obstacles.refuseCall(Call.Function, msg::CountsOwners,
                           msg::MoveCodeOut());
    return true;
  }
  if (!isMethodOfStandard(Call.Function, "__shared_count"))
    return false;
  auto NoteChange = [&](const Place &Count) {
    L.Out.add(ir::Effect{ir::Intrinsic::Borrows, {Count.Address}});
  };
  const auto *Method = cast<CXXMethodDecl>(Call.Function);
  if (Method->isConst())
    return false;
  NoteChange(Call.This);
  if (Method->isCopyAssignmentOperator()) {
    const FieldDecl *Block = *Method->getParent()->field_begin();
    L.Mem.write(L.Mem.field(Call.This, Block),
                L.Mem.read(L.Mem.field(Call.parameter(0), Block)));
    Call.Result = Value{.At = Call.This};
    return true;
  }
  if (Method->getIdentifier() && Method->getName() == "_M_swap")
    NoteChange(Call.parameter(0));
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
  return isa<CXXDestructorDecl>(Method) ||
         (Constructor && Constructor->isCopyConstructor());
}

} // namespace accc::frontend::lowering
