"""One iteration of BAPGs taken apart, line by line, from the solver's own record."""

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.cache import cached
from qtpsvm.controls import Values
from qtpsvm.figures import marks
from qtpsvm.figures.contours import grid
from qtpsvm.figures.model import FORMULA, Axis, Figure, Line, Note, Panel, Readout, Trace
from qtpsvm.figures.text import number, rich
from qtpsvm.scenes import fit_snippets, landscape, plane, runs
from qtpsvm.scenes.runs import Study
from qtpsvm.scenes.solver_run import iteration_axis
from qtpsvm.solvers.bapgs import next_theta
from qtpsvm.solvers.result import Step

COLOURS = {"x": "blue", "y": "green", "z": "purple", "f": "red", "xi": "gold", "theta": "ink"}
THETA = rich("θ_{k}")

LINES = {
    "mix y": "y looks ahead from x towards z. The larger the momentum weight, the further.",
    "take ∇f and ξ": "−∇f is where every point pulls, measured at y. ξ, measured at x, takes back "
    "the pull of the points given up on. The two arrows share one scale.",
    "solve for z": "z steps along their sum, held back by the penalty and by the price of "
    "distance. A small momentum weight makes distance cheap, so z travels far.",
    "mix x": "x moves only part of the way to the new z. It is a running average, and the answer.",
    "update θ": "The momentum weight falls, so the next z step is bolder and x follows it less.",
}

RESTARTS = {
    "rise": "Restarted: the step with momentum raised F, and was dropped.",
    "overshoot": "Restarted: z had turned back while x was still moving on.",
    "lag": "Restarted from z, which had settled at a better point than x.",
    "check": "Restarted to finish: only a step without momentum leaves zeros exact.",
}


def draw(values: Values) -> Figure:
    study = runs.study(values)
    if not study.sample.trainable:
        return plane.untrainable(study.sample, plane.ELSEWHERE)
    steps = study.run.result.steps
    if not steps:
        note = Note("There is no step to show: the run ended where it began.")
        return Figure("One step of BAPGs", _schedules(steps, 0), notes=[*study.notes(), note])

    k, line = divmod(values["tick"], len(LINES))
    step, fixed = steps[k], study.run.fixed
    held = bool(fixed and k >= fixed.hold)
    events = [RESTARTS[step.restart]] if step.restart and line == 0 else []
    if step.doublings and line == 2:
        events.append(f"Backtracking: the step was too long, so L was doubled ×{step.doublings}.")
    return Figure(
        f"One step of BAPGs: k = {k}, {list(LINES)[line]}",
        [_close_up(study, k, line), *_schedules(steps, k)],
        grid=[["step", FORMULA, FORMULA], ["step", "theta", "L"]],
        widths=(1.75, 1, 1),
        heights=(1.75, 1),
        readouts=[
            Readout("k", f"{k}/{len(steps)}", "The iteration on show."),
            Readout("F(xᵏ)", f"{step.F:#.5g}", "The objective before this iteration.", "blue"),
            Readout(THETA, f"{step.theta:.3f}", "The momentum weight.", COLOURS["theta"]),
            Readout("L", f"{step.L:.3g}", "The caution: a larger L makes shorter steps."),
        ],
        formula=_formula(step, line, held),
        notes=[Note(" ".join([*events, list(LINES.values())[line]])), *study.notes()],
        snippet=lambda: fit_snippets.for_run(study, k) + "print(run.steps[k])\n",
        facts={
            "theta": step.theta,
            "L": step.L,
            "z_move": float(np.linalg.norm(step.z_next - step.z)),
            "x_move": float(np.linalg.norm(step.x_next - step.x)),
        },
    )


def describe_tick(tick: float) -> str:
    k, line = divmod(int(tick), len(LINES))
    return f"k = {k}, line {line + 1}"


