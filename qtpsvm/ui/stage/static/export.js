export function exportControls() {
  return document.createElement("span")
}
