// What has become of each correction, in a text that has been edited since it was checked.

const TOKEN = /[\p{L}\p{N}\p{M}'’]+|\S/gu;
// A word that is this common is no place to start looking for a passage.
const TOO_COMMON = 50;
// With no word kept this near to it, a correction's passage was rewritten or moved.
const REACH = 6;

const tokens = (text) => [...text.matchAll(TOKEN)].map((found) => ({
  word: found[0].replaceAll("’", "'"), start: found.index, end: found.index + found[0].length,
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
