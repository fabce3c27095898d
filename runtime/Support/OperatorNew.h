//===- OperatorNew.h - Whose operator new the program calls -----*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_OPERATORNEW_H
#define ACCC_RUNTIME_SUPPORT_OPERATORNEW_H

namespace accc::runtime {

/// Whether the program has its own `operator new`, which may count its calls.
/// That of a module which replaces all of malloc does not count.
bool replacesOperatorNew();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_OPERATORNEW_H
