// Runs in every frame before the page's scripts, and counts its calls to DOM and Web APIs.
//
// Once the page runs, this code may use only what it saved at the start: the page may patch
// anything, and a call through a wrapper would be counted. Hence no array methods or iterators in
// the wrappers, and no prototype on the objects that they read.
// biome-ignore lint/correctness/noUnusedVariables: the profiler appends the call.
function instrument({ token, language, forwarding }) {
  const KEY = Symbol.for(token);
  // A frame's first navigation may keep its window.
  if (KEY in window) return;

  const { apply, construct, defineProperty, deleteProperty, get, has, set, ownKeys } = Reflect;
  const { getOwnPropertyDescriptor: describe, getPrototypeOf, setPrototypeOf, hasOwn } = Object;
  const { round } = Math;
  const Wrapper = Proxy;
  const unbound = (method) => Function.prototype.call.bind(method);
  const [recall, remember] = [WeakMap.prototype.get, WeakMap.prototype.set].map(unbound);
  const nodeType = unbound(describe(Node.prototype, "nodeType").get);
  const blankStyle = document.createElementNS("http://www.w3.org/1999/xhtml", "p").style;
  const origins = [window.origin, ...(location.ancestorOrigins ?? [])].join(" ");

  // Frames of one origin share the outermost one's tally, which outlives their removal.
  const tally = parentsTally() ?? newTally();
  defineProperty(window, KEY, { value: tally });
  const { now, originals, styleWrappers, throughPrefix } = tally;

  // No wrapper sees `location.hash = route`, which this event follows at once.
  window.navigation?.addEventListener("currententrychange", tally.flush);
  // Once the next page is on its way, Chromium may drop what this one sends.
  window.navigation?.addEventListener("navigate", tally.flush);

  function parentsTally() {
    try {
      return parent[KEY];
    } catch {
      return undefined;
    }
  }

  /**
   * Sends counts as soon as the running script ends, since a frame can go without notice. A long
   * chain of promises would flood the channel, so the rest of one waits for the end of its task.
   */
  function newTally() {
    const SENDS_PER_TASK = 20;
    const send = console.debug;
    const soon = queueMicrotask.bind(window);
    const { port1, port2 } = new MessageChannel();
    const afterTask = port2.postMessage.bind(port2, null);
    let unsent = null;
    let sends = 0;

    function flush() {
      let text = "";
      for (let place; unsent; unsent = unsent.next) {
        if (unsent.place !== place) text += `\n${unsent.place}`;
        place = unsent.place;
        const { label, calls, total, least, most } = unsent;
        text += `\n\t${label}\t${calls}\t${total}\t${least}\t${most}`;
        unsent.calls = 0;
      }
      if (text) send(token + text);
    }

    port1.onmessage = () => {
      sends = 0;
      flush();
    };
    return {
      __proto__: null,
      // Held, so that the channel is not collected.
      port1,
      flush,
      now: performance.now.bind(performance),
      originals: new WeakMap(),
      styleWrappers: new WeakMap(),
      throughPrefix: new WeakMap(),
      isMuted: false,
      // How many of the next calls are the browser's own.
      uncounted: 0,
      enlist(counter) {
        if (!unsent) {
          if (sends === 0) afterTask();
          if (sends++ < SENDS_PER_TASK) soon(flush);
        }
        counter.next = unsent;
        unsent = counter;
      },
    };
  }

  const counterOf = (label) => ({ __proto__: null, label, calls: 0 });

  /** Times are whole microseconds, which add up exactly; NaN if the call was not timed. */
  function count(counter, started) {
    if (tally.isMuted) return;
    const time = round((now() - started) * 1000);
    if (counter.calls++ === 0) {
      counter.place = `${origins}\t${location.protocol === "data:" ? "data:" : location.href}`;
      counter.total = counter.least = counter.most = time;
      tally.enlist(counter);
      return;
    }
    counter.total += time;
    if (time < counter.least) counter.least = time;
    if (time > counter.most) counter.most = time;
  }

  function timed(counter, action, first, second, third) {
    if (tally.uncounted > 0) {
      tally.uncounted--;
      return action(first, second, third);
    }
    const started = now();
    try {
      return action(first, second, third);
    } finally {
      count(counter, started);
    }
  }

  /** A proxy keeps the original's name, length, prototype and static members. */
  function disguised(original, traps, target = original) {
    const wrapper = new Wrapper(target, setPrototypeOf(traps, null));
    remember(originals, wrapper, original);
    return wrapper;
  }

  const unwrapped = (value) => recall(originals, value) ?? value;

  // Chromium keeps CSS properties on each style object, not on a prototype.
  const styleCounters = { __proto__: null };
  const styleMembers = getPrototypeOf(blankStyle);
  function onStyle(access, action, style, name, value) {
    const isProperty = typeof name === "string" && !(name in styleMembers) && name in blankStyle;
    if (!isProperty) return action(style, name, value);
    const label = `${access} CSSStyleDeclaration.${name}`;
    styleCounters[label] ??= counterOf(label);
    return timed(styleCounters[label], action, style, name, value);
  }
  const read = (style, name) => get(style, name);
  const bare = (descriptor) => descriptor && setPrototypeOf(descriptor, null);

  /**
   * A proxy checks each answer against its target's descriptor, and Chromium's for a CSS property
   * throws if the page has defined `Object.prototype.get`. So the target is a stand-in.
   */
  function wrapStyle(style) {
    const traps = {
      get: (_, name) => onStyle("get", read, style, name),
      set: (_, name, value) => onStyle("set", set, style, name, value),
      has: (_, name) => has(style, name),
      ownKeys: () => ownKeys(style),
      getPrototypeOf: () => getPrototypeOf(style),
      setPrototypeOf: (_, prototype) => !!setPrototypeOf(style, prototype),
      preventExtensions: () => false,
      getOwnPropertyDescriptor: (_, name) => bare(describe(style, name)),
      deleteProperty: (standIn, name) =>
        deleteProperty(style, name) && deleteProperty(standIn, name),
      defineProperty: (standIn, name, descriptor) =>
        defineProperty(style, name, bare(descriptor)) &&
        defineProperty(standIn, name, bare(describe(style, name))),
    };
    return disguised(style, traps, { __proto__: null });
  }

  // The ways to call an original, where a plain `apply` will not do.
  function applyForStyle(original, self, values) {
    const style = apply(original, self, values);
    if (typeof style !== "object" || style === null) return style;
    if (!recall(styleWrappers, style)) remember(styleWrappers, style, wrapStyle(style));
    return recall(styleWrappers, style);
  }

  function applyToOriginal(original, self, values) {
    return apply(original, unwrapped(self), values);
  }

  function applyAndChangeUrl(original, self, values) {
    tally.flush();
    return apply(original, self, values);
  }

  /** For `style = text`, the browser gets `style` and sets its `cssText`, through our wrappers. */
  function applyForwarding(original, self, values) {
    tally.uncounted = 2;
    try {
      return apply(original, self, values);
    } finally {
      tally.uncounted = 0;
    }
  }

  /** The debugger reads what is logged, and Playwright would run its own code on a node. */
  function applyUnobserved(original, self, values) {
    for (let index = 0; index < values.length; index++) {
      try {
        values[index] = `[node of type ${nodeType(values[index])}]`;
      } catch {}
    }
    const wasMuted = tally.isMuted;
    tally.isMuted = true;
    try {
      return apply(original, self, values);
    } finally {
      tally.isMuted = wasMuted;
    }
  }

  const forwards = new RegExp(`^set \\w+\\.(${forwarding.join("|")})$`);
  function wayToCall(label) {
    if (forwards.test(label)) return applyForwarding;
    if (/^get \w+\.style$|^Window\.getComputedStyle$/.test(label)) return applyForStyle;
    if (/\bCSS(Style(Declaration|Properties)|\w+Descriptors)\./.test(label)) return applyToOriginal;
    if (/^(History\.(push|replace)State|Navigation\.navigate)$/.test(label))
      return applyAndChangeUrl;
    return label.startsWith("console.") ? applyUnobserved : apply;
  }

  // Some browsers have only the prefixed name of an interface, so what is made through that name
  // is counted under it.
  const prefixedNames = new Map(
    ownKeys(window)
      .filter((key) => typeof key === "string" && /^webkit/i.test(key))
      .map((key) => [describe(window, key).value, key])
      .filter(([value, key]) => value?.prototype && value.name !== key)
      .map(([value, key]) => [value.name, key]),
  );

  function wrapFunction(original, label) {
    const counter = counterOf(label);
    if (label === "Window.postMessage") {
      // A message's source is the window of the calling function, which must not be ours. So the
      // look-up of the trap counts the call, and finds no trap.
      return disguised(original, {
        get apply() {
          return count(counter, NaN);
        },
      });
    }
    const call = wayToCall(label);
    const owner = label.match(/(\w+)\./)[1];
    const prefixed =
      prefixedNames.has(owner) && counterOf(label.replace(owner, prefixedNames.get(owner)));
    const counterFor = (self) => (prefixed && recall(throughPrefix, self) ? prefixed : counter);
    return disguised(original, {
      apply: (_, self, values) => timed(counterFor(self), call, original, self, values),
    });
  }

  const constructors = new Map();
  function wrapConstructor(original, name) {
    const counter = counterOf(`new ${name}`);
    const wrapper = disguised(original, {
      construct: (_, values, target) =>
        timed(counter, construct, original, values, target === wrapper ? original : target),
    });
    constructors.set(original, wrapper);
    // `Image` shares the prototype of HTMLImageElement.
    if (original.prototype.constructor === original) {
      defineProperty(original.prototype, "constructor", { value: wrapper });
      // What WebAssembly's errors and classes do is the language's business.
      if (!name.includes(".")) {
        wrapMembers(original.prototype, name);
        wrapMembers(original, `static ${name}`);
      }
    }
    return wrapper;
  }

  function wrapPrefixed(original, name) {
    const counter = counterOf(`new ${name}`);
    const wrapper = disguised(original, {
      construct(_, values, target) {
        const made = timed(
          counter,
          construct,
          original,
          values,
          target === wrapper ? original : target,
        );
        remember(throughPrefix, made, true);
        return made;
      },
    });
    remember(throughPrefix, wrapper, true);
    return wrapper;
  }

  function wrapMembers(holder, owner) {
    for (const key of ownKeys(holder)) {
      const name = typeof key === "symbol" ? key.description.replace("Symbol.", "@@") : key;
      const { value, get: getter, set: setter, configurable } = describe(holder, key);
      if (!configurable || key === "constructor") continue;
      if (holder === window && language.includes(key)) continue;
      const member = `${owner}.${name}`;
      if (getter) defineProperty(holder, key, { get: wrapFunction(getter, `get ${member}`) });
      if (setter) defineProperty(holder, key, { set: wrapFunction(setter, `set ${member}`) });
      if (typeof value === "function") {
        const wrapper = hasOwn(value, "prototype")
          ? (constructors.get(value) ??
            wrapConstructor(value, holder === window ? value.name : member))
          : wrapFunction(value, member);
        const isPrefixed = holder === window && prefixedNames.get(value.name) === key;
        defineProperty(holder, key, { value: isPrefixed ? wrapPrefixed(value, key) : wrapper });
      } else if (holder === window && value?.[Symbol.toStringTag] === key) {
        // A namespace, such as CSS or console.
        wrapMembers(value, key);
      }
    }
  }

  wrapMembers(window, "Window");
  for (const original of constructors.keys()) {
    const inherited = constructors.get(getPrototypeOf(original));
    if (inherited) setPrototypeOf(original, inherited);
  }
  Function.prototype.toString = disguised(Function.prototype.toString, { apply: applyToOriginal });
}
