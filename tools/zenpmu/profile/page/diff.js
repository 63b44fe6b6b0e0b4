// SPDX-License-Identifier: GPL-2.0-only
// The page of a comparison.
/* global data, element, section, percent, costText, sortableTable, facts, startPage, flameGraph */

const HUE_OF_MORE = 5;
const HUE_OF_LESS = 215;
// A frame has its full colour if it has changed by so much.
const STRONG_CHANGE = 0.5;

const cost = (value) => costText(value, data.cost_unit);
const signed = (text, value) => (value > 0 ? `+${text}` : text);

function look(frame) {
  const [before, after] = frame.sums;
  const change = (after - before) / (Math.max(before, after) || 1);
  const className = (!after && 'gone') || (!before && 'new') || '';
  return {
    hue: change > 0 ? HUE_OF_MORE : HUE_OF_LESS,
    colour: 90 * Math.min(Math.abs(change) / STRONG_CHANGE, 1),
    className,
    description: `${cost(before)} before, ${cost(after)} after (${className || signed(percent(after / before - 1), change)})`,
  };
}

const { verdict, where, why } = data.explanation;
const sideText = (side) => `${side.scope}, ${side.created}, ${side.runs} ${side.runs > 1 ? 'runs' : 'run'}`;
const costColumn = (title, key) => ({ title, value: (row) => row[key], show: (row) => cost(row[key]) });

startPage(`From ${data.before.path} to ${data.after.path}`, `All costs are per ${data.per}.`, verdict,
  [['Where:', where], ['Why:', why], ...data.warnings.map((text) => ['Warning:', text])]);
section('Differential flame graph',
  element('p', { className: 'faint' }, 'Red costs more than before, and blue less. Striped frames have vanished, and bold ones are new. The table says which changes are above the noise.'),
  flameGraph(data.flame, [
    { title: 'the larger cost', width: (own) => Math.max(...own) },
    { title: 'the cost before', width: (own) => own[0] },
    { title: 'the cost after', width: (own) => own[1] },
    { title: 'the change', width: (own) => Math.abs(own[1] - own[0]) },
  ], look));
section('Functions', sortableTable([
  { title: 'Function', value: (row) => row.name },
  { title: 'Line', value: (row) => row.line },
  costColumn('Before', 'before'),
  costColumn('After', 'after'),
  { title: 'Change', value: (row) => row.after - row.before, show: (row) => signed(cost(row.after - row.before), row.after - row.before) },
  costColumn('Noise', 'margin'),
  { title: 'Verdict', value: (row) => (!row.is_real && 'noise') || (row.after > row.before ? 'slower' : 'faster') },
], data.functions, -1));
section('Profiles', facts([['before', sideText(data.before)], ['after', sideText(data.after)]]));
