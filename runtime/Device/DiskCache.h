//===- DiskCache.h - Built programs, kept between runs ----------*- C++ -*-===//
//
// An entry is one file, which holds its whole key and a checksum, and appears
// by renaming. A cache that is damaged or cannot be used only costs a build.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_DISKCACHE_H
#define ACCC_RUNTIME_DEVICE_DISKCACHE_H

#include <optional>
#include <string>

namespace accc::runtime {

/// Whether the folder is there, and private.
bool hasCacheFolder();
/// Creates it if need be, and returns the same.
bool makeCacheFolder();
std::optional<std::string> loadFromCache(const std::string &Key);
void storeInCache(const std::string &Key, const std::string &Value);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_DISKCACHE_H
