//===- ProfileOutput.cpp - The profile as text and as a trace -------------===//

#include "Trace/ProfileOutput.h"

#include <iomanip>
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

std::string lineText(const Subject &Of, const Total &Sum) {
  std::string Text = concat(nameOf(Of.What));
  if (!Of.Name.empty() && Of.What != Kind::HostRun)
    Text += " " + quote(Of.Name.c_str());
  Text += concat(": ", Sum.Count, Sum.Count == 1 ? " time, " : " times, ",
                 timeText(Sum.Duration));
  if (Of.What == Kind::HostRun)
    return Text + ", because " + Of.Name;
  if (Of.What == Kind::Upload || Of.What == Kind::Download)
    Text += concat(", ", Sum.Bytes, " bytes");
  return Text + rateText(double(Sum.Bytes), Sum.Duration, "GB/s") +
         rateText(Sum.Operations, Sum.Duration, "Gop/s");
}

std::string adviceText(const std::map<Subject, Total> &Totals, double Elapsed) {
  constexpr Int LeastRepeats = 2;
  std::string Text;
  double OnDevice = 0;
  for (const auto &[Of, Sum] : Totals) {
    if (Of.What == Kind::Launch || Of.What == Kind::Upload ||
        Of.What == Kind::Download)
      OnDevice += Sum.Duration;
    if (Sum.Repeats < LeastRepeats || Of.Name.empty())
      continue;
    bool ComesBack = Totals.contains(
        {Of.File, Of.Line, Kind::Download, Of.Name, Of.Function});
    Text += concat("advice: ", placeText(Of), ": '", Of.Name,
                   "' went to the device unchanged ", Sum.Repeats, " times (",
                   Sum.RepeatedBytes, " bytes); put `#pragma acc data ",
                   ComesBack ? "copy(" : "copyin(", Of.Name,
                   ")`, with its range, around the loop that repeats this\n");
  }
  double OnHost = Elapsed - OnDevice;
  if (OnDevice > 0 && OnHost > 0)
    Text += concat("advice: kernels and transfers take ",
                   fixed(100 * OnDevice / Elapsed, 1),
                   "% of the run, so faster "
                   "ones can speed it up ",
                   fixed(Elapsed / OnHost, 2), " times at most\n");
  return Text;
}

std::string jsonString(const std::string &Text) {
  std::ostringstream Stream;
  Stream << '"' << std::hex << std::setfill('0');
  for (unsigned char Character : Text) {
    if (Character == '"' || Character == '\\' || Character < ' ')
      Stream << "\\u" << std::setw(4) << int(Character);
    else
      Stream << Character;
  }
  return Stream.str() + '"';
}

} // namespace

std::string formatSummary(const std::map<Subject, Total> &Totals,
                          double Elapsed) {
  std::string Text = "accc profile: " + timeText(Elapsed) + " in all\n";
  std::string Heading;
  for (const auto &[Of, Sum] : Totals) {
    std::string Own =
        Of.File.empty() ? Of.Function : Of.File + ", " + Of.Function;
    if (std::exchange(Heading, Own) != Own)
      Text += Own + ":\n";
    Text += concat(std::setw(7), Of.Line ? concat(Of.Line, ",") : "", " ",
                   lineText(Of, Sum), "\n");
  }
  return Text + adviceText(Totals, Elapsed);
}

void writeTrace(std::ostream &Stream, const std::vector<Event> &Events) {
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
        R"(, "operations": )", fixed(Each.Operations, 0),
        Each.What == Kind::HostRun ? R"(, "cause": )" + jsonString(Each.Name)
                                   : "",
        "}}");
  }
  Stream << "\n]}\n";
}

} // namespace profile

} // namespace accc::runtime
