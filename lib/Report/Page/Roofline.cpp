//===- Roofline.cpp - Kernels against the device's limits -----------------===//

#include "Report/Page/Figures.h"

#include <cmath>

using namespace llvm;

namespace accc::report::page {
namespace {

constexpr double Left = 90, Top = 12, Width = 400, Height = 260;
constexpr size_t MostPoints = 9;

struct Point {
  StringRef File;
  unsigned Line;
  Total Sum;

  double intensity() const { return Sum.Operations / Sum.Bytes; }
  double rate() const { return Sum.Operations / Sum.Seconds; }
};

/// A nest's launches share a line, and the first has the work of all.
std::vector<Point> slowestKernels(const Profile &Run) {
  std::map<std::pair<StringRef, unsigned>, Total> Sums;
  for (const Event &E : Run.Events)
    if (E.What == Activity::Kernel)
      Sums[{E.File, E.Line}].add(E);
  std::vector<Point> Points;
  for (const auto &[Place, Sum] : Sums)
    if (Sum.Seconds > 0 && Sum.Bytes > 0 && Sum.Operations > 0)
      Points.push_back({Place.first, Place.second, Sum});
  std::ranges::stable_sort(Points, std::greater(),
                           [](const Point &P) { return P.Sum.Seconds; });
  Points.resize(std::min(Points.size(), MostPoints));
  return Points;
}

/// A logarithmic axis over whole decades.
struct Axis {
  double Low = INFINITY, High = -INFINITY;

  void cover(double Value) {
    Low = std::min(Low, std::floor(std::log10(Value) - 0.1));
    High = std::max(High, std::ceil(std::log10(Value) + 0.1));
  }
  double share(double Value) const {
    return (std::log10(Value) - Low) / (High - Low);
  }
};

class Roofline {
public:
  Roofline(std::vector<Point> Kernels, const std::optional<Peaks> &Limits,
           raw_ostream &Out)
      : Points(std::move(Kernels)), Limits(Limits), Out(Out) {
    for (const Point &P : Points) {
      X.cover(P.intensity());
      Y.cover(P.rate());
    }
    for (double Peak :
         {Limits ? Limits->Floats : 0, Limits ? Limits->Doubles : 0})
      if (Peak > 0) {
        X.cover(Peak / Limits->Bytes);
        Y.cover(Peak);
      }
  }

  void draw() {
    Out << formatv("<div class=\"pair\"><svg class=\"plot roofline\" "
                   "viewBox=\"0 0 {0} {1}\">\n",
                   Left + Width + (Limits ? 150 : 20), Top + Height + 42);
    drawAxes();
    if (Limits)
      drawRoofs();
    for (auto [Index, P] : enumerate(Points))
      Out << formatv("<g><title>{0}</title><circle class=\"compute\" "
                     "cx=\"{1}\" cy=\"{2}\" r=\"9\"/><text class=\"mid dot\" "
                     "x=\"{1}\" y=\"{2}\" dy=\"4\">{3}</text></g>\n",
                     placeText(P.File, P.Line), xOf(P.intensity()),
                     yOf(P.rate()), Index + 1);
    Out << "</svg>\n<div>";
    printTable();
    Out << "</div></div>\n";
  }

private:
  double xOf(double Intensity) const {
    return Left + Width * X.share(Intensity);
  }
  double yOf(double Rate) const { return Top + Height * (1 - Y.share(Rate)); }

