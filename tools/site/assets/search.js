// Quarto's search box asks `window.Fuse` for its results. This one knows the
// book: a heading counts for more than a mention, the guides and the reference
// come before the chapters, and the appendix comes last.
window.Fuse = class {
  static APPENDIX = 3; // see RANKS in search.py
  entries = [];

  // Words between single spaces, so that " word" matches the start of one.
  static words(text) {
    return ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? ""} `;
  }

  add(item) {
    const { words } = this.constructor;
    const heading = words(item.section || item.title);
    const all = words(`${item.title} ${item.section} ${item.text}`);
    this.entries.push({ item, heading, all });
  }

  search(query, { limit }) {
    const { words, APPENDIX } = this.constructor;
    const whole = words(query);
    const phrase = whole.trimEnd();
    if (!phrase) return [];
    const parts = phrase.match(/ \S+/g);
    const order = ({ item, heading, all }) => [
      item.rank === APPENDIX,
      heading !== whole,
      !heading.includes(phrase),
      !all.includes(phrase),
      item.rank,
      -all.split(phrase).length,
    ];
    return this.entries
      .filter(({ all }) => parts.every((part) => all.includes(part)))
      .map((entry) => ({ item: entry.item, order: order(entry) }))
      .sort((a, b) => a.order.map((v, i) => v - b.order[i]).find(Boolean) ?? 0)
      .slice(0, limit);
  }
};
