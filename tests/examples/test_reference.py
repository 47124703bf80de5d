"""docs/gems.md, which is generated."""

from examples.reference import PAGE, Settings, reference


def test_the_gem_reference_is_current(project):
    is_current = PAGE.read_text(encoding="utf-8") == reference(project)
    assert is_current, "Run `python3 tests/examples/reference.py`."


def test_it_finds_the_settings_that_a_fresh_form_hides(project):
    settings = Settings(project, project.gem("Aggregate"))
    settings.explore()
    fields = [f"aggregates/0/{key}" for key in ("function", "column", "expression", "name")]
    assert settings.order[2:6] == fields
    assert settings.conditions[fields[2]] == "Only when “Function” is *Expression*."