  void drawAxes() {
    for (int Decade = X.Low; Decade <= X.High; ++Decade)
      Out << formatv("<path class=\"grid\" d=\"M{0} {1}v{2}\"/><text "
                     "class=\"mid\" x=\"{0}\" y=\"{3}\">{4}</text>\n",
                     xOf(std::pow(10, Decade)), Top, Height, Top + Height + 16,
                     numberText(std::pow(10, Decade)));
    for (int Decade = Y.Low; Decade <= Y.High; ++Decade)
      Out << formatv("<path class=\"grid\" d=\"M{0} {1}h{2}\"/><text "
                     "class=\"end\" x=\"{3}\" y=\"{1}\" dy=\"4\">{4}</text>\n",
                     Left, yOf(std::pow(10, Decade)), Width, Left - 6,
                     amountText(std::pow(10, Decade), "FLOP/s"));
    Out << formatv("<text class=\"mid\" x=\"{0}\" y=\"{1}\">floating-point "
                   "operations per byte</text>\n",
                   Left + Width / 2, Top + Height + 36);
  }

  void drawRoofs() {
    double Start =
        std::max(std::pow(10, X.Low), std::pow(10, Y.Low) / Limits->Bytes);
    double FromX = xOf(Start), FromY = yOf(Start * Limits->Bytes);
    for (auto [Peak, Type] :
         {std::pair(Limits->Floats, "float"), {Limits->Doubles, "double"}})
      if (Peak > 0)
        Out << formatv(
            "<path class=\"roof\" d=\"M{0} {1}L{2} {3}H{4}\"/><text "
            "x=\"{4}\" y=\"{3}\" dx=\"6\" dy=\"{5}\">{6}, {7}</text>\n",
            FromX, FromY, xOf(Peak / Limits->Bytes), yOf(Peak), Left + Width,
            Peak == Limits->Floats ? 0 : 10, Type, amountText(Peak, "FLOP/s"));
    double Slope =
        std::atan2(Height / (Y.High - Y.Low), Width / (X.High - X.Low));
    Out << formatv("<text transform=\"translate({0} {1}) rotate({2})\" "
                   "class=\"end\" x=\"-8\" y=\"-7\">memory, {3}</text>\n",
                   xOf(Limits->Floats / Limits->Bytes), yOf(Limits->Floats),
                   -Slope * 180 / numbers::pi,
                   amountText(Limits->Bytes, "B/s"));
  }

  /// The trace does not tell a kernel's type, so the higher roof is taken.
  std::string standingOf(const Point &P) const {
    double ByMemory = P.intensity() * Limits->Bytes;
    return formatv("{0:P0} of the {1} roof",
                   P.rate() / std::min(ByMemory, Limits->Floats),
                   ByMemory < Limits->Floats ? "memory" : "float");
  }

  void printTable() {
    Out << "<table><tr><th><th>Kernel<th>Per byte<th>Rate<th>"
        << (Limits ? "Reaches" : "") << '\n';
    for (auto [Index, P] : enumerate(Points))
      Out << formatv("<tr><td>{0}<td>{1}<td>{2}<td>{3}<td>{4}\n", Index + 1,
                     placeText(P.File, P.Line), numberText(P.intensity()),
                     amountText(P.rate(), "FLOP/s"),
                     Limits ? standingOf(P) : "");
    Out << "</table><p class=\"aside\">";
    if (!Limits) {
      Out << "To see the device's limits as roofs, run <code>accc-info --peaks "
             "&gt; peaks.json</code> where the program ran, and add "
             "<code>--acc-use-profile=peaks.json</code>.</p>";
      return;
    }
    Out << "The roofs were measured on " << escape(Limits->Device)
        << ". Under the slope, memory is the limit: fuse loops, or use smaller "
           "types. Under the flat part, arithmetic is. A kernel far below both "
           "may be too short to fill the device, or may read with a stride. "
           "One above the slope finds its data in a cache.</p>";
  }

  std::vector<Point> Points;
  const std::optional<Peaks> &Limits;
  raw_ostream &Out;
  Axis X, Y;
};

} // namespace

void drawRoofline(const Profile &Run, raw_ostream &Out) {
  std::vector<Point> Points = slowestKernels(Run);
  if (Points.empty())
    return;
  Out << "<h3>Roofline</h3>\n";
  Roofline(std::move(Points), Run.Limits, Out).draw();
}

} // namespace accc::report::page
