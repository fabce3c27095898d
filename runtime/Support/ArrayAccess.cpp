//===- ArrayAccess.cpp - What a region touches of one array ---------------===//

#include "Support/ArrayAccess.h"
#include "Support/Messages.h"

#include <cmath>

namespace accc::runtime {

Int indexOf(const ArrayAccess &Data, Int Address) {
  return Int(std::floor(double(Address - Data.Address) /
                        double(std::max<Int>(Data.ElementBytes, 1))));
}

std::string nameElement(const ArrayAccess &Data, Int Address) {
  const char *Name = Data.Name ? Data.Name : "";
  bool IsOneElement = Data.hull().size() == Data.ElementBytes &&
                      Data.hull().Begin == Data.Address;
  if (Data.Array == NoArray ||
      (IsOneElement && !Data.isRow() && std::string_view(Name).ends_with(']')))
    return quote(Data.Name);
  if (Data.isRow() || !Data.ElementBytes)
    return concat(Data.ElementBytes ? "element " : "byte ",
                  indexOf(Data, Address), Data.isRow() ? " of a row" : "",
                  " of '", Name, "'");
  return concat("'", Name, "[", indexOf(Data, Address), "]'");
}

} // namespace accc::runtime
