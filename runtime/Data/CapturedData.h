//===- CapturedData.h - Second copies where memory is shared ----*- C++ -*-===//
//
// `capture` asks for a copy that is apart from the host's, even on the threads.
// Their kernels use the host's addresses, so the two copies change places for
// the time of each compute construct. No other thread could use the data
// meanwhile, so the copies become one as soon as another might.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_CAPTUREDDATA_H
#define ACCC_RUNTIME_DATA_CAPTUREDDATA_H

#include "Data/Items.h"

namespace accc::runtime {

struct CapturedCopy;
using CapturedCopies = std::vector<std::shared_ptr<CapturedCopy>>;

bool hasCapturedData();

/// The copies that one construct's clauses ask for, from its entry to its exit.
class CapturedData {
public:
  CapturedData(Items Clauses, const Location &Where);
  CapturedData(const CapturedData &) = delete;
  ~CapturedData();

private:
  Items Clauses;
  Location Where;
  CapturedCopies Own;
};

/// While it lives, the host's memory holds the device's values.
class CapturedView {
public:
  explicit CapturedView(const Location &Where);
  CapturedView(const CapturedView &) = delete;
  ~CapturedView();

  /// Whether this thread has one. Its directives then act as on the host.
  static bool isOpen();

private:
  CapturedCopies Shown;
};

/// Does what \p Clauses ask of data that is present: updates, the modifiers
/// `always`, and attaching.
void updateCaptured(const Items &Clauses, const Location &Where);

/// Before the program gets the device's address of \p Address, which is the
/// host's.
void uniteCaptured(Int Address, const Location &Where);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_CAPTUREDDATA_H
