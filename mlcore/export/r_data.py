"""The R script's first steps: read the table, rebuild the folds and write the recipe."""

import re
import unicodedata

from mlcore.encoding import POOLED
from mlcore.export.data import DATA_NAME, GUARD, guarded_columns
from mlcore.export.plan import Plan
from mlcore.models.code import RCode
from mlcore.notes import Note
from mlcore.schema import DATE_PARTS
from mlcore.source import Section, quoted, r_listing, remark, unused

RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_\w+_")
LONGEST_NAME = 200
DATE_EXPRESSIONS = {
    "days": "as.numeric(as.POSIXct(dates)) / 86400",
    "month": "dates$mon + 1",
    "weekday": "(dates$wday + 6) %% 7",
}
# "base" sorts before "is_" in every locale, which makes it the reference level.
LEARN_LEVELS = """\
learn_levels <- function(column, train) {{
  seen <- sort(unique(column[train]), method = "radix")
  counts <- function() tabulate(match(column[train], seen), length(seen))
  column[is.na(column)] <- seen[which.max(counts())]{pooling}
  column[!column %in% seen] <- {unseen}
  ifelse(column == seen[1], "base", paste0("is_", column))
}}
prepared <- function(train) replace(data, categories, lapply(data[categories], learn_levels, train))"""
POOLING = """
  pooled <- length(seen) >= {most}
  if (pooled) seen <- c(seen[sort(tail(order(counts()), {most} - 1))], {pool})"""
SPLIT_AT = """\
split_at <- function(train, test) {{
  make_splits(list(analysis = train, assessment = test), {source})
}}"""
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
    for name in plan.columns:
        word = plain(name)[:LONGEST_NAME].replace("..", "__")  # recipes and tune keep such names for themselves
        names[name] = unused(word if word[:1].isalpha() and not RESERVED.fullmatch(word) else f"x{word}", taken)
        taken.add(names[name])
    return names


def learns_levels(plan: Plan) -> bool:
    """Whether recipes would treat a category differently from `mlcore`.

    It pools by share, breaks a tie for the commonest level at random, and keeps a reference level that the
    training rows lack.
    """
    differs = (
        not counts[:1].any() or (has_gaps and (counts == counts.max()).sum() > 1)
        for counts, has_gaps in plan.level_counts()
    )
    return plan.model.uses_predictors and (plan.pools or any(differs))


def reading(plan: Plan) -> Section:
    problem, names = plan.problem, r_names(plan)
    options = [quoted(DATA_NAME), 'na.strings = ""', 'encoding = "UTF-8"']
    lines: list[str | Note] = []
    if list(names.values()) != plan.columns:
        lines += [remark("r_names"), r_listing("columns <- c(", map(quoted, names.values()), ")")]
        options.append("col.names = columns")
    if plan.labels:
        lines += [r_listing("text <- c(", (f'{names[name]} = "character"' for name in plan.labels), ")")]
        options.append("colClasses = text")
    lines.append(r_listing("data <- read.csv(", options, ")"))
    restored = [names[name] for name in guarded_columns(plan)]
    if restored:
        lines += [remark("guard"), *(f'data${name} <- gsub("{GUARD}", "\\\\1", data${name})' for name in restored)]
    for name in (names[each] for each in problem.schema.dates):
        lines += [remark("dates"), f'dates <- as.POSIXlt(data${name}, tz = "UTC")']
        lines += [f"data${unused(f'{name}_{part}', names.values())} <- {DATE_EXPRESSIONS[part]}" for part in DATE_PARTS]
        lines.append(f"data${name} <- NULL")
    if problem.schema.levels:
        lines.append(r_listing("categories <- c(", (quoted(names[name]) for name in problem.schema.levels), ")"))
    if problem.schema.levels and not learns_levels(plan):
        lines.append('data[categories] <- map(data[categories], \\(x) factor(x, sort(unique(x), method = "radix")))')
    if problem.classes:
        target = f"data${names[problem.target]}"
        classes = [re.sub("\r\n?", "\n", label) for label in plan.labels[problem.target]]  # as read.csv reads them
        if len(classes) == 2:
            classes.append(classes.pop(problem.positive_index))
            lines.append(remark("r_positive"))
        lines += [r_listing("classes <- c(", map(quoted, classes), ")"), f"{target} <- factor({target}, classes)"]
    return Section("data", lines)


def splitting(plan: Plan) -> Section:
    names, kind = r_names(plan), plan.resampling.kind
    lines: list[str | Note] = []
    columns = [quoted(names[name]) for name in plan.fold_columns]
    if columns:
        lines += [r_listing("marks <- data[c(", columns, ")]"), "data[names(marks)] <- NULL"]
    by_hand = learns_levels(plan)
    if by_hand:
        lines += [remark("r_levels"), level_learning(plan)]
    lines += [
        SPLIT_AT.format(source="prepared(train)" if by_hand else "data"),
        f"splits <- {SPLITS['repeats' if kind == 'folds' and len(columns) > 1 else kind]}",
        'folds <- manual_rset(unname(splits), paste0("Fold", seq_along(splits)))',
    ]
    return Section(plan.split_topic, lines)


def level_learning(plan: Plan) -> str:
    if not plan.pools:
        return LEARN_LEVELS.format(pooling="", unseen="seen[1]")
    pool = quoted(unused(POOLED, {label for labels in plan.labels.values() for label in labels}))
    pooling = POOLING.format(most=plan.problem.schema.most_levels, pool=pool)
    return LEARN_LEVELS.format(pooling=pooling, unseen=f"if (pooled) {pool} else seen[1]")


def recipe(plan: Plan, code: RCode) -> Section:
    problem, names = plan.problem, r_names(plan)
    steps = [f"recipe({names[problem.target]} ~ {'.' if plan.model.uses_predictors else '1'}, data = data)"]
    if plan.model.uses_predictors:
        if plan.model.imputes and plan.number_gaps.any():
            steps.append("step_mutate_at(all_numeric_predictors(), fn = as.double)")  # or the median would be rounded
            steps.append("step_impute_median(all_numeric_predictors())")
        if plan.text_gaps.any() and not learns_levels(plan):
            steps.append("step_impute_mode(all_nominal_predictors())")
        if any((counts > 0).sum() < 2 for counts, _ in plan.level_counts()):
            steps.append("step_zv(all_nominal_predictors())")
        if problem.schema.levels:
            steps.append(f"step_dummy(all_nominal_predictors(){dummy_naming(plan)})")
        if plan.lacks_a_level or code.drops_constant_columns:
            steps.append("step_zv(all_predictors())")
        steps += code.steps
    return Section("recipe", ["steps <- " + " |>\n  ".join(steps)])


def dummy_naming(plan: Plan) -> str:
    """Where two 0/1 columns might get one name, as levels that differ in punctuation do, they are numbered."""
    terms = (f"{name}_{label}" for name, labels in plan.labels.items() for label in labels)
    made = (f"{name}_{POOLED}" for name in plan.problem.schema.levels)
    names = [plain(name).replace(".", "_") for name in (*plan.columns, *terms, *made)]
    is_unique = len(set(names)) == len(names)
    return "" if is_unique else ', naming = \\(name, levels, ...) paste0(name, "..", seq_along(levels))'
