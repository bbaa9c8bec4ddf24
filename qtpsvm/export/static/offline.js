
// The offline page. This follows figure.js in the same module, so it needs no imports.

const { changes, player } = unpack(JSON.parse(document.getElementById("data").textContent))
const frames = []
for (const step of changes) frames.push(applyChanges(frames.at(-1), step))

const shown = new Map() // the entries of the legend that the reader has switched
let [current, timer] = [player?.start ?? 0, null]

const figureView = new FigureView(window.Plotly, {
  onLegend(key) {
    shown.set(key, !figureView.figure.legend.find((entry) => entry.key === key).shown)
    show(current)
  },
  onPanel: (panel) => panel.plot.on("plotly_relayout", () => (unzoom.hidden = false)),
})
const unzoom = el("button", { type: "button", hidden: true, onclick: resetZoom }, "Reset zoom")
const play = el("button", { type: "button", onclick: () => (timer ? pause() : start()) }, "Play")
const slider = el("input", { type: "range", id: "slider", min: 0, max: frames.length - 1, step: 1 })
const output = el("output", { for: "slider", "aria-hidden": "true" })
const words = el("div", { id: "words" })
slider.oninput = () => {
  pause()
  show(slider.valueAsNumber)
}

function asSwitched(figure) {
  if (!shown.size) return figure
  const trace = (t) => (shown.has(t.legendgroup) ? { ...t, visible: shown.get(t.legendgroup) } : t)
  return {
    ...figure,
    legend: figure.legend.map((entry) => ({ ...entry, shown: shown.get(entry.key) ?? entry.shown })),
    panels: figure.panels.map((panel) => ({ ...panel, data: panel.data.map(trace) })),
  }
}

function show(index) {
  const { figure, notes, caption } = frames[(current = index)]
  slider.value = index
  if (player) slider.setAttribute("aria-valuetext", (output.value = player.texts[index]))
  const paragraphs = notes.map(([html, warning]) => el("p", { html, class: warning && "warning" }))
  words.replaceChildren(...paragraphs, el("p", { html: caption, class: "caption" }))
  figureView.paint(asSwitched(figure))
}

async function resetZoom() {
  for (const { plot, panel } of figureView.panels.values()) {
    const { xaxis, yaxis } = panel.layout
    await window.Plotly.relayout(plot, { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] })
  }
  unzoom.hidden = true
}

function start() {
  if (current === frames.length - 1) show(0)
  play.textContent = "Pause"
  timer = setInterval(() => {
    show(Math.min(current + 1, frames.length - 1))
    if (current === frames.length - 1) pause()
  }, 1000 * player.seconds)
}

function pause() {
  clearInterval(timer)
  timer = null
  play.textContent = "Play"
}

const controls = player ? [play, el("label", { for: "slider" }, player.label), slider, output] : []
const main = document.querySelector("main")
main.append(figureView.node, el("div", { id: "player" }, ...controls, unzoom), words)
addTooltips(main)
show(current)
