"""Hold a log to the rules of SARIF 2.1.0 that bear on what accc writes."""
import json
import re
import sys
from pathlib import Path
from urllib.parse import unquote, urljoin, urlparse

# Of each kind of object: the members that it needs, and those it may have.
MEMBERS = {
    "log": ("version runs", "$schema"),
    "runs": ("tool results columnKind", "originalUriBaseIds"),
    "tool": ("driver", ""),
    "driver": ("name", "rules"),
    "rules": ("id", "shortDescription fullDescription"),
    "results": ("message", "ruleId ruleIndex level locations relatedLocations "
                           "fixes"),
    "locations": ("physicalLocation", "logicalLocations"),
    "relatedLocations": ("physicalLocation", "id message"),
    "logicalLocations": ("", "fullyQualifiedName kind"),
    "physicalLocation": ("artifactLocation", "region"),
    "originalUriBaseIds": ("", "SRCROOT"),
    "fixes": ("artifactChanges", "description"),
    "artifactChanges": ("artifactLocation replacements", ""),
    "replacements": ("deletedRegion", "insertedContent"),
    **dict.fromkeys(["artifactLocation", "SRCROOT"], ("uri", "uriBaseId")),
    **dict.fromkeys(["region", "deletedRegion"],
                    ("startLine", "startColumn endColumn")),
    **dict.fromkeys(["message", "description", "shortDescription",
                     "fullDescription", "insertedContent"], ("text", "")),
}


def check_members(name, value):
    if isinstance(value, list):
        for each in value:
            check_members(name, each)
    elif isinstance(value, dict):
        needed, allowed = (set(words.split()) for words in MEMBERS[name])
        assert needed <= set(value) <= needed | allowed, (name, value)
        for key, inner in value.items():
            check_members(key, inner)
    elif name == "uri":
        assert re.fullmatch(r"(file://)?([\w/.~-]|%[0-9A-F]{2})+", value, re.A)


def text_at(run, artifact, region):
    base = run["originalUriBaseIds"].get(artifact.get("uriBaseId"), {})
    uri = urljoin(base.get("uri", ""), artifact["uri"])
    path = unquote(urlparse(uri).path)
    line = Path(path).read_text().splitlines()[region["startLine"] - 1]
    assert 1 <= region["startColumn"] <= region["endColumn"] <= len(line) + 1
    return line[region["startColumn"] - 1:region["endColumn"] - 1]


def check_result(run, result):
    """Returns the number of ends of dependences, and of fixes."""
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] and "fullDescription" in rule
    assert result["level"] in ("note", "warning")
    related = result["relatedLocations"]
    assert len({each["id"] for each in related}) == len(related)
    ends = 0
    for each in result["locations"] + related:
        place = each["physicalLocation"]
        text = text_at(run, place["artifactLocation"], place["region"])
        said = each.get("message", {}).get("text", "")
        if end := re.match("'(.*)' is (read|written) here", said):
            assert text == end[1], (text, said)
            ends += 1
    for fix in result.get("fixes", []):
        for change in fix["artifactChanges"]:
            for edit in change["replacements"]:
                text_at(run, change["artifactLocation"], edit["deletedRegion"])
    return ends, len(result.get("fixes", []))


def main():
    log = json.loads(Path(sys.argv[1]).read_text())
    assert log["version"] == "2.1.0"
    check_members("log", log)
    run, = log["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    counts = [check_result(run, each) for each in run["results"]]
    assert all(map(sum, zip(*counts))), "no dependence, or no fix"


main()
