//===- RadixSort.cpp - Sorting numbers, a byte at a time ------------------===//
//
// Each group owns a stretch of the keys. For each byte, from the lowest, one
// kernel counts the digits of each stretch, one sums the counts, and one moves
// the keys in their order. A GPU first sorts each tile in local memory, so that
// neighbouring work-items store to neighbouring places.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "IR/Sorts.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Ways.h"

using namespace accc::ir;

namespace accc::schedule {

constexpr unsigned DigitBits = 8, Digits = 1 << DigitBits;
constexpr unsigned Warps = GroupItems / Warp;
static_assert(Digits == GroupItems, "a GPU has a work-item for each digit");
/// A CPU's shorter stretches would not repay their tables.
constexpr int64_t MinStretch = 8192;

static void increment(Builder &Out, const ExprRef &Place, const ExprRef &By) {
  Out.add(Store{Place, Place + cast(Place->Ty, By)});
}

/// The sum of \p Term over [Begin, End).
static ExprRef sumOf(Builder &Out, const std::string &Name, Type Ty,
                     const ExprRef &Begin, const ExprRef &End,
                     llvm::function_ref<ExprRef(const ExprRef &)> Term) {
  const Var *Sum = Out.variable(Name, constant(Ty, 0));
  Out.loop("i", Begin, End, [&](const ExprRef &I) {
    Out.add(Assign{Sum, use(Sum) + cast(Ty, Term(I))});
  });
  return use(Sum);
}

namespace {

/// Maps keys to unsigned numbers that rise in the order wanted.
class KeyOrder {
public:
  KeyOrder(Type Ty, bool Descends)
      : Ty(Ty), Bits(sizeOf(Ty) == 8 ? Type::U64 : Type::U32),
        Descends(Descends), Sign(uint64_t{1} << (8 * sizeOf(Ty) - 1)) {}

  ExprRef digitOf(const ExprRef &Key, const ExprRef &Shift) const {
    ExprRef Rank = isFloat(Ty) ? bitcast(Bits, Key) : cast(Bits, Key);
    ExprRef Top = constant(Bits, static_cast<int64_t>(Sign));
    if (isFloat(Ty) ? Descends : isSigned(Ty))
      Rank = binary(Op::BitXor, Rank, Top);
    // Negating, not complementing, makes the two zeros equal.
    if (isFloat(Ty))
      Rank = select(lt(Rank, Top), Rank + Top, constant(Bits, 0) - Rank);
    else if (Descends)
      Rank = unary(Op::Complement, Rank);
    return cast(Type::I32,
                binary(Op::BitAnd, binary(Op::Shr, Rank, cast(Bits, Shift)),
                       constant(Bits, Digits - 1)));
  }

  /// A key that comes last by each digit.
  ExprRef last() const {
    uint64_t Highest = isFloat(Ty) || isSigned(Ty) ? Sign - 1 : UINT64_MAX;
    if (!isFloat(Ty))
      return constant(Ty, static_cast<int64_t>(Descends ? ~Highest : Highest));
    return bitcast(Ty,
                   constant(Bits, static_cast<int64_t>(Descends ? Highest | Sign
                                                                : Highest)));
  }

  const Type Ty;

private:
  Type Bits;
  bool Descends;
  uint64_t Sign;
};

class SortWriter {
public:
  SortWriter(ProgramWriter &W, const Nest &N, unsigned Items)
      : W(W), N(N), Out(W.P.R.Names), Items(Items),
        Order(N.asSort()->Key->Ty, N.asSort()->Descends),
        PerItem(W.Limits.LocalBytes / 2 / GroupItems /
                std::max(sizeOf(Order.Ty), 4U)),
        Tile(Items == 1 ? MinStretch : Items * PerItem) {}

  void write() {
    Count = extentsOf(W, N)[0];
    W.Host.when(lt(i64(1), Count), [&] { writePasses(); });
  }

private:
  void writePasses() {
    ExprRef Wanted = W.computeUnits() * (Items == 1 ? 2 : 4);
    Stretch = W.Host.let("stretch",
                         maxOf(ceilDiv(Count, Wanted * Tile), i64(1)) * Tile);
    Groups = W.Host.let("groups", ceilDiv(Count, Stretch));
    Buffer = W.scratch(SortBufferName, Count * sizeOf(Order.Ty));
    Counts = W.scratch("counts", (Groups + 1) * (Digits * sizeof(int64_t)));
    Sums = W.scratch("sums", (Groups + 1) * (Digits * sizeof(int64_t)));
    W.Host.loop("pair", i32(0), i32((sizeOf(Order.Ty) + 1) / 2),
                [&](const ExprRef &Pair) {
                  for (int Side : {0, 1}) {
                    FromBuffer = Side == 1;
                    // Bytes go there and back by the same digit.
                    Shift =
                        W.Host.let("shift", (Pair * 2 + Side) %
                                                sizeOf(Order.Ty) * DigitBits);
                    writePass();
                  }
                });
  }

