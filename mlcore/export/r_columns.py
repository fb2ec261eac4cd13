"""The R script's own preparation of each split, for tables that recipes would treat differently from `mlcore`."""

from mlcore.export.plan import Plan
from mlcore.levels import CLOSE_AGREEMENT, PARTS
from mlcore.notes import Note
from mlcore.schema import MOST_LEVELS
from mlcore.source import quoted, r_listing, remark

# Every split gets a column for every level. Those that it has no use for stay 0, and the recipe drops them.
DUMMIES = f"""\
dummies <- function(name, part, train) {{
  column <- part[[name]]
  levels <- sort(unique(data[[name]]), method = "radix")
  seen <- levels[levels %in% column[train]]
  counts <- function() tabulate(match(column[train], seen), length(seen))
  if (anyNA(column[train])) column[is.na(column)] <- seen[which.max(counts())][1]
  most <- max(most_levels[name], {MOST_LEVELS}, na.rm = TRUE)
  kept <- if (length(seen) >= most) seen[sort(tail(order(counts()), most - 1))] else seen
  x <- cbind(outer(column, levels, \\(row, level) row == level & level %in% kept[-1]), !column %in% kept) * 1
  unseen <- !column %in% seen
  x[unseen, ] <- rep(colMeans(x[train, , drop = FALSE]), each = sum(unseen))
  setNames(as.data.frame(replace(x, is.na(x), 0)), paste0(name, "_", c(levels, "other")))
}}"""
EFFECTS = """\
effects <- function(name, part, train) {{
  y <- part${target}[train]
  target <- scale({targets}, scale = FALSE)
  varying <- keep(part[train, numbers, drop = FALSE], \\(v) n_distinct(v, na.rm = TRUE) > 1)
  x <- matrix(0, length(train))
  for (v in varying) {{
    v[is.na(v)] <- median(v, na.rm = TRUE)
    x <- cbind(x, (v - mean(v)) / sqrt(mean((v - mean(v))^2)))
  }}
  level <- match(part[[name]], unique(part[[name]][train]))
  own <- level[train]
  totals <- \\(values, key) rowsum(values, key)[as.character(key), , drop = FALSE]
  rows <- \\(key) tabulate(key)[key]
  within <- x - totals(x, own) / rows(own)
  residuals <- target - x %*% solve(crossprod(within) + diag(ncol(x)), crossprod(within, target))
  piece <- own * {parts}L + ave(own, own, FUN = seq_along) %% {parts}L
  found <- (rowsum(residuals, own) / tabulate(own))[level, , drop = FALSE]
  others <- (totals(residuals, own) - totals(residuals, piece)) / pmax(rows(own) - rows(piece), 1)
  alone <- rows(own) == 1
  agree <- sum((residuals - others)[!alone, ]^2) < {close} * sum(residuals[!alone, ]^2)
  if (mean(alone) < 0.5 && agree) others[alone, ] <- residuals[alone, ]
  found[train, ] <- others
  setNames(as.data.frame(unname(replace(found, is.na(found), 0))), paste0(name, "_effect", 1:ncol(found)))
}}"""
NEW_GAPS = """\
  for (name in numbers) {
    known <- part[[name]][train]
    if (!anyNA(known)) part[[name]][is.na(part[[name]])] <- median(known)
  }"""
OPENING = """\
prepared <- function(train, test = NULL) {
  part <- data[c(train, test), ]
  part[numbers] <- map(part[numbers], as.double)
  train <- seq_along(train)"""
CLOSING = """\
  part <- do.call(cbind, c(list(part[setdiff(names(part), c(categories, crowded))]), made))
  setNames(part, make.names(iconv(names(part), "UTF-8", "ASCII", "_"), unique = TRUE))
}"""


def prepares_by_hand(plan: Plan) -> bool:
    """Recipes has no neutral value for what the training rows lack, pools by share, and breaks ties at random."""
    differs = (
        not counts[:1].any() or (has_gaps and (counts == counts.max()).sum() > 1)
        for counts, has_gaps in plan.level_counts()
    )
    is_crowded = any(category.is_crowded for category in plan.problem.schema.categories)
    return plan.model.uses_predictors and (
        is_crowded or plan.pools or plan.has_unseen_levels or plan.has_new_gaps or any(differs)
    )


def preparation(plan: Plan, names: dict[str, str], is_rescaled: bool) -> list[str | Note]:
    """Lines that define `prepared`, which gives a split's training rows and then its test rows, as numbers."""
    problem = plan.problem
    groups = plan.predictor_groups()
    lines: list[str | Note] = [
        r_listing(f"{group} <- c(", (quoted(names[name]) for name in columns), ")") for group, columns in groups.items()
    ]
    made = []
    if groups["categories"]:
        limits = (f"{names[name]} = {most}" for name, most in plan.most_levels().items())
        lines += [r_listing("most_levels <- c(", limits, ")"), remark("dummies"), DUMMIES]
        made.append("map(categories, \\(name) dummies(name, part, train))")
    if groups["crowded"]:
        targets = "y" if is_rescaled else problem.rescaling.code("y")
        if problem.classes:
            reference = quoted(plan.labels[problem.target][0])
            targets = f'outer(as.character(y), setdiff(classes, {reference}), "==")'
        effects = EFFECTS.format(target=names[problem.target], targets=targets, parts=PARTS, close=CLOSE_AGREEMENT)
        lines += [remark("effects"), effects]
        made.append("map(crowded, \\(name) effects(name, part, train))")
    lines.append(OPENING)
    if plan.has_new_gaps:
        lines += [remark("new_gaps"), NEW_GAPS]
    return [*lines, r_listing("  made <- c(", made, ")"), CLOSING]
