// A chart as a standalone SVG file, with its title, caption and footnotes.
import { FONT, svg, textWidth } from "./dom.js";

const PAINT = ["fill", "stroke", "color"];
const MARGIN = 20;
const TITLE = { size: 16, weight: 600 };
const PLAIN = { size: 12, weight: 400 };

/** `above` and `below` are paragraphs, which are wrapped and never cut. */
export function svgFile(chart, { title, above, below }) {
  const { width, height } = chart.viewBox.baseVal;
  let y = MARGIN;
  const paragraph = (text, { size, weight }) =>
    svg(
      "text",
      { "font-size": size, "font-weight": weight },
      wrapped(text, (line) => textWidth(line, size, weight) <= width).map((line) => {
        y += 1.5 * size;
        return svg("tspan", { x: MARGIN, y: y - size / 2 }, line);
      }),
    );
  const demo = document.getElementById("demo");
  const heading = demo.hidden ? title : `${title} (${demo.textContent.toLowerCase()})`;
  const top = [paragraph(heading, TITLE), above.map((text) => paragraph(text, PLAIN))];
  const copy = withInlineColours(chart);
  copy.setAttribute("x", MARGIN);
  copy.setAttribute("y", y + MARGIN / 2);
  y += height + MARGIN;
  const bottom = below.map((text) => paragraph(text, PLAIN));

  const { color, backgroundColor } = getComputedStyle(chart.closest(".card"));
  const size = { width: width + 2 * MARGIN, height: y + MARGIN / 2 };
  const file = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": FONT, fill: color },
    svg("title", {}, [heading, ...above].join(". ")),
    svg("rect", { ...size, fill: backgroundColor }),
    top,
    copy,
    bottom,
  );
  return new XMLSerializer().serializeToString(file);
}

function withInlineColours(chart) {
  const copy = chart.cloneNode(true);
  const originals = [chart, ...chart.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((element, index) => {
    element.removeAttribute("href");
    if (!element.hasAttribute("class")) return;
    const style = getComputedStyle(originals[index]);
    for (const name of PAINT) element.setAttribute(name, style[name]);
  });
  return copy;
}

/** Wraps text into lines. A word that is too long for a line is broken at any character. */
function wrapped(text, fits) {
  const lines = [""];
  for (const part of text.split(/(?<= )/).flatMap((word) => (fits(word) ? word : [...word]))) {
    if (fits(lines.at(-1) + part)) lines[lines.length - 1] += part;
    else lines.push(part);
  }
  return lines;
}