  void writePass() {
    Items == 1 ? countAlone() : countTogether();
    launch(Groups, Items);
    sumCounts();
    launch(i64(Digits / std::min<unsigned>(Items, Warp)),
           std::min<unsigned>(Items, Warp));
    Items == 1 ? moveAlone() : moveTogether();
    launch(Groups, Items);
  }

  void launch(const ExprRef &HowMany, unsigned Size) {
    W.launch(N.Source[0].Where, Out.take(), Grid::line(HowMany, Size), Size);
  }

  ExprRef keyIn(bool InBuffer, const ExprRef &Index) const {
    return InBuffer ? element(Buffer, Order.Ty, Index)
                    : keyAt(*N.asSort(), Index);
  }
  ExprRef source(const ExprRef &Index) const {
    return keyIn(FromBuffer, Index);
  }
  ExprRef target(const ExprRef &Index) const {
    return keyIn(!FromBuffer, Index);
  }

  /// Sets the values that say where the work-item stands.
  void locate() {
    Group = Out.let("group", workItem(Intrinsic::GroupId));
    Item = Out.let("item", workItem(Intrinsic::LocalId, 0, Type::I32));
    Begin = Out.let("first", Group * Stretch);
    End = Out.let("last", minOf(Begin + Stretch, Count));
  }

  /// The row of Sums after the last group's holds the totals.
  static ExprRef entry(const Array *Table, const ExprRef &Row,
                       const ExprRef &Digit) {
    return element(Table, Type::I64, Row * Digits + wide(Digit));
  }

  void barrier(Intrinsic Kind = Intrinsic::Barrier) { Out.add(Effect{Kind}); }

  void sumCounts() {
    ExprRef Digit = Out.let("digit", workItem(Intrinsic::GlobalId));
    const Var *Sum = Out.variable("sum", i64(0));
    constexpr unsigned Batch = 32;
    const Array *Held = Out.array("held", Storage::Private, Type::I64, Batch);
    // The loads of a batch are in flight together.
    Out.loop("batch", i64(0), Groups + 1,
             [&](const ExprRef &First) {
               Out.unrolled("k", Batch, [&](const ExprRef &K) {
                 Out.add(Store{
                     element(Held, Type::I64, K),
                     entry(Counts, minOf(First + wide(K), Groups - 1), Digit)});
               });
               Out.unrolled("k", Batch, [&](const ExprRef &K) {
                 Out.when(le(First + wide(K), Groups), [&] {
                   Out.add(
                       Store{entry(Sums, First + wide(K), Digit), use(Sum)});
                   Out.add(Assign{Sum, use(Sum) + element(Held, Type::I64, K)});
                 });
               });
             })
        .Step = i64(Batch);
  }

  void countAlone() {
    locate();
    const Array *Own = Out.array("count", Storage::Private, Type::I64, Digits);
    Out.loop("digit", i32(0), i32(Digits), [&](const ExprRef &Digit) {
      Out.add(Store{element(Own, Type::I64, Digit), i64(0)});
    });
    Out.loop("at", Begin, End, [&](const ExprRef &At) {
      ExprRef Key = Out.let("key", source(At));
      ExprRef Digit = Out.let("digit", Order.digitOf(Key, Shift));
      increment(Out, element(Own, Type::I64, Digit), i64(1));
    });
    Out.loop("digit", i32(0), i32(Digits), [&](const ExprRef &Digit) {
      Out.add(
          Store{entry(Counts, Group, Digit), element(Own, Type::I64, Digit)});
    });
  }

  void moveAlone() {
    locate();
    const Array *Next = Out.array("next", Storage::Private, Type::I64, Digits);
    const Var *Lower = Out.variable("lower", i64(0));
    Out.loop("digit", i32(0), i32(Digits), [&](const ExprRef &Digit) {
      Out.add(Store{element(Next, Type::I64, Digit),
                    use(Lower) + entry(Sums, Group, Digit)});
      Out.add(Assign{Lower, use(Lower) + entry(Sums, Groups, Digit)});
    });
    Out.loop("at", Begin, End, [&](const ExprRef &At) {
      ExprRef Key = Out.let("key", source(At));
      ExprRef Slot =
          element(Next, Type::I64, Out.let("digit", Order.digitOf(Key, Shift)));
      ExprRef Target = Out.let("target", Slot);
      Out.add(Store{Slot, Target + 1});
      Out.add(Store{target(Target), Key});
    });
  }

  void forEachTile(Builder::LoopBody Inside) {
    Out.loop("tile", Begin, End, Inside).Step = i64(Tile);
  }

