//===- Parser.cpp - From a directive's tokens to its clauses --------------===//

#include "Frontend/Parser.h"

#include "Frontend/Errors.h"
#include "Frontend/Grammar.h"
#include "Frontend/SourceLog.h"

#include "clang/Lex/Preprocessor.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

using TokenSpan = ArrayRef<Token>;

constexpr std::pair<StringRef, ir::ReductionOp> ReductionOperators[] = {
    {"+", ir::ReductionOp::Add},    {"*", ir::ReductionOp::Mul},
    {"max", ir::ReductionOp::Max},  {"min", ir::ReductionOp::Min},
    {"&", ir::ReductionOp::BitAnd}, {"|", ir::ReductionOp::BitOr},
    {"^", ir::ReductionOp::BitXor}, {"&&", ir::ReductionOp::And},
    {"||", ir::ReductionOp::Or},    {"-", ir::ReductionOp::Add},
};

/// The words by which a device_type clause names accc's devices.
constexpr StringRef OwnDeviceTypes[] = {"opencl", "acc_device_opencl", "nvidia",
                                        "acc_device_nvidia", "default"};

bool takesCounts(ClauseKind Kind) {
  return mapsData(Kind) ||
         is_contained({ClauseKind::Present, ClauseKind::NoCreate,
                       ClauseKind::Delete, ClauseKind::UpdateHost,
                       ClauseKind::UpdateDevice},
                      Kind);
}

StringRef wordOf(const Token &Tok) {
  const IdentifierInfo *Word = Tok.getIdentifierInfo();
  return Word ? Word->getName() : "";
}

/// The index of the first of \p Kinds outside brackets and `?:`, or the size.
template <typename... Ts> size_t findOutermost(TokenSpan Span, Ts... Kinds) {
  int Depth = 0, Questions = 0;
  for (auto [Index, Tok] : enumerate(Span)) {
    if (Depth == 0 && Tok.is(tok::question))
      ++Questions;
    else if (Depth == 0 && Tok.is(tok::colon) && Questions > 0)
      --Questions;
    else if (Depth == 0 && (Tok.is(Kinds) || ...))
      return Index;
    Depth += Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    Depth -= Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
  }
  return Span.size();
}

template <typename... Ts>
SmallVector<TokenSpan> splitAt(TokenSpan Span, Ts... Separators) {
  SmallVector<TokenSpan> Parts;
  while (true) {
    size_t End = findOutermost(Span, Separators...);
    Parts.push_back(Span.take_front(End));
    if (End == Span.size())
      return Parts;
    Span = Span.drop_front(End + 1);
  }
}

StringRef closestTo(StringRef Written, ArrayRef<StringRef> Names) {
  StringRef Best;
  unsigned Least = (Written.size() + 2) / 3 + (Written.size() > 2) + 1;
  for (StringRef Name : Names)
    if (unsigned Distance = Written.edit_distance_insensitive(Name);
        Distance < Least) {
      Least = Distance;
      Best = Name;
    }
  return Best;
}

/// Each step returns false once it has reported an error. An empty span still
/// points at the token that follows it, which is where its error goes.
class DirectiveParser {
public:
  DirectiveParser(Preprocessor &PP, TokenSpan Tokens, RangeRule Ranges)
      : PP(PP), Rest(Tokens), Ranges(Ranges) {}

  std::optional<ParsedDirective> parse(SourceLocation Where) {
    Result.Pragma.Where = Where;
    if (!parseName() || !parseArgument() || !parseClauses())
      return std::nullopt;
    if (!checkRequired())
      return std::nullopt;
    return std::move(Result);
  }

private:
  /// The clauses after a device_type clause, or before the first.
  struct ClauseGroup {
    std::vector<std::string> DeviceTypes;
    std::vector<Clause> Clauses;
  };

  bool fail(const Token &At, const Twine &Message) {
    reportError(PP.getDiagnostics(), At.getLocation(), Message);
    return false;
  }

