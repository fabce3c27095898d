//===- Constants.h - Objects that are known when compiling ------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_CONSTANTS_H
#define ACCC_FRONTEND_LOWER_CORE_CONSTANTS_H

#include "Frontend/Lower/Core/Captures.h"

namespace accc::frontend::lowering {

/// Makes a region's constant arrays.
class ConstantPool {
public:
  ConstantPool(const LoweringSite &Site, ir::Symbols &Names, Emitter &Out,
               const CallStack &Stack, Captures &Host)
      : Site(Site), Context(Site.Context), Names(Names), Out(Out), Stack(Stack),
        Host(Host) {}

  Place table(clang::QualType Ty, std::string Name,
              std::vector<uint8_t> Contents);
  Place stringLiteral(const clang::StringLiteral *E);
  /// Nothing unless \p Variable is a constant that the region can hold.
  std::optional<Place> find(const clang::ValueDecl *Variable);

private:
  const LoweringSite &Site;
  clang::ASTContext &Context;
  ir::Symbols &Names;
  Emitter &Out;
  const CallStack &Stack;
  Captures &Host;
  llvm::DenseMap<const clang::Decl *, Place> Constants;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_CONSTANTS_H
