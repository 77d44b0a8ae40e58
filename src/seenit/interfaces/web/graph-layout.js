// Where the layers of a graph go. Each node has a box of its own, label included, so that none can overlap another.

const STATEMENTS = 3; // The layer whose nodes are sentences. All the others are round.
const NODE = { width: 96, height: 96, middle: 30, radius: 30 };
const SENTENCE = { height: 56, widest: 420, margin: 28 };
const [WIDE_FROM, ROW_GAP, SWERVE] = [760, 30, 34];

/** Layers as columns, from left to right. */
function columns(layers, width) {
  const filled = layers.filter((layer) => layer.length).length;
  const sentence = Math.min(SENTENCE.widest, 0.38 * width);
  const sizeOf = (index) => (index === STATEMENTS ? { width: sentence, height: SENTENCE.height } : NODE);
  const used = layers.reduce((sum, layer, index) => sum + (layer.length && sizeOf(index).width), 0);
  const height = Math.max(...layers.map((layer, index) => layer.length * sizeOf(index).height));
  const [boxes, gap] = [new Map(), (width - used) / filled];
  let x = gap / 2;
  layers.forEach((layer, index) => {
    const size = sizeOf(index);
    const pitch = index === STATEMENTS ? size.height : Math.min(1.3 * size.height, height / layer.length);
    const top = (height - pitch * (layer.length - 1) - size.height) / 2;
    layer.forEach((node, row) => boxes.set(node, { ...size, x, y: top + row * pitch, layer: index }));
    if (layer.length) x += size.width + gap;
  });
  return { boxes, height };
}

/** Layers as rows, from top to bottom, with the sentences stacked. */
function rows(layers, width) {
  const boxes = new Map();
  let y = 0;
  layers.forEach((layer, index) => {
    if (!layer.length) return;
    const stacked = index === STATEMENTS;
    const pitch = width / layer.length;
    layer.forEach((node, at) => {
      const size = Math.min(NODE.width, pitch);
      const box = stacked
        ? {
            x: SENTENCE.margin,
            y: y + at * SENTENCE.height,
            width: width - 2 * SENTENCE.margin,
            height: SENTENCE.height,
          }
        : { ...NODE, x: (at + 0.5) * pitch - size / 2, y, width: size };
      boxes.set(node, { ...box, layer: index });
    });
    y += (stacked ? layer.length * SENTENCE.height : NODE.height) + ROW_GAP;
  });
  return { boxes, height: y - ROW_GAP };
}

/** The point on a node's left (-1) or right (1). */
const side = (box, sign) => [
  box.x + box.width / 2 + sign * (box.radius ?? box.width / 2 - 4),
  box.y + (box.middle ?? box.height / 2),
];
const top = (box) => [box.x + box.width / 2, box.y];
const bottom = (box) => [box.x + box.width / 2, box.y + box.height - 20];

/** A curve from one point to another, which leaves each in the direction given. */
const bend = ([x1, y1], [dx1, dy1], [x2, y2], [dx2, dy2]) =>
  `M${x1} ${y1}C${x1 + dx1} ${y1 + dy1} ${x2 + dx2} ${y2 + dy2} ${x2} ${y2}`;

function across(one, other) {
  if (one.layer === other.layer) return bend(side(one, 1), [SWERVE, 0], side(other, 1), [SWERVE, 0]);
  const [from, to] = [side(one, 1), side(other, -1)];
  const half = (to[0] - from[0]) / 2;
  return bend(from, [half, 0], to, [-half, 0]);
}

/** Ties to the sentences run down their left margin, and ties from them down their right. */
function down(one, other) {
  const upper = one.y + one.height;
  if (one.layer === other.layer) {
    if (one.layer === STATEMENTS) return across(one, other);
    const [first, second] = one.x < other.x ? [one, other] : [other, one];
    return `M${side(first, 1)}L${side(second, -1)}`;
  }
  if (other.layer === STATEMENTS) {
    const [[x, y], lane] = [side(other, -1), [SENTENCE.margin / 3, upper + ROW_GAP]];
    return `${bend(bottom(one), [0, ROW_GAP], lane, [0, -ROW_GAP])}V${y - 12}Q${lane[0]} ${y} ${x} ${y}`;
  }
  if (one.layer === STATEMENTS) {
    const [[x, y], lane] = [side(one, 1), one.x + one.width + (2 * SENTENCE.margin) / 3];
    const rest = bend([lane, other.y - ROW_GAP - 10], [0, ROW_GAP], top(other), [0, -ROW_GAP]).replace("M", "L");
    return `M${x} ${y}Q${lane} ${y} ${lane} ${y + 12}${rest}`;
  }
  return bend(bottom(one), [0, ROW_GAP], top(other), [0, -ROW_GAP]);
}

export function layOut(layers, width) {
  const [arrange, join] = width >= WIDE_FROM ? [columns, across] : [rows, down];
  const { boxes, height } = arrange(layers, width);
  const curve = (...ends) => join(...ends.map((node) => boxes.get(node)).sort((one, other) => one.layer - other.layer));
  return { boxes, curve, height };
}
