"""The Spatial gems, against the haversine formula and plain geometry."""

import math
import random

import pytest
from driver import unordered

RADIUS_KM = 6371.0088


def haversine(a, b):
    x1, y1, x2, y2 = map(math.radians, (*a, *b))
    h = math.sin((y2 - y1) / 2) ** 2 + math.cos(y1) * math.cos(y2) * math.sin((x2 - x1) / 2) ** 2
    return 2 * RADIUS_KM * math.asin(math.sqrt(h))


def test_points(project):
    source = project.values("x, y", "('4.9', 52.37), (NULL, 1), ('10', 95)")
    gem = project.gem("CreatePoint", source, longitude="x", latitude="y")
    assert project.column(gem, 2) == ["POINT(4.9 52.37)", None, None]
    assert "the two are swapped" in str(project.run())
    project.set(gem, out_of_range="null")
    assert project.run()["ok"]


@pytest.mark.parametrize(
    ("start", "end", "degrees", "bearing"),
    [
        ("POINT(0 0)", "point ( 0  1E1 )", 10, "0.0"),
        ("POINT(179 0)", "POINT(-179 0)", 2, "90.0"),
        ("POINT(0 0)", "POINT(-90 45)", 90, "315.0"),
        ("POINT(0 90)", "POINT(0 -90)", 180, "180.0"),
        ("POINT(4.9 52.37)", "POINT(4.9 52.37)", 0, None),
    ],
)
def test_distance_and_bearing(project, start, end, degrees, bearing):
    source = project.values("`from`, _to_lon", f"('{start}', '{end}'), (NULL, '{end}')")
    gem = project.gem("Distance", source, from_="from", to="_to_lon", bearing=True)
    for unit, km in [("km", 1), ("mi", 1.609344), ("nmi", 1.852), ("m", 0.001)]:
        project.set(gem, unit=unit)
        known, unknown = (row[2:] for row in project.rows(gem))
        expected = round(RADIUS_KM * math.radians(degrees) / km, 0 if unit == "m" else 3)
        assert (float(known[0]), known[1], unknown) == (expected, bearing, [None, None])
    assert project.run()["ok"]


@pytest.mark.parametrize("text", ["4.9 52", "POINT(a b)", "POINT(0 91)", "POINT(1,2)", ""])
def test_text_that_is_no_point_stops_a_run(project, text):
    project.gem("Distance", project.values("a, b", f"('POINT(0 0)', '{text}')"), from_="a", to="b")
    assert "needs POINT(longitude latitude) in b" in str(project.run())


def test_a_number_is_no_point(project):
    inputs = project.values("p", "('POINT(0 0)')"), project.values("p", "(4.9)")
    gem = project.gem("FindNearest", *inputs, point="p", target="in2.p")
    assert "p is DECIMAL(2,1). Choose text that holds the second input's" in project.error(gem)


@pytest.mark.parametrize("seed", range(3))
def test_nearest_agrees_with_measuring_every_pair(project, seed):
    chance = random.Random(seed)
    places, targets = (
        [(chance.uniform(-180, 180), chance.uniform(-90, 90)) for _ in range(12)] for _ in range(2)
    )
    inputs = [
        project.values(
            "id, p", ", ".join(f"({i}, 'POINT({x} {y})')" for i, (x, y) in enumerate(ps))
        )
        for ps in (places, targets)
    ]
    gem = project.gem("FindNearest", *inputs, point="p", target="in2.p", count=3, radius="5000")
    project.set(gem, keep_unmatched=False)
    expected = []
    for i, place in enumerate(places):
        near = sorted((round(haversine(place, each), 3), j) for j, each in enumerate(targets))
        expected += [(i, j, n, km) for n, (km, j) in enumerate(near[:3], 1) if km <= 5000]
    assert project.names(gem) == ["id", "p", "id_2", "p_2", "nearest_rank", "distance_km"]
    found = [(int(r[0]), int(r[2]), int(r[4]), float(r[5])) for r in project.rows(gem)]
    assert sorted(found) == sorted(expected)


def test_nearest_with_equal_rows_ties_and_nulls(project):
    places = project.values("origin", "('POINT(0 0)'), ('POINT(0 0)'), (NULL)")
    targets = project.values("name, at", "('b', 'POINT(1 0)'), ('a', 'POINT(-1 0)'), ('0', NULL)")
    gem = project.gem("FindNearest", places, targets, point="origin", target="in2.at")
    matched = ["POINT(0 0)", "a", "POINT(-1 0)", "1", "111.195"]
    assert unordered(project.rows(gem)) == [[None] * 5, matched, matched]
    assert project.run()["ok"]
    project.gem("FindNearest", targets, places, point="name", target="in2.origin")
    assert "needs POINT(longitude latitude) in name" in str(project.run())
