"""Regions that chase pointers, with near misses that write shared nodes."""
from __future__ import annotations

from ..case import Case, Lines, block, joined, show

_NODE = ("struct node@ { unsigned key, value; struct node@ *next, *side; "
         "short few[4]; };")
_NUMBERS = ["key", "value", "few[1]", "few[i % 4]"]


def _make_nodes(case: Case) -> None:
    """Each `next` leads to an earlier node, and each `side` to any."""
    dice = case.dice
    case.outside += ["#include <stdlib.h>", _NODE,
                     "static struct node@ fixed@[8];"]
    home = dice.pick([
        "pool + t", "t % 2 ? pool + t : (struct node@ *)malloc(sizeof *pool)",
        "t < 3 ? near + t : t < 11 ? fixed@ + t - 3 : pool + t",
        "(struct node@ *)malloc(sizeof *pool + t % 7 * 3000)"])
    case.before += [
        "struct node@ near[3], *pool = "
        "(struct node@ *)workspace((n + 1) * sizeof *pool), "
        "**each = (struct node@ **)workspace((n + 1) * sizeof *each);",
        *block("for (int t = 0; t <= n; t++)", [
            "struct node@ made = {t * 7u % 31, t + 0u + k, "
            "t ? each[t * 5 / 8] : 0, 0, {1, 2, 3, 4}};",
            "pool[t] = made;",
            f"*(each[t] = {home}) = made;"]),
        "for (int t = 0; t <= n; t++) "
        "pool[t].side = each[t]->side = each[(t * 3 + m) % (n + 1)];",
        'unsigned *out = (unsigned *)input("out", INTEGER, 4, n, 0, 99);']
    case.after += block("for (int t = 0; t <= n; t++)", [
        "unsigned state[] = {each[t]->key, each[t]->value, pool[t].value, "
        "each[t]->few[1] + 0u, each[t]->side->key, pool[t].key};",
        show("node", "unsigned", 6, "state")])


def links(case: Case) -> None:
    dice = case.dice
    case.choose_sizes((400, 6, 5), 10 ** 4)
    _make_nodes(case)
    total = case.scalar("unsigned")

    def read() -> str:
        return f"{dice.mostly('at', 'at->side')}->{dice.pick(_NUMBERS)}"

    def step() -> Lines:
        return [dice.weighted(
            (8, f"sum = sum * 3 + {read()};"),
            (2, f"if ({read()} % 5 == i % 5u) break;"),
            (2, f"if (sum % 3 == 0) best = {dice.pick(['at', 'at->side'])};"),
            (1, "{ struct node@ copy = *at; sum += copy.side->value; }"),
            (1, "sum += at == each[i % 3 % (n + 1)];"),
            (0.5, f"at->{dice.pick(_NUMBERS)} += sum % 4;"))]

    def end() -> str:
        return dice.weighted(
            (6, "out[i] += sum + best->key;"), (2, f"{total} += sum;"),
            (2, f"pool[i].{dice.pick(_NUMBERS)} = sum;"),
            (0.5, f"best->{dice.pick(_NUMBERS)} = sum;"),
            (0.5, "pool[i].side = best == &own ? each[0] : best;"),
            (0.5, "each[i]->value ^= sum;"))

    start = dice.pick(["each[i]", "each[n]", "pool + i", "&own",
                       "i % 2 ? &own : each[i]->side"])
    case.body = case.region(case.loop("i", "0", "n", [
        "struct node@ own = {3, 4, each[i], each[0], {5, 6, 7, 8}}, "
        f"*best = {dice.pick(['each[0]', '&own'])};",
        "unsigned sum = out[i];",
        *block(f"for (struct node@ *at = {start}; at; at = at->next)",
               joined(dice.several(step, 0.6, 4))),
        *dice.several(end, 0.3, 2)], any_order=True))