  ExprRef lengthOfTile(const ExprRef &First) {
    return Out.let("length", cast(Type::I32, minOf(End - First, i64(Tile))));
  }

  /// Puts the work-item's keys of a tile in Keys. Each warp has a run of the
  /// tile, which is padded with last keys.
  void loadKeys(const ExprRef &First, const ExprRef &Length) {
    Out.unrolled("k", PerItem, [&](const ExprRef &K) {
      ExprRef At = First + wide(placeInTile(i32(0))) + wide(K) * Warp;
      Out.add(Store{key(K), select(lt(placeInTile(K), Length), source(At),
                                   Order.last())});
    });
  }

  ExprRef key(const ExprRef &K) const { return element(Keys, Order.Ty, K); }
  ExprRef placeInTile(const ExprRef &K) const {
    return (Item / Warp * PerItem + K) * Warp + Item % Warp;
  }

  void countTogether() {
    locate();
    const Array *Bins = Out.array("bins", Storage::Group, Type::U32, Digits);
    Out.add(Store{element(Bins, Type::U32, Item), constant(Type::U32, 0)});
    barrier();
    Keys = Out.array("keys", Storage::Private, Order.Ty, PerItem);
    forEachTile([&](const ExprRef &First) {
      ExprRef Length = lengthOfTile(First);
      loadKeys(First, Length);
      Out.unrolled("k", PerItem, [&](const ExprRef &K) {
        Out.when(lt(placeInTile(K), Length), [&] {
          Out.append(atomically(
              Out.Names, Op::Add,
              element(Bins, Type::U32, Order.digitOf(key(K), Shift)), i32(1)));
        });
      });
    });
    barrier();
    Out.add(Store{entry(Counts, Group, Item),
                  wide(element(Bins, Type::U32, Item))});
  }

  /// The entry for a warp and a digit in one of the tables below.
  static ExprRef cell(const Array *Table, const ExprRef &Own,
                      const ExprRef &Digit) {
    return element(Table, Table->ElementBytes == 2 ? Type::U16 : Type::U32,
                   Own * Digits + Digit);
  }

  /// How many earlier keys of the warp have the same digit as \p Key. The lanes
  /// find their likes by setting their bits in that digit's word.
  ExprRef rankInWarp(const ExprRef &Key) {
    ExprRef Digit = Out.let("digit", Order.digitOf(Key, Shift));
    ExprRef Word = cell(Lanes, Item / Warp, Digit),
            Tally = cell(Seen, Item / Warp, Digit);
    ExprRef Own =
        binary(Op::Shl, constant(Type::U32, 1), cast(Type::U32, Item % Warp));
    Out.append(atomically(Out.Names, Op::BitOr, Word, Own));
    barrier(Intrinsic::WarpBarrier);
    ExprRef Likes = Out.let("likes", Word);
    ExprRef Rank =
        Out.let("rank", cast(Type::U32, Tally) +
                            call(Type::U32, Intrinsic::Popcount,
                                 {binary(Op::BitAnd, Likes, Own - 1)}));
    barrier(Intrinsic::WarpBarrier);
    Out.when(le(Likes, binary(Op::BitOr, Own, Own - 1)), [&] {
      Out.add(Store{Word, constant(Type::U32, 0)});
      Out.add(Store{Tally, cast(Type::U16, Rank + 1)});
    });
    barrier(Intrinsic::WarpBarrier);
    return Rank;
  }

  /// The sum of \p Value over the work-items before this one.
  ExprRef sumOfEarlier(const ExprRef &Value) {
    constexpr unsigned Run = 16;
    Type Ty = Value->Ty;
    const Array *Terms = Out.array("terms", Storage::Group, Ty, Items),
                *Runs = Out.array("runs", Storage::Group, Ty, Items / Run);
    auto Term = [&](const ExprRef &I) { return element(Terms, Ty, I); };
    Out.add(Store{Term(Item), Value});
    barrier();
    ExprRef Near = sumOf(Out, "near", Ty, Item / Run * Run, Item, Term);
    Out.when(eq(Item % Run, i32(Run - 1)), [&] {
      Out.add(Store{element(Runs, Ty, Item / Run), Near + Value});
    });
    barrier();
    return Out.let("earlier", Near + sumOf(Out, "far", Ty, i32(0), Item / Run,
                                           [&](const ExprRef &I) {
                                             return element(Runs, Ty, I);
                                           }));
  }

