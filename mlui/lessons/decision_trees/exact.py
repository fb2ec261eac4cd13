"""The scripts behind the views that search for one split."""

from functools import partial

import numpy as np
import pandas as pd

from mlcore.teaching.split_gain import LevelSplits
from mlui.frame.scripts import Script


def best_cut_script(x: np.ndarray, y: np.ndarray, kind: str) -> Script:
    settings = {"target_is_number": int(kind == "squared_error"), "use_entropy": int(kind == "entropy")}
    return Script("best_cut", partial(pd.DataFrame, {"x": x, "y": y}), settings)


def levels_script(found: LevelSplits, sent: int) -> Script:
    return Script("levels", found.rows.copy, {"levels_left": sent})
