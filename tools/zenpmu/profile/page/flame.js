// SPDX-License-Identifier: GPL-2.0-only
// A flame graph with its callers on top. Each frame is a button, so the keyboard reaches it.
/* global element, percent */
/* exported flameGraph */

const FRAME_PIXELS = 20;
const NARROWEST_SHARE = 0.002;
const LEAST_NAMED_SHARE = 0.02;
const FRAME_KINDS = { k: 'kernel', i: 'inlined', j: 'compiled at run time' };

// Returns the root and all frames, each after its caller.
function buildFrames(flame) {
  const root = { name: 'all', own: [0, 0], callees: [], depth: 0 };
  const frames = [root];
  for (const [callerIndex, nameIndex, ...own] of flame.frames) {
    const caller = frames[callerIndex + 1];
    const [, name, mark] = /^(.*?)(?:_\[([kij])\])?$/su.exec(flame.names[nameIndex]);
    const frame = { name, kind: FRAME_KINDS[mark], own, caller, callees: [], depth: caller.depth + 1 };
    caller.callees.push(frame);
    frames.push(frame);
  }
  for (const frame of [...frames].reverse()) {
    frame.callees.sort((a, b) => (a.name > b.name) - (a.name < b.name));
    frame.sums = frame.own.map((value, which) => frame.callees.reduce((sum, callee) => sum + callee.sums[which], value));
  }
  return frames;
}

// A weighting has a title, and gives the width of what ends in a frame. The look gives a frame
// its hue, its colourfulness, a class and a description.
function flameGraph(flame, weightings, look) {
  const frames = buildFrames(flame);
  const graph = element('div', { className: 'flame', role: 'group', ariaLabel: 'Flame graph' });
  const detail = element('p', { className: 'detail faint' }, 'Click or Enter zooms in, the arrow keys move, and Esc zooms out.');
  const search = element('input', { type: 'search' });
  const matched = element('output');
  const reset = element('button', {}, 'Zoom out');
  const choice = element('select', {}, ...weightings.map((weighting) => element('option', {}, weighting.title)));
  let zoomed = frames[0];
  let drawn = [];

  function weigh() {
    const { width } = weightings[choice.selectedIndex];
    for (const frame of [...frames].reverse()) {
      frame.width = frame.callees.reduce((sum, callee) => sum + callee.width, width(frame.own));
    }
  }

  function mark() {
    const text = search.value.toLowerCase();
    let width = 0;
    for (const frame of frames) {
      const isCovered = Boolean(frame.caller) && frame.caller.isCovered;
      frame.isFound = text !== '' && Boolean(frame.caller) && frame.name.toLowerCase().includes(text);
      frame.isCovered = isCovered || frame.isFound;
      width += frame.isFound && !isCovered ? frame.width : 0;
    }
    drawn.forEach((frame) => frame.button.classList.toggle('found', frame.isFound));
    graph.classList.toggle('searching', text !== '');
    matched.value = text === '' ? '' : `${percent(width / (frames[0].width || 1))} matches`;
  }

  function place(frame, left, share) {
    const { hue, colour, className, description } = look(frame, frames[0]);
    const label = `${frame.name}${frame.kind ? ` (${frame.kind})` : ''}: ${description}`;
    const describe = () => detail.replaceChildren(label);
    frame.left = left;
    frame.button = element('button', { className, title: label, tabIndex: frame === zoomed ? 0 : -1 }, frame.name);
    frame.button.style.cssText = `left: ${100 * left}%; width: ${100 * share}%; top: ${frame.depth * FRAME_PIXELS}px; --hue: ${hue}; --colour: ${colour}%`;
    frame.button.classList.toggle('narrow', share < LEAST_NAMED_SHARE);
    Object.assign(frame.button, { onclick: () => zoom(frame), onfocus: describe, onmouseenter: describe, onkeydown: (event) => steer(frame, event) });
    drawn.push(frame);
  }

  function placeWithCallees(frame, left) {
    place(frame, left, frame === zoomed ? 1 : frame.width / zoomed.width);
    for (const callee of frame.callees) {
      const share = callee.width / zoomed.width;
      if (share >= NARROWEST_SHARE) {
        placeWithCallees(callee, left);
      }
      left += share;
    }
  }

  function draw() {
    drawn = [];
    for (let caller = zoomed.caller; caller; caller = caller.caller) {
      place(caller, 0, 1);
    }
    placeWithCallees(zoomed, 0);
    graph.replaceChildren(...drawn.map((frame) => frame.button));
    graph.style.height = `${(1 + drawn.reduce((deepest, frame) => Math.max(deepest, frame.depth), 0)) * FRAME_PIXELS}px`;
    reset.disabled = zoomed === frames[0];
    mark();
  }

  function zoom(frame) {
    zoomed = frame;
    draw();
    frame.button.focus();
  }

  function steer(frame, event) {
    const row = drawn.filter((other) => other.depth === frame.depth);
    const below = drawn.filter((other) => other.caller === frame).sort((a, b) => b.width - a.width);
    const targets = { ArrowUp: frame.caller, ArrowDown: below[0], ArrowLeft: row[row.indexOf(frame) - 1], ArrowRight: row[row.indexOf(frame) + 1] };
    if (event.key === 'Escape') {
      zoom(frames[0]);
    } else if (event.key in targets) {
      event.preventDefault();
      (targets[event.key] || frame).button.focus();
    }
  }

  function start() {
    weigh();
    zoomed = zoomed.width ? zoomed : frames[0];
    draw();
  }

  search.addEventListener('input', mark);
  choice.addEventListener('change', start);
  reset.addEventListener('click', () => zoom(frames[0]));
  start();
  return element('div', {},
    element('div', { className: 'controls' }, element('label', {}, 'Width by ', choice), element('label', {}, 'Search ', search), reset, matched),
    detail, graph);
}
