// SPDX-License-Identifier: GPL-2.0-only
// What both pages are built from. Names are other people's text, so they only ever become text nodes.
/* exported data, section, percent, costText, sortableTable, facts, startPage */

const data = JSON.parse(document.getElementById('data').textContent);
const ROWS_AT_FIRST = 15;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== undefined));
  return made;
}

function section(title, ...children) {
  document.querySelector('main').append(element('section', {}, element('h2', {}, title), ...children));
}

// Each of the paragraphs is a label and a text, which may be missing.
function startPage(title, subtitle, verdict, paragraphs) {
  document.title = title;
  document.querySelector('main').append(
    element('h1', {}, title),
    element('p', { className: 'faint' }, subtitle),
    element('div', { className: 'verdict' }, element('p', {}, verdict),
      ...paragraphs.filter(([, text]) => text).map(([label, text]) => element('p', {}, element('b', {}, `${label} `), text))));
}

function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

function costText(cost, unit) {
  if (unit !== 'seconds') {
    return `${cost.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 })} ${unit}`;
  }
  const [size, name] = [[1, 's'], [1e-3, 'ms'], [1e-6, '\u00b5s']].find(([least]) => !cost || Math.abs(cost) >= least) || [1e-9, 'ns'];
  return `${Number((cost / size).toPrecision(3))} ${name}`;
}

function facts(pairs) {
  return element('dl', {}, ...pairs.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, String(value))]));
}

// A column has a title, the value that it sorts by, and may have its own way to show a row.
// With a first column of -1, the rows keep their order until one is chosen.
function sortableTable(columns, rows, firstColumn) {
  const body = element('tbody');
  const more = element('button', { className: 'more' }, `Show all ${rows.length}`);
  const isNumber = (column) => rows.length > 0 && typeof column.value(rows[0]) === 'number';
  const classOf = (column) => ({ className: isNumber(column) ? 'number' : '' });
  const headings = columns.map((column) => element('th', { scope: 'col', ...classOf(column) }, element('button', {}, column.title)));
  let shown = ROWS_AT_FIRST;

  function draw() {
    body.replaceChildren(...rows.slice(0, shown).map((row) => element('tr', {},
      ...columns.map((column) => element('td', classOf(column), column.show ? column.show(row) : String(column.value(row)))))));
    more.hidden = shown >= rows.length;
  }

  function sortBy(index) {
    const { value } = columns[index];
    const before = headings[index].getAttribute('aria-sort');
    const falls = before ? before === 'ascending' : isNumber(columns[index]);
    headings.forEach((heading) => heading.removeAttribute('aria-sort'));
    headings[index].setAttribute('aria-sort', falls ? 'descending' : 'ascending');
    rows = [...rows].sort((a, b) => (falls ? -1 : 1) * ((value(a) > value(b)) - (value(a) < value(b))));
    draw();
  }

  headings.forEach((heading, index) => heading.firstChild.addEventListener('click', () => sortBy(index)));
  more.addEventListener('click', () => {
    shown = rows.length;
    draw();
  });
  if (firstColumn >= 0) {
    sortBy(firstColumn);
  }
  draw();
  return element('div', {}, element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body), more);
}
