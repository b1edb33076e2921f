// Zoom and search within an exported flame graph. Names are only ever read and set as text.
// This is pasted into a CDATA section under any encoding, so it must stay ASCII.
"use strict";
(() => {
  const BASELINE_DROP = 0.35;
  const DIMMED = 0.4;
  const byId = (id) => document.getElementById(id);
  const settings = document.currentScript.dataset;
  const inset = Math.round(settings.fontSize / 3);
  const isList = document.documentElement.getAttribute("ember:structure") === "none";
  const caption = byId("details").textContent;

  const readBox = (element, rect) => {
    const read = (name, other) => Number(rect.getAttribute(name) ?? rect.getAttribute(other));
    const left = read("fg:x", "ember:x");
    const right = left + read("fg:w", "ember:w");
    return { element, rect, left, right, depth: read("ember:depth", "ember:level") };
  };
  const readFrame = (element) => {
    const rect = element.querySelector("rect");
    const title = element.querySelector("title").textContent;
    return Object.assign(readBox(element, rect), {
      title,
      name: rect.getAttribute("ember:name") ?? title.slice(0, title.lastIndexOf(" (")),
      fill: rect.getAttribute("ember:fill") ?? rect.getAttribute("fill"),
      brief: rect.getAttribute("ember:brief"),
      share: rect.getAttribute("ember:share"),
      folded: Number(rect.getAttribute("ember:folded")),
      label: element.querySelector("text"),
    });
  };
  const frames = Array.from(byId("frames").children, readFrame);
  // A compact graph shows folds and sums, and keeps the frames themselves hidden.
  const recorded = byId("record") ? Array.from(byId("record").children, readFrame) : frames;
  const runs = Array.from(byId("narrow").children, (rect) => readBox(rect, rect));
  const frameOf = new Map(frames.map((frame) => [frame.element, frame]));
  const home = {
    left: Number(settings.left),
    right: Number(settings.right),
    depth: Number(settings.zoomDepth),
  };

  let view = home;
  let term = settings.term ?? "";
  let ignoresCase = Boolean(settings.ignoreCase);
  let hits = null;

  function show(element, isShown) {
    element.setAttribute("display", isShown ? "inline" : "none");
  }

  // Arguments go first, then packages, which leaves Class.method.
  function shorten(fullName, width) {
    const name = settings.rawNames
      ? fullName
      : fullName.replace(/^L?([^;: (<]{2,})(?:;::|:::|;\.|:\.)(?=[\w$<])/, "$1.");
    const room = Math.floor((width - 1 - 1.5 * inset) / settings.letterWidth);
    if (room < 3) return "";
    if (name.length <= room) return name;
    const open = name.indexOf("(", 1);
    const bare = open > 0 && name[open - 1] !== "." ? name.slice(0, open).trimEnd() : name;
    if (bare.length <= room) return bare;
    const parts = bare.slice(-500).split(/(?<=[./]|::)(?!:)/);
    const short = parts.slice(-2).join("");
    if (short.length <= room) return short;
    return Array.from(short).slice(0, room - 1).join("") + "\u2026";
  }

  function labelBriefly({ brief, share, folded }, width) {
    const room = Math.floor((width - 1 - 1.5 * inset) / settings.letterWidth);
    if (share && brief.length + 1 + share.length <= room) return `${brief} ${share}`;
    if (brief.length <= room) return brief;
    return folded || room < 6 ? "" : shorten(brief, width);
  }

  function inkOn(fill) {
    const [red, green, blue] = fill.match(/\d+/g).map((channel) => (channel / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff";
  }

  // Returns where the box now is, or null if it is out of view.
  function place(box) {
    const scale = settings.width / (view.right - view.left);
    const x = (Math.max(box.left, view.left) - view.left) * scale;
    const width = (Math.min(box.right, view.right) - view.left) * scale - x;
    show(box.element, width > 0);
    if (!(width > 0)) return null;
    box.rect.setAttribute("x", x);
    box.rect.setAttribute("width", width);
    return { x, width };
  }

  function relabel(frame, { x, width }) {
    const text = frame.brief ? labelBriefly(frame, width) : shorten(frame.name, width);
    if (!frame.label && text) {
      const middle = Number(frame.rect.getAttribute("y")) + frame.rect.getAttribute("height") / 2;
      frame.label = document.createElementNS(frame.rect.namespaceURI, "text");
      frame.label.setAttribute("y", middle + BASELINE_DROP * settings.fontSize);
      frame.element.append(frame.label);
    }
    if (!frame.label) return;
    frame.label.setAttribute("x", x + inset);
    frame.label.textContent = text;
  }

  function paint() {
    // Until the search is changed, the exported one stands: it also saw the frames left out.
    const keepsExported = term !== "" && !hits;
    for (const frame of frames) {
      const isHit = hits?.has(frame);
      const isDimmed = hits ? !isHit : frame.depth < view.depth;
      if (!keepsExported) {
        frame.rect.setAttribute("fill", isHit ? settings.hit : frame.fill);
        frame.element.setAttribute("opacity", isDimmed ? DIMMED : 1);
      }
      frame.label?.setAttribute("fill", inkOn(frame.rect.getAttribute("fill")));
    }
  }

  function zoom(frame) {
    if (isList) return;
    view = home;
    if (frame && frame.depth > home.depth) {
      const left = Math.max(frame.left, home.left);
      view = { left, right: Math.min(frame.right, home.right), depth: frame.depth };
    }
    runs.forEach(place);
    for (const each of frames) {
      const area = place(each);
      if (area) relabel(each, area);
    }
    show(byId("unzoom"), view !== home);
    paint();
  }

  // Frames are in preorder, so a hit within an earlier one starts before that one's end.
  function describeHits(found) {
    let weight = 0;
    let end = 0;
    for (const { left, right } of found) {
      weight += Math.max(0, right - Math.max(left, end));
      end = Math.max(end, right);
    }
    const share = ((100 * weight) / (frames[0].right || 1)).toFixed(2) + "%";
    return (settings.partial ? settings.matchedPartly : settings.matched).replace("%s", share);
  }

  function updateButtons() {
    byId("search").textContent = term ? settings.resetSearch : settings.search;
    byId("ignorecase").setAttribute("aria-pressed", !ignoresCase);
  }

  function search(text) {
    let pattern;
    try {
      pattern = new RegExp(text, ignoresCase ? "i" : "");
    } catch (error) {
      byId("details").textContent = error.message;
      return;
    }
    term = text;
    const matches = (frame) => frame.depth && pattern.test(frame.name);
    const found = text ? recorded.filter(matches) : [];
    const hides = (fold, hit) =>
      hit.depth >= fold.depth &&
      hit.depth < fold.depth + fold.folded &&
      hit.left >= fold.left &&
      hit.right <= fold.right &&
      2 * (hit.right - hit.left) > fold.right - fold.left;
    const isHit = (frame) => (frame.folded ? found.some((hit) => hides(frame, hit)) : matches(frame));
    hits = text ? new Set(frames.filter(isHit)) : null;
    byId("matched").textContent = hits ? describeHits(found) : "";
    updateButtons();
    paint();
  }

  const ask = () => search(prompt(settings.prompt, term) ?? term);
  const actions = new Map([
    [byId("unzoom"), () => zoom(null)],
    [byId("search"), () => (term ? search("") : ask())],
    [byId("ignorecase"), () => ((ignoresCase = !ignoresCase), search(term))],
  ]);

  addEventListener("click", (event) => {
    const frame = frameOf.get(event.target.parentNode);
    if (!frame) return actions.get(event.target)?.();
    // A frame that is a link zooms with Ctrl.
    if (frame.element.localName === "a" && !event.ctrlKey) return;
    event.preventDefault();
    zoom(frame);
  });
  addEventListener("mouseover", (event) => {
    const frame = frameOf.get(event.target.parentNode);
    byId("details").textContent = frame ? `${settings.nameType} ${frame.title}` : caption;
  });
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
    if (key === "Ctrl+f" || key === "F3") ask();
    else if (key === "Ctrl+i") actions.get(byId("ignorecase"))();
    else if (key === "Escape") zoom(null);
    else if ((key === "Enter" || key === " ") && actions.has(event.target))
      actions.get(event.target)();
    else return;
    event.preventDefault();
  });

  show(byId("search"), true);
  show(byId("ignorecase"), true);
  updateButtons();
  const linked = new URLSearchParams(location.search).get("s");
  if (linked) search(linked);
})();
