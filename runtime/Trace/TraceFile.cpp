//===- TraceFile.cpp - The profile as a trace -----------------------------===//

#include "Trace/TraceFile.h"

#include <cmath>
#include <locale>
#include <map>
#include <unistd.h>
#include <utility>

namespace accc::runtime::profile {

namespace {

/// Perfetto drops a slice that begins inside another and ends after it. Events
/// can seem to, since each is timed by two clocks; such a one is moved on.
void separate(std::vector<Event> &Events) {
  std::ranges::stable_sort(Events, {}, &Event::Start);
  std::map<std::string, Int> Ends;
  for (Event &Each : Events) {
    Int Start = std::llround(Each.Start * 1e9),
        Duration = std::llround(Each.Duration * 1e9);
    Int &End = Ends[Each.Track];
    if (Start + Duration > End || Each.IsOnDevice)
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
    bool IsNamed = !Each.Name.empty() && Each.What != Kind::HostFallback;
    Stream << concat(
        ",\n", R"({"ph": "X", "cat": ")", nameOf(Each.What), R"(", "name": )",
        jsonString(IsNamed ? Each.Name : nameOf(Each.What)), ", ", Where,
        R"(, "ts": )", fixed(Each.Start * 1e6, 3), R"(, "dur": )",
        fixed(Each.Duration * 1e6, 3), R"(, "args": {"file": )",
        jsonString(Each.File), R"(, "function": )", jsonString(Each.Function),
        R"(, "line": )", Each.Line, R"(, "bytes": )", Each.Bytes,
        R"(, "flops": )", fixed(Each.Flops, 0),
        Each.What == Kind::HostFallback
            ? R"(, "cause": )" + jsonString(Each.Name)
            : "",
        "}}");
  }
  Stream << "\n]}\n";
}

} // namespace accc::runtime::profile
