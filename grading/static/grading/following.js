// What has become of each correction or commented passage, in a text that has been edited since.

const TOKEN = /[\p{L}\p{N}\p{M}'’]+|\S/gu;
// A word that is this common is no place to start looking for a passage.
const TOO_COMMON = 50;
// With no word kept this near to it, a correction's passage was rewritten or moved.
const REACH = 6;
// Fewer words than this in a row are shared by chance.
const SHORTEST_RUN = 4;
const ENDS_SENTENCE = /^[.!?。！？]$/;

const tokens = (text) => [...text.matchAll(TOKEN)].map((found) => ({
  word: found[0].replace(/[‘’]/g, "'").replace(/[“”]/g, '"'), start: found.index, end: found.index + found[0].length,
}));
const wordsOf = (some) => some.map((token) => token.word);

/** For each old word, its place among the new if it was kept: the longest shared runs first. */
function align(old, now) {
  const kept = [];
  const left = [[0, old.length, 0, now.length]];
  while (left.length) {
    let [from, to, nowFrom, nowTo] = left.pop();
    while (from < to && nowFrom < nowTo && old[from] === now[nowFrom]) kept[from++] = nowFrom++;
    while (from < to && nowFrom < nowTo && old[to - 1] === now[nowTo - 1]) kept[--to] = --nowTo;
    const places = new Map();
    for (let at = nowFrom; at < nowTo; at++) {
      if (!places.has(now[at])) places.set(now[at], []);
      places.get(now[at]).push(at);
    }
    let best = { size: 0 };
    for (let at = from; at + best.size < to; at++) {
      const starts = places.get(old[at]) ?? [];
      for (const nowAt of starts.length < TOO_COMMON ? starts : []) {
        if (at > from && nowAt > nowFrom && old[at - 1] === now[nowAt - 1]) continue;
        let size = 0;
        while (at + size < to && nowAt + size < nowTo && old[at + size] === now[nowAt + size]) size++;
        if (size > best.size) best = { at, nowAt, size };
      }
    }
    if (best.size) left.push([from, best.at, nowFrom, best.nowAt], [best.at, to, best.nowAt, nowTo]);
  }
  return kept;
}

function occurrences(sought, words) {
  return words.filter((_, at) => sought.every((word, step) => words[at + step] === word)).length;
}

/** Each correction has a `start`, an `end` and `fixes`. Its state is open, fixed, changed or
 * removed, and an open one comes with its new `start` and `end`. */
export function follow(checked, corrections, text) {
  const [old, now] = [tokens(checked), tokens(text)];
  const [oldWords, nowWords] = [wordsOf(old), wordsOf(now)];
  const kept = align(oldWords, nowWords);
  kept[-1] = -1;
  kept[old.length] = now.length;

  return corrections.map(({ start, end, fixes }) => {
    const first = old.findIndex((token) => token.end > start);
    const last = old.findLastIndex((token) => token.start < end);
    let [before, after] = [first - 1, last + 1];
    while (kept[before] === undefined) before--;
    while (kept[after] === undefined) after++;
    const marked = oldWords.slice(first, last + 1);
    const was = oldWords.slice(before + 1, after);
    const is = nowWords.slice(kept[before] + 1, kept[after]);
    const gained = (words) => occurrences(words, is) - occurrences(words, was);
    const wanted = fixes.map((fix) => wordsOf(tokens(fix)));
    const isKept = marked.every((_, step) => kept[first + step] === kept[first] + step);
    const isRewritten = !isKept && (first - before > REACH || after - last > REACH);

    if (isRewritten) {
      // A passage that was only moved still has its error.
      const from = old[Math.max(first - 2, 0)].start;
      const moved = text.indexOf(checked.slice(from, old[Math.min(last + 2, old.length - 1)].end));
      if (moved >= 0) return { state: "open", start: moved + start - from, end: moved + end - from };
    } else if (wanted.some((words) => (words.length ? gained(words) > 0 : gained(marked) < 0))) {
      return { state: "fixed" };
    }
    // A fix that only moves a space leaves the words and signs as they were.
    const isSpacedAs = (fix, at) => wanted[at].join() === marked.join()
      && text.startsWith(checked[start - 1] + fix, now[kept[first]].start - 1);
    if (isKept && fixes.some(isSpacedAs)) return { state: "fixed" };
    const lacksAWord = wanted.some((words) => words.length > marked.length);
    if (isKept && !(lacksAWord && is.length > was.length)) {
      return { state: "open", start: now[kept[first]].start, end: now[kept[last]].end };
    }
    return { state: is.length ? "changed" : "removed" };
  });
}

/** `align`, with passages that were moved, and with no word paired far from its neighbours. */
function alignPassages(old, now) {
  const kept = [];
  const taken = new Set();
  const take = (from, to) => taken.add(kept[from] = to);
  // The first round finds what stayed, and each later one some of what was moved.
  for (let found = true; found;) {
    const round = align(old.map((word, at) => (at in kept ? null : word)), now.map((word, at) => (taken.has(at) ? "" : word)));
    const runs = runsIn(round, old).filter((run) => run.length >= SHORTEST_RUN);
    for (const at of runs.flat()) take(at, round[at]);
    found = runs.length > 0;
  }
  // Then what was edited in between, a sentence against a sentence.
  const freeFrom = (start, step, isFree) => {
    const free = [];
    for (let at = start; isFree(at); at += step) free.push(at);
    return step > 0 ? free : free.reverse();
  };
  const isNew = (at) => at in now && !taken.has(at);
  for (let at = 0; at < old.length; at++) {
    const lost = freeFrom(at, 1, (each) => each in old && !(each in kept));
    if (!lost.length) continue;
    let gained = freeFrom((kept[at - 1] ?? -1) + 1, 1, isNew);
    if (!gained.length) gained = freeFrom((kept[at + lost.length] ?? now.length) - 1, -1, isNew);
    const theirs = sentencesIn(gained, now);
    for (const [index, own] of sentencesIn(lost, old).slice(0, theirs.length).entries()) {
      align(own.map((each) => old[each]), theirs[index].map((each) => now[each]))
        .forEach((to, from) => take(own[from], theirs[index][to]));
    }
    at += lost.length;
  }
  return { kept, taken };
}

function splitBefore(places, isBreak) {
  const parts = [];
  for (const at of places) {
    if (!parts.length || isBreak(at)) parts.push([]);
    parts.at(-1).push(at);
  }
  return parts;
}

const sentencesIn = (places, words) => splitBefore(places, (at) => ENDS_SENTENCE.test(words[at - 1]));

/** None leaves its sentence, or it would take the next one's "The" along when it moves. */
const runsIn = (kept, words) => splitBefore(Object.keys(kept).map(Number), (at) => kept[at - 1] !== kept[at] - 1)
  .flatMap((run) => sentencesIn(run, words));

/** Each span's `start` and `end` in the new text, and its state: unchanged, extended, changed or
 * removed. They mean what they do in the server's `Changes.follow`, which staff see. */
export function followPassages(commented, spans, text) {
  const [old, now] = [tokens(commented), tokens(text)];
  const { kept, taken } = alignPassages(wordsOf(old), wordsOf(now));
  const isNew = (at) => at >= 0 && at < now.length && !taken.has(at);
  const opensLine = (at) => at === 0 || text.slice(now[at - 1].end, now[at].start).includes("\n");
  const opensSentence = (at) => opensLine(at) || ENDS_SENTENCE.test(now[at - 1].word);
  const place = (state, from, to) => ({ state, start: now[from].start, end: now[to].end });

  function replacement(first) {
    let before = first - 1;
    while (before >= 0 && !(before in kept)) before--;
    const from = (kept[before] ?? -1) + 1;
    let to = from - 1;
    while (isNew(to + 1)) to++;
    const gap = now[from - 1]?.end ?? 0;
    return to < from ? { state: "removed", start: gap, end: gap } : place("changed", from, to);
  }

  return spans.map(({ start, end }) => {
    const first = old.findIndex((token) => token.end > start);
    const last = old.findLastIndex((token) => token.start < end);
    // Its kept words, in parts if a move has put other old words between them.
    const parts = [];
    for (const to of kept.slice(first, last + 1).filter((each) => each !== undefined)) {
      let next = parts.at(-1)?.at(-1) + 1;
      while (isNew(next)) next++;
      if (next !== to) parts.push([]);
      parts.at(-1).push(to);
    }
    const [part] = parts.sort((one, other) => other.length - one.length);
    if (!part) return replacement(first);
    let [from, to] = [part[0], part.at(-1)];
    const isWhole = part.length === last - first + 1 && part.length === to - from + 1;
    const isOurs = (own, other) => !(own in kept) || other in kept || !(other in old);
    if (isOurs(first, first - 1)) while (isNew(from - 1) && !opensSentence(from)) from--;
    if (isOurs(last, last + 1) && isNew(to + 1) && !opensLine(to + 1)) {
      do to++; while (isNew(to + 1) && !opensSentence(to + 1));
    }
    const isWider = from < part[0] || to > part.at(-1);
    return place(isWhole ? (isWider ? "extended" : "unchanged") : "changed", from, to);
  });
}
