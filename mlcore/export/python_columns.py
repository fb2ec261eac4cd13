"""The Python script's preparation of the columns: scikit-learn's own steps where they do, and else small classes."""

import numpy as np

from mlcore.encoding import POOLED
from mlcore.export.plan import Plan
from mlcore.levels import CLOSE_AGREEMENT, DRAWS, PARTS
from mlcore.notes import Note
from mlcore.schema import MOST_LEVELS
from mlcore.source import listing, quoted, remark

MEDIANS = """\
class Medians(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.medians_ = X.median()[X.notna().all()]
        return self

    def transform(self, X):
        return X.fillna(self.medians_)

"""
DUMMIES = f"""\
class Dummies(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.blanks_ = {{name: X[name].mode().min() for name in X if X[name].hasnans}}
        self.tables_, self.shares_, self.draws_ = {{}}, {{}}, {{}}
        for name, column in X.fillna(self.blanks_).dropna(axis=1).items():
            counts = column.value_counts().sort_index()
            most = most_levels.get(name, {MOST_LEVELS})
            kept = counts.index
            if len(counts) >= most:
                kept = counts.sort_values(kind="stable").index[1 - most :].sort_values()
            columns = {{f"{{name}}_{{level}}": counts.index == level for level in kept}}
            if len(counts) >= most:
                columns[f"{{name}}_{POOLED}"] = ~counts.index.isin(kept)
            self.tables_[name] = pd.DataFrame(columns, counts.index, dtype=float).iloc[:, 1:]
            self.shares_[name] = counts @ self.tables_[name] / len(column)
            ranks = (2 * np.arange({DRAWS}) + 1) * len(column) // {2 * DRAWS}
            self.draws_[name] = column.sort_values().to_numpy()[ranks]
        return self

    def transform(self, X):
        X = X.fillna(self.blanks_)
        parts = [each.reindex(X[name]).fillna(self.shares_[name]) for name, each in self.tables_.items()]
        return np.hstack([np.empty((len(X), 0)), *parts])

    def get_feature_names_out(self, names=None):
        return [term for table in self.tables_.values() for term in table]

"""
EFFECTS = """\
class Effects(TransformerMixin, BaseEstimator):
    def fit(self, X, y):
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X, y):
        target = pd.DataFrame({target}, dtype=float)
        target -= target.mean()
        x = X.drop(columns=crowded).astype(float)
        x = x.fillna(x.median()).loc[:, x.max() > x.min()]
        x = (x - x.mean()) / x.std(ddof=0)
        self.effects_, columns = {{}}, []
        for name in crowded:
            level = X[name].map(repr)
            within = (x - x.groupby(level).transform("mean")).to_numpy(float)
            slopes = np.linalg.solve(within.T @ within + np.eye(x.shape[1]), within.T @ target.to_numpy())
            residuals = target - x.to_numpy(float) @ slopes
            whole = residuals.groupby(level)
            part = residuals.groupby([level, whole.cumcount() % {parts}])
            others = (whole.transform("count") - part.transform("count")).clip(lower=1)
            found = ((whole.transform("sum") - part.transform("sum")) / others).to_numpy(copy=True)
            own, alone = residuals.to_numpy(), ~level.duplicated(keep=False).to_numpy()
            if alone.mean() < 0.5 and ((own - found)[~alone] ** 2).sum() < {close} * (own[~alone] ** 2).sum():
                found[alone] = own[alone]
            columns.append(found)
            self.effects_[name] = whole.mean()
        return np.hstack(columns)

    def transform(self, X):
        return np.hstack([self.effects_[name].reindex(X[name].map(repr)).fillna(0) for name in crowded])

    def get_feature_names_out(self, names=None):
        return [f"{{name}}_effect{{k or ''}}" for name in crowded for k in range({outputs})]

"""
AVERAGED = """\
    def averaged(self, predict, X):
        dummies = self["prepare"].named_transformers_["categories"]
        X = X.fillna(dummies.blanks_)
        unseen = pd.DataFrame({{name: ~X[name].isin(each.index) for name, each in dummies.tables_.items()}})
        answers = predict(X)
        rows = np.flatnonzero(unseen.any(axis=1))
        if len(rows):
            repeated = np.repeat(rows, {draws})
            copies = X.iloc[repeated].copy()
            for name, draws in dummies.draws_.items():
                copies[name] = np.where(unseen[name].iloc[repeated], np.tile(draws, len(rows)), copies[name])
            mean = predict(copies).astype(float).reshape(len(rows), {draws}, *answers.shape[1:]).mean(axis=1)
            answers[rows] {update}
        return answers
"""
AVERAGED_CLASSES = """\
    def predict_proba(self, X):
        return self.averaged(super().predict_proba, X).clip(0, 1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

"""


