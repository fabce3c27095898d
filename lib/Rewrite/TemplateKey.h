//===- TemplateKey.h - The template arguments in scope ----------*- C++ -*-===//

#ifndef ACCC_REWRITE_TEMPLATEKEY_H
#define ACCC_REWRITE_TEMPLATEKEY_H

#include "clang/AST/TemplateBase.h"

namespace clang {
class DeclContext;
} // namespace clang

namespace accc::rewrite {

struct TemplateKey {
  /// An accc_key of template parameters, to be written inside the template.
  std::string Text;
  /// What they stand for in one instantiation: types, integers or packs.
  std::vector<clang::TemplateArgument> Arguments;
};

/// Leaves out the parameters that a key cannot hold, whatever their arguments.
TemplateKey keyOf(const clang::DeclContext *Scope);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_TEMPLATEKEY_H
