//===- Lengths.h - `x[n]` for n elements ------------------------*- C++ -*-===//
//
// In OpenACC that is one element, but early compilers read it as a length. A
// clause passes both readings on. The second holds if the construct uses x and
// never that element, or if the runtime finds the element outside x.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_LENGTHS_H
#define ACCC_REWRITE_LENGTHS_H

#include "Frontend/Directive.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace accc::rewrite {

/// Where the subscript opens with which \p Text ends.
size_t lastSubscriptIn(llvm::StringRef Text);

/// \p Item with its last subscripts as lengths, if it ends with any.
std::optional<frontend::Section> asLengths(const frontend::Section &Item);

/// Whether the statement of \p Around shows that \p Item means \p Lengths.
bool showsLengths(const frontend::Construct &Around,
                  const frontend::Section &Item,
                  const frontend::Section &Lengths,
                  const clang::ASTContext &Context);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_LENGTHS_H
