//===- TuningFile.cpp - The ways that won, kept on disk -------------------===//

#include "Tuning/TuningFile.h"

#include "Device/DiskCache.h"
#include "Support/Messages.h"
#include "Support/Settings.h"

#include <fstream>
#include <iomanip>
#include <map>
#include <mutex>
#include <set>
#include <utility>

namespace accc::runtime {

namespace {

constexpr int FormatVersion = 1;

struct TuningFile {
  TuningFile() {
    if (!hasCacheFolder())
      return;
    std::ifstream In(Path);
    int Number = 0;
    for (std::string Line; std::getline(In, Line);) {
      EndsInLine = In.eof();
      parse(Line, ++Number);
    }
  }

  void parse(std::string Line, int Number) {
    constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";
    if (Line.starts_with(ByteOrderMark))
      Line.erase(0, ByteOrderMark.size());
    std::istringstream Fields(Line);
    Fields.imbue(std::locale::classic());
    if ((Fields >> std::ws).eof())
      return;
    int Version = 0;
    TuningKey Key;
    std::string Way;
    Fields >> Version >> std::quoted(Key.Device) >> std::quoted(Key.File) >>
        std::quoted(Key.Function) >> Key.Nest >> Key.Size >> Way;
    if (Version > FormatVersion)
      warn({}, Path + " has lines from a later accc, which are not used");
    else if (!Fields || Version != FormatVersion)
      warn({}, concat("line ", Number, " of ", Path,
                      " is damaged, and is not used"));
    else
      Winners[Key] = Way;
  }

  const std::string Path = settings().CacheFolder + "/tuning.txt";
  std::mutex Lock;
  std::map<TuningKey, std::string> Winners;
  std::set<TuningKey> Claimed;
  /// Its last line lacks a newline.
  bool EndsInLine = false;
};

TuningFile &tuningFile() {
  static TuningFile &Instance = *new TuningFile;
  return Instance;
}

} // namespace

bool hasTunings() {
  static const bool AtStart = !tuningFile().Winners.empty();
  return AtStart || settings().Tune;
}

std::string tunedWay(const TuningKey &Key) {
  TuningFile &File = tuningFile();
  std::scoped_lock Guard(File.Lock);
  auto Found = File.Winners.find(Key);
  return Found == File.Winners.end() ? "" : Found->second;
}

bool claimForTuning(const TuningKey &Key) {
  TuningFile &File = tuningFile();
  std::scoped_lock Guard(File.Lock);
  return File.Claimed.insert(Key).second;
}

void recordTuning(const TuningKey &Key, const std::string &Way) {
  TuningFile &File = tuningFile();
  std::scoped_lock Guard(File.Lock);
  if (std::exchange(File.Winners[Key], Way) == Way)
    return;
  std::string Line = concat(
      std::exchange(File.EndsInLine, false) ? "\n" : "", FormatVersion, " ",
      std::quoted(Key.Device), " ", std::quoted(Key.File), " ",
      std::quoted(Key.Function), " ", Key.Nest, " ", Key.Size, " ", Way, "\n");
  if (!makeCacheFolder() ||
      !(std::ofstream(File.Path, std::ios::app) << Line << std::flush))
    warn({}, "the tuning cannot be kept in " + File.Path);
}

} // namespace accc::runtime
