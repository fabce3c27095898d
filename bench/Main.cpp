//===- Main.cpp - Measures and checks each case beside its peers ----------===//

#include "Results.h"

#include <fnmatch.h>
#include <getopt.h>
#include <openacc.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <ranges>
#include <thread>

constexpr char Usage[] = R"(usage: bench [OPTION...] [CASE...]
A CASE may hold wildcards, as in 'product*'. With none, all cases run.
  --main         only the main size of each case
  --size N       only this size
  --peers LIST   only these, with commas between: transfers, spellings, hand,
                 nvidia, gcc, host, openblas; or none
  --quick        the same as --main --peers hand
  --seconds S    the time after which a figure gets no more runs (0.25)
  --out FOLDER   also write results.md and results.svg there
)";

constexpr const char *PeerNames[] = {"transfers", "spellings", "hand",
                                     "nvidia",    "gcc",       "host",
                                     "openblas",  "none"};

namespace {

struct Options {
  std::vector<std::string> Cases;
  std::string Peers, Folder;
  bool OnlyMain = false;
  int Size = 0;
  double Seconds = 0.25;

  bool wantsPeer(const std::string &Name) const {
    return Peers.empty() ||
           ("," + Peers + ",").find("," + Name + ",") != std::string::npos;
  }
};

struct Machine {
  std::string Name;
  bool IsCpu, SharesMemory;
};

} // namespace

static Options parseOptions(int Count, char **Arguments) {
  const option Known[] = {
      {"main", 0, nullptr, 'm'},    {"size", 1, nullptr, 'n'},
      {"peers", 1, nullptr, 'p'},   {"quick", 0, nullptr, 'q'},
      {"seconds", 1, nullptr, 's'}, {"out", 1, nullptr, 'o'},
      {"help", 0, nullptr, 'h'},    {}};
  Options O;
  for (int Key;
       (Key = getopt_long(Count, Arguments, "", Known, nullptr)) > 0;) {
    O.OnlyMain |= Key == 'm' || Key == 'q';
    if (Key == 'p' || Key == 'q')
      O.Peers = Key == 'p' ? optarg : "hand";
    if (Key == 'n')
      O.Size = std::max(std::stoi(optarg), 8);
    if (Key == 's')
      O.Seconds = std::max(std::stod(optarg), 1e-9);
    if (Key == 'o')
      O.Folder = optarg;
    if (Key == 'h' || Key == '?') {
      std::cerr << Usage;
      std::exit(Key == '?' ? 2 : 0);
    }
  }
  for (auto Word : std::views::split(O.Peers, ','))
    if (std::string Name(Word.begin(), Word.end());
        !std::ranges::count(PeerNames, Name))
      throw std::runtime_error("there is no peer '" + Name + "'");
  O.Cases.assign(Arguments + optind, Arguments + Count);
  return O;
}

static Machine findMachine() {
  const char *Asked = std::getenv("ACC_DEVICE_TYPE");
  if (Asked && Asked == std::string("multicore"))
    return {"The host's threads", true, true};
  // Else a region with transfers may stay on the host.
  setenv("ACCC_OFFLOAD", "always", 0);
  acc_device_t Type = acc_get_device_type();
  if (Type == acc_device_host)
    throw std::runtime_error("there is no OpenCL device");
  int Number = acc_get_device_num(Type);
  return {acc_get_property_string(Number, Type, acc_property_name),
          acc_get_num_devices(acc_device_gpu) == 0 || Type == acc_device_cpu,
          acc_get_property(Number, Type, acc_property_shared_memory_support) !=
              0};
}

/// The rows to measure, as yet without figures.
static std::vector<Row> listRows(const Options &O, const Machine &On) {
  std::vector<Row> Rows;
  for (const Case &C : allCases()) {
    bool IsNamed = std::ranges::any_of(O.Cases, [&](const std::string &Name) {
      return fnmatch(Name.c_str(), C.Name, 0) == 0;
    });
    const std::vector<int> &Sizes = On.IsCpu ? C.CpuSizes : C.GpuSizes;
    if ((!IsNamed && !O.Cases.empty()) || Sizes.empty())
      continue;
    Rows.push_back({&C, O.Size ? O.Size : Sizes[0], true});
    for (size_t I = 1; I < Sizes.size() && !O.OnlyMain && !O.Size; ++I)
      Rows.push_back({&C, Sizes[I], false});
  }
  if (Rows.empty())
    throw std::runtime_error("no case has such a name");
  return Rows;
}

