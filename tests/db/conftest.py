def pytest_generate_tests(metafunc):
    """Every test of the log runs on both databases, unless it is about one's files."""
    if "database" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only_on")
        metafunc.parametrize("database", only.args if only else ["sqlite", "postgres"], indirect=True)
