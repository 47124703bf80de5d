"""Makes up a year of a drinks company's figures, the same on every machine.

It uses only random.random() and basic arithmetic, whose results Python promises not to change.
"""

import random
from itertools import accumulate, product

TOTAL_CENTS = 561_335_784

# Each value's weight. Costs are shares of sales.
MONTHS = {
    f"2025-{number:02}-01": weight
    for number, weight in enumerate([78, 80, 88, 97, 110, 126, 138, 133, 106, 92, 86, 104], 1)
}
MEASURES = {"Sales": 100, "COGS": 43, "Marketing": 15, "Payroll": 12, "Distribution": 7}
PRODUCTS = {
    "Cola": 190,
    "Diet Cola": 140,
    "Root Beer": 85,
    "Cream Soda": 55,
    "Ginger Ale": 70,
    "Lemonade": 105,
    "Orange Soda": 80,
    "Iced Tea": 115,
    "Sparkling Water": 125,
    "Tonic Water": 40,
}
MARKETS = {
    "California": 190,
    "Colorado": 65,
    "Florida": 140,
    "Georgia": 90,
    "Illinois": 105,
    "Massachusetts": 75,
    "New York": 155,
    "Ohio": 85,
    "Oregon": 50,
    "Texas": 170,
    "Utah": 40,
    "Washington": 75,
}
SCENARIOS = {"Actual": 100, "Budget": 97}
PACKAGES = {"Bottle": 115, "Can": 85}


def files() -> dict[str, str]:
    """The generated files of the project, by path."""
    chance = random.Random(2025)

    def around_one(spread: float) -> float:
        return 1 + spread * (2 * chance.random() - 1)

    taste = {pair: around_one(0.3) for pair in product(PRODUCTS, MARKETS)}
    keys = list(product(MONTHS, MEASURES, PRODUCTS, MARKETS, SCENARIOS, PACKAGES))
    weights = []
    for month, measure, drink, market, scenario, package in keys:
        size = MONTHS[month] * MEASURES[measure] * PRODUCTS[drink] * MARKETS[market]
        size *= SCENARIOS[scenario] * PACKAGES[package]
        noise = around_one(0.15 if scenario == "Actual" else 0.03)
        weights.append(int(size * taste[drink, market] * noise))

    # Rounding the running total, not each amount, makes the amounts add up exactly.
    whole = sum(weights)
    running = [part * TOTAL_CENTS // whole for part in accumulate(weights, initial=0)]
    lines = ["month,measures,product,market,scenario,pkg_type,data"]
    for index, key in enumerate(keys):
        units, cents = divmod(running[index + 1] - running[index], 100)
        lines.append(f"{','.join(key)},{units}.{cents:02}")
    return {"samples/finance.actuals.beverage_sales.csv": "\n".join(lines) + "\n"}
