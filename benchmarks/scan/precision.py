"""How many unguarded findings in popular packages' bundles are real, by the labels in findings.tsv.

The labels are model-labelled, each from the code around the finding's first unguarded use. Real
means that the code there uses that feature, and that nothing in the bundle keeps a browser that
lacks it from getting there.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.lab import show
from benchmarks.scan.packages import read_table, uses_in
from etl.operations.scan.findings import vocabulary_of
from etl.scan.uses import Use
from etl.subjects.support.compat import Compat

BUNDLES = (
    "react-dom/cjs/react-dom-client.production.js",
    "vue/dist/vue.global.prod.js",
    "bootstrap/dist/js/bootstrap.bundle.min.js",
    "bootstrap/dist/css/bootstrap.min.css",
    "chart.js/dist/chart.umd.min.js",
    "leaflet/dist/leaflet.js",
    "leaflet/dist/leaflet.css",
)
# Labelled after the rules were written, and only for findings of recent features.
OTHER_BUNDLES = (
    "htmx.org/dist/htmx.min.js",
    "swiper/swiper-bundle.min.js",
    "swiper/swiper-bundle.min.css",
    "video.js/dist/video.min.js",
    "video.js/dist/video-js.min.css",
)
# Older features are in nearly every browser, so only these can raise a false alarm today.
RECENT_FROM = "2021"


def findings(folder: Path, bundles: Iterable[str]) -> Iterator[tuple[str, Use]]:
    for bundle in bundles:
        path = folder / "node_modules" / bundle
        uses = uses_in(path.read_text(encoding="utf-8"), path.suffix[1:])
        first = {use.key: use for use in reversed(uses) if not use.guarded}
        yield from ((path.name, use) for _, use in sorted(first.items()))


def run(folder: Path) -> None:
    vocabulary = vocabulary_of(Compat.shipped())
    labels = {
        (row["file"], row["compat_key"], row["place"]): row["label"]
        for row in read_table("findings.tsv")
    }
    for name, bundles, since in (
        ("all", BUNDLES, ""),
        (f"not Baseline before {RECENT_FROM}", BUNDLES, RECENT_FROM),
        ("the same, in other packages", OTHER_BUNDLES, RECENT_FROM),
    ):
        real = []
        for file, use in findings(folder, bundles):
            finding = file, use.key, f"{use.line}:{use.column}"
            if vocabulary.baseline_year(use.key) >= since:
                if finding not in labels:
                    print("  Not yet read, and so counted as wrong:", *finding)
                real.append(labels.get(finding) == "real")
        show(f"Precision: {name}", f"{sum(real) / len(real):.1%}", f"{sum(real)} of {len(real)}")