  bool failUnknown(const Token &At, const Twine &What,
                   ArrayRef<StringRef> Names) {
    std::string Written = PP.getSpelling(At);
    std::string Message = ("unknown " + What + " '" + Written + "'").str();
    StringRef Meant = closestTo(Written, Names);
    if (Meant.empty())
      return fail(At, Message);
    reportError(PP.getDiagnostics(), At.getLocation(),
                Message + "; did you mean '" + Meant + "'?")
        << FixItHint::CreateReplacement(At.getLocation(), Meant);
    return false;
  }

  bool atEnd() const { return Rest.size() == 1; }

  bool consumeWords(StringRef Name) {
    TokenSpan Next = Rest;
    for (StringRef Word : split(Name, ' '))
      if (wordOf(Next.consume_front()) != Word)
        return false;
    Rest = Next;
    return true;
  }

  bool parseName() {
    Directive &D = Result.Pragma;
    for (const DirectiveRule &Rule : directiveRules()) {
      if (!consumeWords(Rule.Name))
        continue;
      D.Kind = Rule.Kind;
      D.Combined = Rule.Combined;
      D.Pgi = D.InclusiveRanges = Rule.Pgi;
      return true;
    }
    // PGI lets a clause stand for a `declare` or an `update` that has it.
    for (DirectiveKind Kind : {DirectiveKind::Declare, DirectiveKind::Update}) {
      const ClauseRule *Rule = findClauseRule(wordOf(Rest[0]), setOf(Kind));
      if (Rule && (Rule->Allowed & setOf(DirectiveKind::Kernels)) &&
          Rule->Form == Syntax::Variables) {
        D.Kind = Kind;
        D.InclusiveRanges = Kind == DirectiveKind::Declare;
        return true;
      }
    }
    if (atEnd())
      return fail(Rest[0], "expected a directive after 'acc'");
    SmallVector<StringRef> Names;
    for (const DirectiveRule &Rule : directiveRules()) {
      if (Rule.Name.split(' ').first == wordOf(Rest[0]))
        return fail(Rest[1], "expected '" + Rule.Name + "'");
      Names.push_back(Rule.Name.split(' ').first);
    }
    return failUnknown(Rest[0], "directive", Names);
  }

  DirectiveSet place() const {
    const Directive &D = Result.Pragma;
    return setOf(D.Kind) | (D.Combined ? setOf(DirectiveKind::Loop) : 0);
  }

  /// What stands in parentheses right after the directive's name.
  bool parseArgument() {
    Directive &D = Result.Pragma;
    if (D.Kind == DirectiveKind::Wait || D.Kind == DirectiveKind::Cache)
      return parseClause(*findClauseRule(nameOf(D), place()), Rest.data()[-1]);
    if (D.Kind != DirectiveKind::Routine || Rest[0].isNot(tok::l_paren))
      return true;
    TokenSpan Name;
    if (!consumeParentheses(Name))
      return false;
    if (Name.empty())
      return fail(*Name.data(), "expected the name of a function");
    D.Name = spell(PP, Name);
    return true;
  }

  bool consumeParentheses(TokenSpan &Inside) {
    TokenSpan After = Rest.drop_front();
    size_t Close = findOutermost(After, tok::r_paren, tok::r_square,
                                 tok::r_brace, tok::semi);
    if (Close == After.size())
      return fail(Rest.back(), "expected ')'");
    if (After[Close].isNot(tok::r_paren))
      return fail(After[Close], "expected ')'");
    Inside = After.take_front(Close);
    Rest = After.drop_front(Close + 1);
    return true;
  }

  bool parseClauses() {
    while (!atEnd()) {
      // Real programs end directives with a semicolon now and then.
      if (Rest[0].is(tok::comma) ||
          (Rest[0].is(tok::semi) && Rest.size() == 2)) {
        Rest = Rest.drop_front();
        continue;
      }
      const Token &Name = Rest[0];
      const auto *Rule = find_if(clauseRules(), [&](const ClauseRule &R) {
        return (R.Allowed & place()) && consumeWords(R.Name);
      });
      if (Rule == clauseRules().end())
        return failClause(Name);
      if (!parseClause(*Rule, Name))
        return false;
    }
    selectDeviceClauses();
    return true;
  }

