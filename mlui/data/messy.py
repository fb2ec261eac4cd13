"""An invented spreadsheet with the faults that real ones have, for visitors who bring none of their own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mlcore.wording import format_number

ROWS = 240


def messy_file(title: str, names: Sequence[str], zones: Sequence[str], language: str) -> bytes:
    """Rents under a title and above a total, with an id, gaps, stray spellings, copies and a fee that leaks the rent.

    `names` are those of the id, date, zone, area, rooms, distance, fee and rent.
    """
    random = np.random.default_rng(0)
    zone, area, distance = random.integers(0, 3, ROWS), random.uniform(30, 140, ROWS), random.uniform(0.2, 9, ROWS)
    rooms = np.clip(area / 35 + random.normal(0, 0.6, ROWS), 1, 4).round().astype(int)
    rent = (900 + 19 * area + 90 * rooms - 70 * distance + 350 * (zone == 0) + random.normal(0, 260, ROWS)).round(2)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 365, ROWS), "D")

    def money(value: float) -> str:
        return ("R$ " if language == "pt" else "$") + format_number(value, language, ",.2f")

    def line(number: int, row: int) -> list[str]:
        return [
            f"AP-{1001 + number}",
            f"{days[row]:%d/%m/%Y}",
            zones[zone[row]].upper() if row % 25 == 7 else zones[zone[row]],
            "n/a" if row % 40 == 3 else format_number(area[row], language, ".1f"),
            str(rooms[row]),
            format_number(distance[row], language, ".2f"),
            money(0.08 * rent[row]),
            money(rent[row]),
        ]

    order = [*range(ROWS), *range(12)]
    total = ["Total", *[""] * (len(names) - 2), money(rent[order].sum())]
    lines = [[title], [], names, *(line(number, row) for number, row in enumerate(order)), total]
    return "\n".join(";".join(cells) for cells in lines).encode()
