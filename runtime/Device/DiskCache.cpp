//===- DiskCache.cpp - Built programs, kept between runs ------------------===//

#include "Device/DiskCache.h"
#include "Support/Messages.h"
#include "Support/Settings.h"

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace accc::runtime {

namespace {

namespace fs = std::filesystem;

constexpr Int MostBytes = 256 * MiB;
constexpr std::string_view FilePrefix = "accc-program-";

std::string digest(std::string_view Text) {
  return concat(std::hex, std::hash<std::string_view>()(Text));
}

fs::path pathOf(const std::string &Key) {
  return fs::path(settings().CacheFolder) / concat(FilePrefix, digest(Key));
}

/// What comes before the value in its file.
std::string header(const std::string &Key, std::string_view Value) {
  return concat("accc 1 ", digest(Value), " ", Key.size(), "\n", Key);
}

/// Entries are code that will run, so no other user may be able to write them.
bool isPrivate(const struct stat &Status, mode_t Type, mode_t Strangers) {
  return (Status.st_mode & S_IFMT) == Type && Status.st_uid == geteuid() &&
         !(Status.st_mode & Strangers) && Status.st_size <= MostBytes;
}

/// Empty unless the file is private. It is tested once it is open, so that no
/// other can take its place.
std::string readEntry(const fs::path &Path) {
  int File = open(Path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (File < 0)
    return "";
  std::string Text;
  struct stat Status;
  if (fstat(File, &Status) == 0 &&
      isPrivate(Status, S_IFREG, S_IWGRP | S_IWOTH)) {
    Text.resize(Status.st_size);
    Text.resize(std::max<Int>(read(File, Text.data(), Text.size()), 0));
  }
  close(File);
  return Text;
}

/// Removes the entries used longest ago, and with them what killed writers
/// left. Other processes may be doing the same.
void evict(const fs::path &Folder) {
  std::vector<std::tuple<time_t, Int, fs::path>> Entries;
  std::error_code Error;
  for (fs::directory_iterator File(Folder, Error), End; !Error && File != End;
       File.increment(Error)) {
    struct stat Status;
    if (File->path().filename().string().starts_with(FilePrefix) &&
        stat(File->path().c_str(), &Status) == 0)
      Entries.emplace_back(Status.st_mtime, Status.st_size, File->path());
  }
  std::ranges::sort(Entries, std::greater());
  Int Total = 0;
  for (const auto &[Time, Bytes, Path] : Entries) {
    Total += Bytes;
    if (Total > MostBytes)
      fs::remove(Path, Error);
  }
}

} // namespace

/// The folder's group may write to it, since each entry's owner is tested too.
bool hasCacheFolder() {
  struct stat Status;
  return stat(settings().CacheFolder.c_str(), &Status) == 0 &&
         isPrivate(Status, S_IFDIR, S_IWOTH);
}

bool makeCacheFolder() {
  fs::path Folder = settings().CacheFolder;
  std::error_code Ignored;
  fs::create_directories(Folder.parent_path(), Ignored);
  mkdir(Folder.c_str(), S_IRWXU);
  return hasCacheFolder();
}

std::optional<std::string> loadFromCache(const std::string &Key) {
  fs::path Path = pathOf(Key);
  if (!hasCacheFolder())
    return std::nullopt;
  std::string Text = readEntry(Path);
  size_t Start = Text.find('\n') + 1 + Key.size();
  if (Start >= Text.size())
    return std::nullopt;
  std::string Value = Text.substr(Start);
  if (Text.substr(0, Start) != header(Key, Value))
    return std::nullopt;
  std::error_code Ignored;
  fs::last_write_time(Path, fs::file_time_type::clock::now(), Ignored);
  return Value;
}

void storeInCache(const std::string &Key, const std::string &Value) {
  fs::path Path = pathOf(Key);
  if (!makeCacheFolder())
    return;
  std::string Temporary = Path.string() + ".XXXXXX";
  int File = mkstemp(Temporary.data());
  if (File < 0)
    return;
  std::string Text = header(Key, Value) + Value;
  bool Written = write(File, Text.data(), Text.size()) == Int(Text.size());
  if (close(File) != 0 || !Written ||
      std::rename(Temporary.c_str(), Path.c_str()) != 0)
    unlink(Temporary.c_str());
  evict(Path.parent_path());
}

} // namespace accc::runtime
