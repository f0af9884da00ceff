"""A package that arrives only through another can vanish when that one drops it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from helpers import ROOT

from rules_lib._common import scopes

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
FOR_USERS = PROJECT["dependencies"]
FOR_DEVELOPERS = [*FOR_USERS, *PROJECT["optional-dependencies"]["test"]]


def package_name(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_by(path):
    found = scopes.imports(ast.parse(path.read_text("utf-8")))
    return {each.module.partition(".")[0] for each in found if not each.level}


@pytest.mark.parametrize(
    ("patterns", "requirements"),
    [
        (["rules_lib/**/*.py"], FOR_USERS),
        (["*.py", "tests/**/*.py", "scripts/*.py", "benchmarks/*.py"], FOR_DEVELOPERS),
    ],
    ids=["the package", "the tests and scripts"],
)
def test_every_installed_package_that_is_imported_is_declared(patterns, requirements):
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    modules = {module for path in paths for module in imported_by(path)}
    modules -= {"rules_lib", *sys.stdlib_module_names}
    providers = packages_distributions()
    imported = {package_name(name) for module in modules for name in providers.get(module, ())}
    assert "numpy" in imported
    assert imported - {*map(package_name, requirements)} == set()
