"""How many of the model-labelled one-line uses in uses.tsv each tool finds."""

import json
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.lab import show
from benchmarks.scan.packages import read_table, uses_in


def run(folder: Path) -> None:
    rows = read_table("uses.tsv")
    totals = Counter(row["language"] for row in rows)
    found: Counter[str] = Counter()
    (folder / "uses").mkdir(exist_ok=True)
    for number, row in enumerate(rows):
        language, code = row["language"], row["code"]
        unguarded = {use.key for use in uses_in(code, language) if not use.guarded}
        found[language] += row["compat_key"] in unguarded
        # A peer might report `const` itself, which would count as finding the feature.
        plain = code.replace("const ", "var ")
        (folder / "uses" / f"{number}.{language}").write_text(plain, encoding="utf-8")

    peers = json.loads(subprocess.check_output(["node", "peers.mjs"], cwd=folder))
    show("Recall: etl scan", _share(found.total(), totals.total()), "by the exact compat key")
    for language, total in totals.items():
        show(f"  {language}: etl scan", _share(found[language], total))
        for peer, reported in peers[language].items():
            show(f"  {language}: {peer}", _share(len(reported), total), "by any report")


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / whole:4.0%}"
