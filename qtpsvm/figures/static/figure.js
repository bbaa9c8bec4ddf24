// Paints a figure as `browser.describe` sends it. It serves the stage and the offline page alike.

/** Make an element. Strings among the children become text. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value
    else if (name === "html") node.innerHTML = value // only for markup that Python has escaped
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value)
  }
  node.append(...children.filter((child) => child != null && child !== false))
  return node
}

/** The message inside the JSON of `wire.pack`, with its arrays in place. */
export function unpack({ arrays, message }) {
  const decoded = arrays.map(
    (text) => new Float32Array(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer),
  )
  const restore = (value) => {
    if (value === null || typeof value !== "object") return value
    if ("$" in value) return decoded[value.$]
    for (const key of Object.keys(value)) value[key] = restore(value[key])
    return value
  }
  return restore(message)
}

/** Apply `wire.changes` without touching `root`. What did not change keeps its identity. */
export function applyChanges(root, changes) {
  const put = (node, path, depth, value) => {
    if (depth === path.length) return value
    const copy = Array.isArray(node) ? [...node] : { ...node }
    copy[path[depth]] = put(node[path[depth]], path, depth + 1, value)
    return copy
  }
  return changes.reduce((node, [path, value]) => put(node, path, 0, value), root)
}

/** Show the `data-tip` of whatever inside `root` is pointed at, touched or focused. */
export function addTooltips(root) {
  const tip = root.appendChild(el("div", { class: "qt-tip", role: "tooltip", hidden: true }))
  const show = ({ type, target, buttons, pointerType }) => {
    const owner = target.closest?.("[data-tip]")
    const dragging = type === "pointerover" && buttons && pointerType === "mouse"
    const quiet = type === "focusin" && !target.matches(":focus-visible")
    tip.hidden = !owner?.dataset.tip || dragging || quiet
    if (tip.hidden) return
    tip.textContent = owner.dataset.tip
    const box = owner.getBoundingClientRect()
    const above = box.top - tip.offsetHeight - 6
    tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`
    tip.style.top = `${above > 64 ? above : box.bottom + 6}px`
  }
  for (const type of ["pointerover", "focusin"]) root.addEventListener(type, show)
  for (const type of ["pointerleave", "focusout", "input", "keydown"]) {
    root.addEventListener(type, () => (tip.hidden = true))
  }
}

const INSTANT = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } }
const SYMBOLS = { circle: "●", square: "■", diamond: "◆", "triangle-up": "▲", star: "★", x: "✕", area: "■" }
const OPEN_SYMBOLS = { circle: "○", square: "□", diamond: "◇", "triangle-up": "△", star: "☆", x: "✕" }

/** A copy that Plotly may write into. Arrays of numbers are shared. */
function copy(value) {
  if (Array.isArray(value)) return value.map(copy)
  if (value?.constructor !== Object) return value
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copy(inner)]))
}

function sameStructure(before, after) {
  const same = (a, b) => a.mode === b.mode && a.visible === b.visible && a.fill === b.fill
  return before.length === after.length && after.every((trace, i) => same(trace, before[i]))
}

class PanelView {
  constructor(Plotly, key) {
    this.Plotly = Plotly
    this.key = key
    this.title = el("div", { class: "qt-panel-title" })
    this.plot = el("div", { class: "qt-plot" })
    this.frame = el("div", { class: "qt-frame", role: "img" }, this.plot)
    this.node = el("div", { class: "qt-panel", style: `grid-area:p-${key}` }, this.title, this.frame)
    this.observer = new ResizeObserver(() => this.panel && this.paint(this.panel, this.held))
    this.observer.observe(this.frame)
  }

  /** While the user `held` something, the axes stay as they are. */
  paint(panel, held) {
    const before = this.panel
    Object.assign(this, { panel, held })
    const { clientWidth: width, clientHeight: height } = this.frame
    if (width < 10 || height < 10) return
    const layout = held && this.layout ? this.layout : panel.layout
    const settled = layout === this.layout && width === this.width && height === this.height
    if (settled && before.data === panel.data) return
    if (settled && sameStructure(before.data, panel.data)) {
      const traces = panel.data.flatMap((trace, i) => (trace === before.data[i] ? [] : [i]))
      const data = traces.map((i) => copy(panel.data[i]))
      // A newer frame interrupts an older one, which Plotly reports as a rejection.
      this.Plotly.animate(this.plot, { data, traces }, INSTANT).catch(() => {})
      return
    }
    Object.assign(this, { layout, width, height })
    const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom" // a finger scrolls
    this.Plotly.react(this.plot, copy(panel.data), { ...copy(layout), width, height, dragmode }, {
      displayModeBar: false,
      showSendToCloud: false,
      showTips: false,
      showAxisRangeEntryBoxes: false,
      doubleClick: false,
    })
  }

  label(panel) {
    if (panel.title !== this.panel?.title) this.title.innerHTML = panel.title
    if (panel.alt !== this.panel?.alt) this.frame.setAttribute("aria-label", panel.alt)
  }

  remove() {
    this.observer.disconnect()
    this.Plotly.purge(this.plot)
    this.node.remove()
  }
}

export class FigureView {
  /** `onPanel(view)` is called once a new panel is painted, `onLegend(key)` on a click there. */
  constructor(Plotly, { onPanel, onLegend } = {}) {
    Object.assign(this, { Plotly, onPanel, onLegend, panels: new Map(), figure: {} })
    const scrolling = (label) => ({ tabindex: 0, role: "group", "aria-label": label })
    this.legend = el("div", { class: "qt-legend" })
    this.readouts = el("div", { class: "qt-readouts" })
    this.formula = el("div", { class: "qt-formula", style: "grid-area:p-formula", ...scrolling("Formula") })
    this.table = el("div", { class: "qt-table", style: "grid-area:p-table", ...scrolling("Table") })
    this.grid = el("div", { class: "qt-grid", ...scrolling("Figure") })
    const head = el("div", { class: "qt-figure-head" }, this.readouts, this.legend)
    this.node = el("div", { class: "qt-figure" }, head, this.grid)
  }

  paint(figure, held = false) {
    const before = this.figure
    this.figure = figure
    const keys = figure.panels.map((panel) => panel.key)
    const fresh = keys.filter((key) => !this.panels.has(key))
    if (figure.grid !== before.grid || fresh.length) this.arrange(figure.grid, keys)
    if (figure.legend !== before.legend) this.legend.replaceChildren(...figure.legend.map((e) => this.entry(e)))
    patch(this.readouts, before.readouts, figure.readouts, readout)
    patch(this.formula, before.formula, figure.formula, formulaLine)
    if (figure.table !== before.table) this.table.replaceChildren(table(figure.table))
    for (const panel of figure.panels) this.panels.get(panel.key).label(panel)
    for (const panel of figure.panels) this.panels.get(panel.key).paint(panel, held)
    for (const key of fresh) this.onPanel?.(this.panels.get(key))
  }

  arrange({ rows, widths, heights }, keys) {
    for (const [key, view] of this.panels) {
      if (keys.includes(key)) continue
      view.remove()
      this.panels.delete(key)
    }
    for (const key of keys) {
      if (!this.panels.has(key)) this.panels.set(key, new PanelView(this.Plotly, key))
    }
    const extras = ["formula", "table"].filter((name) => rows.flat().includes(name))
    const nodes = [...keys.map((key) => this.panels.get(key).node), ...extras.map((name) => this[name])]
    this.grid.replaceChildren(...nodes)
    const tracks = (shares) => shares.map((share) => (share ? `minmax(0,${100 * share}fr)` : "auto")).join(" ")
    const areas = rows.map((row) => `"${row.map((key) => `p-${key}`).join(" ")}"`).join(" ")
    this.grid.style.gridTemplateAreas = areas
    this.grid.style.gridTemplateColumns = tracks(widths)
    this.grid.style.gridTemplateRows = tracks(heights)
    this.formula.classList.toggle("wide", rows.some((row) => row.every((key) => key === "formula")))
  }

  entry({ key, name, shown, shape, colour, dash, width }) {
    const [base, open] = shape.split("-open").concat(null)
    const swatch =
      shape === "line"
        ? `<svg width="32" height="10"><path d="M0 5H32" stroke="${colour}" stroke-width="${width}" stroke-dasharray="${dash}"/></svg>`
        : `<svg width="14" height="16"><text x="7" y="13" text-anchor="middle" fill="${colour}">${(open === null ? SYMBOLS : OPEN_SYMBOLS)[base]}</text></svg>`
    const parts = [el("span", { html: swatch, "aria-hidden": "true" }), el("span", { html: name })]
    if (!this.onLegend) return el("span", {}, ...parts)
    const onclick = () => this.onLegend(key)
    return el("button", { type: "button", "aria-pressed": String(shown), onclick }, ...parts)
  }
}

/** Rebuild only those children of `parent` whose item has changed. */
export function patch(parent, before = [], after, build) {
  if (before === after) return
  if (before.length !== after.length) return parent.replaceChildren(...after.map(build))
  after.forEach((item, i) => item !== before[i] && parent.children[i].replaceWith(build(item)))
}

function readout([label, value, help, colour]) {
  const number = el("b", { html: value, style: `color:${colour}` })
  return el("span", { "data-tip": help }, el("span", { html: label }), " ", number)
}

function formulaLine([math, condition, numbers, lit]) {
  return el(
    "div",
    { class: "qt-line", "aria-current": lit && "true" },
    el("span", { html: math }),
    el("span", { class: "qt-condition", html: condition }),
    numbers ? el("span", { class: "qt-numbers" }, numbers) : null,
  )
}

function table([header = [], ...rows]) {
  const row = (cells, scope) =>
    el("tr", {}, ...cells.map((html, i) => (scope || !i ? el("th", { html, scope: scope ?? "row" }) : el("td", { html }))))
  return el("table", {}, el("thead", {}, row(header, "col")), el("tbody", {}, ...rows.map((cells) => row(cells))))
}
