//===- Parser.cpp - From a directive's tokens to its clauses --------------===//

#include "Frontend/Parser.h"

#include "Frontend/Arguments.h"
#include "Frontend/SourceLog.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

/// The words by which a device_type clause names accc's devices.
constexpr StringRef OwnDeviceTypes[] = {"opencl", "acc_device_opencl", "nvidia",
                                        "acc_device_nvidia", "default"};

class DirectiveParser : TokenParser {
public:
  DirectiveParser(Preprocessor &PP, TokenList Tokens, RangeRule Ranges)
      : TokenParser(PP), Rest(Tokens), Ranges(Ranges) {}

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

  bool atEnd() const { return Rest.size() == 1; }

  bool consumeWords(StringRef Name) {
    TokenList Next = Rest;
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
    TokenList Name;
    if (!consumeParentheses(Name))
      return false;
    if (Name.empty())
      return fail(*Name.data(), "expected the name of a function");
    D.Name = spell(PP, Name);
    return true;
  }

  bool consumeParentheses(TokenList &Inside) {
    TokenList After = Rest.drop_front();
    size_t Close = findOutermost(
        After, {tok::r_paren, tok::r_square, tok::r_brace, tok::semi});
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
      TokenList Inside;
      if (!consumeParentheses(Inside) ||
          !parseArguments(PP, Rule, Inside, Ranges, C, Result))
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
    if (Groups.size() > 1 && !has(C.Kind, clause::ByDevice))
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

  TokenList Rest;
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
