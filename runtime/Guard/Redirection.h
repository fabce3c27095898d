//===- Redirection.h - Leading imports to wrappers and traps ----*- C++ -*-===//

#ifndef ACCC_RUNTIME_GUARD_REDIRECTION_H
#define ACCC_RUNTIME_GUARD_REDIRECTION_H

namespace accc::runtime {

/// Changes the addresses that the loader has stored in each module. If some
/// route is left open, residency is switched off.
void redirectImports();

/// After that: whether some module draws from the state of rand().
bool importsRandom();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_REDIRECTION_H
