//===- Sketches.cpp - Small drawings of tiles and dependences -------------===//

#include "Report/Page/Figures.h"

#include "IR/Messages.h"

#include "llvm/ADT/StringExtras.h"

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

/// The work-items of a group that share the loop of \p Detail, or 0.
static int64_t widthIn(const ir::Remark &Detail) {
  if (auto Loop = msg::Mapped.match(Detail.Says))
    for (const auto *Clause : {&msg::ParallelVector, &msg::Vector})
      if (auto Width = Clause->match(std::get<0>(*Loop)))
        return std::get<0>(*Width);
  return 0;
}

void drawTiles(const ir::Remark &Kernel, raw_ostream &Out) {
  std::vector<int64_t> Sides;
  std::string Blocks;
  raw_string_ostream BlocksOut(Blocks);
  for (const ir::Remark &Detail : Kernel.Details) {
    if (int64_t Width = widthIn(Detail))
      Sides.push_back(Width);
    if (auto Block = msg::CachedBlock.match(Detail.Says)) {
      const auto &[Rows, Columns, Name] = *Block;
      drawBlock(Rows, Columns, "upload",
                formatv("{0}×{1} of <code>{2}</code> in local memory", Rows,
                        Columns, escape(Name)),
                BlocksOut);
    }
  }
  if (Sides.empty())
    return;
  Out << "<div class=\"tiles\">";
  drawBlock(Sides.size() > 1 ? Sides.end()[-2] : 1, Sides.back(), "compute",
            formatv("a work-group of {0:$[×]} work-items",
                    make_range(Sides.begin(), Sides.end())),
            Out);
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
