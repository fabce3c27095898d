//===- SentImages.h - Small inputs that a device still has ------*- C++ -*-===//
//
// Small arrays and rows share their pages, and so cannot be protected. They
// are compared with what was sent before, and are not sent again.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_SENTIMAGES_H
#define ACCC_RUNTIME_DATA_SENTIMAGES_H

#include "Driver/Place.h"

#include <list>

namespace accc::runtime {

class SentImages {
public:
  /// Device memory that has \p Values; or null.
  Block find(const std::string &Values);
  /// No kernel may write \p Memory. The images take a small part of
  /// \p DeviceBytes.
  void add(const std::string &Values, Block Memory, Int DeviceBytes);
  void clear() { *this = {}; }

private:
  /// The one used last comes first.
  std::list<std::pair<std::string, Block>> Images;
  Int AllBytes = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_SENTIMAGES_H
