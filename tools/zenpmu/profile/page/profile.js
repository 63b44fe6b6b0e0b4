// SPDX-License-Identifier: GPL-2.0-only
// The page of one profile.
/* global data, element, section, percent, costText, sortableTable, facts, startPage, flameGraph */

// Each share of level 1 has its name, its hue and its parts.
const SLOTS = [
  ['retiring', 'Useful work', 140, [['retiring', 'Retired ops']]],
  ['backend_bound', 'Back end', 10, [['backend_memory', 'Waiting for memory'], ['backend_core', 'Execution']]],
  ['frontend_bound', 'Front end', 215, [['frontend_bound', 'Fetch and decode']]],
  ['bad_speculation', 'Wrong guesses', 45, [['mispredicts', 'Branches'], ['restarts', 'Restarts']]],
  ['smt_contention', 'SMT', 280, [['smt_contention', 'The other thread']]],
];
const COURSES = {
  busy_cpus: 'Busy CPUs',
  ipc: 'Instructions per cycle',
  backend_bound_percent: 'Back end, %',
  frontend_bound_percent: 'Front end, %',
  bad_speculation_percent: 'Wrong guesses, %',
  estimated_read_mb_per_s: 'Estimated reads, MB/s',
  of_peak_percent: 'All memory traffic, % of peak',
};
const TIME = ['seconds', 'cycles'].includes(data.sampling.cost_unit) ? 'time' : 'ops';
const EVIDENCE = { time: TIME === 'time' ? 'Time' : 'Ops', memory: 'Memory wait', remote: 'Remote', tlb: 'TLB', contended: 'Contended', mispredicts: 'Mispredicts', fetch: 'Code wait' };
const HUES = { kernel: 205, inlined: 55, 'compiled at run time': 130 };
const LEAST_SAMPLES = 10;

const unit = data.sampling.cost_unit;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const slotFigure = (key) => (data.figures || {})[`${key}_percent`] || {};
const slotText = (key, name) => `${name} ${slotFigure(key).value.toFixed(1)}% \u00b1${slotFigure(key).error.toFixed(1)}`;
const isCounted = (key) => 'value' in slotFigure(key);

function slotBox(key, name, hue, width) {
  const box = element('div', { title: slotText(key, name) }, `${name} ${slotFigure(key).value.toFixed(0)}%`);
  box.style.cssText = `flex: ${width} 0 0; --hue: ${hue}`;
  return box;
}

function showTopDown() {
  if (!SLOTS.every(([key]) => isCounted(key))) {
    return;
  }
  const row = (boxes) => element('div', { className: 'slots' }, ...boxes);
  const partsOf = ([key, name, hue, parts]) => (parts.every(([part]) => isCounted(part)) ? parts : [[key, name]])
    .map(([part, partName]) => slotBox(part, partName, hue, slotFigure(part).value));
  section('Where the capacity of the cores goes',
    row(SLOTS.map(([key, name, hue]) => slotBox(key, name, hue, slotFigure(key).value))),
    row(SLOTS.flatMap(partsOf)),
    element('p', { className: 'faint' }, SLOTS.map(([key, name]) => slotText(key, name)).join(' \u00b7 ')));
}

// A value holds for its whole period. A missing one is a gap.
function chart(title, values) {
  const times = data.timeline.time_s;
  const end = times[times.length - 1];
  const known = values.filter((value) => value !== null);
  const top = title.includes('%') ? 100 : Math.max(...known) || 1;
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  const short = (value) => Number(value.toPrecision(3));
  const step = (value, i) => `${i && values[i - 1] !== null ? 'L' : 'M'}${(times[i - 1] || 0) / end} ${1 - value / top}H${times[i] / end}`;
  path.setAttribute('d', values.map((value, i) => (value === null ? '' : step(value, i))).join(''));
  svg.setAttribute('viewBox', '0 -0.05 1 1.08');
  svg.setAttribute('preserveAspectRatio', 'none');
  svg.setAttribute('aria-hidden', 'true');
  svg.append(path);
  return element('figure', {}, element('figcaption', {}, title), svg,
    element('div', { className: 'axis faint' }, element('span', {}, '0 s'),
      element('span', {}, `from ${short(Math.min(...known))} to ${short(Math.max(...known))}`), element('span', {}, `${short(end)} s`)));
}

function showCourses() {
  const keys = Object.keys(COURSES).filter((key) => ((data.timeline || {})[key] || []).some((value) => value !== null));
  if (keys.length) {
    section('Over time', element('div', { className: 'charts' }, ...keys.map((key) => chart(COURSES[key], data.timeline[key]))));
  }
}

