// The stage. There is one for each tab, and it moves into whichever page Streamlit is showing.

import { FigureView, addTooltips, el, patch } from "../figures/figure.js"
import { APP, ready, themeOf } from "./assets.js"
import { ControlList } from "./controls.js"
import { exportControls } from "./export.js"
import { LessonBar } from "./lesson.js"
import { Player } from "./player.js"
import { offerKeyboard, watchPointer } from "./pointer.js"
import { Conversation } from "./socket.js"

const pathOf = (link) => link.slice(1).split("?")[0]

let stage

export async function mount(component) {
  const Plotly = await ready
  stage ??= new Stage(Plotly)
  stage.enter(component)
}

class Stage {
  constructor(Plotly) {
    const button = (text, onclick, tip) => el("button", { type: "button", onclick, "data-tip": tip }, text)
    const row = (name, ...children) => el("div", { class: `qt-row ${name}` }, ...children)
    this.shown = {}
    this.talk = new Conversation({
      context: () => ({ theme: this.theme, token: this.token, held: this.held }),
      onReply: (reply, request) => this.heard(reply, request),
      onOnline: (online) => (this.offline.hidden = online),
    })
    this.figure = new FigureView(Plotly, {
      onPanel: (view) => watchPointer(view, this),
      onLegend: (key) => this.toggleCurve(key),
    })
    this.player = new Player(this)
    this.lesson = new LessonBar(this)
    for (const name of ["tabs", "controls", "more"]) this[name] = new ControlList(this)
    for (const name of ["presets", "actions"]) this[name] = row(`qt-${name}`)
    this.question = el("h1")
    this.moreTitle = el("summary")
    this.fold = el("details", { class: "qt-prose" }, this.moreTitle, this.more.node)
    this.notes = el("div", { class: "qt-notes" })
    this.foot = el("div", { class: "qt-foot" }, this.notes, this.actions)
    this.message = el("div", { class: "qt-message", role: "status" })
    this.offline = el("div", { class: "qt-message", role: "alert", hidden: true }, "Reconnecting… Your settings are kept.")
    this.bar = el("progress", { max: 1, "aria-label": "Progress" })
    this.stopButton = button("", () => this.ask(this.stopped ? {} : { stop: true }))
    this.progress = row("qt-progress", this.bar, this.stopButton)
    this.presentButton = button("", () => this.present(!this.screen.present), "Space plays, arrows step, Page Up and Page Down move through the lesson.")
    const tools = row("qt-tools", button("Copy link", () => this.copyLink()), exportControls(this), this.presentButton)
    this.node = el(
      "div",
      { class: "qt-stage", hidden: true },
      el("div", { class: "qt-head" }, this.question, el("div", { class: "qt-tabs" }, this.tabs.node), tools),
      this.lesson.node,
      el("div", { class: "qt-side" }, this.controls.node, this.fold, this.presets),
      el("div", { class: "qt-main" }, this.figure.node, this.progress, this.player.node, this.foot),
      el("div", { class: "qt-messages" }, this.offline, this.message),
    )
    addTooltips(this.node)
    // A button clicked with the mouse gives up the focus, so that Space plays and does not repeat it.
    this.node.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur())
    this.node.addEventListener("change", ({ target }) => target.matches(".guided select") && this.pointing && target.blur())
    for (const type of ["pointerdown", "keydown"]) this.node.addEventListener(type, () => (this.pointing = type === "pointerdown"))
    addEventListener("popstate", () => this.node.isConnected && this.followAddress())
    addEventListener("keydown", (event) => this.node.isConnected && this.screen && this.key(event))
  }

  get screen() {
    return this.talk.screen
  }

  get busy() {
    return this.talk.busy
  }

  /** Called whenever Streamlit shows a staged page, or changes its theme. */
  enter({ parentElement, data }) {
    if (!parentElement.isConnected) return
    const arriving = this.node.parentElement !== parentElement
    if (arriving) parentElement.append(this.node)
    if (arriving) this.lesson.refocus()
    const theme = themeOf(parentElement)
    const [recoloured, uploaded] = [theme !== this.theme, this.talk.state && data.token && data.token !== this.token]
    const stale = recoloured || data.token !== this.token
    Object.assign(this, { theme, token: data.token, path: data.path })
    this.node.dataset.theme = theme

    if (arriving && (location.search || !this.talk.state)) this.followAddress()
    else if (arriving) {
      this.player.pause()
      this.ask({ turn: `/${data.path}` })
      if (uploaded) this.set({ data: null }) // a new upload takes over from an earlier choice
    } else if (stale) this.ask({})
  }

  followAddress() {
    if (!location.pathname.endsWith(`/${this.path}`)) return // Streamlit is about to turn the page
    this.player.pause()
    this.ask({ link: `/${this.path}${location.search}`, open: true })
  }

  // What the controls, the pointer and the lesson may ask for.

  ask(request) {
    this.talk.ask(request)
    if (this.node.ariaBusy !== "true") this.node.ariaBusy = "true"
  }

  set(changes, extra) {
    this.ask({ set: changes, ...extra })
  }

  slide(name, position, drag) {
    if (name !== this.player.spec?.name) this.player.pause()
    this.ask({ slide: [name, position], drag })
  }

  gesture(gesture, drag) {
    this.player.pause()
    this.ask({ gesture, drag })
  }

  hold(drag) {
    this.held = Boolean(drag)
    // A note that comes or goes must not resize the plot under the hand.
    this.foot.style.height = drag ? `${this.foot.getBoundingClientRect().height}px` : ""
    this.paintSoon()
  }

  /** Go to a link without a reload, as Back and Forward do. Streamlit follows those too. */
  open(link) {
    if (location.href === APP + link) return
    history.pushState(history.state, "", APP + link)
    dispatchEvent(new PopStateEvent("popstate"))
  }

  zoom(panel, ranges) {
    const others = this.screen.zoom.split("~").filter((item) => item && !item.startsWith(`${panel}_`))
    const mine = ranges ? [[panel, ...ranges.map((end) => Number(end.toPrecision(7)))].join("_")] : []
    this.set({ zoom: [...others, ...mine].join("~") })
  }

  toggleCurve(key) {
    const others = this.screen.hidden.filter((other) => other !== key)
    this.set({ hide: (this.screen.hidden.includes(key) ? others : [...others, key]).join(",") })
  }

  present(on) {
    this.set({ present: on ? "1" : null })
  }

  async copyLink() {
    const link = APP + this.screen.address
    try {
      await navigator.clipboard.writeText(link)
      this.say([`Link copied. ${this.screen.caveat}`], this.screen.caveat ? 0 : 2500)
    } catch {
      // Browsers keep the clipboard from pages on plain HTTP, as in a classroom.
      const field = el("input", { readonly: true, value: link, "aria-label": "Link to this view" })
      this.say([`Copy this link. ${this.screen.caveat}`, field])
      field.select()
    }
  }

  /** Show lines of plain text until they are dismissed, or for some milliseconds. */
  say(lines, duration = 0) {
    clearTimeout(this.messageTimer)
    const close = el("button", { type: "button", "aria-label": "Dismiss", onclick: () => this.say([]) }, "✕")
    const words = el("div", {}, ...lines.map((line) => el("p", {}, line)))
    this.message.replaceChildren(...(lines.length ? [words, close] : []))
    if (duration) this.messageTimer = setTimeout(() => this.say([]), duration)
  }

  key(event) {
    const { key, target } = event
    const clicker = key.startsWith("Page") && !target.closest("dialog")
    const typing = !clicker && target.closest("dialog, select, textarea, input:not([type=range], [type=checkbox])")
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return
    const onSlider = target.matches("input[type=range]")
    const guided = this.node.matches(".guided")
    const action = {
      " ": this.player.spec && !target.closest("button, a, summary, [type=checkbox]") && (() => this.player.toggle()),
      ArrowLeft: !onSlider && this.player.spec && (() => this.player.step(-1)),
      ArrowRight: !onSlider && this.player.spec && (() => this.player.step(1)),
      PageUp: !onSlider && guided && (() => this.busy || this.lesson.retreat()),
      PageDown: !onSlider && guided && (() => this.busy || this.lesson.advance()),
      Escape: this.screen.present && (() => this.present(false)),
    }[key]
    if (!action) return
    event.preventDefault()
    action()
  }

  // What comes back.

  heard({ said = [], failed }, request) {
    if (said.length) this.say(request.open && !failed ? ["Some of this link could not be used.", ...said] : said)
    else if (request.fetch || request.open || request.turn) this.say([])
    if (failed) this.player.pause()
    // Back should return from another view of the page, as it does from another page.
    if ((request.set || request.gesture) && this.screen?.question !== this.shown.question) this.turned = true
    this.stopped = Boolean(request.stop || failed)
    this.paintSoon()
  }

  paintSoon() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null
      this.node.hidden = false
      this.node.classList.toggle("blank", !this.screen)
      if (this.screen) this.paint(this.screen)
    })
  }

  paint(screen) {
    const before = this.shown
    this.shown = screen
    if (screen.present !== before.present) {
      this.node.classList.toggle("presenting", screen.present)
      this.presentButton.textContent = screen.present ? "Exit" : "Present"
    }
    this.node.classList.toggle("guided", Boolean(screen.present || screen.lesson.number)) // a clicker may be in use
    if (screen.question !== before.question) this.question.textContent = screen.question
    if (screen.moreTitle !== before.moreTitle) this.moreTitle.textContent = screen.moreTitle
    this.tabs.update(screen.tabs.options.length > 1 ? [screen.tabs] : [])
    this.controls.update(screen.controls)
    this.more.update(screen.more)
    this.fold.toggleAttribute("hidden", !screen.more.length)
    this.player.update(screen.player)
    this.lesson.update(screen.lesson)
    for (const name of ["presets", "actions"]) patch(this[name], before[name], screen[name], (a) => this.action(a))
    patch(this.notes, before.notes, screen.notes, ({ text, warning, actions }) =>
      el("p", { class: warning ? "qt-warning" : actions.length ? "" : "qt-prose" }, el("span", { html: text }), ...actions.map((a) => this.action(a))),
    )
    this.progress.toggleAttribute("hidden", screen.progress === null)
    if (screen.progress !== null) {
      this.bar.value = screen.progress
      this.stopButton.textContent = this.stopped ? "Stopped part-way: continue" : "Stop"
    }
    this.figure.paint(screen.figure, this.held)
    this.figure.panels.forEach(offerKeyboard)
    if (screen.abridged && !(this.held || this.busy || this.stopped)) this.ask({}) // the notes in full
    const busy = String(this.busy || (screen.progress !== null && !this.stopped))
    if (this.node.ariaBusy !== busy) this.node.ariaBusy = busy
    document.body.classList.toggle("qt-presenting", screen.present && this.node.isConnected)
    this.writeAddressSoon()
  }

  action({ label, changes, help, fetch }) {
    const onclick = () => {
      if (fetch) this.say(["Downloading…"])
      this.player.pause()
      this.set(changes, fetch ? { fetch } : {})
    }
    return el("button", { type: "button", "data-tip": help, onclick }, label)
  }

  /** Browsers limit how often the address may change, so wait for a pause in a drag or a playback. */
  writeAddressSoon() {
    clearTimeout(this.addressTimer)
    const write = () => {
      const address = this.screen?.address
      const current = address && this.node.isConnected && location.pathname.endsWith(`/${pathOf(address)}`)
      if (!current || this.busy) return
      if (location.href !== APP + address) history[this.turned ? "pushState" : "replaceState"](history.state, "", APP + address)
      this.turned = false
    }
    if (this.held || this.player.playing || performance.now() - this.addressWritten < 300) {
      this.addressTimer = setTimeout(write, 200)
    } else write()
    this.addressWritten = performance.now()
  }
}
