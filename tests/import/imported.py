"""Looking at what an import made."""

import itertools

SHOP = {
    "shop.sales.customers": (
        "id INT, name STRING, region STRING",
        "1,Alder Cafe,north\n2,Birch Books,south\n3,Cedar Gym,north\n4,Dune Hotel,\n",
    ),
    "shop.sales.orders": (
        "id INT, customer INT, qty INT, amount DECIMAL(8,2), status STRING",
        "10,1,3,30.00,paid\n11,1,1,5.50,open\n12,2,4,,paid\n13,9,2,12.25,\n14,,5,80.00,paid\n",
    ),
}


def add_samples(project, tables=SHOP):
    for name, (schema, rows) in tables.items():
        header = ",".join(column.split()[0] for column in schema.split(", "))
        project.source(name, f"{header}\n{rows}", schema)


def load(project, sql, **options):
    """Imports the script, and makes its pipeline the project's current one."""
    project.pipeline = project.send("import_sql", sql=sql, **options)["id"]
    return project.view()


def kinds(view):
    return [gem["type"] for gem in view["gems"]]


def leaves(view):
    return [gem for gem in view["gems"] if gem["is_leaf"]]


def leaf(view):
    (last,) = leaves(view)
    return last["id"]


def labelled(view, label):
    (gem,) = (gem for gem in view["gems"] if gem["label"] == label)
    return gem


def assert_apart(view):
    """A gem is drawn 144 wide and 120 high."""
    for a, b in itertools.combinations(view["gems"], 2):
        assert abs(a["x"] - b["x"]) >= 144 or abs(a["y"] - b["y"]) >= 120, (a, b)


def assert_laid_out(view):
    assert_apart(view)
    x = {gem["id"]: gem["x"] for gem in view["gems"]}
    assert all(x[wire["from"]] < x[wire["to"]] for wire in view["wires"])


def files(project):
    return project.send("project_files")["files"]
