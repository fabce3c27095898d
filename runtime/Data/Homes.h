//===- Homes.h - Finding the mapping of a clause's data ---------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_HOMES_H
#define ACCC_RUNTIME_DATA_HOMES_H

#include "Data/Items.h"

namespace accc::runtime {

/// Null if it is absent. Data that is partly present stops the program.
Mapping *findHome(const PresentTable &Table, const Item &Data,
                  const Location &Where);
/// For `present` and `update`: absent data stops the program too.
Mapping *requireHome(const PresentTable &Table, const Item &Data,
                     const Location &Where);
[[noreturn]] void stopAbsent(const char *Name, Span Bytes,
                             const Location &Where);
[[noreturn]] void stopPartlyPresent(const char *Name, Span Bytes,
                                    const Mapping &Other,
                                    const Location &Where);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_HOMES_H
