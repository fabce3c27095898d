//===- Tails.h - The last elements of inclusive ranges ----------*- C++ -*-===//
//
// Bytes in a mapping's tail are its array's if they are reached from that
// array. Another pointer may lead to the array's last row, or to the object
// after it. It gets the host's memory, which is kept equal to the tail.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_TAILS_H
#define ACCC_RUNTIME_DATA_TAILS_H

#include "Data/PresentTable.h"

namespace accc::runtime {

/// The mapping whose core holds \p Address; or whose tail does, if \p Base
/// points into its array.
Mapping *findOwnHolder(const PresentTable &Table, Int Address, Int Base);

/// The bytes of \p Data before \p End are its array's. They join the core,
/// unless another mapping has some of them.
void confirmTail(const PresentTable &Table, Mapping &Data, Int End);
/// The program says that \p Bytes are present, so a tail that holds them is no
/// other object. Returns its mapping, or null. \p ToEnd claims all of the tail.
Mapping *claimTail(const PresentTable &Table, Span Bytes, bool ToEnd);

/// Before a region touches \p Bytes through \p Base: if they start in the tail
/// of another array, the host gets what kernels have changed there.
void shareTail(Queue &On, Span Bytes, Int Base, bool Writes,
               const Location &Where);
/// After such regions: the device gets what they have written.
void refreshTails(Device &Target);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_TAILS_H
