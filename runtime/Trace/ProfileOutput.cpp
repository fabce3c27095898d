//===- ProfileOutput.cpp - The profile as text and as a trace -------------===//

#include "Trace/ProfileOutput.h"

#include <cmath>
#include <iomanip>
#include <locale>
#include <unistd.h>

namespace accc::runtime {

namespace profile {
namespace {

const char *nameOf(Kind What) {
  static constexpr const char *Names[] = {"start-up", "build",  "region",
                                          "host run", "kernel", "upload",
                                          "download"};
  return Names[int(What)];
}

std::string fixed(double Value, int Digits) {
  return concat(std::fixed, std::setprecision(Digits), Value);
}

std::string timeText(double Seconds) { return fixed(Seconds * 1e3, 3) + " ms"; }

std::string rateText(double Amount, double Seconds, const char *Unit) {
  if (Amount <= 0 || Seconds <= 0)
    return "";
  return concat(", ", fixed(Amount / Seconds / 1e9, 2), " ", Unit);
}

std::string placeText(const Subject &Of) {
  return Of.File.empty() ? Of.Function : concat(Of.File, ":", Of.Line);
}

bool isTransfer(Kind What) {
  return What == Kind::Upload || What == Kind::Download;
}

std::string countText(const Subject &Of, Int Count) {
  if (Of.What == Kind::Launch)
    return concat(Count, Count == 1 ? " launch" : " launches");
  return concat(Count, Count == 1 ? " time" : " times");
}

std::string lineText(const Subject &Of, const Total &Sum) {
  std::string Text = nameOf(Of.What);
  // A routine such as acc_copyin knows neither a line nor a name.
  if (isTransfer(Of.What) && Of.Line > 0)
    Text += Of.Name.empty() ? " of scalars" : " " + quote(Of.Name.c_str());
  Text += concat(": ", countText(Of, Sum.Count), ", ", timeText(Sum.Duration));
  if (Of.What == Kind::HostRun)
    return Text + ", because " + Of.Name;
  if (isTransfer(Of.What))
    Text += concat(", ", Sum.Bytes, " bytes");
  return Text + rateText(double(Sum.Bytes), Sum.Duration, "GB/s") +
         rateText(Sum.Flops, Sum.Duration, "GFLOP/s");
}

/// The data clause that would keep the array of the upload \p Of on the device.
std::string clauseFor(Subject Of, const Summary &Seen) {
  auto Found = Seen.Arrays.find({Of.File, Of.Line, Of.Name});
  Named Array = Found == Seen.Arrays.end() ? Named() : Found->second;
  Touch All = Array.Own;
  for (Int Address : Array.Addresses)
    All.add(Seen.Touches.at(Address));
  Of.What = Kind::Download;
  std::string Range = Found == Seen.Arrays.end() ? "" : "[FIRST:COUNT]";
  if (Int Size = Array.IndexBytes) {
    Int First = All.Offsets.Begin / Size;
    Range = concat("[", First, ":", (All.Offsets.End + Size - 1) / Size - First,
                   "]");
  }
  return concat(All.Writes || Seen.Totals.contains(Of) ? " copy(" : " copyin(",
                Of.Name, Range, ")");
}

/// For the uploads of one directive that were repeated.
struct Waste {
  acc_construct_t Construct = acc_construct_runtime_api;
  std::string Arrays, Clauses;