  bool failClause(const Token &Name) {
    StringRef Word = wordOf(Name);
    if (Word.empty())
      return fail(Name, "expected a clause");
    if (findClauseRule(Word, ~0U))
      return fail(Name, "'" + Word + "' is not allowed on '" +
                            nameOf(Result.Pragma) + "'");
    SmallVector<StringRef> Names;
    for (const ClauseRule &Rule : clauseRules())
      if (Rule.Allowed & place())
        Names.push_back(Rule.Name);
    if (Result.Pragma.isCompute() && Groups[0].Clauses.empty())
      Names.push_back(Result.Pragma.Pgi ? "for" : "loop");
    return failUnknown(Name, "clause", Names);
  }

  bool parseClause(const ClauseRule &Rule, const Token &Name) {
    Clause C{Rule.Kind, Name.getLocation()};
    if (Rest[0].is(tok::l_paren)) {
      if (Rule.Form == Syntax::Nothing)
        return fail(Rest[0], "'" + Rule.Name + "' takes no arguments");
      TokenSpan Inside;
      if (!consumeParentheses(Inside) || !parseArguments(Rule, Inside, C))
        return false;
    } else if (Rule.MinArgs > 0) {
      return fail(Rest[0], "expected '(' after '" + Rule.Name + "'");
    }
    return addClause(Rule, Name, std::move(C));
  }

  bool addClause(const ClauseRule &Rule, const Token &Name, Clause C) {
    const Directive &D = Result.Pragma;
    bool ChoosesDevice = findClauseRule("device_num", place());
    if (C.Kind == ClauseKind::DeviceType && !ChoosesDevice) {
      Groups.push_back({C.Words, {}});
      return true;
    }
    if (Groups.size() > 1 && !Rule.mayFollowDeviceType())
      return fail(Name, "'" + Rule.Name + "' must come before 'device_type'");
    for (const Clause &Earlier : Groups.back().Clauses) {
      if (Earlier.Kind == C.Kind && !Rule.isRepeatable())
        return fail(Name, "'" + Rule.Name + "' appears twice");
      if (excludeEachOther(D, Earlier.Kind, C.Kind))
        return fail(Name, "'" + Rule.Name + "' cannot be combined with '" +
                              nameOf(Earlier.Kind) + "'");
    }
    Groups.back().Clauses.push_back(std::move(C));
    return true;
  }

  /// The clauses for our devices take the place of the general ones.
  void selectDeviceClauses() {
    auto Naming = [&](ArrayRef<StringRef> Types) {
      return find_if(Groups, [&](const ClauseGroup &Group) {
        return any_of(Group.DeviceTypes, [&](StringRef Type) {
          return is_contained(Types, Type.lower());
        });
      });
    };
    auto Chosen = Naming(OwnDeviceTypes);
    if (Chosen == Groups.end())
      Chosen = Naming({"*"});
    Directive &D = Result.Pragma;
    D.Clauses = std::move(Groups[0].Clauses);
    if (Chosen == Groups.end())
      return;
    for (const Clause &Special : Chosen->Clauses)
      erase_if(D.Clauses, [&](const Clause &C) {
        return C.Kind == Special.Kind ||
               excludeEachOther(D, C.Kind, Special.Kind);
      });
    append_range(D.Clauses, Chosen->Clauses);
  }

  bool checkRequired() {
    const Directive &D = Result.Pragma;
    SmallVector<std::string> Names;
    for (ClauseKind Kind : requiredClauses(D.Kind)) {
      if (D.find(Kind))
        return true;
      Names.push_back(("'" + nameOf(Kind, place()) + "'").str());
    }
    return Names.empty() ||
           fail(Rest[0],
                "'" + nameOf(D) + "' needs a clause: " + join(Names, " or "));
  }

