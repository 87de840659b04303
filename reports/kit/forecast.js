// The sentences around a forecast, from a row of the report `forecast` or `dropping`.
import { formatDay } from "./dates.js";
import { html } from "./dom.js";

/** `goal` is what is forecast, as "98% of views". */
export const forecastLine = ({ outlook }, goal) =>
  html("p.outlook", {}, `Forecast for ${goal}: `, html("strong", {}, outlook), ".");

export const method = ({ to }) =>
  `Forecasts use the data up to ${formatDay(to)} alone, and assume that users stay as far behind their browsers' releases as they are, and that old browsers go on shrinking. In a test on the world's usage, most ranges held the real day.`;

/** The footnote of a chart that has a forecast panel. */
export const panelNote = (row, range) =>
  `The dotted panel is a forecast, on a time scale of its own: ${row.outlook}. ${method(range)}`;
