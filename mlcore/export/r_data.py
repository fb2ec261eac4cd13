"""The R script's first steps: read the table, rebuild the folds and write the recipe."""

import re
from functools import partial

from mlcore.encoding import POOLED
from mlcore.export.data import DATA_NAME, GUARD, guarded_columns
from mlcore.export.plan import Plan
from mlcore.export.source import Section, listing, quoted, remark, unused
from mlcore.notes import Note
from mlcore.schema import DATE_PARTS

r_listing = partial(listing, step="  ")
RESERVED = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA NA_integer_ NA_real_ \
NA_character_ NA_complex_".split()
DATE_EXPRESSIONS = {
    "days": "as.numeric(as.POSIXct(dates)) / 86400",
    "month": "dates$mon + 1",
    "weekday": "(dates$wday + 6) %% 7",
}
LEARN_LEVELS = """\
learn_levels <- function(column, train) {{
  column <- as.character(column)
  seen <- sort(unique(column[train]), method = "radix")
  count <- function() tabulate(match(column[train], seen), length(seen))
  column[is.na(column)] <- seen[which.max(count())]
  if (length(seen) >= {most}) seen <- c(seen[sort(tail(order(count()), {most} - 1))], {pool})
  column[!column %in% seen] <- if ({pool} %in% seen) {pool} else seen[1]
  factor(column, seen)
}}
prepared <- function(train) mutate(data, across(all_of(categories), \\(x) learn_levels(x, train)))"""


def plain(text: str) -> str:
    return re.sub(
        r"\W", "_", text if text.isascii() else "".join(c if c.isalpha() or c.isascii() else "_" for c in text)
    )


def r_names(plan: Plan) -> dict[str, str]:
    """Each column under a name that R's formulas, and so all engines, accept."""
    names: dict[str, str] = {}
    for name in plan.columns:
        word = plain(name)[:200]
        names[name] = unused(word if word[:1].isalpha() else f"x{word}", {*RESERVED, *names.values()})
    return names


def learns_levels(plan: Plan) -> bool:
    """Whether recipes would treat a category differently: it pools by share, breaks a tie for the commonest level
    at random, and keeps a reference level that the training rows lack."""
    return plan.uses_predictors and (
        plan.pools
        or any(
            not counts[:1].any() or (has_gaps and (counts == counts.max()).sum() > 1)
            for counts, has_gaps in plan.level_counts()
        )
    )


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
    if restored := [names[name] for name in guarded_columns(plan)]:
        lines.append(remark("guard"))
        lines += [f'data${name} <- gsub("{GUARD}", "\\\\1", data${name})' for name in restored]
    for name in (names[each] for each in problem.schema.dates):
        lines += [remark("dates"), f'dates <- as.POSIXlt(data${name}, tz = "UTC")']
        lines += [f"data${unused(f'{name}_{part}', names.values())} <- {DATE_EXPRESSIONS[part]}" for part in DATE_PARTS]
        lines.append(f"data${name} <- NULL")
    if problem.schema.levels:
        lines.append(r_listing("categories <- c(", (quoted(names[name]) for name in problem.schema.levels), ")"))
        lines.append('data[categories] <- lapply(data[categories], \\(x) factor(x, sort(unique(x), method = "radix")))')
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
    columns = [quoted(names[name]) for name in plan.fold_columns]
    lines: list[str | Note] = []
    if columns:
        lines += [r_listing("marks <- data[c(", columns, ")]"), "data <- select(data, !all_of(names(marks)))"]
    source = "data"
    if learns_levels(plan):
        taken = [label for labels in plan.labels.values() for label in labels]
        helper = LEARN_LEVELS.format(most=plan.problem.schema.most_levels, pool=quoted(unused(POOLED, taken)))
        lines += [remark("r_levels"), helper]
        source = "prepared(train)"
    lines.append(f"split_at <- function(train, test) make_splits(list(analysis = train, assessment = test), {source})")
    splits = {
        "none": "list(split_at(seq_len(nrow(data)), seq_len(nrow(data))))",
        "splits": 'map(marks, \\(side) split_at(which(side == "train"), which(side == "test")))',
        "time": "map(1:max(marks), \\(k) split_at(which(marks[[1]] < k), which(marks[[1]] == k)))",
        "folds": "list_c(map(marks, \\(fold) {\n  map(1:max(fold), \\(k) split_at(which(fold != k), which(fold == k)))\n}))",
    }
    lines += [f"splits <- {splits[kind]}", 'folds <- manual_rset(unname(splits), paste0("Fold", seq_along(splits)))']
    topic = (
        "no_split" if kind == "none" else "one_split" if plan.has_one_split else "time" if kind == "time" else "folds"
    )
    return Section(topic, lines)


def recipe(plan: Plan, engine: str) -> Section:
    problem, names = plan.problem, r_names(plan)
    steps = [f"recipe({names[problem.target]} ~ ., data = data)"]
    if plan.uses_predictors:
        if plan.model.imputes and plan.number_gaps.any():
            steps.append("step_impute_median(all_double_predictors())")
            steps.insert(1, "step_mutate(across(where(is.integer), as.double))")  # or the median would be rounded
        if plan.text_gaps.any() and not learns_levels(plan):
            steps.append("step_impute_mode(all_nominal_predictors())")
        if any((counts > 0).sum() < 2 for counts, _ in plan.level_counts()):
            steps.append("step_zv(all_nominal_predictors())")
        if problem.schema.levels:
            steps.append(f"step_dummy(all_nominal_predictors(){dummy_naming(plan)})")
        steps.append("step_zv(all_predictors())")
        if plan.model.name == "knn" and plan.settings["standardize"]:
            steps.append("step_normalize(all_predictors())")
        if engine == "glmnet" and len(problem.terms) < 2:  # glmnet wants two columns, and ignores a constant one
            steps.append(f"step_mutate({unused('zero', names.values())} = 0)")
    return Section("recipe", ["steps <- " + " |>\n  ".join(steps)])


def dummy_naming(plan: Plan) -> str:
    """Levels that differ only in punctuation would get one name, so they are numbered instead."""
    names = [plain(name) for name in (plan.problem.target, *(term.name for term in plan.problem.terms))]
    return (
        "" if len(set(names)) == len(names) else ', naming = \\(name, levels, ...) paste0(name, ".", seq_along(levels))'
    )
