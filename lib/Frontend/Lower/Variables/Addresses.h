//===- Addresses.h - Where lowered code's pointers may point ----*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_VARIABLES_ADDRESSES_H
#define ACCC_FRONTEND_LOWER_VARIABLES_ADDRESSES_H

#include "Frontend/Lower/Variables/Traces.h"

namespace accc::frontend::lowering {

/// Unknown where it may have several values.
using Offset = std::optional<int64_t>;
/// The region's own objects that an address may lie in.
using Targets = std::map<const ir::Array *, Offset>;

/// Returns whether \p To grew.
bool merge(Targets &To, const Targets &From);

/// Holds at any time: the order of statements plays no part.
class Addresses {
public:
  explicit Addresses(ir::Stmts Code);

  Targets of(const ir::ExprRef &E) const;
  Targets heldBy(Holder Object, Offset At) const;
  /// Whether \p Code takes a pointer from a varying place in an object of the
  /// region's own.
  bool readsTable(ir::Stmts Code) const;

private:
  bool hold(Holder Object, Offset At, const Targets &Contents);

  llvm::DenseMap<Holder, std::map<Offset, Targets>> Held;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VARIABLES_ADDRESSES_H
