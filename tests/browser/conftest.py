import os

import pytest

from tests.browser.driver import Server, Tab, chromium, find_chromium


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        missing = "no Chromium or Chrome on PATH, and QTPSVM_BROWSER is not set"
        pytest.fail(missing) if os.environ.get("CI") else pytest.skip(missing)
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The app as a new user has it: with no downloaded data."""
    with Server(tmp_path_factory.mktemp("no-data")) as running:
        yield running


@pytest.fixture
def new_tab(browser, server):
    """Opens tabs, and afterwards checks that none had a script error or left loopback."""
    opened = []

    def make(url=server.url, **options):
        opened.append(Tab(browser, url, **options))
        return opened[-1]

    yield make
    for tab in opened:
        tab.context.close()
    assert [problem for tab in opened for problem in tab.errors + tab.outside] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
