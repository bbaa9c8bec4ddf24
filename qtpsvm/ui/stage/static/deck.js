// The slides that the user has collected, kept in this browser as links. See docs/export.md.

import { el } from "../figures/figure.js"

const KEY = "qtpsvm.deck"
const VERSION = 1

const isSlide = (slide) =>
  typeof slide?.title === "string" && typeof slide.link === "string" && slide.options?.constructor === Object

export class Deck {
  constructor({ say, download }) {
    this.say = say
    this.list = el("ol", { "aria-label": "Slides" })
    this.hint = el("p", { class: "qt-export-hint" })
    this.downloadButton = el("button", { type: "button", onclick: () => download(this.read().slides) }, "Download deck")
    this.asideButton = el("button", { type: "button", onclick: () => this.setAside() }, "Keep it aside and start a new deck")
    this.node = el("div", { class: "qt-deck" }, this.list, this.hint, el("div", { class: "qt-row" }, this.downloadButton, this.asideButton))
    addEventListener("storage", ({ key }) => key === KEY && this.refresh()) // another tab changed it
  }

  /** The deck as it is stored now, or null if it cannot be read. */
  read() {
    if (this.unsaved) return this.unsaved
    let text = null
    try {
      text = localStorage.getItem(KEY)
      const deck = text === null ? { version: VERSION, slides: [] } : JSON.parse(text)
      return deck.version === VERSION && deck.slides.every(isSlide) ? deck : null
    } catch {
      return text === null ? { version: VERSION, slides: [] } : null // without storage, or damaged
    }
  }

  /** Apply `edit` to the stored slides. A deck that cannot be read is never written over. */
  change(edit) {
    const deck = this.read()
    if (!deck) return
    edit(deck.slides)
    try {
      localStorage.setItem(KEY, JSON.stringify(deck))
      this.unsaved = null
    } catch {
      this.unsaved = deck
    }
  }

  setAside() {
    const name = `${KEY}.${Date.now()}`
    try {
      localStorage.setItem(name, localStorage.getItem(KEY))
    } catch {
      return this.say("This browser has no room for a copy, so the stored deck is unchanged.", true)
    }
    localStorage.removeItem(KEY)
    this.refresh()
    this.say(`The old deck is kept in this browser's storage as ${name}.`)
  }

  add(slide, most) {
    const count = this.read()?.slides.length
    if (count === undefined) return this.say("Nothing was added, because the stored deck cannot be read.", true)
    if (count >= most) return this.say(`A deck holds at most ${most} slides. Download this one, and remove some.`, true)
    this.change((slides) => slides.push(slide))
    this.refresh()
    this.list.lastChild.scrollIntoView({ block: "nearest" })
    this.say(`Added as slide ${count + 1}.`)
  }

  refresh() {
    const slides = this.read()?.slides
    this.list.replaceChildren(...(slides ?? []).map((slide, i) => this.row(slide, i, slides.length)))
    this.downloadButton.disabled = !slides?.length
    this.asideButton.hidden = Boolean(slides)
    if (!slides) this.hint.textContent = "This browser holds a deck that this version of the app cannot read. It has been left as it is."
    else if (this.unsaved) this.hint.textContent = "This browser will not store the deck, so download it before you close the tab."
    else if (!slides.length) this.hint.textContent = "Collect figures from any page. The deck stays in this browser."
    else this.hint.textContent = "Every slide takes the size and background that are chosen here."
  }

  row(slide, index, count) {
    const name = `slide ${index + 1}`
    const title = el("input", { value: slide.title, maxlength: 200, "aria-label": `Title of ${name}`, title: slide.link })
    title.oninput = () => this.change((slides) => (slides[index].title = title.value))
    const action = (symbol, label, place, to, disabled) => {
      const onclick = () => {
        this.change((slides) => {
          const taken = slides.splice(index, 1)
          if (to !== null) slides.splice(to, 0, ...taken)
        })
        this.refresh()
        this.say(to === null ? `Removed ${name}.` : `Moved to slide ${to + 1}.`)
        const row = this.list.children[to ?? Math.min(index, count - 2)]
        const same = row?.querySelectorAll("button")[place]
        const next = same?.disabled ? row.querySelector("input") : same
        ;(next ?? this.node.parentElement.querySelector("button")).focus()
      }
      return el("button", { type: "button", "aria-label": label, title: label, disabled, onclick }, symbol)
    }
    return el(
      "li",
      {},
      el("span", { class: "qt-deck-number", "aria-hidden": "true" }, String(index + 1)),
      title,
      slide.options.sweep ? el("small", {}, "GIF") : null,
      action("↑", `Move ${name} up`, 0, index - 1, index === 0),
      action("↓", `Move ${name} down`, 1, index + 1, index === count - 1),
      action("✕", `Remove ${name}`, 2, null, false),
    )
  }
}