def _formula(step: Step, lit: int, held: bool) -> list[Line]:
    def painted(symbol: str, latex: str) -> str:
        return rf"\textcolor{{{COLOURS[symbol]}}}{{{latex}}}"

    x, y, z = (painted(s, f"{s}^k") for s in "xyz")
    x1, z1 = (painted(s, f"{s}^{{k+1}}") for s in "xz")
    t, xi = painted("theta", r"\theta_k"), painted("xi", r"\xi^k")
    slope = painted("f", r"\nabla f") + f"({y})"
    t1, t2, t4 = (painted("theta", rf"\theta_{s}") for s in ("{k+1}", "k^2", "k^4"))
    a, rest = f"{step.theta:.3f}", f"{1 - step.theta:.3f}"
    following = step.theta if held else next_theta(step.theta)
    lines = [
        (f"{y}={t}{z}+(1-{t}){x}", f"{a} {_v(step.z)} + {rest} {_v(step.x)} = {_v(step.y)}"),
        (
            rf"{slope},\quad {xi}=\nabla P_2({x})",
            f"∇f = {_v(step.gradient, '.3f')},  ξ = {_v(step.xi, '.3f')}",
        ),
        (
            rf"{z1}=\mathrm{{argmin}}_z\;\langle {slope}-{xi},z\rangle+P_1(z)+{t}L\,D_h(z,{z})",
            f"distance costs {a} × {step.L:.3g} = {step.theta * step.L:.3g};  z = {_v(step.z_next)}",
        ),
        (
            f"{x1}={t}{z1}+(1-{t}){x}",
            f"{a} {_v(step.z_next)} + {rest} {_v(step.x)} = {_v(step.x_next)}",
        ),
        (
            rf"{t1}=(\sqrt{{{t4}+4{t2}}}-{t2})/2",
            f"{a} → {following:.3f}" + (", held from k = N on" if held else ""),
        ),
    ]
    return [Line(latex, "", numbers, i == lit) for i, (latex, numbers) in enumerate(lines)]


def _v(vector: Floats, form: str = ".2f") -> str:
    """(w₁, w₂, b), or the two ends of a longer vector."""
    form = form if np.abs(vector).max() < 1000 else ".0e"
    first, second, last = (number(float(vector[i]), form) for i in (0, 1, -1))
    return f"({first}, {second if len(vector) == 3 else '…'}, {last})"


