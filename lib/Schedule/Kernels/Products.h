//===- Products.h - Loops that only add products ----------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_KERNELS_PRODUCTS_H
#define ACCC_SCHEDULE_KERNELS_PRODUCTS_H

#include "Schedule/Loops/Reuse.h"

namespace accc::schedule {

/// `Sum += Factors[0] * Factors[1]`, of values shared along x and along y.
struct Product {
  const ir::Var *Sum;
  ir::ExprRef Factors[2];
  bool Subtracted;
};

/// What \p Loop does, if that is all products of doubles; else nothing.
std::vector<Product> productsOf(const ir::For &Loop, const Shared &Values);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_PRODUCTS_H
