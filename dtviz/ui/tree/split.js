// A threshold that can be dragged over Python's picture. Every figure comes with the data, so no frame asks the server.

const SKELETON = `
  <div class="plot" role="slider" tabindex="0" aria-valuemin="0"></div>
  <div class="readout">
    <div class="side"></div>
    <div class="score"><span></span><b></b><button type="button" hidden></button></div>
    <div class="side"></div>
  </div>`;
const HANDLE = `<path class="line"/><path class="means"/><circle class="dot" r="4"/><circle class="grip" r="7"/>`;
const views = new WeakMap();

function element(tag, text, colour) {
  const made = Object.assign(document.createElement(tag), { textContent: text });
  if (colour) made.style.setProperty("--swatch", colour);
  return made;
}

class SplitView {
  constructor(parent) {
    this.root = Object.assign(document.createElement("div"), { className: "split-view", innerHTML: SKELETON });
    parent.append(this.root);
    this.plot = this.root.querySelector(".plot");
    this.button = this.root.querySelector("button");
    this.plot.addEventListener("pointerdown", (event) => this.press(event));
    this.plot.addEventListener("pointermove", (event) => this.dragging && this.moveTo(this.nearest(event)));
    this.plot.addEventListener("lostpointercapture", () => this.letGo());
    this.plot.addEventListener("keydown", (event) => this.key(event));
    this.button.onclick = () => this.use();
  }

  update(data, send) {
    const fresh = data.identity !== this.data?.identity;
    this.data = data;
    this.send = send;
    if (!fresh) return;
    this.stops = JSON.parse(data.stops);
    const svg = new DOMParser().parseFromString(data.svg, "image/svg+xml").documentElement;
    this.plot.replaceChildren(svg);
    svg.insertAdjacentHTML("beforeend", `<g class="handle">${HANDLE}</g>`);
    this.plot.ariaLabel = data.words.slider;
    this.plot.ariaValueMax = this.stops.length - 1;
    this.root.querySelector(".score span").textContent = data.words.gain;
    this.counting = new Intl.NumberFormat(data.locale, { maximumFractionDigits: 2 });
    this.scoring = new Intl.NumberFormat(data.locale, data.scoreFormat);
    this.moveTo(data.start);
  }

  nearest(event) {
    const toPicture = this.plot.firstChild.getScreenCTM().inverse();
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    const distances = this.stops.map((stop) => Math.abs(stop.x - x));
    return distances.indexOf(Math.min(...distances));
  }

  press(event) {
    if (event.button !== 0) return;
    this.dragging = true;
    this.plot.setPointerCapture(event.pointerId);
    this.moveTo(this.nearest(event));
  }

  letGo() {
    this.dragging = false;
    this.moveTo(this.at);
  }

  key(event) {
    const step = event.shiftKey ? 10 : 1;
    const last = this.stops.length - 1;
    const to = { ArrowLeft: this.at - step, ArrowRight: this.at + step, Home: 0, End: last, Escape: this.data.start };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in to) this.moveTo(Math.min(Math.max(to[event.key], 0), last));
    else if (event.key === "Enter") this.use();
    else return;
    // The page steps on the same arrows.
    event.preventDefault();
    event.stopPropagation();
  }

  use() {
    if (!this.button.hidden) this.send("use", { identity: this.data.identity, value: this.stops[this.at].value });
  }

  moveTo(at) {
    const { start, area, words, usable, inUse } = this.data;
    const stop = this.stops[at];
    const [left, right] = stop.sides;
    const part = (name) => this.plot.querySelector(`.handle .${name}`);
    this.at = at;
    this.plot.ariaValueNow = at;
    this.plot.ariaValueText = `${stop.text}; ${words.gain} ${this.scoring.format(stop.gain)}`;
    part("line").setAttribute("d", `M${stop.x} ${area.top}V${area.bottom}`);
    part("grip").setAttribute("transform", `translate(${stop.x} ${area.top - 7})`);
    part("dot").setAttribute("transform", `translate(${stop.x} ${stop.y})`);
    const means = `M${area.left} ${left.y}H${stop.x}M${stop.x} ${right.y}H${area.right}`;
    part("means").setAttribute("d", left.mean === null ? "" : means);
    this.root.querySelectorAll(".side").forEach((box, side) => this.describe(box, stop, side));
    this.root.querySelector(".score b").textContent = this.scoring.format(stop.gain);
    this.button.textContent = words.use.replace("{}", () => stop.text);
    this.button.hidden = !usable || this.dragging || (inUse && at === start);
  }

  describe(box, stop, side) {
    const { signs, colours, words, symbol } = this.data;
    const { rows, counts, mean, impurity } = stop.sides[side];
    const outcome = document.createElement("span");
    if (mean !== null) outcome.textContent = words.mean.replace("{}", () => mean);
    outcome.append(...counts.map((count, code) => element("i", this.counting.format(count), colours[code])));
    box.replaceChildren(
      element("b", `${signs[side]} ${stop.text}`),
      element("span", words.rows.replace("{}", this.counting.format(rows))),
      outcome,
      element("span", `${symbol} = ${this.scoring.format(impurity)}`),
    );
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!views.get(parentElement)?.root.isConnected) views.set(parentElement, new SplitView(parentElement));
  const view = views.get(parentElement);
  view.update(data, setTriggerValue);
  return () => view.root.remove();
}
