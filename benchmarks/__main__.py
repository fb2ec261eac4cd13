"""Print one table of ratios. `python -m benchmarks tuning reading` runs just those parts."""

import importlib
import sys

PARTS = (
    "repainting",
    "dragging",
    "other_controls",
    "classroom",
    "tuning",
    "reading",
    "defining",
    "comparing",
    "what_if",
    "analyst",
    "homework",
    "decision",
)

print("| What | Baseline | Ours, ms | Baseline, ms | Times faster | Goal |\n| --- | --- | ---: | ---: | ---: | --- |")
for part in sys.argv[1:] or PARTS:
    for row in importlib.import_module(f"benchmarks.{part}").run():
        ratio = row.baseline_s / row.ours_s
        goal = "" if row.goal is None else f"{row.goal:.2g}" + ("" if ratio >= row.goal else " **missed**")
        times = f"{1000 * row.ours_s:,.0f} | {1000 * row.baseline_s:,.0f}"
        print(f"| {row.what} | {row.baseline} | {times} | {ratio:.2f} | {goal} |", flush=True)