def _close_up(study: Study, k: int, line: int) -> Panel:
    step, slice_ = study.run.result.steps[k], study.plane
    vectors = np.array([step.x, step.y, step.z, step.z_next, step.x_next])
    x, y, z, z1, x1 = places = slice_.shadow(vectors - step.x)
    span = max(float(np.ptp(places, axis=0).max()), 1e-9)

    pull, back = slice_.shadow(np.array([-step.gradient, step.xi]))
    longest = max(np.hypot(*pull), np.hypot(*back), np.hypot(*(pull + back)), 1e-300)
    elbow = y + pull * (0.6 * span / longest)
    tip = elbow + back * (0.6 * span / longest)
    everything = np.vstack([places, elbow, tip])
    centre = (everything.min(axis=0) + everything.max(axis=0)) / 2
    half = 0.72 * max(float(np.ptp(everything, axis=0).max()), span)
    box = (centre[0] - half, centre[0] + half, centre[1] - half, centre[1] + half)

    # x, y and z lie on a line. Their labels go to different sides of it, away from the arrows.
    along = z - x if (z - x).any() else z1 - x
    along = along / max(float(np.hypot(*along)), 1e-300)
    aside = np.array([-along[1], along[0]])
    aside *= -1 if aside @ (z1 - z) > 0 else 1

    def point(at: Floats, symbol: str, label: str, away: Floats, old: bool = False) -> list[Trace]:
        colour, shape = COLOURS[symbol], {"x": "circle", "y": "square", "z": "diamond"}[symbol]
        place = at + 0.15 * half * away / max(float(np.hypot(*away)), 1e-300)
        return [
            marks.dots(*marks.xy(at), colour, 13, shape + "-open" * old, name=label),
            marks.words(*marks.xy(place), [label], colour, size=17),
        ]

    traces = [
        *_local_relief(study, k, box),
        marks.line(*marks.xy([x, z]), "green/70", 1.5, "dash"),
    ]
    if line >= 1:
        traces += [
            marks.arrow(y, elbow, COLOURS["f"], 0.09 * half, name="−∇f(yᵏ)", key="gradient"),
            marks.arrow(elbow, tip, COLOURS["xi"], 0.09 * half, name="ξᵏ", key="xi"),
        ]
    if line >= 2:
        traces.append(marks.arrow(z, z1, COLOURS["z"], 0.07 * half))
        traces += point(z1, "z", "zᵏ⁺¹", z1 - z + 0.1 * half * aside)
    if line >= 3:
        traces.append(marks.line(*marks.xy([x, z1]), "blue/70", 1.5, "dash"))
        traces += point(x1, "x", "xᵏ⁺¹", -aside)
    traces += point(z, "z", "zᵏ", aside + 0.7 * along, line >= 2) + point(
        y, "y", "yᵏ", aside - 0.5 * along
    )
    traces += point(x, "x", "xᵏ", -along - 0.4 * aside, line >= 3)

    across, up = (f"{name}, from xᵏ" for name in slice_.names)
    alt = f"x, y and z at iteration {k}, up to the line “{list(LINES)[line]}”."
    title = "Close-up, over F with b held still"
    return Panel("step", title, Axis(across, box[:2]), Axis(up, box[2:]), traces, alt, square=True)


@cached(megabytes=4, key=lambda study, k, box: (study.sample.uid, *study.key[1:], k, box))
def _local_relief(study: Study, k: int, box: tuple[float, float, float, float]) -> list[Trace]:
    if study.problem.A.size > 500_000:  # a close-up needs F exactly, which is slow on a large set
        return []
    where, origin = grid(*box, 19), study.run.result.steps[k].x
    F = landscape.heights(study.problem, study.plane.basis, origin, where)
    return landscape.relief(where, F) if np.ptp(F) > 1e-13 else []


def _schedules(steps: list[Step], k: int) -> list[Panel]:
    ks, x = np.arange(len(steps)), iteration_axis(len(steps))
    thetas, Ls = np.array([s.theta for s in steps]), np.array([s.L for s in steps])
    restarted = np.flatnonzero([bool(s.restart) for s in steps])
    doubled = np.flatnonzero([s.doublings for s in steps])
    now = marks.line([k, k], [1e-30, 1e30], "ink/40", 1.5)
    low, high = (np.floor(np.log10(Ls.min())), np.ceil(np.log10(Ls.max()))) if steps else (0, 0)
    theta_traces = [
        marks.line([k, k], [-1, 2], "ink/40", 1.5),
        marks.line(ks, thetas, COLOURS["theta"], 2.5, name="momentum weight"),
        marks.dots(restarted, thetas[restarted], "sky", 9, "square", name="restart", key="restart"),
    ]
    L_traces = [
        now,
        marks.line(ks, Ls, "grey", 2.5, name="L"),
        marks.dots(doubled, Ls[doubled], "orange", 9, "triangle-up", name="L doubled", key="L"),
    ]
    return [
        Panel(
            "theta",
            f"Momentum weight {THETA}",
            x,
            Axis("", (0, 1.1), ticks={0: "0", 0.5: "0.5", 1: "1"}),
            theta_traces,
            f"The momentum weight at each iteration, with {len(restarted)} restarts.",
        ),
        Panel(
            "L",
            "Caution L",
            x,
            Axis("", (10 ** (low - 0.15), 10 ** (max(high, low + 1) + 0.15)), log=True),
            L_traces,
            f"L at each iteration. Backtracking raised it in {len(doubled)} of them.",
        ),
    ]
