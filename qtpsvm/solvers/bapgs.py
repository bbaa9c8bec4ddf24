"""BAPGs: the Bregman accelerated proximal gradient method for F = f + P₁ − P₂.

From z⁰ = x⁰ and θ₀ = 1:

    1. yᵏ   = θ_k zᵏ + (1 − θ_k) xᵏ
    2. ξᵏ   = ∇P₂(xᵏ)
    3. zᵏ⁺¹ = argmin_z ⟨∇f(yᵏ) − ξᵏ, z⟩ + P₁(z) + θ_k L D_h(z, zᵏ)        eq. (4.2)
    4. xᵏ⁺¹ = θ_k zᵏ⁺¹ + (1 − θ_k) xᵏ
    5. θ_k+1 = (√(θ_k⁴ + 4θ_k²) − θ_k²)/2
"""

import math
from dataclasses import dataclass
from time import perf_counter

from qtpsvm.arrays import Floats
from qtpsvm.penalty import Penalty
from qtpsvm.problem import Point, Problem
from qtpsvm.solvers.kernels import QUARTIC, Kernel
from qtpsvm.solvers.result import (
    MAX_ITER,
    TOL,
    Reason,
    Restart,
    Result,
    Step,
    barely_moved,
    nearly_stationary,
)

SMALLEST_L, LARGEST_L = 1e-12, 1e60
TRAILING = 0.1
"""Below this θ_k, about 18 steps after a restart, look whether x merely trails z."""
RUNAWAY = 1e8
"""A run has diverged once F is this many times (1 + F(x⁰))."""


@dataclass(frozen=True)
class Fixed:
    """As in the paper: keep ``L``, never restart, and hold θ_k from k = ``hold`` on."""

    L: float
    hold: float = math.inf


def next_theta(theta: float) -> float:
    """Line 5."""
    return (math.sqrt(theta**4 + 4 * theta**2) - theta**2) / 2


def linear_term(kernel: Kernel, direction: Floats, z: Floats, c: float) -> Floats:
    """p, for which line 3 reads argmin ⟨p, z⟩ + P₁(z) + c·h(z), with c = θ_k L."""
    return direction - c * kernel.gradient(z)


def z_step(kernel: Kernel, penalty: Penalty, direction: Floats, z: Floats, c: float) -> Floats:
    """Line 3, for ``direction`` = ∇f(yᵏ) − ξᵏ and c = θ_k L."""
    return kernel.minimise(linear_term(kernel, direction, z, c), c, penalty)


def bapgs(
    problem: Problem,
    start: Floats,
    *,
    kernel: Kernel = QUARTIC,
    fixed: Fixed | None = None,
    momentum: bool = True,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
    record: bool = False,
) -> Result:
    """Minimise F from ``start``. With the Euclidean kernel this is APGs.

    Unless L is ``fixed``, it is found by backtracking, and the momentum restarts whenever it
    hurts. That step rule is ours, and under it F never rises.
    """
    began = perf_counter()
    x = problem.at(start)
    z, z_margins, theta, L = x.x, x.u, 1.0, fixed.L if fixed else 1.0
    ceiling = RUNAWAY * (1 + x.F)
    steps: list[Step] = []
    reason: Reason = "max_iter"
    restart: Restart = ""
    k = doublings = 0

    while k < max_iter and reason == "max_iter":
        if restart:
            z, z_margins, theta = x.x, x.u, 1.0
        y = x if theta == 1 else problem.mix(theta, z, z_margins, x)  # line 1
        direction = problem.pull(y.f_slopes - x.p2_slopes)  # line 2: ∇f(yᵏ) − ξᵏ
        while True:
            z_next = z_step(kernel, problem.penalty, direction, z, theta * L)  # line 3
            next_margins: Floats = problem.A @ z_next
            x_next = problem.mix(theta, z_next, next_margins, x)  # line 4
            if fixed or L > LARGEST_L:
                break
            if _under_bound(y, x_next, theta**2 * L * float(kernel.distance(z_next, z))):
                break
            L, doublings = 2 * L, doublings + 1

        if not x_next.F <= ceiling:  # true of NaN as well
            reason = "diverged"
            break
        if not fixed and x_next.F > x.F:
            if theta < 1:
                restart = "rise"
                continue
            if nearly_stationary(problem, x, tol):  # only rounding can make a θ = 1 step rise
                reason = "converged"
                break
            z_next, next_margins, x_next = z, z_margins, x

        if record:
            gradient, xi = problem.pull(y.f_slopes), problem.pull(x.p2_slopes)
            clock = perf_counter() - began
            line = (x.x, z, theta, y.x, gradient, xi, L, z_next, x_next.x, x.F, clock)
            steps.append(Step(*line, doublings, restart))
        k, doublings, restart = k + 1, 0, ""

        still = barely_moved(x, x_next, tol)
        if still and nearly_stationary(problem, x_next, tol):
            # x is an average of z's, so only a θ = 1 step leaves its zeros exact.
            if fixed or theta == 1:
                reason = "converged"
            restart = "check"
        elif not fixed and theta < 1:
            overshot = (z - z_next) @ (x_next.x - x.x) > 0
            if overshot or still or theta < TRAILING:
                ahead = problem.at(z_next, next_margins)
                if overshot or _trails(x_next, ahead, z, theta):
                    restart = "overshoot" if overshot else "lag"
                    x_next = ahead if ahead.F < x_next.F else x_next

        x, z, z_margins = x_next, z_next, next_margins
        if not fixed:
            L = max(0.7 * L, SMALLEST_L)
        if momentum and not (fixed and k > fixed.hold):
            theta = next_theta(theta)  # line 5

    return Result(x.x, x.F, reason, problem.residual(x), k, steps)


def _under_bound(y: Point, x_next: Point, allowance: float) -> bool:
    """Whether f(xᵏ⁺¹) ≤ f(yᵏ) + ⟨∇f(yᵏ), xᵏ⁺¹ − yᵏ⟩ + allowance, up to rounding."""
    tangent = y.f + float(y.f_slopes @ (x_next.u - y.u)) / len(y.u)
    return x_next.f <= tangent + allowance + 1e-15 * abs(y.f)


def _trails(x: Point, z: Point, previous_z: Floats, theta: float) -> bool:
    """Whether z has settled at a better point, which its average x would only creep towards.

    x closes a share θ of the gap in each step, so a z that keeps ahead of that has not settled.
    """
    moved, gap = z.x - previous_z, z.x - x.x
    return z.F < x.F and bool(moved @ moved < min(1e-3, theta**2) * (gap @ gap))
