//===- WorkFunction.cpp - A quick estimate as C ---------------------------===//

#include "CodeGen/WorkFunction.h"

#include "CodeGen/HostPrinter.h"

using namespace accc::ir;
using namespace accc::schedule;

namespace accc::codegen {
namespace {

class WorkPrinter : public HostPrinter {
public:
  explicit WorkPrinter(const std::string &Symbol) : HostPrinter(Symbol) {}

  std::string print(const QuickEstimate &Estimate) {
    braces("static __inline__ double " + Symbol +
               "_work(const accc_int *captures)",
           [&] {
             for (const Input &In : Estimate.Reads)
               line("{0} {1} = {2};", typeName(In.Target->Ty),
                    nameOf(In.Target), expr(In.Value));
             line("return {0};", expr(Estimate.Work));
           });
    return Out;
  }
};

} // namespace

std::string printWorkFunction(const QuickEstimate &Estimate,
                              const std::string &Symbol) {
  return WorkPrinter(Symbol).print(Estimate);
}

} // namespace accc::codegen
