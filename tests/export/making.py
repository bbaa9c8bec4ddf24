"""What the export tests share."""

import shutil
from functools import cache

import pytest
from matplotlib.backends.backend_agg import RendererAgg

from qtpsvm.export import formats
from qtpsvm.export.job import Job, complete
from qtpsvm.export.painting.items import Maths
from qtpsvm.export.painting.pen import Pen
from qtpsvm.links import open_link
from qtpsvm.pages import all_pages

SCENES = [f"/{page.path}?view={s.key}" for page in all_pages().values() for s in page.scenes]


@cache
def _drawn(link):
    view = open_link(link)
    return view, view.figure()


def job_for(link="/losses", figure=None, **options):
    view, own = _drawn(link)
    return Job(view, figure or own, {name: str(value) for name, value in options.items()})


def export(extension, link="/losses", figure=None, **options):
    return complete(formats.write(job_for(link, figure, **options), extension))


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


def lettering_on(sheet):
    """Each piece of text with its box, as Matplotlib itself measures what it is asked to draw."""
    renderer, found = RendererAgg(1, 1, 720), []

    def record(context, x, y, text, font, angle):
        start = renderer.get_text_width_height_descent(text, font, False)
        wide, high, below = (length / 10 for length in start)
        x, y = x / 10, sheet.height + (y - 1) / 10
        if angle:
            found.append((text, (x - high + below, y - wide, x + below, y)))
        else:
            found.append((text, (x, y - high + below, x + wide, y + below)))

    renderer.draw_text = record
    items = [*sheet.under, *sheet.over]
    Pen(renderer, sheet.height, "light").draw(items)
    return found + [(item.latex, item.box) for item in items if isinstance(item, Maths)]


def assert_tidy(sheet):
    """No text is over the edge or over other text. Returns the texts."""
    found = lettering_on(sheet)
    for i, (text, (left, top, right, bottom)) in enumerate(found):
        assert 0 <= left <= right <= sheet.width and 0 <= top <= bottom <= sheet.height, text
        for other, (left2, top2, right2, bottom2) in found[:i]:
            shared = min(right, right2) - max(left, left2), min(bottom, bottom2) - max(top, top2)
            assert min(shared) < 0.6, (text, other)
    return [text for text, _ in found]