  std::string remedy() const {
    switch (Construct) {
    case acc_construct_kernels:
    case acc_construct_parallel:
      return "put `#pragma acc data" + Clauses +
             "` around the loop that repeats this region, unless the host uses "
             "that data in between";
    case acc_construct_update:
      return "update only after the host has changed the data";
    default:
      return "keep the data on the device around the loop that repeats this";
    }
  }
};

std::string transferAdvice(const Summary &Seen) {
  constexpr Int LeastRepeats = 2;
  std::map<std::string, Waste> ByPlace;
  for (const auto &[Of, Sum] : Seen.Totals) {
    if (Sum.Repeats < LeastRepeats || Of.Name.empty())
      continue;
    Waste &Here = ByPlace[placeText(Of)];
    Here.Construct = Sum.Construct;
    Here.Arrays += concat("advice: ", placeText(Of), ": '", Of.Name,
                          "' went to the device unchanged ", Sum.Repeats,
                          " times (", Sum.RepeatedBytes, " bytes)\n");
    Here.Clauses += clauseFor(Of, Seen);
  }
  std::string Text;
  for (const auto &[Place, Here] : ByPlace)
    Text += concat(Here.Arrays, "advice: ", Place, ": ", Here.remedy(), "\n");
  return Text;
}

/// Where the time went, and Amdahl's bound.
std::string shareAdvice(const Summary &Seen, double Elapsed) {
  double Kernels = 0, Transfers = 0, Once = 0;
  for (const auto &[Of, Sum] : Seen.Totals) {
    Kernels += Of.What == Kind::Launch ? Sum.Duration : 0;
    Transfers += isTransfer(Of.What) ? Sum.Duration : 0;
    Once += Of.What == Kind::Start || Of.What == Kind::Build ? Sum.Duration : 0;
  }
  auto Share = [&](double Part) {
    return fixed(100 * Part / Elapsed, 1) + "%";
  };
  // Queues that run side by side may add up to more than the whole.
  double OnHost = Elapsed - Kernels - Transfers;
  if (Kernels + Transfers <= 0 || OnHost <= 0)
    return "";
  return concat("advice: kernels take ", Share(Kernels),
                " of the run, and transfers ", Share(Transfers),
                ". The host takes ", Share(OnHost), " (", Share(Once),
                " to start and build), so faster kernels and fewer transfers "
                "can speed it up ",
                fixed(Elapsed / OnHost, 2), " times at most\n");
}

/// Perfetto drops a slice that begins inside another and ends after it. Events
/// can seem to, since each is timed by two clocks; such a one is moved on.
void separate(std::vector<Event> &Events) {
  std::ranges::stable_sort(Events, {}, &Event::Start);
  std::map<std::string, Int> Ends;
  for (Event &Each : Events) {
    Int Start = std::llround(Each.Start * 1e9),
        Duration = std::llround(Each.Duration * 1e9);
    Int &End = Ends[Each.Track];
    if (Start + Duration > End || Each.Track.starts_with("device"))
      Start = std::max(Start, End);
    End = std::max(End, Start + Duration);
    Each.Start = double(Start) * 1e-9;
    Each.Duration = double(Duration) * 1e-9;
  }
}

/// The bytes of the first character of \p Text; 0 if they are not UTF-8.
size_t characterBytes(std::string_view Text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  std::mbstate_t State = {};
  const auto *First = reinterpret_cast<const char8_t *>(Text.data());
  return std::use_facet<Decoder>(std::locale::classic())
      .length(State, First, First + Text.size(), 1);
}

/// A path may be in any encoding, but JSON is UTF-8.
std::string jsonString(std::string_view Text) {
  constexpr int Replacement = 0xFFFD;
  std::ostringstream Stream;
  Stream.imbue(std::locale::classic());
  Stream << '"' << std::hex << std::setfill('0');
  while (!Text.empty()) {
    size_t Bytes = characterBytes(Text);
    unsigned char First = Text[0];
    if (!Bytes || First == '"' || First == '\\' || First < ' ')
      Stream << "\\u" << std::setw(4) << (Bytes ? First : Replacement);
    else
      Stream << Text.substr(0, Bytes);
    Text.remove_prefix(std::max<size_t>(Bytes, 1));
  }
  return Stream.str() + '"';
}

} // namespace

std::string formatSummary(const Summary &Seen, double Elapsed) {
  std::string Text = "accc profile: " + timeText(Elapsed) + " in all\n";
  std::string Heading;
  for (const auto &[Of, Sum] : Seen.Totals) {
    std::string Own =
        Of.File.empty() ? Of.Function : Of.File + ", " + Of.Function;
    if (std::exchange(Heading, Own) != Own)
      Text += Own + ":\n";
    Text += concat(std::setw(7), Of.Line ? concat(Of.Line, ",") : "", " ",
                   lineText(Of, Sum), "\n");
  }
  return Text + transferAdvice(Seen) + shareAdvice(Seen, Elapsed);
}

void writeTrace(std::ostream &Stream, std::vector<Event> Events) {
  separate(Events);
  std::map<std::string, size_t> Tracks;
  Stream << R"({"displayTimeUnit": "ms", "traceEvents": [)" << "\n"
         << concat(R"({"ph": "M", "name": "process_name", "pid": )", getpid(),
                   R"(, "args": {"name": "accc"}})");
  for (const Event &Each : Events) {
    auto [Track, IsNew] = Tracks.emplace(Each.Track, Tracks.size() + 1);
    std::string Where =
        concat(R"("pid": )", getpid(), R"(, "tid": )", Track->second);
    if (IsNew)
      Stream << ",\n"
             << R"({"ph": "M", "name": "thread_name", )" << Where
             << R"(, "args": {"name": )" << jsonString(Each.Track) << "}}";
    bool IsNamed = !Each.Name.empty() && Each.What != Kind::HostRun;
    Stream << concat(
        ",\n", R"({"ph": "X", "cat": ")", nameOf(Each.What), R"(", "name": )",
        jsonString(IsNamed ? Each.Name : nameOf(Each.What)), ", ", Where,
        R"(, "ts": )", fixed(Each.Start * 1e6, 3), R"(, "dur": )",
        fixed(Each.Duration * 1e6, 3), R"(, "args": {"file": )",
        jsonString(Each.File), R"(, "function": )", jsonString(Each.Function),
        R"(, "line": )", Each.Line, R"(, "bytes": )", Each.Bytes,
        R"(, "flops": )", fixed(Each.Flops, 0),
        Each.What == Kind::HostRun ? R"(, "cause": )" + jsonString(Each.Name)
                                   : "",
        "}}");
  }
  Stream << "\n]}\n";
}

} // namespace profile

} // namespace accc::runtime
