//===- Captures.h - What a region takes from the host -----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_CAPTURES_H
#define ACCC_FRONTEND_LOWER_CORE_CAPTURES_H

#include "Frontend/Lower/Core/Memory.h"
#include "Frontend/Lower/Variables/Surroundings.h"

namespace accc::frontend::lowering {

/// Fills a region's list of captures.
class Captures {
public:
  Captures(const LoweringSite &Site, const Surroundings &Around,
           ir::Region &Region, Emitter &Out, CallStack &Stack,
           ObstacleReporter &Obstacles, Memory &Mem)
      : Site(Site), Context(Site.Context), Around(Around), Region(Region),
        Out(Out), Stack(Stack), Obstacles(Obstacles), Mem(Mem) {}

  ExprRef capture(ir::Capture Wanted, ir::Type Ty);
  /// The value that the expression \p Text has at the directive.
  ExprRef captureValue(std::string Text, ir::Type Ty);
  /// Asks the host for the lengths in the type of \p Text, since the variables
  /// that gave them may have changed.
  void captureSizes(clang::QualType Ty, const std::string &Text);
  /// How the host source can name \p Variable. \p Use is its mention, if any.
  std::optional<ir::Capture> nameOnHost(const clang::ValueDecl *Variable,
                                        const clang::Expr *Use) const;
  /// The program's own object. With \p HostCopy, as the host sees it at launch.
  Place object(const clang::ValueDecl *Variable, const clang::Expr *Use,
               bool HostCopy);
  /// Emits the symbol of each global that was captured, for the link.
  void nameGlobals();

  /// The region makes \p Closure itself.
  void noteOwn(const clang::CXXRecordDecl *Closure) {
    OwnClosures.insert(Closure);
  }
  void noteRead(const clang::CXXRecordDecl *Closure) {
    Region.ReadsClosure |= !OwnClosures.contains(Closure);
  }

private:
  const LoweringSite &Site;
  clang::ASTContext &Context;
  const Surroundings &Around;
  ir::Region &Region;
  Emitter &Out;
  CallStack &Stack;
  ObstacleReporter &Obstacles;
  Memory &Mem;
  llvm::DenseMap<const clang::Decl *, Place> HostObjects;
  llvm::DenseSet<const clang::CXXRecordDecl *> OwnClosures;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_CAPTURES_H
