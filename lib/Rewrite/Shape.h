//===- Shape.h - What an item of a clause is --------------------*- C++ -*-===//

#ifndef ACCC_REWRITE_SHAPE_H
#define ACCC_REWRITE_SHAPE_H

#include "Frontend/Directive.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace accc::rewrite {

enum class Shape {
  Object,
  Array,
  Pointer,
  /// Stands for its elements, which lie side by side.
  Container,
  /// Has no one stretch of memory to stand for: a constant, an array of unknown
  /// size, a container of containers. A region moves what it touches of it.
  Diffuse,
};

Shape shapeOf(const frontend::Section &S);

/// Whether all that \p S names lies in a variable that is declared const. What
/// a pointer or a reference to const leads to may change under another name.
bool isDeclaredConstant(const frontend::Section &S,
                        const clang::ASTContext &Context);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_SHAPE_H
