// Every tab, in order. The page opens on the first.
import { report } from "../kit/api.js";
import { lazyRender } from "../kit/lazy.js";

const hasDays = (extent) => async () => Boolean((await report(extent))[0].first_stored_day);
const hasRows = (name) => async () => (await report(name)).length > 0;

export const TABS = [
  {
    id: "usage",
    title: "Usage",
    hasData: hasDays("extent"),
    render: lazyRender(() => import("./usage/index.js")),
  },
  {
    id: "support",
    title: "Can we use it?",
    hasData: hasDays("extent"),
    render: lazyRender(() => import("./support/index.js"), "support.css"),
  },
  {
    id: "online",
    title: "Online",
    hasData: hasDays("online-extent"),
    render: lazyRender(() => import("./online/index.js")),
  },
  {
    id: "metrics",
    title: "Metrics",
    hasData: hasRows("metrics"),
    render: lazyRender(() => import("./metrics/index.js"), "metrics.css"),
  },
  {
    id: "apis",
    title: "APIs",
    hasData: hasRows("profiles"),
    render: lazyRender(() => import("./apis/index.js"), "apis.css"),
  },
  {
    id: "reach",
    title: "Reach",
    hasData: hasDays("reach-extent"),
    render: lazyRender(() => import("./reach/index.js"), "map.css"),
  },
];
