"""Tables in which the effect of a change is known, each with one trap. The benchmark and the tests share them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit, softmax

import mlcore
from mlcore import Measure, Scale, SetTo, Shift


@dataclass(frozen=True)
class Planted:
    frame: pd.DataFrame  # the target is its last column
    changes: Mapping[str, Any]
    truth: float
    where: pd.Series | None = None
    measure: Measure = Measure()  # noqa: RUF009

    def answer(self) -> Any:
        """What `mlcore` says with nothing set up."""
        problem = mlcore.define(self.frame, self.frame.columns[-1])
        return mlcore.what_if(problem, self.changes, self.where, measure=self.measure)


def table(**columns: Any) -> pd.DataFrame:
    return pd.DataFrame(columns)


def weeks(number: np.ndarray, days: int = 7) -> pd.DatetimeIndex:
    return pd.Timestamp("2023-03-06") + pd.to_timedelta(days * number, "D")


def grid(units: int, dates: int) -> tuple[np.ndarray, np.ndarray]:
    """Every unit on every date."""
    return np.repeat(np.arange(units), dates), np.tile(np.arange(dates), units)


def lasting(random: Generator, shape: Any, rho: float) -> np.ndarray:
    """Noise of variance 1 that carries over, along the last axis."""
    noise = random.normal(size=shape)
    for step in range(1, noise.shape[-1]):
        noise[..., step] = rho * noise[..., step - 1] + np.sqrt(1 - rho**2) * noise[..., step]
    return noise


def line(random: Generator, rows: int = 500) -> Planted:
    """A straight line"""
    rate, reach = random.normal(4, 1, rows), random.uniform(10, 90, rows)
    loans = 80 - 6 * rate + 0.3 * reach + random.normal(0, 7, rows)
    return Planted(table(rate=rate, reach=reach, loans=loans), {"rate": Shift(0.5)}, -3)


def few_rows(random: Generator, rows: int = 40) -> Planted:
    """Forty rows"""
    dose, weight, age = random.uniform(1, 9, rows), random.normal(70, 9, rows), random.uniform(20, 70, rows)
    relief = 2 * dose - 0.2 * weight + 0.05 * age + random.normal(0, 3, rows)
    return Planted(table(dose=dose, weight=weight, age=age, relief=relief), {"dose": Shift(1)}, 2)


def diminishing_returns(random: Generator, rows: int = 600) -> Planted:
    """A skewed lever with diminishing returns"""
    size = random.lognormal(0, 0.6, rows)
    ads = 20 * size * random.lognormal(0, 0.7, rows)
    leads = 30 * np.log(ads) + 40 * np.sqrt(size) + random.normal(0, 12, rows)
    return Planted(table(ads=ads, size=size, leads=leads), {"ads": Scale(1.2)}, 30 * np.log(1.2))


def wavy_confounder(random: Generator, rows: int = 800) -> Planted:
    """A curved confounder among ten idle columns"""
    frame = pd.DataFrame(random.normal(size=(rows, 10))).add_prefix("x")
    frame["tide"] = random.uniform(0, 7, rows)
    frame["fare"] = 9 + np.sin(frame.tide) + random.normal(0, 0.6, rows)
    frame["riders"] = 300 - 9 * frame.fare + 35 * np.sin(frame.tide) + 5 * frame.x0 + random.normal(0, 12, rows)
    return Planted(frame, {"fare": Shift(0.4)}, -3.6)


def joint_confounder(random: Generator, rows: int = 1500) -> Planted:
    """Two columns that confound only together"""
    frame = pd.DataFrame(random.normal(size=(rows, 5))).add_prefix("x")
    rain, late = random.uniform(0, 30, rows), random.uniform(0, 24, rows)
    rush = np.maximum(rain - 12, 0) * np.maximum(late - 12, 0) / 20
    fare = 12 + 0.3 * rush + random.normal(0, 0.7, rows)
    rides = 200 - 7 * fare + 9 * rush + random.normal(0, 10, rows)
    return Planted(frame.assign(rain=rain, late=late, fare=fare, rides=rides), {"fare": Shift(0.5)}, -3.5)


def jump_in_confounder(random: Generator, rows: int = 800) -> Planted:
    """A confounder that jumps"""
    heat, wind = random.uniform(5, 35, rows), random.uniform(0, 40, rows)
    price = 10 + 1.5 * (heat > 24) + random.normal(0, 0.5, rows)
    cones = 250 - 10 * price + 70 * (heat > 24) - 0.5 * wind + random.normal(0, 12, rows)
    return Planted(table(price=price, heat=heat, wind=wind, cones=cones), {"price": Shift(0.5)}, -5)


def jump_in_lever(random: Generator, rows: int = 800) -> Planted:
    """Demand that drops at a round price"""
    price, ads = random.uniform(8, 12, rows), random.uniform(0, 50, rows)
    where = pd.Series((price > 9.5) & (price < 10))
    units = 300 - 5 * price - 40 * (price >= 10) + ads + random.normal(0, 12, rows)
    return Planted(table(price=price, ads=ads, units=units), {"price": Shift(0.6)}, -43, where)


def three_way(random: Generator, rows: int = 2000) -> Planted:
    """Three columns that confound only together"""
    heat, coast, holiday = random.uniform(5, 35, rows), random.random(rows) < 0.5, random.random(rows) < 0.4
    crowd = (heat > 22) & coast & holiday
    price = 10 + 2 * crowd + random.normal(0, 0.5, rows)
    units = 300 - 10 * price + 80 * crowd + heat + random.normal(0, 12, rows)
    frame = table(price=price, heat=heat, coast=coast, holiday=holiday, units=units)
    return Planted(frame, {"price": Shift(0.5)}, -5)


def keen_region(random: Generator, rows: int = 1200) -> Planted:
    """One region of five in which price matters more"""
    region, price = random.choice(list("NSEWC"), rows), random.uniform(8, 12, rows)
    ads = random.uniform(0, 50, rows)
    units = 400 - np.where(region == "S", 24, 10) * (price - 10) + ads + random.normal(0, 20, rows)
    frame = table(region=region, price=price, ads=ads, units=units)
    return Planted(frame, {"price": Shift(-0.5)}, 12, frame.region == "S")


def several_levers(random: Generator, rows: int = 900) -> Planted:
    """Three levers at once, two of which interact"""

    def mean(tv: np.ndarray, radio: np.ndarray, shelf: np.ndarray) -> np.ndarray:
        return 50 + 4 * np.sqrt(tv) + 0.004 * tv * radio + 8 * shelf

    tv, radio, shelf = random.uniform(5, 200, rows), random.uniform(0, 60, rows), random.random(rows) < 0.4
    sales = mean(tv, radio, shelf) + random.normal(0, 10, rows)
    frame = table(tv=tv, radio=radio, shelf=np.where(shelf, "top", "low"), sales=sales)
    truth = (mean(tv * 0.9, radio + 8, np.ones(rows)) - mean(tv, radio, shelf)).mean()
    return Planted(frame, {"tv": Scale(0.9), "radio": Shift(8), "shelf": SetTo("top")}, truth)


def counts_with_zeros(random: Generator, rows: int = 2000) -> Planted:
    """Overdispersed counts, half of them zero"""
    age, calls = random.uniform(18, 80, rows), random.gamma(3, 1, rows)
    discount = (10 + 0.1 * age + random.normal(0, 5, rows)).clip(0)
    mean = np.exp(-1.2 + 0.06 * discount + 0.1 * calls - ((age - 45) / 40) ** 2)
    orders = random.poisson(mean * random.gamma(2, 0.5, rows))
    frame = table(age=age, calls=calls, discount=discount, orders=orders)
    return Planted(frame, {"discount": Shift(3)}, mean.mean() * np.expm1(0.18))


def amounts_with_zeros(random: Generator, rows: int = 3000) -> Planted:
    """Skewed amounts, most of them zero"""
    income = random.lognormal(8, 0.5, rows)
    coupon = random.random(rows) < expit(np.log(income) - 8.5)
    chance, basket = expit(-1 + np.log(income) - 8), 60 * (income / 3000) ** 0.4
    raised = expit(np.log(income) - 8)
    spend = (random.random(rows) < np.where(coupon, raised, chance)) * basket * random.gamma(3, 1 / 3, rows)
    frame = table(income=income, coupon=np.where(coupon, "yes", "no"), spend=spend.round(2))
    return Planted(frame, {"coupon": SetTo("yes")}, ((raised - chance) * basket * ~coupon).mean())


def two_classes(random: Generator, rows: int = 3000) -> Planted:
    """Churn, with a curved confounder"""
    months, plan = random.integers(1, 72, rows), random.choice(["monthly", "annual"], rows)
    fee = 70 - 6 * np.log(months) + random.normal(0, 8, rows)
    score = -2 + 0.05 * fee - 0.7 * np.log(months) + 0.8 * (plan == "monthly")
    churned = np.where(random.random(rows) < expit(score), "yes", "no")
    frame, where = table(months=months, plan=plan, fee=fee, churned=churned), pd.Series(plan == "monthly")
    return Planted(frame, {"fee": Scale(0.9)}, (expit(score - 0.005 * fee) - expit(score))[where].mean(), where)


def one_customer(random: Generator, rows: int = 2500) -> Planted:
    """A large change for one customer"""
    fee, months, calls = random.uniform(30, 100, rows), random.integers(1, 60, rows), random.poisson(1.5, rows)
    plan, region = random.choice(["monthly", "annual"], rows), random.choice(list("NSE"), rows)
    fee[0], months[0], calls[0], plan[0] = 60, 30, 1, "monthly"
    score = -2.5 + 0.025 * fee - 0.03 * months + 0.3 * calls + 1.2 * (plan == "monthly")
    churned = np.where(random.random(rows) < expit(score), "yes", "no")
    churned[0] = "no"
    frame = table(fee=fee, months=months, calls=calls, plan=plan, region=region, churned=churned)
    return Planted(frame, {"fee": Shift(35)}, expit(score[0] + 0.875) - expit(score[0]), pd.Series(frame.index == 0))


def media_split(random: Generator, rows: int = 200) -> Planted:
    """Three budgets set to one split"""
    spent, split = random.uniform([10, 5, 2], [200, 120, 80], (rows, 3)), np.array([120, 75, 14])
    sales = 300 + np.sqrt(spent) @ [30, 25, 8] + random.normal(0, 15, rows)
    frame = pd.DataFrame(spent, columns=["tv", "search", "radio"]).assign(sales=sales)
    truth = (np.sqrt(split) - np.sqrt(spent).mean(axis=0)) @ [30, 25, 8]
    return Planted(frame, dict(zip(frame.columns, map(SetTo, split.tolist()), strict=False)), truth)


def money(random: Generator, rows: int = 3000) -> Planted:
    """Revenue from the customers who stay"""
    fee, tickets = random.uniform(30, 90, rows), random.poisson(1.5, rows)
    score = -3 + 0.02 * fee + 0.3 * tickets
    churned = np.where(random.random(rows) < expit(score), "yes", "no")
    truth = (1.1 * fee * expit(-score - 0.002 * fee) - fee * expit(-score)).mean()
    frame = table(fee=fee, tickets=tickets, churned=churned)
    return Planted(frame, {"fee": Scale(1.1)}, truth, measure=Measure("no", column="fee"))


def three_classes(random: Generator, rows: int = 2500) -> Planted:
    """Three classes"""

    def chances(hours: np.ndarray) -> np.ndarray:
        return softmax(np.outer(0.35 * (hours - 6) + 0.5 * prior, [-1, 0, 1]) + np.array([0, 0.6, 0]), axis=1)

    prior = random.normal(size=rows)
    hours = 6 + prior + random.normal(0, 2, rows)
    grade = np.array(["low", "middle", "high"])[(chances(hours).cumsum(axis=1) < random.random((rows, 1))).sum(axis=1)]
    truth = (chances(hours + 1) - chances(hours))[:, 2].mean()
    return Planted(table(prior=prior, hours=hours, grade=grade), {"hours": Shift(1)}, truth, measure=Measure("high"))


def blanks(random: Generator, rows: int = 1000) -> Planted:
    """Blanks in a confounder and in the lever"""
    heat, ads = random.uniform(5, 35, rows), random.uniform(0, 50, rows)
    price = 9 + 0.08 * heat + random.normal(0, 0.5, rows)
    units = 200 - 10 * price + 4 * heat + ads + random.normal(0, 12, rows)
    frame = table(price=price, heat=heat, ads=ads).mask(random.random((rows, 3)) < [0.05, 0.2, 0.1])
    return Planted(frame.assign(units=units), {"price": Shift(0.5)}, -5 * frame.price.notna().mean())


def many_columns(random: Generator, rows: int = 500) -> Planted:
    """Sixty correlated columns on 500 rows"""
    x = random.normal(size=(rows, 60)) + random.normal(size=(rows, 1))
    spend = 20 + x[:, :5].sum(axis=1) / 2 + random.normal(0, 2, rows)
    profit = 1.5 * spend + x @ (3 / np.arange(1, 61)) + random.normal(0, 6, rows)
    return Planted(pd.DataFrame(x).add_prefix("x").assign(spend=spend, profit=profit), {"spend": Shift(1)}, 1.5)


def shops(random: Generator, count: int, dates: int, days: int = 7) -> tuple[pd.DataFrame, np.ndarray]:
    """Large shops and busy dates charge more. The elasticity is -2. Gives the table and its expected sales."""
    shop, date = grid(count, dates)
    size, busy = random.normal(0, 0.7, count)[shop], random.normal(0, 0.15, dates)[date]
    price = (7 * np.exp(0.15 * size + 0.3 * busy + random.normal(0, 0.07, len(shop)))).round(2)
    mean = 900 * np.exp(size + busy) * (price / 7) ** -2
    sold = (mean * np.exp(0.12 * lasting(random, (count, dates), 0.4).ravel() - 0.0072)).round()
    return table(data=weeks(date, days), loja=shop + 1, preço=price, vendas=sold), mean


def portuguese_panel(random: Generator) -> Planted:
    """40 numbered shops over 15 weeks, with Portuguese names"""
    frame, mean = shops(random, 40, 15)
    return Planted(frame, {"preço": Scale(1.05)}, mean.mean() * (1.05**-2 - 1))


def daily_panel(random: Generator) -> Planted:
    """8 shops over 400 days, under names that say nothing"""
    frame, mean = shops(random, 8, 400, days=1)
    return Planted(frame.set_axis(["a", "b", "c", "d"], axis=1), {"c": Scale(0.95)}, mean.mean() * (0.95**-2 - 1))


def small_shop(random: Generator) -> Planted:
    """The smallest of 54 shops"""
    frame, mean = shops(random, 54, 40)
    where = frame.loja == frame.loja[mean.argmin()]
    return Planted(frame, {"preço": Scale(1.05)}, mean[where].mean() * (1.05**-2 - 1), where)


def national_price(random: Generator) -> Planted:
    """A panel in which the price moves for all shops at once"""
    shop, date = grid(25, 104)
    price, luck = 10 + lasting(random, 104, 0.5), 12 * lasting(random, 104, 0.5)
    units = 400 + random.normal(0, 50, 25)[shop] - 15 * price[date] + luck[date] + random.normal(0, 20, len(shop))
    return Planted(table(week=weeks(date), shop=shop, price=price[date], units=units), {"price": Shift(0.5)}, -7.5)


def thousands_of_customers(random: Generator) -> Planted:
    """3,000 customers over 5 months, with counts"""
    customer, month = grid(3000, 5)
    keen = random.normal(size=3000)[customer]
    discount = (10 - 3 * keen + random.normal(0, 3, len(keen))).round(1)
    mean = np.exp(0.7 * keen + 0.04 * discount)
    frame = table(month=weeks(month, 30), customer_id=customer, discount=discount, orders=random.poisson(mean))
    return Planted(frame, {"discount": Shift(2)}, mean.mean() * np.expm1(0.08))


def customers_who_buy(random: Generator) -> Planted:
    """1,500 customers over 6 months, with a yes or no"""
    customer, month = grid(1500, 6)
    keen = random.normal(size=1500)[customer]
    mailed = random.random(len(keen)) < expit(keen)
    bought = np.where(random.random(len(keen)) < expit(keen - 1 + 0.6 * mailed), "yes", "no")
    frame = table(month=weeks(month, 30), customer_id=customer, mailed=np.where(mailed, "yes", "no"), bought=bought)
    return Planted(frame, {"mailed": SetTo("yes")}, ((expit(keen - 0.4) - expit(keen - 1)) * ~mailed).mean())


def series(random: Generator, rows: int = 208) -> Planted:
    """One weekly series with a trend, a season and lasting luck"""
    week = np.arange(rows)
    season = np.sin(2 * np.pi * week / 52.18)
    ads = 40 + 0.05 * week + 5 * season + 8 * lasting(random, rows, 0.7)
    sales = 600 + 0.6 * week + 50 * season + 3 * ads + 25 * lasting(random, rows, 0.7)
    return Planted(table(date=weeks(week), ads=ads, sales=sales), {"ads": Shift(4)}, 12)


def formulas(random: Generator, rows: int = 600) -> Planted:
    """A net price made from the lever, and revenue made from the target"""
    price, rebate = random.uniform(20, 30, rows).round(2), random.uniform(0, 4, rows).round(2)
    units = (500 - 11 * (price - rebate) + random.normal(0, 20, rows)).round()
    frame = table(price=price, rebate=rebate, net=price - rebate, revenue=((price - rebate) * units).round(2))
    return Planted(frame.assign(units=units), {"rebate": Shift(1)}, 11)


KINDS: tuple[Callable[[Generator], Planted], ...] = (
    *(line, few_rows, diminishing_returns, wavy_confounder, joint_confounder, three_way),
    *(jump_in_confounder, jump_in_lever, keen_region, several_levers, blanks, many_columns, formulas),
    *(counts_with_zeros, amounts_with_zeros, two_classes, one_customer, media_split, three_classes, money, series),
    *(portuguese_panel, daily_panel, small_shop, national_price, thousands_of_customers, customers_who_buy),
)