static std::vector<Peer> listPeers(const Problem &P, bool IsMainSize,
                                   const Options &O, const Machine &On) {
  const std::tuple<const char *, PeerFinder *, bool> Finders[] = {
      {"hand", findHandWritten, !On.SharesMemory},
      {"nvidia", findNvidia, !On.IsCpu},
      {"gcc", findGccOpenAcc, !On.SharesMemory},
      {"host", findHostLoops, On.SharesMemory},
      {"openblas", findOpenBlas, On.SharesMemory},
      {"spellings", findSpellings, IsMainSize}};
  std::vector<Peer> Peers;
  findAccc(P, Peers);
  for (auto [Name, Find, Applies] : Finders)
    if (Applies && O.wantsPeer(Name))
      Find(P, Peers);
  if (On.SharesMemory || P.Name == "upload" || !O.wantsPeer("transfers"))
    std::erase_if(Peers, [](const Peer &Each) {
      return Each.Kind == Role::WithTransfers;
    });
  return Peers;
}

static void measureRow(Row &R, const Options &O, const Machine &On) {
  // The arrays keep their pages from one row to the next.
  static Data D;
  D.forEachArray([](auto &Each) { Each.clear(); });
  double Work = R.Measured->Make(D, R.N);
  Problem P{R.Measured->Name, R.N, D};
  Check IsRight = R.Measured->MakeCheck(P);
  for (const Peer &Each : listPeers(P, R.IsMainSize, O, On)) {
    clearResults(D);
    // The last peer's threads are to stop spinning.
    if (On.IsCpu)
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
    Trial Started = Each.Start();
    Timing Time = measure(Started.Run, O.Seconds);
    Started.Fetch();
    R.Figures.push_back(
        {Each.Name, Each.Kind, Work / Time.Seconds, Time, IsRight()});
  }
  if (R.Measured->Streams && R.IsMainSize && !On.IsCpu && O.wantsPeer("hand")) {
    static double Bandwidth = handWrittenTriadBandwidth(1 << 27);
    R.Figures.push_back(
        {"a triad's bandwidth", Role::Resident, Bandwidth, {}, true});
  }
}

static void writeFiles(const std::filesystem::path &Folder, const Machine &On,
                       std::span<const Row> Rows) {
  std::filesystem::create_directories(Folder);
  std::ofstream Table(Folder / "results.md"), Plot(Folder / "results.svg");
  writeHeading(Table, On.Name);
  for (const Row &R : Rows)
    writeRow(Table, R);
  writeMeans(Table, Rows);
  writePlot(Plot, On.Name, Rows);
  if (!Table.flush() || !Plot.flush())
    throw std::runtime_error("cannot write in " + Folder.string());
}

int main(int Count, char **Arguments) try {
  Options O = parseOptions(Count, Arguments);
  Machine On = findMachine();
  // OpenMP then only checks results, and its threads would spin beside the
  // timing.
  if (!On.SharesMemory)
    setenv("OMP_WAIT_POLICY", "passive", 0);
  std::vector<Row> Rows = listRows(O, On);
  writeHeading(std::cout, On.Name);
  bool AllRight = true;
  for (size_t Done = 0; Row &R : Rows) {
    std::cerr << "[" << ++Done << "/" << Rows.size() << "] " << R.Measured->Name
              << "\r";
    measureRow(R, O, On);
    writeRow(std::cout, R);
    AllRight &= std::ranges::all_of(R.Figures, &Figure::IsRight);
    if (!O.Folder.empty())
      writeFiles(O.Folder, On, std::span(Rows).first(Done));
  }
  writeMeans(std::cout, Rows);
  return AllRight ? 0 : 1;
} catch (const std::exception &Error) {
  std::cerr << "bench: " << Error.what() << "\n";
  return 1;
}
