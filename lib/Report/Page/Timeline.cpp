//===- Timeline.cpp - What ran when ---------------------------------------===//

#include "Report/Page/Figures.h"

#include <cmath>

using namespace llvm;

namespace accc::report::page {
namespace {

constexpr double Left = 170, Width = 1000, RowHeight = 24;
/// Bars are this wide at least, and those that touch then become one.
constexpr double LeastWidth = 1;
constexpr size_t CloseUpEvents = 24;

bool isOnDevice(const Event &E) { return E.What >= Activity::Kernel; }

class Timeline {
public:
  Timeline(const Profile &Run, double From, double To, raw_ostream &Out)
      : Run(Run), From(From), To(To), Out(Out) {}

  void draw() {
    std::map<std::pair<Activity, int64_t>, std::vector<const Event *>> Rows;
    for (const Event &E : Run.Events)
      if (E.Start <= To && E.Start + E.Duration >= From)
        Rows[{E.What, isOnDevice(E) ? E.Track : 0}].push_back(&E);
    double Height = RowHeight * Rows.size();
    Out << formatv("<svg class=\"plot timeline\" viewBox=\"0 0 {0} {1}\">\n",
                   Left + Width + 30, Height + 22);
    drawAxis(Height);
    for (auto [Index, Row] : enumerate(make_second_range(Rows)))
      drawRow(Row, RowHeight * Index);
    Out << "</svg>\n";
  }

private:
  double xOf(double Time) const {
    return Left + Width * std::clamp((Time - From) / (To - From), 0.0, 1.0);
  }

  void drawAxis(double Height) {
    double Step = std::pow(10, std::floor(std::log10((To - From) / 2)));
    Step *= To - From > 10 * Step ? 2 : To - From < 5 * Step ? 0.5 : 1;
    for (int Tick = 0; Tick * Step <= To - From; ++Tick)
      Out << formatv("<path class=\"grid\" d=\"M{0} 0v{1}\"/><text x=\"{0}\" "
                     "y=\"{2}\" class=\"mid\">{3}{4}</text>\n",
                     xOf(From + Tick * Step), Height, Height + 15,
                     From > 0 ? "+" : "", timeText(Tick * Step));
  }

  void drawRow(ArrayRef<const Event *> Events, double Y) {
    const Event &First = *Events.front();
    auto Track = Run.TrackNames.find(First.Track);
    bool IsNamed = isOnDevice(First) && Track != Run.TrackNames.end();
    Out << formatv("<text x=\"{0}\" y=\"{1}\" class=\"end\">{2}: {3}</text>\n",
                   Left - 8, Y + 16, IsNamed ? escape(Track->second) : "host",
                   lookOf(First.What).Label);
    while (!Events.empty())
      drawBar(Events, Y);
  }

  /// Draws the first of \p Events with those that merge with it, and drops
  /// them.
  void drawBar(ArrayRef<const Event *> &Events, double Y) {
    const Event &First = *Events.front();
    double Begin = xOf(First.Start), End = Begin + LeastWidth;
    Total Sum;
    do {
      const Event &E = *Events.consume_front();
      End = std::max(End, xOf(E.Start + E.Duration));
      Sum.add(E);
    } while (!Events.empty() && xOf(Events.front()->Start) < End);
    std::string What = Sum.Count > 1 ? countText(Sum.Count, "event", "events")
                                     : escape(First.Name) + " " +
                                           placeText(First.File, First.Line);
    Out << formatv("<rect class=\"{0}\" x=\"{1}\" y=\"{2}\" width=\"{3}\" "
                   "height=\"16\"><title>{4}: {5}{6}</title></rect>\n",
                   lookOf(First.What).Class, Begin, Y + 4, End - Begin, What,
                   timeText(Sum.Seconds), ratesText(Sum));
  }

  const Profile &Run;
  double From, To;
  raw_ostream &Out;
};

} // namespace

void drawTimeline(const Profile &Run, raw_ostream &Out) {
  if (Run.end() <= 0)
    return;
  Out << "<h3>Timeline</h3>\n";
  Timeline(Run, 0, Run.end(), Out).draw();
  std::vector<const Event *> Commands;
  for (const Event &E : Run.Events)
    if (isOnDevice(E))
      Commands.push_back(&E);
  if (Commands.size() < 2 * CloseUpEvents)
    return;
  const Event &First = *Commands[Commands.size() / 2],
              &Last = *Commands[Commands.size() / 2 + CloseUpEvents - 1];
  double To = Last.Start + Last.Duration;
  if (To <= First.Start)
    return;
  Out << formatv("<p class=\"aside\">A close-up of {0} commands, from {1} on. "
                 "In a gap, the device waits for the host.</p>\n",
                 CloseUpEvents, timeText(First.Start));
  Timeline(Run, First.Start, To, Out).draw();
}

} // namespace accc::report::page