def preparing(plan: Plan) -> list[str | Note]:
    """Lines that define `prepare`; none where the model can take the table as it is."""
    schema = plan.problem.schema
    if not plan.model.uses_predictors:
        return []
    lines: list[str | Note] = []
    parts = []
    filling = quoted("passthrough")
    if plan.model.imputes and plan.number_gaps.any():
        filling = imputer(plan, "median", plan.number_gaps)
    elif plan.has_new_gaps:
        lines += [remark("new_gaps"), MEDIANS]
        filling = "Medians()"
    elif not (schema.categories or plan.python.needs_array):
        return []
    has_numbers = bool(schema.numbers or schema.dates)
    if has_numbers:
        parts.append(f'("numbers", {filling}, numbers)')
    if not all(category.is_crowded for category in schema.categories):
        lines += dummies(plan)
        parts.append('("categories", dummies, categories)')
    if any(category.is_crowded for category in schema.categories):
        effects = EFFECTS.format(target=targets(plan), parts=PARTS, close=CLOSE_AGREEMENT, outputs=schema.outputs)
        lines += [remark("effects"), effects]
        parts.append(f'("crowded", Effects(), {"numbers + crowded" if has_numbers else "crowded"})')
    names = [term.name for term in plan.problem.terms]
    options = [f"[{', '.join(parts)}]"]
    if plan.python.names_terms and len(set(names)) == len(names):
        options.append("verbose_feature_names_out=False")
    return [*lines, listing("prepare = ColumnTransformer(", options, ")")]


def imputer(plan: Plan, strategy: str, gaps: np.ndarray) -> str:
    may_be_empty = any(gaps[split.train].all(axis=0).any() for split in plan.splits)
    option = ", keep_empty_features=True" if may_be_empty else ""
    return f'SimpleImputer(strategy="{strategy}"{option})'


def dummies(plan: Plan) -> list[str | Note]:
    if plan.pools or plan.has_unseen_levels:
        limits = (f"{quoted(name)}: {most}" for name, most in plan.most_levels().items())
        return [remark("dummies"), DUMMIES, listing("most_levels = {", limits, "}"), "dummies = Dummies()"]
    lines: list[str | Note] = ['dummies = OneHotEncoder(drop="first", sparse_output=False)']
    if plan.text_gaps.any():
        lines.append(f"dummies = make_pipeline({imputer(plan, 'most_frequent', plan.text_gaps)}, dummies)")
    return lines


def targets(plan: Plan) -> str:
    """The code of what a level's effect is measured on."""
    if plan.problem.classes:
        return "{k: y == k for k in range(1, len(classes))}"
    return "y" if plan.python.rescales else plan.problem.rescaling.code("y")


def pipeline_class(plan: Plan) -> list[str | Note]:
    """Lines that define `Model`, where a plain Pipeline would not answer as the app does."""
    averages = plan.has_unseen_levels and plan.model.uses_predictors and not plan.model.is_linear
    rescales = plan.python.rescales and plan.problem.rescaling
    if not (averages or rescales):
        return []
    lines: list[str | Note] = ["class Model(Pipeline):"]
    if averages:
        update = "+= (mean - answers[rows]).round(12)" if plan.problem.classes else "= mean"
        lines += [remark("averaged"), AVERAGED.format(draws=DRAWS, update=update)]
    if plan.problem.classes:
        return [*lines, AVERAGED_CLASSES]
    answer = "self.averaged(super().predict, X)" if averages else "super().predict(X)"
    if rescales:
        answer = plan.problem.rescaling.undoing_code(f"{answer}.astype(float)")
    return [*lines, "    def predict(self, X):", f"        return {answer}", "", ""]