  bool parseArguments(const ClauseRule &Rule, TokenSpan Inside, Clause &C) {
    if (Rule.Form == Syntax::Reduction && !parseOperator(Inside, C))
      return false;
    if (Rule.Form == Syntax::Variables) {
      std::string Modifier;
      if (!parseLabel(Rule, Inside, Modifier))
        return false;
      if (!Modifier.empty())
        C.Words.push_back(Modifier);
    }
    SmallVector<TokenSpan> Items = splitItems(Rule, Inside);
    if (Items.size() > Rule.MaxArgs)
      return fail(*Items[Rule.MaxArgs].data(),
                  "too many arguments to '" + Rule.Name + "'");
    return all_of(Items,
                  [&](TokenSpan Item) { return parseItem(Rule, Item, C); });
  }

  static SmallVector<TokenSpan> splitItems(const ClauseRule &Rule,
                                           TokenSpan Inside) {
    // Commas between template arguments look like any others.
    if (Rule.Form == Syntax::Condition ||
        (Rule.MaxArgs == 1 && findOutermost(Inside, tok::less) < Inside.size()))
      return {Inside};
    SmallVector<TokenSpan> Items = splitAt(Inside, tok::comma);
    // In `wait(devnum: d : 1, 2)` a colon ends the first item.
    if (TokenSpan First = Items[0]; First.size() > 2 &&
                                    wordOf(First[0]) == "devnum" &&
                                    First[1].is(tok::colon)) {
      size_t End = 2 + findOutermost(First.drop_front(2), tok::colon);
      if (End < First.size()) {
        Items[0] = First.drop_front(End + 1);
        Items.insert(Items.begin(), First.take_front(End));
      }
    }
    return Items;
  }

  bool parseOperator(TokenSpan &Inside, Clause &C) {
    if (Inside.size() < 2 || Inside[1].isNot(tok::colon))
      return fail(*Inside.data(),
                  "expected an operator and ':', as in 'reduction(+:sum)'");
    for (auto [Name, Operator] : ReductionOperators)
      if (Name == PP.getSpelling(Inside[0]))
        C.Operator = Operator;
    if (!C.Operator)
      return failUnknown(Inside[0], "reduction operator", {"max", "min"});
    Inside = Inside.drop_front(2);
    return true;
  }

  bool parseKeyword(const ClauseRule &Rule, const Token &Tok,
                    std::string &Word) {
    Word = PP.getSpelling(Tok);
    auto Keywords = to_vector(split(Rule.Keywords, ' '));
    return is_contained(Keywords, Word) ||
           failUnknown(Tok, "'" + Rule.Name + "' keyword", Keywords);
  }

  bool parseLabel(const ClauseRule &Rule, TokenSpan &Item, std::string &Label) {
    if (Item.size() < 2 || wordOf(Item[0]).empty() || Item[1].isNot(tok::colon))
      return true;
    const Token &Word = Item[0];
    Item = Item.drop_front(2);
    return parseKeyword(Rule, Word, Label);
  }

  bool parseItem(const ClauseRule &Rule, TokenSpan Item, Clause &C) {
    switch (Rule.Form) {
    case Syntax::Variables:
    case Syntax::Reduction:
      return parseSection(Item,
                          Ranges == RangeRule::Counts && takesCounts(C.Kind),
                          C.Sections.emplace_back());
    case Syntax::Words:
      return parseWord(Rule, Item, C.Words.emplace_back());
    case Syntax::Function:
      if (Item.empty())
        return fail(*Item.data(), "expected the name of a function");
      C.Words.push_back(StringRef(spell(PP, Item)).trim('"').str());
      return true;
    default:
      return parseExpression(Rule, Item, C.Args.emplace_back());
    }
  }

  bool parseWord(const ClauseRule &Rule, TokenSpan Item, std::string &Word) {
    if (Item.size() != 1 ||
        (wordOf(Item[0]).empty() && Item[0].isNot(tok::star)))
      return fail(*Item.data(), "expected a single word");
    Word = PP.getSpelling(Item[0]);
    return Rule.Keywords.empty() || parseKeyword(Rule, Item[0], Word);
  }

