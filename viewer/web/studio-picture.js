// A picture of a maze in the Studio, with the route drawn on it. Two clicks set its ends.

import { byId, makeSvg } from "viewer/dom.js";

/** @import { StudioPicture } from "viewer/api.js" */

/** The radius of the dot at an end, as a share of the picture's longer side. */
const DOT_SHARE = 1 / 70;
/** A smaller picture is shown with sharp pixels, since each may be a tile. */
const SMALL_SIDE = 400;

export class PictureView {
  #image = makeSvg("image", {});
  #route = makeSvg("polyline", { class: "route" });
  #dots = makeSvg("g", {});
  #svg = /** @type {SVGSVGElement} */ (makeSvg("svg", {}, this.#image, this.#route, this.#dots));
  /** @type {StudioPicture | null} */
  #picture = null;
  /** The first of the two clicks. @type {number[] | null} */
  #start = null;

  /**
   * @param {HTMLElement} stage
   * @param {(ends: string) => void} onEnds Gets the two pixels of the file, as `x,y,x,y`.
   */
  constructor(stage, onEnds) {
    stage.append(this.#svg);
    this.#svg.onclick = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
      if (!this.#picture || x < 0 || y < 0 || x >= this.#picture.size[0] || y >= this.#picture.size[1]) return;
      const { scale } = this.#picture;
      if (this.#start) {
        onEnds([...this.#start, x, y].map((along) => Math.floor(along / scale)).join());
        this.#start = null;
      } else {
        this.#start = [x, y];
        this.#draw([], [this.#start]);
      }
    };
  }

  /**
   * @param {StudioPicture} picture
   * @param {string} path Where the server has its pixels.
   * @param {boolean} isSolved
   */
  show(picture, path, isSolved) {
    const { size, route, route_width: width, route_colour: colour } = picture;
    [this.#picture, this.#start] = [picture, null];
    this.#svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.#svg.classList.toggle("small", Math.max(...size) < SMALL_SIDE);
    if (this.#image.getAttribute("href") !== path) this.#image.setAttribute("href", path);
    this.#image.setAttribute("width", String(size[0]));
    this.#image.setAttribute("height", String(size[1]));
    this.#route.setAttribute("stroke", `rgb(${colour.join(" ")})`);
    this.#route.setAttribute("stroke-width", String(width > 1 ? width : 0.6));
    this.#draw(isSolved ? route : [], [...route.slice(0, 1), ...route.slice(-1)]);
  }

  /**
   * @param {number[][]} route
   * @param {number[][]} ends
   */
  #draw(route, ends) {
    const r = String(DOT_SHARE * Math.max(...(this.#picture?.size ?? [])));
    this.#route.setAttribute("points", route.join(" "));
    const dot = (/** @type {number[]} */ [x, y], /** @type {number} */ index) =>
      makeSvg("circle", { cx: String(x), cy: String(y), r, class: index === 0 ? "start" : "goal" });
    this.#dots.replaceChildren(...ends.map(dot));
    byId("click-hint").textContent = this.#start ? "Now click the goal" : "To set the ends, click the start and then the goal";
  }
}
