"""Does the picture follow the hand? Real mouse drags in Chromium, beside stock Streamlit widgets.

    python -m benchmarks.dragging [WORD]     # only the cases whose name holds WORD

Fourclass and banana.csv are used where QTPSVM_DATA_DIR holds them; other cases say they are skipped.
A repaint is an animation frame in which the geometry in the plots' SVG differs from the last.
"""

import json
import math
import os
import statistics
import sys
import time
import zlib
from urllib.parse import urlencode

from websockets.sync.client import connect

from qtpsvm.links import open_link
from tests.browser.driver import Server, Tab, chromium, free_port

SECONDS = 2.0
DEBUGGING_PORT = free_port()
FOURCLASS = "data=fourclass&kind=uniform"
# name, link, then a slider's (name, accessible name) or a point's (panel, trace with the grip)
DRAGS = [
    ("losses, θ₁", "/losses", "theta1", "θ₁"),
    ("losses, δ", "/losses", "delta", "δ"),
    ("losses, all ten", "/losses?losses=hinge,pinball,gpinball,shinge,spinball,sgpinball,ramp,"
     "hhinge,htp,qtp&second=1", "tau", "τ"),
    ("decomposition, θ₁", "/decomposition", "theta1", "θ₁"),
    ("bregman distance, z₁", "/bregman", "z1", "z₁"),
    ("bregman distance, point", "/bregman", None, 0),
    ("bregman z step, λ₁", "/bregman?view=step", "l1", "λ₁"),
    ("bregman smoothness, L", "/bregman?view=smoothness", "L", "L caution"),
    ("bregman smoothness, δ", "/bregman?view=smoothness", "delta", "δ"),
    ("bapgs Fourclass, θ₁", "/bapgs?data=fourclass", "theta1", "θ₁"),
    ("bapgs German PCA, θ₁", "/bapgs?data=german", "theta1", "θ₁"),
    ("noise opening scene", "/noise", "noise", "Label noise"),
    ("noise Fourclass", f"/noise?{FOURCLASS}", "noise", "Label noise"),
    ("noise Fourclass, θ₁", f"/noise?{FOURCLASS}", "theta1", "θ₁"),
    ("noise Fourclass, point", f"/noise?{FOURCLASS}", None, 0),
    ("noise Fourclass RBF", f"/noise?{FOURCLASS}&boundary=rbf", "noise", "Label noise"),
    ("noise moons RBF", "/noise?data=moons&kind=uniform&boundary=rbf", "noise", "Label noise"),
    ("noise banana", "/noise?data=banana&kind=uniform", "noise", "Label noise"),
    ("noise banana RBF", "/noise?data=banana&kind=uniform&boundary=rbf", "noise", "Label noise"),
]  # fmt: skip
STOCK = ("losses, θ₁", "decomposition, θ₁", "bapgs Fourclass, θ₁", "noise Fourclass")

WATCH = """() => {
    const log = (window.log = { paints: [], inputs: [], blank: 0 })
    const types = ['input', 'pointerdown', 'pointerup', 'keydown']
    for (const type of types) addEventListener(type, (e) => log.inputs.push([type, e.timeStamp]), true)
    const paths = () => document.querySelectorAll('.scatterlayer :is(.js-line, .qt-markers)')
    const drawing = () => [...paths()].map((path) => path.getAttribute('d'))
    let last = drawing()
    const channel = new MessageChannel() // its message arrives just after the frame is rendered
    channel.port1.onmessage = () => {
        const now = drawing()
        if (!now.length) return log.blank++
        if (now.some((d, i) => d !== last[i])) log.paints.push(performance.now())
        last = now
    }
    const frame = () => (channel.port2.postMessage(0), requestAnimationFrame(frame))
    frame()
}"""


def sweep(tab, pixel):
    """Press, and drag along ``pixel(t)``, for t from 0 to 1.

    A real mouse reports 125 times a second, and does not wait for the page. Playwright's does wait,
    and misses frames, so the moves go straight to the browser's own debugging port.
    """
    session = tab.context.new_cdp_session(tab.page)
    target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
    address = f"ws://127.0.0.1:{DEBUGGING_PORT}/devtools/page/{target}"
    with connect(address, proxy=None, max_queue=None) as mouse:
        tab.page.mouse.move(*pixel(0))
        tab.page.mouse.down()
        began = time.perf_counter()
        while (t := (time.perf_counter() - began) / SECONDS) < 1:
            x, y = pixel(t)
            event = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            mouse.send(json.dumps({"id": 1, "method": "Input.dispatchMouseEvent", "params": event}))
            time.sleep(0.008)
        tab.page.mouse.move(x, y)
        tab.page.mouse.up()


def to_and_fro(start):
    """From the thumb to the far end of the track, and back across it."""
    far, near = (0.97, 0.2) if start < 0.5 else (0.2, 0.97)
    out = abs(far - start) / (abs(far - start) + abs(far - near))

    def share(t):
        return (
            start + (far - start) * t / out
            if t < out
            else far + (near - far) * (t - out) / (1 - out)
        )

    return share


