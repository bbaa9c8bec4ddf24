"""A slide is only ever drawn from the data that it was made from."""

from io import BytesIO

import numpy as np
import pytest
from pptx import Presentation

from qtpsvm.data.dataset import Dataset
from qtpsvm.errors import InputError
from qtpsvm.ui import uploads
from qtpsvm.ui.stage.exporting import replies


def upload(monkeypatch, seed):
    X = np.random.default_rng(seed).normal(size=(40, 2))
    data = None if seed is None else Dataset("mine", X, X[:, 0] > 0, ["a", "b"])
    monkeypatch.setattr(uploads, "find", lambda token: data)


def slide_of(link):
    return next(replies({"make": "menu", "link": link}))["menu"]["slide"] | {"options": {}}


def test_a_page_that_opened_on_an_upload_is_not_redrawn_from_the_next_one(monkeypatch):
    upload(monkeypatch, 1)
    slide = slide_of("/noise")
    upload(monkeypatch, 2)
    with pytest.raises(InputError, match="no longer here"):
        list(replies({"make": "deck", "slides": [slide]}))


def test_a_slide_of_the_papers_sets_ignores_a_later_upload(monkeypatch):
    upload(monkeypatch, None)
    slide = slide_of("/results?repeats=1&compare=qtp&levels=0")
    upload(monkeypatch, 1)
    parts = replies({"make": "deck", "slides": [slide]})
    deck = Presentation(BytesIO(b"".join(part for part in parts if isinstance(part, bytes))))
    assert "Rocks" in deck.slides[0].notes_slide.notes_text_frame.text
