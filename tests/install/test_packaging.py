"""An editable install hides a wrong list of packages, and a fresh install then fails."""

import tomllib

from support.world import CHECKOUT


def test_pyproject_lists_exactly_the_packages_that_there_are():
    listed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(CHECKOUT).parts) for path in CHECKOUT.glob("memkeeper/**/*.py")}
    assert set(listed) == found | {"memkeeper.hooks"}
