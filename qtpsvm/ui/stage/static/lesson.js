// The bar that leads through the guided lecture.

import { el } from "../figures/figure.js"

export class LessonBar {
  constructor(host) {
    this.host = host
    const button = (text, onclick, extra) => el("button", { type: "button", onclick, ...extra }, text)
    this.words = el("div", { class: "qt-lesson-words", "aria-live": "polite" })
    this.back = button("Back", () => this.retreat())
    this.on = button("", () => this.advance(), { class: "qt-primary" })
    const leave = button("✕", () => this.leave(), { "aria-label": "Leave the lesson" })
    const buttons = el("div", { class: "qt-row" }, this.back, this.on, leave)
    this.node = el("section", { class: "qt-lesson", "aria-label": "Lesson" }, this.words, buttons)
  }

  update(lesson) {
    if (lesson === this.lesson) return
    this.lesson = lesson
    this.node.hidden = !lesson.number
    if (!lesson.number) return
    const part = (lead, text) => el("p", {}, el("b", {}, `${lead} `), text)
    const scene = el("p", {}, el("b", {}, `${lesson.heading} `), el("span", { class: "qt-prose" }, lesson.scene))
    const asking = [scene, part("Predict:", lesson.predict), part("Then try:", lesson.attempt)]
    this.words.replaceChildren(...(lesson.explain ? [part(lesson.heading, lesson.explain)] : asking))
    this.back.disabled = !lesson.previous && !lesson.explain
    this.on.textContent = !lesson.explain ? "Explain" : lesson.next ? "Next" : "Finish"
  }

  advance() {
    const { number, explain, outcome, next } = this.lesson
    const asking = number && !explain
    if (asking && outcome) this.host.open(outcome)
    else if (asking) this.host.set({ answer: "1" })
    else if (next) this.host.open(next)
    else this.leave()
  }

  retreat() {
    if (this.lesson.explain) this.host.open(this.lesson.opening)
    else if (this.lesson.previous) this.host.open(this.lesson.previous)
  }

  leave() {
    this.host.set({ lesson: null, answer: null })
  }
}