function showFlame() {
  const weightings = [{ title: TIME, width: (own) => own[0] }];
  if (data.flame.frames.some((frame) => frame[3])) {
    weightings.push({ title: 'miss latency', width: (own) => own[1] });
  }
  section('Flame graph', flameGraph(data.flame, weightings, (frame, root) => ({
    hue: HUES[frame.kind] || 18 + [...frame.name].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % 20,
    colour: frame.depth > 1 ? 75 : 0,
    className: '',
    description: `${costText(frame.sums[0], unit)}, ${percent(frame.sums[0] / (root.sums[0] || 1))} of the ${TIME}` +
      (weightings.length > 1 ? `, ${percent(frame.sums[1])} of the miss latency` : ''),
  })));
}

function showFunctions() {
  const kinds = Object.keys(EVIDENCE).filter((kind) => kind === 'time' || data.evidence[kind].effective_samples >= LEAST_SAMPLES);
  const sharesText = (shares) => kinds.filter((kind) => shares[kind]).map((kind) => `${EVIDENCE[kind]} ${percent(shares[kind])}`).join(', ');
  const withLines = (row) => element('details', {}, element('summary', {}, row.name),
    ...row.lines.map((line) => element('p', {}, line.line, element('span', { className: 'faint' }, ` ${sharesText(line.shares)}`))));
  section('Functions',
    element('p', { className: 'faint' }, 'Each column gives a function\'s own share of all that was sampled of that kind. Open a function to see its source lines.'),
    sortableTable([
      { title: 'Function', value: (row) => row.name, show: (row) => (row.lines.length ? withLines(row) : row.name) },
      { title: 'Object', value: (row) => row.object.split('/').pop() },
      { title: 'Cost', value: (row) => mean(row.costs), show: (row) => costText(mean(row.costs), unit) },
      ...kinds.map((kind) => ({ title: EVIDENCE[kind], value: (row) => row.shares[kind] || 0, show: (row) => (row.shares[kind] ? percent(row.shares[kind]) : '') })),
      { title: 'Samples', value: (row) => row.samples },
    ], data.functions, 2));
}

function showMemory() {
  const cycles = (title, key) => ({ title, value: (row) => Math.round(row[key]) });
  const share = { title: 'Share of the wait', value: (row) => row.share, show: (row) => percent(row.share) };
  const accessText = (access) => `Bytes ${access.first_byte} to ${access.last_byte}: ${access.access} by ${access.function} in thread ${access.tid}`;
  if (!data.sources.length) {
    return;
  }
  section('Latency of loads that miss, by data source', sortableTable([
    { title: 'Source', value: (row) => row.name }, share, cycles('Mean cycles', 'mean_cycles'), cycles('Median', 'p50_cycles'),
    cycles('99th percentile', 'p99_cycles'), { title: 'Samples', value: (row) => row.samples },
  ], data.sources, 1));
  section('Contended cache lines', data.contended_lines.length ? sortableTable([
    { title: 'Data', value: (row) => row.data }, { title: 'Sharing', value: (row) => row.sharing }, share,
    { title: 'Accesses', value: (row) => row.function, show: (row) => element('div', {}, ...row.accesses.map((access) => element('div', {}, accessText(access)))) },
  ], data.contended_lines, 2) : element('p', {}, 'No sample shows a line that threads take from each other.'));
}

const [verdict, ...others] = data.findings;
const runs = data.runs.length > 1 ? `, as the mean of ${data.runs.length} runs` : '';
startPage(`Profile of ${data.scope.text}`,
  `${data.created} \u00b7 ${costText(mean(data.runs.map((run) => run.cost)), unit)} on CPUs in ` +
    `${costText(mean(data.runs.map((run) => run.elapsed_s)), 'seconds')}${runs} \u00b7 ${data.sampling.samples} samples of ` +
    `${data.sampling.event === 'ibs' ? 'IBS' : 'the clock'}${data.was_cut_short ? ' \u00b7 cut short' : ''}`,
  verdict.text, [['Next:', verdict.next], ...others.map((other) => ['Also:', other.text]), ...data.unseen.map((text) => ['Not seen:', text])]);
showTopDown();
showCourses();
showFlame();
showFunctions();
showMemory();
section('Host', facts(Object.entries(data.host).map(([key, value]) => [key.replace(/_/gu, ' '), value])));
