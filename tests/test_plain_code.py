"""Two rules of style that a linter does not hold."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("app", "authoring", "exports", "schemas")


@pytest.fixture(scope="module")
def modules():
    files = (file for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    return {str(file.relative_to(ROOT)): ast.parse(file.read_text()) for file in files}


def test_no_two_public_classes_share_a_name(modules):
    places = defaultdict(list)
    for file, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                places[node.name].append(file)
    assert len(places) > 200
    assert {name: files for name, files in places.items() if len(files) > 1} == {}


def is_a_truth_value(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") in ("bool", "any", "all", "isinstance")
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_negation or isinstance(node, ast.Compare)


def is_words(node):
    """A rule or padding of one repeated character is no trick, but a repeated phrase is."""
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return isinstance(node, ast.JoinedStr) or (is_text and len(node.value) > 2)


def boolean_products(tree):
    return [
        node.lineno
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Mult)
        and any(is_a_truth_value(side) or is_words(side) for side in (node.left, node.right))
    ]


def test_nothing_is_multiplied_by_a_boolean(modules):
    assert boolean_products(ast.parse('" more" * has_more\n[a] * (n > 1)\n"-" * width')) == [1, 2]
    found = {file: lines for file, tree in modules.items() if (lines := boolean_products(tree))}
    assert found == {}
