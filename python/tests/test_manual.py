import doctest

from conftest import PROJECT


def test_the_examples_run():
    results = doctest.testfile(str(PROJECT / "docs/python.md"), False, encoding="utf-8")
    assert results.failed == 0 and results.attempted > 25
