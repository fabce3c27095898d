//===- ResidentData.h - Finding arrays among the mappings -------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_RESIDENTDATA_H
#define ACCC_RUNTIME_REGION_RESIDENTDATA_H

#include "Data/Items.h"
#include "Region/Uses.h"

namespace accc::runtime {

/// The mappings that \p Data is likely to be in, when its range is not sure.
std::vector<Mapping *> guessMappings(const Use &Data,
                                     const PresentTable &Table);

/// Gives \p Data its home or its parts, and returns whether it has any.
/// \p Clauses are those of the construct that name it.
bool locateResident(Use &Data, const std::vector<const Item *> &Clauses,
                    const PresentTable &Table, const Location &Where);

/// An upper bound may cover other data, which is resident. If it is the array's
/// after all, kernels are to miss it rather than see the host's stale copy.
void avoidResident(Use &Data, const PresentTable &Table);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_RESIDENTDATA_H
