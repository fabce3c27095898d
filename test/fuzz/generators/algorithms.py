"""The standard library's algorithms, over vectors and parts of them."""
from __future__ import annotations

from ..case import Case, input_of, show


def _vector(case: Case, element: str, high: int) -> str:
    name = case.fresh("v")
    case.before += [
        f"auto *{name}_all = {input_of(name, element, 'n + 4', 0, high)};",
        f"std::vector<{element}> {name}({name}_all, {name}_all + n + 4);"]
    case.after.append(show(name, element, "n + 4", f"{name}.data()"))
    return name


def _range(case: Case, name: str) -> str:
    return case.dice.pick([
        "{0}.begin(), {0}.begin() + n", "{0}.begin(), {0}.end()",
        "{0}.data() + 1, {0}.data() + 1 + n", "{0}.begin() + 3, {0}.end() - 1",
    ]).format(name)


def sort(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    case.choose_sizes((20_000, 1, 1), 20_000)
    wide = "char" not in element
    name = _vector(case, element, dice.pick([100, 3, 30_000 if wide else 120]))
    if "unsigned" not in element:
        case.before.append(f"for (auto &each : {name}) each -= 2;")
    both = f"[]({element} a, {element} b)"
    call = dice.pick([
        "std::sort({})", "std::stable_sort({})",
        "std::sort({}, std::greater<>())",
        f"std::sort({{}}, {both} {{{{ return a > b; }}}})",
        f"std::stable_sort({{}}, {both} "
        "{{ return (int)a % 7 < (int)b % 7; }})"])
    case.body = case.region([call.format(_range(case, name)) + ";"])


def algorithms(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    case.choose_sizes((9000, 9, 1), 10 ** 6)
    vectors = [_vector(case, element, 9) for _ in range(2)]

    def call() -> str:
        source, target = dice.shuffled(vectors)
        over, out = _range(case, source), f"{target}.begin()"
        start = f"{source}.{'data' if 'data' in over else 'begin'}()"
        test = f"[=]({element} v) {{ return v {dice.pick(['>', '=='])} m; }}"
        change = f"[=]({element} v) -> {element} {{ return v > 4 ? m : v; }}"
        statement = dice.pick([
            f"std::transform({over}, {out}, {change})",
            f"std::for_each({over}, [](auto &v) {{ v += 1; }})",
            f"for (auto &v : {source}) v = v < m",
            f"std::fill({over}, m)", f"std::iota({over}, +m)",
            f"std::copy({over}, {out})", f"std::reverse({over})",
            f"std::replace({over}, {source}_all[0], {source}_all[1])",
            f"std::inclusive_scan({over}, {out})",
            f"std::exclusive_scan({over}, {out}, 2L)",
            f"std::partial_sum({over}, {source}.begin())"
            if over.startswith(f"{source}.begin(),") else
            f"std::partial_sum({over}, {out})",
            f"= std::accumulate({over}, 3L)", f"= std::reduce({over}, 0.0)",
            f"= std::inner_product({over}, {out}, 0.0)",
            f"= std::count({over}, m)", f"= std::count_if({over}, {test})",
            f"= std::min_element({over}) - {start}",
            f"= std::max_element({over}) - {start}",
            f"= std::max_element({over}, std::greater<>()) - {start}",
            f"= std::find({over}, m) - {start}",
            f"= std::find_if({over}, {test}) - {start}",
            f"= std::any_of({over}, {test})", f"= std::all_of({over}, {test})",
            f"= std::copy_if({over}, {out}, {test}) - {out}"])
        if statement.startswith("="):
            return f"{case.scalar('double')} {statement};"
        return f"{statement};"

    case.body = case.region(dice.several(call, 0.5, 3))
