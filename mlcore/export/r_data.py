"""The R script's first steps: read the table, rebuild the folds and write the recipe."""

import re
import unicodedata

from mlcore.dates import CALENDAR
from mlcore.export.data import DATA_NAME, GUARD, guarded_columns
from mlcore.export.plan import Plan
from mlcore.export.r_columns import preparation, prepares_by_hand
from mlcore.models.code import RCode
from mlcore.notes import Note
from mlcore.source import Section, quoted, r_listing, remark, unused

RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_\w+_")
LONGEST_NAME = 200
DATE_EXPRESSIONS = {"days": "as.numeric(as.POSIXct(dates)) / 86400"}
DATE_EXPRESSIONS |= {part.name: f'format(dates, "{part.format}")' for part in CALENDAR}
SPLIT_AT = """\
split_at <- function(train, test) {
  make_splits(list(analysis = train, assessment = test), data)
}"""
PREPARED_SPLIT_AT = """\
split_at <- function(train, test) {
  sides <- list(analysis = seq_along(train), assessment = length(train) + seq_along(test))
  make_splits(sides, prepared(train, test))
}"""
SPLITS = {
    "none": "list(split_at(seq_len(nrow(data)), seq_len(nrow(data))))",
    "splits": 'map(marks, \\(side) split_at(which(side == "train"), which(side == "test")))',
    "time": "map(1:max(marks), \\(k) split_at(which(marks < k), which(marks == k)))",
    "folds": "map(1:max(marks), \\(k) split_at(which(marks != k), which(marks == k)))",
    "repeats": """list_c(map(marks, \\(fold) {
  map(1:max(fold), \\(k) split_at(which(fold != k), which(fold == k)))
}))""",
}