  /// Turns Seen into the place in the sorted tile of each warp's first key with
  /// each digit, and notes in Origin how far each digit's keys move from there.
  void placeDigits(const Var *Next) {
    const Var *Total = Out.variable("total", i32(0));
    Out.unrolled("warp", Warps, [&](const ExprRef &Own) {
      Out.add(
          Assign{Total, use(Total) + cast(Type::I32, cell(Seen, Own, Item))});
    });
    const Var *Place = Out.variable("place", sumOfEarlier(use(Total)));
    Out.add(
        Store{element(Origin, Type::I64, Item), use(Next) - wide(use(Place))});
    Out.add(Assign{Next, use(Next) + wide(use(Total))});
    Out.unrolled("warp", Warps, [&](const ExprRef &Own) {
      ExprRef Here = Out.let("here", cast(Type::I32, cell(Seen, Own, Item)));
      Out.add(Store{cell(Seen, Own, Item), cast(Type::U16, use(Place))});
      Out.add(Assign{Place, use(Place) + Here});
    });
  }

  void clear(const Array *Table) {
    Out.unrolled("warp", Warps, [&](const ExprRef &Own) {
      ExprRef Place = cell(Table, Own, Item);
      Out.add(Store{Place, constant(Place->Ty, 0)});
    });
  }

  void moveTogether() {
    locate();
    // The sorted tile takes the place of the lanes' words.
    Lanes = Out.array(
        "sorted", Storage::Group, Type::U32,
        std::max<int64_t>(Warps * Digits, Tile * sizeOf(Order.Ty) / 4));
    Seen = Out.array("seen", Storage::Group, Type::U16, Warps * Digits);
    Origin = Out.array("origin", Storage::Group, Type::I64, Digits);
    const Array *Sorted = Lanes, *Ranks = Out.array("ranks", Storage::Private,
                                                    Type::U32, PerItem);
    auto Total = [&](const ExprRef &Digit) {
      return element(Origin, Type::I64, Digit);
    };
    Out.add(Store{Total(Item), entry(Sums, Groups, Item)});
    barrier();
    const Var *Next = Out.variable(
        "next", sumOf(Out, "lower", Type::I64, i32(0), Item, Total) +
                    entry(Sums, Group, Item));
    Keys = Out.array("keys", Storage::Private, Order.Ty, PerItem);
    loadKeys(Begin, lengthOfTile(Begin));
    forEachTile([&](const ExprRef &First) {
      ExprRef Length = lengthOfTile(First);
      barrier();
      clear(Lanes);
      clear(Seen);
      barrier();
      Out.unrolled("k", PerItem, [&](const ExprRef &K) {
        Out.add(Store{element(Ranks, Type::U32, K), rankInWarp(key(K))});
      });
      barrier();
      placeDigits(Next);
      barrier();
      Out.unrolled("k", PerItem, [&](const ExprRef &K) {
        ExprRef Start = cell(Seen, Item / Warp, Order.digitOf(key(K), Shift));
        Out.add(Store{
            element(Sorted, Order.Ty,
                    cast(Type::U32, Start) + element(Ranks, Type::U32, K)),
            key(K)});
      });
      barrier();
      // The next tile is in flight while this one is stored.
      loadKeys(First + Tile, lengthOfTile(First + Tile));
      Out.unrolled("k", PerItem, [&](const ExprRef &K) {
        ExprRef At = Out.let("at", K * Items + Item);
        ExprRef Key = Out.let("key", element(Sorted, Order.Ty, At));
        ExprRef Target = Out.let(
            "target",
            element(Origin, Type::I64, Order.digitOf(Key, Shift)) + wide(At));
        Out.when(lt(At, Length), [&] { Out.add(Store{target(Target), Key}); });
      });
    });
  }

  ProgramWriter &W;
  const Nest &N;
  Builder Out;
  const unsigned Items;
  const KeyOrder Order;
  const unsigned PerItem;
  const int64_t Tile;

  // On the host.
  ExprRef Count, Stretch, Groups, Shift;
  const Array *Buffer = nullptr, *Counts = nullptr, *Sums = nullptr;
  /// Passes move the keys to Buffer and back, by turns.
  bool FromBuffer = false;

  // In the kernel being written.
  ExprRef Group, Item, Begin, End;
  const Array *Keys = nullptr, *Lanes = nullptr, *Seen = nullptr,
              *Origin = nullptr;
};

} // namespace

void writeRadixSort(ProgramWriter &W, const Nest &N, unsigned Items,
                    NestRemarks &Said) {
  SortWriter(W, N, Items).write();
  Said.Clauses[N.asSort()->Index] = msg::ParallelVector(GroupItems);
  Said.OnCpu = msg::StretchesOfKeys();
}

void addSortWay(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                std::vector<Way> &Ways) {
  // A sort is laid out for a whole group, or for one work-item.
  unsigned Items = W.Limits.Items == GroupItems ? GroupItems : 1;
  Ways.push_back(
      plainWay("radix", [&, Items] { writeRadixSort(W, N, Items, Said); }));
}

} // namespace accc::schedule