  bool parseExpression(const ClauseRule &Rule, TokenSpan Item, Operand &Arg) {
    if (!parseLabel(Rule, Item, Arg.Label))
      return false;
    if (Item.empty())
      return fail(*Item.data(), "expected an expression");
    bool TakesStar = Rule.Kind == ClauseKind::Tile || Arg.Label == "static";
    if (TakesStar && Item.size() == 1 && Item[0].is(tok::star))
      Arg.Text = "*";
    else
      fill(Arg, Item);
    return true;
  }

  void fill(Operand &Arg, TokenSpan Expression) {
    if (Expression.empty())
      return;
    Arg.Text = spell(PP, Expression);
    Arg.Slot = Result.Expressions.size();
    Result.Expressions.push_back(Expression);
    Result.Pragma.Mentioned.push_back(Arg.Text);
  }

  /// The tokens inside the square brackets that open \p Span.
  static TokenSpan subscript(TokenSpan Span) {
    Span = Span.drop_front();
    return Span.take_front(findOutermost(Span, tok::r_square));
  }

  /// Subscripts belong to the base, up to the first that holds a colon.
  static size_t findFirstRange(TokenSpan Item) {
    size_t Open = findOutermost(Item, tok::l_square);
    while (Open < Item.size()) {
      TokenSpan Inside = subscript(Item.drop_front(Open));
      if (findOutermost(Inside, tok::colon) < Inside.size())
        break;
      Open = std::min(Item.size(), Open + Inside.size() + 2);
      Open += findOutermost(Item.drop_front(Open), tok::l_square);
    }
    return Open;
  }

  /// The first of the subscripts with which \p Item ends, or its size.
  static size_t findLastSubscripts(TokenSpan Item) {
    for (size_t First = 0, Next = 0;;) {
      size_t Open = Next + findOutermost(Item.drop_front(Next), tok::l_square);
      if (Open != Next || Next == 0)
        First = Open;
      if (Open == Item.size())
        return First;
      Next = std::min(Item.size(),
                      Open + subscript(Item.drop_front(Open)).size() + 2);
    }
  }

  bool parseSection(TokenSpan Item, bool HasCounts, Section &S) {
    size_t Open = findFirstRange(Item);
    HasCounts &= Open == Item.size();
    if (HasCounts)
      Open = findLastSubscripts(Item);
    if (Open == 0)
      return fail(*Item.data(), "expected a variable");
    S.Where = Item[0].getLocation();
    S.Text = spell(PP, Item);
    fill(S.Base, Item.take_front(Open));
    for (Item = Item.drop_front(Open); !Item.empty();) {
      if (Item[0].isNot(tok::l_square))
        return fail(Item[0], "expected ',' or ')' after a range");
      TokenSpan Inside = subscript(Item);
      if (Inside.size() + 2 > Item.size())
        return fail(*Item.end(), "expected ']'");
      if (HasCounts)
        fill(S.Ranges.emplace_back().Second, Inside);
      else if (!parseRange(Inside, S.Ranges.emplace_back()))
        return false;
      Item = Item.drop_front(Inside.size() + 2);
    }
    return true;
  }

  bool parseRange(TokenSpan Inside, Range &R) {
    SmallVector<TokenSpan> Ends = splitAt(Inside, tok::colon);
    if (Ends.size() != 2)
      return fail(*Inside.data(), "expected a range with one colon");
    fill(R.First, Ends[0]);
    fill(R.Second, Ends[1]);
    return true;
  }

  Preprocessor &PP;
  TokenSpan Rest;
  RangeRule Ranges;
  ParsedDirective Result = {};
  std::vector<ClauseGroup> Groups = {{}};
};

} // namespace

std::optional<ParsedDirective> parseDirective(Preprocessor &PP,
                                              SourceLocation Where,
                                              ArrayRef<Token> Tokens,
                                              RangeRule Ranges) {
  return DirectiveParser(PP, Tokens, Ranges).parse(Where);
}

} // namespace accc::frontend