def plain(text: str) -> str:
    """
    >>> plain("preço (R$)")
    'preco__R__'
    """
    letters = (each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return re.sub(r"[^A-Za-z0-9.]", "_", "".join(letters))


def r_names(plan: Plan) -> dict[str, str]:
    """Each column under a name that R's formulas, and so all engines, accept."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for name in (*plan.columns, *plan.date_columns.values()):
        word = plain(name)[:LONGEST_NAME].replace("..", "__")  # recipes and tune keep such names for themselves
        names[name] = unused(word if word[:1].isalpha() and not RESERVED.fullmatch(word) else f"x{word}", taken)
        taken.add(names[name])
    return names


def reading(plan: Plan, code: RCode) -> Section:
    problem, names = plan.problem, r_names(plan)
    options = [quoted(DATA_NAME), 'na.strings = ""', 'encoding = "UTF-8"']
    lines: list[str | Note] = []
    in_file = [names[name] for name in plan.columns]
    if in_file != plan.columns:
        lines += [remark("r_names"), r_listing("columns <- c(", map(quoted, in_file), ")")]
        options.append("col.names = columns")
    if plan.labels:
        lines += [r_listing("text <- c(", (f'{names[name]} = "character"' for name in plan.labels), ")")]
        options.append("colClasses = text")
    lines.append(r_listing("data <- read.csv(", options, ")"))
    restored = [names[name] for name in guarded_columns(plan)]
    if restored:
        lines += [remark("guard"), *(f'data${name} <- gsub("{GUARD}", "\\\\1", data${name})' for name in restored)]
    for name in problem.schema.dates:
        lines += [remark("dates"), f'dates <- as.POSIXlt(data${names[name]}, tz = "UTC")']
        parts = {part: column for (date, part), column in plan.date_columns.items() if date == name}
        lines += [f"data${names[column]} <- {DATE_EXPRESSIONS[part]}" for part, column in parts.items()]
        lines.append(f"data${names[name]} <- NULL")
    rescalings = plan.rescalings() | ({problem.target: problem.rescaling} if code.rescales else {})
    rescaled = {f"data${names[name]}": rescaling for name, rescaling in rescalings.items() if rescaling}
    if rescaled:
        lines += [remark("rescale"), *(f"{column} <- {each.code(column)}" for column, each in rescaled.items())]
    categories = plan.predictor_groups()["categories"]
    if categories and not prepares_by_hand(plan):
        lines.append(r_listing("categories <- c(", (quoted(names[name]) for name in categories), ")"))
        lines.append('data[categories] <- map(data[categories], \\(x) factor(x, sort(unique(x), method = "radix")))')
    if problem.classes:
        target = f"data${names[problem.target]}"
        classes = [re.sub("\r\n?", "\n", label) for label in plan.labels[problem.target]]  # as read.csv reads them
        if len(classes) == 2:
            classes.append(classes.pop(problem.positive_index))
            lines.append(remark("r_positive"))
        lines += [r_listing("classes <- c(", map(quoted, classes), ")"), f"{target} <- factor({target}, classes)"]
    return Section("data", lines)


def splitting(plan: Plan, code: RCode) -> Section:
    names, kind = r_names(plan), plan.resampling.kind
    lines: list[str | Note] = []
    columns = [quoted(names[name]) for name in plan.fold_columns]
    if columns:
        lines += [r_listing("marks <- data[c(", columns, ")]"), "data[names(marks)] <- NULL"]
    if plan.inner:
        inner = (quoted(names[name]) for name in plan.inner_columns)
        lines += [r_listing("inner_marks <- data[c(", inner, ")]"), "data[names(inner_marks)] <- NULL"]
    by_hand = prepares_by_hand(plan)
    if by_hand:
        lines += preparation(plan, names, code.rescales)
    lines += [
        PREPARED_SPLIT_AT if by_hand else SPLIT_AT,
        f"splits <- {SPLITS['repeats' if kind == 'folds' and len(columns) > 1 else kind]}",
        'folds <- manual_rset(unname(splits), paste0("Fold", seq_along(splits)))',
    ]
    return Section(plan.split_topic, lines)


def recipe(plan: Plan, code: RCode) -> Section:
    problem, names = plan.problem, r_names(plan)
    by_hand = prepares_by_hand(plan)
    rows = "analysis(splits[[1]])" if by_hand else "data"
    steps = [f"recipe({names[problem.target]} ~ {'.' if plan.model.uses_predictors else '1'}, data = {rows})"]
    if plan.model.uses_predictors:
        if plan.model.imputes and plan.number_gaps.any():
            steps.append("step_mutate_at(all_numeric_predictors(), fn = as.double)")  # or the median would be rounded
            steps.append("step_impute_median(all_numeric_predictors())")
        if plan.text_gaps.any() and not by_hand:
            steps.append("step_impute_mode(all_nominal_predictors())")
        if not by_hand and any((counts > 0).sum() < 2 for counts, _ in plan.level_counts()):
            steps.append("step_zv(all_nominal_predictors())")
        if problem.schema.categories and not by_hand:
            steps.append(f"step_dummy(all_nominal_predictors(){dummy_naming(plan)})")
        if by_hand or plan.lacks_a_level or code.drops_constant_columns:
            steps.append("step_zv(all_predictors())")
        steps += code.steps
    return Section("recipe", ["steps <- " + " |>\n  ".join(steps)])


def dummy_naming(plan: Plan) -> str:
    """Where two 0/1 columns might get one name, as levels that differ in punctuation do, they are numbered."""
    terms = (f"{name}_{label}" for name, labels in plan.labels.items() for label in labels)
    parts = (each for each in plan.problem.schema.categories if each.part)
    made = (f"{plan.column_of(each)}_{label}" for each in parts for label in each.levels)
    names = [plain(name).replace(".", "_") for name in (*plan.columns, *plan.date_columns.values(), *terms, *made)]
    is_unique = len(set(names)) == len(names)
    return "" if is_unique else ', naming = \\(name, levels, ...) paste0(name, "..", seq_along(levels))'
