//===- Sketches.cpp - Small drawings of tiles and dependences -------------===//

#include "Report/Page/Figures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace accc::report::page {

/// A block of cells; its lines are left out where they would merge.
static void drawBlock(double Rows, double Columns, StringRef Class,
                      const std::string &Caption, raw_ostream &Out) {
  constexpr double MostHeight = 56, MostWidth = 200, MostCell = 6,
                   LeastCell = 3;
  // Only a work-group may be long and flat; blocks keep one scale.
  double Cell =
      std::min({MostCell, MostHeight / Rows,
                (Class == "compute" ? MostWidth : MostHeight) / Columns});
  double Width = Columns * Cell, Height = std::max(Rows * Cell, LeastCell);
  Out << formatv("<figure><svg width=\"{0}\" height=\"{1}\"><rect "
                 "class=\"{2}\" width=\"{0}\" height=\"{1}\"/>",
                 Width, Height, Class);
  if (Cell >= LeastCell) {
    Out << "<path class=\"cells\" d=\"";
    for (int Row = 1; Row < Rows; ++Row)
      Out << formatv("M0 {0}h{1}", Row * Cell, Width);
    for (int Column = 1; Column < Columns; ++Column)
      Out << formatv("M{0} 0v{1}", Column * Cell, Height);
    Out << "\"/>";
  }
  Out << "</svg><figcaption>" << Caption << "</figcaption></figure>";
}

void drawTiles(const ir::Remark &Kernel, raw_ostream &Out) {
  static const Regex Vector("^#pragma.*vector\\(([1-9][0-9]{0,5})\\)"),
      Block("\\[([1-9][0-9]{0,5})x([1-9][0-9]{0,5})\\] block of ('.*')");
  std::vector<std::string> Sides;
  std::string Blocks;
  raw_string_ostream BlocksOut(Blocks);
  SmallVector<StringRef> Found;
  for (const ir::Remark &Detail : Kernel.Details) {
    if (Vector.match(Detail.Text, &Found))
      Sides.push_back(Found[1].str());
    else if (Block.match(Detail.Text, &Found))
      drawBlock(std::stoi(Found[1].str()), std::stoi(Found[2].str()), "upload",
                formatv("{0}×{1} of {2} in local memory", Found[1], Found[2],
                        prose(Found[3])),
                BlocksOut);
  }
  if (Sides.empty())
    return;
  Out << "<div class=\"tiles\">";
  drawBlock(Sides.size() > 1 ? std::stoi(Sides.end()[-2]) : 1,
            std::stoi(Sides.back()), "compute",
            "a work-group of " + join(Sides, "×") + " work-items", Out);
  Out << Blocks << "</div>\n";
}

void drawDependence(unsigned Distance, raw_ostream &Out) {
  constexpr unsigned Shown = 8, Step = 40, Side = 32, Top = 22;
  if (Distance == 0 || Distance > Shown / 2)
    return;
  Out << formatv("<svg class=\"chain\" width=\"{0}\" height=\"42\" role=\"img\""
                 " aria-label=\"which iteration waits for which\">",
                 Shown * Step + 70);
  for (unsigned I = 0; I < Shown; ++I) {
    unsigned Middle = I * Step + Side / 2;
    Out << formatv(
        "<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"18\" "
        "rx=\"3\"/><text x=\"{3}\" y=\"35\" class=\"mid\">{4}</text>",
        I * Step + 1, Top, Side, Middle + 1, I + 1);
    if (I + Distance < Shown)
      Out << formatv("<path d=\"M{0} {1}c0-22 {2}-22 {2}-1l-4-5m4 5l3-6\"/>",
                     Middle + 6, Top, Distance * Step - 10);
  }
  Out << formatv("<text x=\"{0}\" y=\"35\">iterations</text></svg>",
                 Shown * Step);
}

} // namespace accc::report::page