def summary(tab):
    log = tab.page.evaluate("log")
    down, up = (
        next(t for kind, t in log["inputs"] if kind == k) for k in ("pointerdown", "pointerup")
    )
    held = [t for t in log["paints"] if t <= up]
    first = log["paints"][0] - down if log["paints"] else math.nan
    return 1000 * len(held) / (up - down), first, log["blank"]


def step_latency(tab, slider, key):
    """The median time from a key press on the slider to the repaint, at values not yet seen."""
    waits = []
    slider.focus()
    for _ in range(9):
        tab.page.evaluate("log.paints = []; log.inputs = []")
        tab.page.keyboard.press(key)
        try:
            tab.page.wait_for_function("log.paints.length", timeout=5000, polling=50)
        except Exception:  # that step changed nothing
            continue
        waits.append(tab.page.evaluate("log.paints[0] - log.inputs[0][1]"))
        tab.page.wait_for_timeout(60)
    return statistics.median(waits)


def kilobytes(messages):
    """As text, and as the socket's permessage-deflate packs it."""
    packer = zlib.compressobj(wbits=-12, memLevel=5)
    packed = sum(len(packer.compress(text) + packer.flush(zlib.Z_SYNC_FLUSH)) for text in messages)
    return sum(map(len, messages)) / 1000, packed / 1000


def stage(browser, url, link, target):
    tab = Tab(browser, url, watch=False)
    received = []
    tab.page.on(
        "websocket",
        lambda ws: (
            "live" in ws.url and ws.on("framereceived", lambda f: received.append(f.encode()))
        ),
    )
    tab.open(link).page.evaluate(WATCH)
    latency = math.nan
    if isinstance(target, str):
        latency = step_latency(tab, tab.slider(target), "ArrowRight")
        tab.settle().page.evaluate("log.paints = []; log.inputs = []")
        received.clear()
        share = to_and_fro(tab.slider(target).evaluate("s => (s.value - s.min) / (s.max - s.min)"))
        track = tab.track(target)
        sweep(tab, lambda t: track(share(t)))
    else:
        grip = "p => { const t = p.data.find((t) => t.meta); return [t.x[0], t.y[0]] }"
        x, y = tab.pixel(*tab.plot(target).evaluate(grip), target)
        cx, cy = tab.pixel(0, 0, target)
        radius, angle = max(math.hypot(x - cx, y - cy), 1), math.atan2(y - cy, x - cx)
        received.clear()
        sweep(
            tab,
            lambda t: (
                cx + radius * math.cos(angle + 6 * t),
                cy + radius * math.sin(angle + 6 * t),
            ),
        )
    tab.settle()
    row = (*summary(tab), latency, *kilobytes(received))
    tab.context.close()
    return row


def stock(browser, url, link, name):
    tab = Tab(browser, url, watch=False)
    tab.page.goto(f"{url}/?{urlencode({'link': link, 'slider': name})}")
    tab.page.wait_for_selector(".scatterlayer .js-line", state="attached")
    tab.page.wait_for_timeout(1500)
    tab.page.evaluate(WATCH)
    box = tab.page.get_by_role("slider").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    sweep(tab, lambda t: (x + 300 * t, y))
    tab.page.wait_for_timeout(1500)
    row = (
        *summary(tab),
        step_latency(tab, tab.page.get_by_role("slider"), "ArrowLeft"),
        math.nan,
        math.nan,
    )
    tab.context.close()
    return row


def playback(browser, url, link):
    """Frames a second at the player's top speed."""
    tab = Tab(browser, url, watch=False).open(link)
    tab.page.get_by_label("Speed").select_option("8")
    tab.page.evaluate(WATCH)
    tab.button("Play").click()
    tab.page.wait_for_timeout(3000)
    paints = tab.page.evaluate("log.paints")
    tab.context.close()
    return 1000 * (len(paints) - 1) / (paints[-1] - paints[0])


def show(name, rate, first, blank, latency, text, packed):
    cells = (
        f"{n:9.0f}" if math.isfinite(n) else f"{'—':>9}"
        for n in (rate, first, latency, text, packed, blank)
    )
    print(f"{name:32}", *cells, flush=True)


def main(word=""):
    data = os.environ.get("QTPSVM_DATA_DIR", "")
    baseline = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "benchmarks/stock_app.py",
        "--runner.postScriptGC=false",
    ]
    with (
        Server(data) as app,
        Server(data, baseline) as plain,
        chromium(f"--remote-debugging-port={DEBUGGING_PORT}") as browser,
    ):
        time.sleep(8)  # until the app has finished loading libraries in the background
        print(f"{'':32} repaint/s  first ms   step ms   kB/grab  deflated    blanks")
        for name, link, setting, target in DRAGS:
            if word not in name:
                continue
            if open_link(link).problems:
                print(f"{name:32} skipped: its data set is absent")
                continue
            show(name, *stage(browser, app.url, link, target))
            if name in STOCK:
                show("    on stock widgets", *stock(browser, plain.url, link, setting))
        # A short fixed step makes a long run that is still moving after three seconds.
        link = "/bapgs?data=fourclass&rule=fixed&L=100&k=0"
        if word in "playback" and not open_link(link).problems:
            print(f"{'playback on Fourclass':32} {playback(browser, app.url, link):9.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
