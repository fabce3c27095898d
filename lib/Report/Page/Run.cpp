//===- Run.cpp - Where the time went --------------------------------------===//

#include "Report/Page/Figures.h"
#include "Report/Page/Sections.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace accc::report::page {
namespace {

constexpr size_t MostRows = 10;

void printShares(const Profile &Run, raw_ostream &Out) {
  std::map<Activity, Total> Sums;
  for (const Event &E : Run.Events)
    Sums[E.What].add(E);
  double Moving =
      Sums[Activity::Upload].Seconds + Sums[Activity::Download].Seconds;
  double &InRegions = Sums[Activity::Region].Seconds;
  InRegions =
      std::max(InRegions - Moving - Sums[Activity::Kernel].Seconds, 0.0);
  std::vector<std::pair<Look, double>> Shares;
  double Accounted = 0;
  for (const auto &[What, Sum] : Sums) {
    Accounted += Sum.Seconds;
    if (Sum.Seconds > 0)
      Shares.emplace_back(What == Activity::Region
                              ? Look{"waiting", "launching and waiting"}
                              : lookOf(What),
                          Sum.Seconds);
  }
  // Queues overlap, and then the parts are more than the run.
  double Whole = std::max(Run.end(), Accounted);
  Shares.push_back({{"elsewhere", "other host code"}, Whole - Accounted});
  Out << "<div class=\"shares\">";
  for (const auto &[Part, Seconds] : Shares)
    Out << formatv("<i class=\"{0}\" style=\"width:{1:P}\"></i>", Part.Class,
                   Seconds / Whole);
  Out << "</div><ul class=\"legend\">";
  for (const auto &[Part, Seconds] : Shares)
    Out << formatv("<li><i class=\"{0}\"></i>{1} <b>{2}</b> {3:P0}", Part.Class,
                   Part.Label, timeText(Seconds), Seconds / Whole);
  Out << "</ul>\n";
  if (Sums[Activity::Build].Seconds > Whole / 4)
    Out << "<p>Kernels are built on the first run only, and then come from the "
           "cache. Profile a second run.</p>\n";
  if (Moving > Sums[Activity::Kernel].Seconds &&
      Sums[Activity::Region].Count > 1)
    Out << "<p>Transfers take longer than kernels. If the same arrays cross "
           "many times, put <code>#pragma acc data</code> around the loop that "
           "repeats them.</p>\n";
}

void printCostliest(const Profile &Run, raw_ostream &Out) {
  using Subject = std::tuple<StringRef, unsigned, Activity, StringRef>;
  std::map<Subject, Total> Sums;
  for (const Event &E : Run.Events)
    if (E.What >= Activity::HostRun)
      Sums[{E.File, E.Line, E.What, E.What == Activity::Kernel ? "" : E.Name}]
          .add(E);
  std::vector<std::pair<Subject, Total>> Rows(Sums.begin(), Sums.end());
  std::ranges::stable_sort(Rows, std::greater(),
                           [](auto &Row) { return Row.second.Seconds; });
  if (Rows.empty() || Rows.front().second.Seconds <= 0)
    return;
  Out << "<h3>The costliest lines</h3>\n<table><tr><th>Line<th>What<th>Times"
         "<th>Time<th><th>Bytes and rates\n";
  for (const auto &[Of, Sum] : ArrayRef(Rows).take_front(MostRows)) {
    auto [File, Line, What, Name] = Of;
    Out << formatv(
        "<tr><td>{0}<td>{1} {2}<td>{3:N}<td>{4}<td class=\"gauge\"><i "
        "class=\"{5}\" style=\"width:{6:P}\"></i><td>{7}\n",
        placeText(File, Line), lookOf(What).Label,
        What == Activity::HostRun ? "because " + prose(Name)
        : Name.empty()            ? ""
                                  : "of <code>" + escape(Name) + "</code>",
        Sum.Count, timeText(Sum.Seconds), lookOf(What).Class,
        Sum.Seconds / Rows.front().second.Seconds,
        Sum.Bytes > 0 ? amountText(Sum.Bytes, "B") + ratesText(Sum) : "");
  }
  Out << "</table>\n";
}

/// The program may have been built from another folder.
bool isSameFile(StringRef A, StringRef B) {
  return sys::path::filename(A) == sys::path::filename(B) &&
         all_of(zip(make_range(sys::path::rbegin(A), sys::path::rend(A)),
                    make_range(sys::path::rbegin(B), sys::path::rend(B))),
                [](const auto &Parts) {
                  auto [One, Other] = Parts;
                  return One == Other || One.starts_with(".") ||
                         Other.starts_with(".");
                });
}

} // namespace

std::vector<const Event *> eventsOf(const RegionReport &Region, Sources &Files,
                                    const Profile *Run) {
  std::vector<const Event *> Events;
  if (!Run)
    return Events;
  const ir::Location &Where = Region.Where;
  std::vector<KernelGroup> Stretches = groupKernels(Region, Files);
  Stretches.push_back(
      {Where.File, Where.Line, Files.of(Where).lastLineOf(Where)});
  for (const Event &E : Run->Events)
    if (any_of(Stretches, [&](const KernelGroup &Part) {
          return Part.First <= E.Line && E.Line <= Part.Last &&
                 isSameFile(E.File, asUtf8(Part.File));
        }))
      Events.push_back(&E);
  return Events;
}

void printRun(const Profile &Run, raw_ostream &Out) {
  if (Run.end() <= 0)
    return;
  Out << "<section id=\"run\"><h2>Where the time goes <small>"
      << timeText(Run.end()) << " up to the last event</small></h2>\n";
  printShares(Run, Out);
  drawTimeline(Run, Out);
  printCostliest(Run, Out);
  drawRoofline(Run, Out);
  Out << "</section>\n";
}

} // namespace accc::report::page
