//===- Concessions.h - What is worth it only in a parallel loop -*- C++ -*-===//
//
// A rare branch, a progress line, an allocation, a recursion or linked data
// need not keep a region on the host. But outside all parallel loops, the split
// region serves it better.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TOOL_CONCESSIONS_H
#define ACCC_TOOL_CONCESSIONS_H

#include "IR/Region.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

namespace accc::tool {

/// Whether \p Said finds one of \p Loops parallel.
bool isAnyParallel(llvm::ArrayRef<ir::Location> Loops,
                   llvm::ArrayRef<ir::Remark> Said);

/// Follows a region's allocations through the passes.
class Allocations {
public:
  /// Of the raw IR.
  void note(const ir::Region &R);
  /// Finds their loops in the normalized \p R, and adds their launch test.
  void locate(ir::Region &R);
  /// An obstacle for each that lies in no loop which \p Said finds parallel.
  ir::Body refuseStray(llvm::ArrayRef<ir::Remark> Said) const;
  /// What the report says of them otherwise.
  std::vector<ir::Remark> explain() const;
  /// Whether \p Said only tells why a loop inside a library's call that
  /// allocates is sequential.
  bool isAboutInsides(const ir::Remark &Said) const;

private:
  struct Site {
    ir::Location Where;
    std::string Function;
    std::vector<ir::Location> Loops = {};
  };

  llvm::DenseMap<const ir::Array *, Site> Requested;
  /// Those that Normalize has left an array for.
  std::vector<Site> Made;
  bool UsesNew = false;
};

/// The steps of recursions and of walks through linked data that have long
/// loops inside or beside them.
class Walks {
public:
  /// Of the normalized IR.
  void locate(llvm::ArrayRef<ir::Stmt> List);
  /// An obstacle if one lies in no loop which \p Said finds parallel.
  ir::Body refuseStray(llvm::ArrayRef<ir::Remark> Said) const;

private:
  struct Step {
    bool IsCall;
    std::vector<ir::Location> Loops;
  };
  std::vector<Step> Steps;
};

/// Takes the effect Unchanged out of the normalized \p R. Returns whether the
/// host will find its operands as they were, once \p R has run.
bool keepsInvariants(ir::Region &R);

} // namespace accc::tool

#endif // ACCC_TOOL_CONCESSIONS_H
