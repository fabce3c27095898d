//===- Settings.cpp - What the environment asks for -----------------------===//

#include "Support/Settings.h"
#include "Support/Caller.h"
#include "Support/Messages.h"

#include <charconv>
#include <cstdlib>
#include <span>
#include <strings.h>

namespace accc::runtime {

namespace {

template <typename T> struct Choice {
  const char *Word;
  T Value;
};

constexpr Choice<acc_device_t> DeviceTypes[] = {
    {"default", acc_device_default}, {"gpu", acc_device_gpu},
    {"cpu", acc_device_cpu},         {"multicore", acc_device_multicore},
    {"host", acc_device_host},       {"not_host", acc_device_not_host},
    {"nvidia", acc_device_nvidia},   {"radeon", acc_device_radeon},
    {"opencl", acc_device_opencl},   {"cuda", acc_device_nvidia}};
constexpr Choice<OffloadPolicy> Policies[] = {{"auto", OffloadPolicy::Auto},
                                              {"always", OffloadPolicy::Always},
                                              {"never", OffloadPolicy::Never}};
constexpr Choice<ScheduleChoice> Schedules[] = {{"auto", ScheduleChoice::Auto},
                                                {"gpu", ScheduleChoice::Gpu},
                                                {"cpu", ScheduleChoice::Cpu}};
constexpr Choice<bool> Memories[] = {{"auto", false}, {"separate", true}};

std::string readText(const char *Variable) {
  const char *Value = std::getenv(Variable);
  std::string Text = Value ? Value : "";
  Text.erase(Text.find_last_not_of(" \t") + 1);
  return Text.erase(0, Text.find_first_not_of(" \t"));
}

template <typename T>
std::optional<T> lookUp(std::span<const Choice<T>> Choices,
                        const std::string &Word) {
  for (const Choice<T> &Option : Choices)
    if (strcasecmp(Option.Word, Word.c_str()) == 0)
      return Option.Value;
  return std::nullopt;
}

/// The first choice is the default.
template <typename T>
T readChoice(const char *Variable, std::span<const Choice<T>> Choices) {
  std::string Word = readText(Variable);
  if (Word.empty())
    return Choices.front().Value;
  if (std::optional<T> Value = lookUp(Choices, Word))
    return *Value;
  std::string Words;
  for (const Choice<T> &Option : Choices)
    Words += concat(Words.empty() ? "" : ", ", Option.Word);
  halt({}, concat(Variable, " is '", Word, "'; it must be one of: ", Words));
}

template <typename T = int> T readNumber(const char *Variable) {
  std::string Text = readText(Variable);
  const char *End = Text.data() + Text.size();
  T Number = 0;
  auto [Rest, Error] = std::from_chars(Text.data(), End, Number);
  if (!Text.empty() && (Error != std::errc() || Rest != End || Number < 0))
    halt({},
         concat(Variable, " is '", Text, "'; it must be a ",
                std::is_integral_v<T> ? "whole " : "", "number, 0 or more"));
  return Number;
}

/// A number of bytes, such as 4096, 512M or 2G; 0 if it is not set.
Int readSize(const char *Variable) {
  std::string Text = readText(Variable);
  const char *End = Text.data() + Text.size();
  Int Number = 0;
  auto [Unit, Error] = std::from_chars(Text.data(), End, Number);
  constexpr Choice<Int> Units[] = {
      {"", 1}, {"K", KiB}, {"M", MiB}, {"G", KiB * MiB}};
  std::optional<Int> Scale = lookUp<Int>(Units, Unit);
  if (!Text.empty() && (Error != std::errc() || !Scale || Number <= 0 ||
                        __builtin_mul_overflow(Number, *Scale, &Number)))
    halt({}, concat(Variable, " is '", Text,
                    "'; it must be a size such as 65536, 800K, 512M or 2G"));
  return Number;
}

std::string readCacheFolder() {
  static constexpr std::pair<const char *, const char *> Places[] = {
      {"ACCC_CACHE_DIR", ""},
      {"XDG_CACHE_HOME", "/accc"},
      {"HOME", "/.cache/accc"}};
  for (auto [Variable, Suffix] : Places)
    if (std::string Folder = readText(Variable); !Folder.empty())
      return Folder + Suffix;
  return "";
}

/// The first of \p Variables that is set, or null.
const char *findSet(std::initializer_list<const char *> Variables) {
  for (const char *Variable : Variables)
    if (!readText(Variable).empty())
      return Variable;
  return nullptr;
}

/// The number that another program's variable begins with, as in OpenMP's `8,2`
/// and Slurm's `8(x2),7`; or 0.
int readLeadingNumber(const char *Variable) {
  std::string Text = Variable ? readText(Variable) : "";
  int Number = 0;
  std::from_chars(Text.data(), Text.data() + Text.size(), Number);
  return std::max(Number, 0);
}

void readThreads(Settings &Result) {
  constexpr int MostThreads = 8192;
  int Threads = readNumber("ACC_NUM_CORES");
  Result.Threads = std::min(
      Threads ? Threads : readLeadingNumber("OMP_NUM_THREADS"), MostThreads);
  Result.LocalRanks =
      std::max(readLeadingNumber(findSet(
                   {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                    "MV2_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"})),
               1);
}

Settings readSettings() {
  CallerState Kept;
  Settings Result;
  Result.DeviceType = readChoice<acc_device_t>("ACC_DEVICE_TYPE", DeviceTypes);
  Result.Cuda = strcasecmp(readText("ACC_DEVICE_TYPE").c_str(), "cuda") == 0;
  Result.DeviceNumber = readNumber("ACC_DEVICE_NUM");
  if (const char *Rank =
          findSet({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                   "MV2_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"});
      Rank && readText("ACC_DEVICE_NUM").empty()) {
    Result.DeviceNumber = readNumber(Rank);
    Result.NumberIsLocalRank = true;
  }
  readThreads(Result);
  Result.Offload = readChoice<OffloadPolicy>("ACCC_OFFLOAD", Policies);
  Result.Schedule = readChoice<ScheduleChoice>("ACCC_SCHEDULE", Schedules);
  Result.SeparateMemory = readChoice<bool>("ACCC_MEMORY", Memories);
  Result.MemoryCap = readSize("ACCC_DEVICE_MEMORY");
  Result.SpreadDevices = readText("ACCC_DEVICES") == "all"
                             ? std::numeric_limits<int>::max()
                             : std::max(readNumber("ACCC_DEVICES"), 1);
  Result.Verify = readNumber("ACCC_VERIFY");
  if (Result.Verify && Result.Offload == OffloadPolicy::Auto)
    Result.Offload = OffloadPolicy::Always;
  Result.SeparateMemory |= Result.Verify;
  if (!readText("ACCC_VERIFY_TOLERANCE").empty())
    Result.Tolerance = readNumber<double>("ACCC_VERIFY_TOLERANCE");
  Result.Tune = readNumber("ACCC_TUNE");
  Result.Ways = readText("ACCC_WAYS");

  int Notify = readNumber("ACC_NOTIFY");
  Result.NotifyLaunches = Notify & 1;
  Result.NotifyTransfers = Notify & 2;
  if (std::string Profile = readText("ACCC_PROFILE");
      Profile.ends_with(".json"))
    Result.TraceFile = Profile;
  Result.Profile = !Result.TraceFile.empty() || readNumber("ACCC_PROFILE") ||
                   readNumber("PGI_ACC_TIME") || readNumber("NV_ACC_TIME");
  Result.CacheFolder = readCacheFolder();
  Result.ToolLibraries = readText("ACC_PROFLIB");
  return Result;
}

} // namespace

Settings &settings() {
  // Never destroyed, like all of the runtime's state: regions may run at exit.
  static Settings &Instance = *new Settings(readSettings());
  return Instance;
}

bool isResidencyRefused() {
  constexpr Choice<bool> Choices[] = {{"auto", false}, {"off", true}};
  return readChoice<bool>("ACCC_RESIDENCY", Choices);
}

std::optional<acc_device_t> parseDeviceType(std::string_view Word) {
  if (Word.starts_with("acc_device_"))
    Word.remove_prefix(std::string_view("acc_device_").size());
  return lookUp<acc_device_t>(DeviceTypes, std::string(Word));
}

} // namespace accc::runtime
