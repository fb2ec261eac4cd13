"""The Python script's first steps: read the table, rebuild the folds and prepare the columns."""

import numpy as np

from mlcore.export.data import DATA_NAME, GUARD, guarded, guarded_columns
from mlcore.export.plan import Plan
from mlcore.notes import Note
from mlcore.schema import DATE_PARTS
from mlcore.source import Section, listing, quoted, remark, unused

DATE_EXPRESSIONS = {
    "days": '(dates - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)',
    "month": "dates.dt.month",
    "weekday": "dates.dt.day_of_week",
}


def date_columns(plan: Plan) -> dict[str, dict[str, str]]:
    """For each date, the names of the columns that hold its parts."""
    dates = plan.problem.schema.dates
    return {name: {part: unused(f"{name}_{part}", plan.columns) for part in DATE_PARTS} for name in dates}


def reading(plan: Plan) -> Section:
    problem = plan.problem
    options = [quoted(DATA_NAME)]
    lines: list[str | Note] = []
    if any(guarded(name) != name or not name.isprintable() for name in plan.columns):
        lines.append(listing("names = [", map(quoted, plan.columns), "]"))
        options += ["header=0", "names=names"]
    if plan.labels:
        lines += [remark("text"), listing("text = [", map(quoted, plan.labels), "]")]
        options += ["dtype=dict.fromkeys(text, str)", "keep_default_na=False", 'na_values=[""]']
    lines.append(listing("data = pd.read_csv(", options, ")"))
    restored = guarded_columns(plan)
    if restored:
        lines += [remark("guard"), listing("for name in [", map(quoted, restored), "]:")]
        lines.append(f'    data[name] = data[name].str.replace("{GUARD}", r"\\1", regex=True)')
    numbers = list(problem.schema.numbers)
    for name, parts in date_columns(plan).items():
        lines += [remark("dates"), f'dates = pd.to_datetime(data[{quoted(name)}], format="ISO8601")']
        lines += [f"data[{quoted(column)}] = {DATE_EXPRESSIONS[part]}" for part, column in parts.items()]
        numbers += parts.values()
    groups = {"numbers": numbers, "categories": list(problem.schema.levels)}
    lines += [listing(f"{group} = [", map(quoted, names), "]") for group, names in groups.items() if names]
    lines.append(f"X = data[{' + '.join(group for group, names in groups.items() if names) or '[]'}]")
    if problem.classes:
        lines.append(listing("classes = [", map(quoted, plan.labels[problem.target]), "]"))
    lines.append(f"y = data[{quoted(problem.target)}].{'map(classes.index)' if problem.classes else 'astype(float)'}")
    return Section("data", lines)


def splitting(plan: Plan) -> Section:
    kind, names = plan.resampling.kind, [quoted(name) for name in plan.fold_columns]
    sides = 'np.flatnonzero(data[{0}] == "train"), np.flatnonzero(data[{0}] == "test")'
    lines: list[str | Note]
    if kind == "none":
        lines = ["train = test = np.arange(len(data))"]
    elif plan.has_one_split:
        lines = [f"train, test = {sides.format(names[0])}"]
    elif kind == "time":
        pair = "(np.flatnonzero(fold < k), np.flatnonzero(fold == k))"
        lines = [f"fold = data[{names[0]}]", f"folds = [{pair} for k in range(1, fold.max() + 1)]"]
    elif len(names) == 1:
        lines = [f"folds = list(PredefinedSplit(data[{names[0]}]).split())"]
    else:
        step = "PredefinedSplit(data[name]).split()" if kind == "folds" else f"[({sides.format('name')})]"
        lines = ["folds = []", listing("for name in [", names, "]:"), f"    folds += {step}"]
    return Section(plan.split_topic, lines)


def preparing(plan: Plan) -> list[str | Note]:
    """Lines that define `prepare`; none where the model can take the table as it is."""
    schema = plan.problem.schema

    def imputer(strategy: str, gaps: np.ndarray) -> str:
        may_be_empty = any(gaps[split.train].all(axis=0).any() for split in plan.splits)
        option = ", keep_empty_features=True" if may_be_empty else ""
        return f'SimpleImputer(strategy="{strategy}"{option})'

    imputes = plan.model.imputes and plan.number_gaps.any()
    if not plan.model.uses_predictors or not (imputes or schema.levels or plan.python.needs_array):
        return []
    lines: list[str | Note] = []
    parts = []
    if schema.numbers or schema.dates:
        parts.append(
            f'("numbers", {imputer("median", plan.number_gaps) if imputes else quoted("passthrough")}, numbers)'
        )
    if schema.levels:
        options = ['drop="first"', "sparse_output=False"]
        if plan.pools:
            lines.append(remark("pool"))
            options += [f"max_categories={schema.most_levels}", 'handle_unknown="infrequent_if_exist"']
        else:
            options.append('handle_unknown="ignore"')
        lines.append(listing("dummies = OneHotEncoder(", options, ")"))
        if plan.text_gaps.any():
            lines.append(f"dummies = make_pipeline({imputer('most_frequent', plan.text_gaps)}, dummies)")
        parts.append('("categories", dummies, categories)')
    names = [term.name for term in plan.problem.terms]
    options = [f"[{', '.join(parts)}]"]
    if plan.python.names_terms and len(set(names)) == len(names):
        options.append("verbose_feature_names_out=False")
    return [*lines, listing("prepare = ColumnTransformer(", options, ")")]
