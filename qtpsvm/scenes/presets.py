"""Buttons that several scenes offer."""

from qtpsvm.figures.model import Action
from qtpsvm.models import PAPER

PAPERS_SETTINGS = Action(
    "Paper's settings",
    {name: f"{value:g}" for name, value in PAPER.items()},
    "λ₁ = 0.0005, λ₂ = λ₃ = 1 and τ = 0.5, as printed. The paper does not give θ₁, θ₂ and δ; "
    "0.9 for each comes closest to its results.",
)
