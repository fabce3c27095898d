//===- Plot.cpp - The ratios as dots on a logarithmic axis, in SVG --------===//

#include "Results.h"

#include <cmath>

constexpr int Left = 190, Top = 60, RowHeight = 20, Octave = 50;
constexpr int LowestPower = -3, HighestPower = 7;
constexpr int Right = Left + (HighestPower - LowestPower) * Octave;
constexpr const char *Colours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                   "#cc79a7", "#56b4e9", "#000000", "#999999"};

static double placeOf(double Power) {
  return Left +
         (std::clamp<double>(Power, LowestPower, HighestPower) - LowestPower) *
             Octave;
}

static void text(std::ostream &Out, double X, double Y, const char *Anchor,
                 const std::string &Words) {
  Out << "<text x='" << X << "' y='" << Y + 4 << "' text-anchor='" << Anchor
      << "'>";
  for (char C : Words)
    Out << (C == '<' ? "&lt;" : C == '&' ? "&amp;" : std::string(1, C));
  Out << "</text>\n";
}

static void line(std::ostream &Out, double X1, double Y1, double X2, double Y2,
                 const char *Colour) {
  Out << "<path d='M" << X1 << " " << Y1 << "L" << X2 << " " << Y2
      << "' stroke='" << Colour << "'/>\n";
}

static void dot(std::ostream &Out, double X, double Y, size_t Peer) {
  Out << "<circle cx='" << X << "' cy='" << Y << "' r='5' opacity='0.85' fill='"
      << Colours[Peer % std::size(Colours)] << "'/>\n";
}

static void drawAxis(std::ostream &Out, int Bottom) {
  for (int Power = LowestPower; Power <= HighestPower; ++Power) {
    line(Out, placeOf(Power), Top - 10, placeOf(Power), Bottom,
         Power ? "#ddd" : "#000");
    text(Out, placeOf(Power), Top - 20, "middle",
         (Power < 0 ? "1/" : "") + std::to_string(1 << std::abs(Power)));
  }
}

void writePlot(std::ostream &Out, const std::string &Device,
               std::span<const Row> Rows) {
  int Lines = std::ranges::count_if(Rows, &Row::IsMainSize);
  int Bottom = Top + std::max<int>(Lines, std::size(Colours)) * RowHeight;
  Out << "<svg xmlns='http://www.w3.org/2000/svg' width='" << Right + 210
      << "' height='" << Bottom + 10
      << "' font-family='sans-serif' font-size='12'>\n"
         "<rect width='100%' height='100%' fill='#fff'/>\n";
  text(Out, 10, 14, "start",
       "accc's speed over each peer's, with resident data, on " + Device);
  drawAxis(Out, Bottom);
  std::vector<std::string> Peers;
  int Y = Top;
  for (const Row &R : Rows) {
    if (!R.IsMainSize)
      continue;
    text(Out, Left - 10, Y, "end",
         R.Measured->Name + (", " + std::to_string(R.N)));
    line(Out, Left, Y, Right, Y, "#eee");
    for (const Ratio &Each : R.ratios()) {
      if (Each.Theirs->Kind != Role::Resident)
        continue;
      size_t Peer = std::ranges::find(Peers, Each.Peer) - Peers.begin();
      if (Peer == Peers.size())
        Peers.push_back(Each.Peer);
      dot(Out, placeOf(std::log2(Each.Value)), Y, Peer);
    }
    Y += RowHeight;
  }
  for (size_t Peer = 0; Peer < Peers.size(); ++Peer) {
    dot(Out, Right + 25, Top + Peer * RowHeight, Peer);
    text(Out, Right + 36, Top + Peer * RowHeight, "start", Peers[Peer]);
  }
  Out << "</svg>\n";
}
