//===- Markup.cpp - Text and figures as HTML ------------------------------===//

#include "Report/Page/Markup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace accc::report::page {

std::string escape(StringRef Text) {
  std::string Escaped;
  raw_string_ostream Out(Escaped);
  printHTMLEscaped(asUtf8(Text), Out);
  return Escaped;
}

std::string prose(StringRef Text, char Quote) {
  std::string Html;
  size_t Open = Text.find(Quote);
  while (Open != StringRef::npos) {
    size_t Close = Text.find(Quote, Open + 1);
    // An apostrophe opens nothing.
    if (Close == StringRef::npos || (Open && isAlpha(Text[Open - 1]))) {
      Open = Close;
      continue;
    }
    Html += escape(Text.take_front(Open)) + "<code>" +
            escape(Text.slice(Open + 1, Close)) + "</code>";
    Text = Text.substr(Close + 1);
    Open = Text.find(Quote);
  }
  return Html + escape(Text);
}

std::string placeText(StringRef File, unsigned Line) {
  return Line ? escape(sys::path::filename(File)) + ":" + utostr(Line) : "";
}

std::string numberText(double Value) {
  std::string Text;
  raw_string_ostream(Text) << format(Value < 999.5 ? "%.3g" : "%.0f", Value);
  return Text;
}

std::string timeText(double Seconds) {
  if (Seconds >= 1 || Seconds == 0)
    return numberText(Seconds) + " s";
  return Seconds >= 1e-3 ? numberText(Seconds * 1e3) + " ms"
                         : numberText(Seconds * 1e6) + " µs";
}

std::string amountText(double Value, StringRef Unit) {
  static constexpr const char *Prefixes[] = {"", "k", "M", "G", "T", "P"};
  size_t Power = 0;
  for (; Value >= 999.5 && Power + 1 < std::size(Prefixes); ++Power)
    Value /= 1000;
  return (numberText(Value) + " " + Prefixes[Power] + Unit).str();
}

std::string countText(size_t Count, StringRef One, StringRef Many) {
  return formatv("{0:N} {1}", Count, Count == 1 ? One : Many);
}

std::string ratesText(const Total &Sum) {
  std::string Text;
  for (auto [Amount, Unit] :
       {std::pair(Sum.Bytes, "B/s"), {Sum.Operations, "FLOP/s"}})
    if (Amount > 0 && Sum.Seconds > 0)
      Text += ", " + amountText(Amount / Sum.Seconds, Unit);
  return Text;
}

Look lookOf(Activity What) {
  static constexpr Look Looks[] = {
      {"setup", "start-up"},    {"setup", "build"},    {"waiting", "region"},
      {"fallback", "host run"}, {"compute", "kernel"}, {"upload", "upload"},
      {"download", "download"}};
  return Looks[static_cast<int>(What)];
}

} // namespace accc::report::page
