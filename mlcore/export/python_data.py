"""The Python script's first steps: read the table and rebuild the folds."""

from mlcore.dates import CALENDAR
from mlcore.export.data import DATA_NAME, GUARD, guarded, guarded_columns
from mlcore.export.plan import Plan
from mlcore.notes import Note
from mlcore.source import Section, listing, quoted, remark

DATE_EXPRESSIONS = {"days": '(dates - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)'}
DATE_EXPRESSIONS |= {part.name: f'dates.dt.strftime("{part.format}")' for part in CALENDAR}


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
    for name in problem.schema.dates:
        lines += [remark("dates"), f'dates = pd.to_datetime(data[{quoted(name)}], format="ISO8601")']
        parts = {part: column for (date, part), column in plan.date_columns.items() if date == name}
        lines += [f"data[{quoted(column)}] = {DATE_EXPRESSIONS[part]}" for part, column in parts.items()]
    rescaled = {f"data[{quoted(name)}]": rescaling for name, rescaling in plan.rescalings().items()}
    if rescaled:
        lines += [remark("rescale"), *(f"{column} = {each.code(column)}" for column, each in rescaled.items())]
    groups = plan.predictor_groups()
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
