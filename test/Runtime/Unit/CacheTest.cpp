//===- CacheTest.cpp - The kernel cache, when it is mistreated ------------===//

#include "Harness.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>

namespace accc::test {
namespace {

namespace fs = std::filesystem;

/// A new cache, for a process in which the runtime has not started.
struct Cache {
  fs::path Folder;

  Cache() {
    std::string Parent = testing::TempDir() + "accc-XXXXXX";
    Folder = fs::path(mkdtemp(Parent.data())) / "cache";
    setenv("ACCC_CACHE_DIR", Folder.c_str(), 1);
  }
  ~Cache() {
    std::error_code Ignored;
    fs::remove_all(Folder.parent_path(), Ignored);
  }

  std::vector<fs::path> files() const {
    return {fs::directory_iterator(Folder), fs::directory_iterator()};
  }
};

long compilationsInARun() {
  acc_shutdown(acc_device_current);
  Seen.Compilations = 0;
  EXPECT_TRUE(runRegion());
  return Seen.Compilations;
}

TEST_F(Runtime, TheCacheIsPrivateAndSurvivesDamage) {
  auto Run = [] {
    Cache Kept;
    EXPECT_EQ(compilationsInARun(), 1);
    EXPECT_EQ(compilationsInARun(), 0);
    EXPECT_EQ(fs::status(Kept.Folder).permissions(), fs::perms::owner_all);
    fs::path Entry = Kept.files().at(0);
    std::function<void()> Harms[] = {
        [&] { fs::resize_file(Entry, fs::file_size(Entry) - 1); },
        [&] { fs::resize_file(Entry, 0); },
        [&] { std::ofstream(Entry) << "something else"; },
        [&] { std::fstream(Entry).seekp(-9, std::ios::end) << "changed"; },
        // The checksum holds, but the key is another device's.
        [&] { std::fstream(Entry).seekp(40) << "other"; },
        [&] {
          fs::permissions(Entry, fs::perms::group_write, fs::perm_options::add);
        },
        [&] { fs::remove(Entry), mkfifo(Entry.c_str(), S_IRWXU); }};
    for (const auto &Harm : Harms) {
      Harm();
      EXPECT_EQ(compilationsInARun(), 1);
      EXPECT_EQ(compilationsInARun(), 0);
    }
    // Only root can give a file away.
    if (chown(Entry.c_str(), geteuid() + 1, -1) == 0)
      EXPECT_EQ(compilationsInARun(), 1);
    failCalls(Call::Load);
    EXPECT_EQ(compilationsInARun(), 1);
    failCalls(Call::None);
    fs::permissions(Kept.Folder, fs::perms::all);
    EXPECT_EQ(compilationsInARun(), 1);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, ACacheThatCannotBeWrittenCostsABuild) {
  auto Run = [] {
    // Permissions would not stop root, but nobody may write here.
    setenv("ACCC_CACHE_DIR", "/proc/self", 1);
    EXPECT_EQ(compilationsInARun(), 1);
    EXPECT_EQ(compilationsInARun(), 1);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, TheCacheDropsItsOldestEntries) {
  auto Run = [] {
    Cache Kept;
    fs::create_directory(Kept.Folder);
    auto Plant = [&](const char *Name, int Hours) {
      fs::path Path = Kept.Folder / Name;
      std::ofstream(Path).close();
      fs::resize_file(Path, 200 << 20);
      fs::last_write_time(Path, fs::file_time_type::clock::now() -
                                    std::chrono::hours(Hours));
      return Path;
    };
    fs::path Newer = Plant("accc-program-1", 1),
             Older = Plant("accc-program-2", 2), Users = Plant("notes", 3);
    EXPECT_EQ(compilationsInARun(), 1);
    EXPECT_TRUE(fs::exists(Newer) && fs::exists(Users));
    EXPECT_FALSE(fs::exists(Older));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, TwentyProcessesShareACache) {
  auto Run = [] {
    Cache Kept;
    std::vector<pid_t> Children(20);
    for (pid_t &Child : Children)
      Child = startChild([] { EXPECT_TRUE(runRegion()); });
    for (pid_t Child : Children)
      EXPECT_EQ(statusOf(Child), 0);
    EXPECT_EQ(Kept.files().size(), 1U);
    EXPECT_EQ(compilationsInARun(), 0);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, AWriterThatIsKilledLeavesNoEntry) {
  auto Run = [] {
    Cache Kept;
    int Status = statusOf(startChild([] {
      killWhileCaching();
      runRegion();
    }));
    EXPECT_EQ(Status, -SIGKILL);
    EXPECT_EQ(Kept.files().size(), 1U);
    EXPECT_EQ(compilationsInARun(), 1);
    EXPECT_EQ(compilationsInARun(), 0);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

} // namespace
} // namespace accc::test
